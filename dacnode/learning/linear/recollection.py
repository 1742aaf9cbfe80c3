"""The linear learner's replay memory, as the arrays of a checkpoint."""

import numpy as np

from dacnode.learning.arrays import restore
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import RowArrays

_COUNTERS = "wrap", "head", "oldest", "begun"


def recollect(experience: Experience, rows: RowArrays | None) -> dict[str, np.ndarray]:
    """`rows` are those of a task without numbered states, which has one for each entry."""
    counters = np.array([getattr(experience, name) for name in _COUNTERS], np.int64)
    masked = bool(np.asarray(experience.masked).any())
    return {"memory": counters} | _filled(experience, rows, masked)


def recall(experience: Experience, rows: RowArrays | None, stored: dict[str, bytes]) -> None:
    """A memory of another length, from before `replay` was changed, is left."""
    counters = np.frombuffer(stored.get("memory", b""), "<i8").tolist()
    if counters[:1] != [experience.wrap]:
        return
    experience.head, experience.oldest, experience.begun = counters[1:]
    restore(_filled(experience, rows, "memory masks" in stored), stored)


def _filled(experience: Experience, rows: RowArrays | None, masked: bool) -> dict[str, np.ndarray]:
    names = ["rows", "firsts", "masked", "taken", "outcomes", *["masks"] * masked]
    arrays = {name: getattr(experience, name) for name in names}
    if rows is not None:
        arrays |= {name: getattr(rows, name) for name in rows._fields if name != "forbidden"}
    filled = {
        f"memory {k}": np.asarray(array)[: experience.head + 1] for k, array in arrays.items()
    }
    return filled | {"memory beginnings": np.asarray(experience.beginnings)[: experience.begun]}
