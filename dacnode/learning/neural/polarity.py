"""Finds an actuator that is wired the other way round from the rest of the fleet's.

A network can learn that from the private numbers too, but only slowly: it has to reverse all that
it knows. So each node measures how its actions move its readings, and compares that with the fleet.
"""

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.learning.neural.memory import Memory

_RIDGE = 1e-3
_SHARE = 0.2
_CLEAR = 0.2  # the least product of two responses that is evidence, and not chance


def find_reversed(memory: Memory, slots: np.ndarray, fleet: Singles) -> np.ndarray:
    """Which actions clearly do the opposite of what `fleet` says, to which this node then adds."""
    readings = np.asarray(memory.readings)[:, : fleet.shape[1]]
    before, after = readings[slots].astype(float), readings[(slots + 1) % memory.capacity]
    own = _response(before, np.asarray(memory.actions)[slots].astype(float), after - before)
    overlap = (own * fleet).sum(1)
    lengths = np.sqrt((own**2).sum(1) * (fleet**2).sum(1))
    wrong: np.ndarray = (overlap < -_CLEAR) & (overlap < -0.5 * lengths)
    own[wrong] *= -1
    fleet += (_SHARE if fleet.any() else 1.0) * (own - fleet)
    return wrong


def _response(readings: Floats, actions: Floats, changes: Floats) -> Floats:
    """The correlation of each action with each reading's change, once the readings are allowed for.

    The arguments have a row per step, and the result has one per action.
    """
    readings, effects = _standard(readings), _standard(np.hstack([actions, changes]))
    gram = readings.T @ readings + _RIDGE * np.eye(readings.shape[1])
    unexplained = effects - readings @ np.linalg.solve(gram, readings.T @ effects)
    unexplained /= np.sqrt((unexplained**2).sum(0) + _RIDGE)
    return np.asarray(unexplained[:, : actions.shape[1]].T @ unexplained[:, actions.shape[1] :])


def _standard(columns: Floats) -> Floats:
    centred = columns - columns.mean(0)
    return np.asarray(centred / (np.sqrt((centred**2).sum(0)) + 1e-30))
