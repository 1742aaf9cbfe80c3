"""The neural learner's replay memory, as the arrays of a checkpoint."""

import numpy as np

from dacnode.learning.arrays import restore
from dacnode.learning.neural.memory import Memory

_ARRAYS = "readings", "forbidden", "actions", "advice", "rewards", "own_discounts", "kinds"


def recollect(memory: Memory, advised: bool) -> dict[str, np.ndarray]:
    return _filled(memory, memory.count, advised) | {"newest": np.array(memory.newest, np.int64)}


def recall(memory: Memory, saved: dict[str, bytes], advised: bool) -> None:
    """Steps from before the node had a baseline count as following it."""
    count = len(saved["kinds"])
    newest = np.array((count - 1) % memory.capacity, np.int64)
    arrays = _filled(memory, count, advised) | {"newest": newest}
    restore(arrays, {"advice": saved["actions"]} | saved)
    memory.recount(count, int(newest))


def forget(memory: Memory, kept: int, advised: bool) -> None:
    """Leaves only the newest entries."""
    slots = np.arange(memory.newest + 1 - kept, memory.newest + 1) % memory.capacity
    for array in _filled(memory, memory.capacity, advised).values():
        array[:kept] = array[slots]
    np.asarray(memory.kinds)[kept:] = 0
    memory.recount(kept, kept - 1)


def _filled(memory: Memory, count: int, advised: bool) -> dict[str, np.ndarray]:
    names = (name for name in _ARRAYS if advised or name != "advice")
    return {name: np.asarray(getattr(memory, name))[:count] for name in names}
