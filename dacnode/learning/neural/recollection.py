"""The part of a replay memory that a checkpoint keeps: runs of entries from all over it."""

import numpy as np

from dacnode.learning.neural.memory import Memory

_BYTES = 250_000
_RUN = 32
_TYPES = {
    "readings": "<f4",
    "forbidden": "u1",
    "actions": "<f4",
    "advice": "<f4",
    "rewards": "<f4",
    "own_discounts": "<f4",
    "kinds": "u1",
}


def recollect(memory: Memory, advised: bool) -> dict[str, bytes]:
    arrays = _arrays(memory, advised)
    affordable = _BYTES // sum(array[0].nbytes for array in arrays.values())
    ages = np.arange(memory.count)[::-1]
    if memory.count > affordable:
        lasts = np.linspace(memory.count - _RUN, 0, max(1, affordable // _RUN)).astype(int)
        ages = (lasts[:, None] + np.arange(_RUN)[::-1]).ravel()
    slots = (memory.newest - ages) % memory.capacity
    kept = {name: array[slots] for name, array in arrays.items()}
    kept["kinds"][np.diff(ages, append=-9) != -1] = 0  # an entry needs the next to have an action
    return {name: array.astype(_TYPES[name]).tobytes() for name, array in kept.items()}


def recall(memory: Memory, stored: dict[str, bytes], advised: bool) -> None:
    """Steps from before the node had a baseline count as following it."""
    count, stored = len(stored["kinds"]), {"advice": stored["actions"]} | stored
    for name, array in _arrays(memory, advised).items():
        array[:count].flat[:] = np.frombuffer(stored[name], _TYPES[name])
    memory.recount(count)


def _arrays(memory: Memory, advised: bool) -> dict[str, np.ndarray]:
    names = (name for name in _TYPES if advised or name != "advice")
    return {name: np.asarray(getattr(memory, name)) for name in names}
