"""Checks observations and masks from outside."""

import operator
from collections.abc import Sequence

import numpy as np

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.shared import within
from dacnode.learning.space import Observation, Space
from dacnode.settings.base import MAX_READING

Mask = Sequence[int] | np.ndarray | None
_MAX_READING = MAX_READING  # the C copy
_UNLIMITED = -np.inf, np.inf


def checked_observation(
    space: Space, observation: Observation, may_lack: bool = False
) -> Observation:
    """Returns a state number, or a new array: an environment may reuse its own.

    If it `may_lack` readings, each that is None, or not a finite number, becomes NaN.
    """
    if space.states:
        return _checked_state(space, observation)
    return _checked_numbers(space, observation, may_lack)


def checked_mask(space: Space, mask: Mask, may_be_empty: bool = False) -> bytes | None:
    """Returns a byte per action, 1 where it is forbidden.

    An episode that has been cut short may allow nothing more, which then counts as no mask.
    """
    if mask is None:
        return None
    if not isinstance(space.actions, int):
        raise InputError("only a task with one discrete action can have a mask")
    forbidden: np.ndarray = np.logical_not(np.asarray(mask))
    if forbidden.shape != (space.actions,):
        raise InputError(f"the mask must have {space.actions} entries, one per action")
    if not forbidden.all():
        return forbidden.tobytes()
    if may_be_empty:
        return None
    raise InputError("the mask allows no action")


def is_between(readings: Floats, low: Floats, high: Floats) -> bool:
    """A missing reading is between its limits only if it has none."""
    values, lows, highs = readings.tolist(), low.tolist(), high.tolist()
    for k in range(len(values)):
        if not (lows[k] <= values[k] <= highs[k] or (lows[k], highs[k]) == _UNLIMITED):
            return False
    return True


def _checked_state(space: Space, observation: Observation) -> int:
    assert space.states is not None
    try:
        state = operator.index(observation)
    except TypeError:
        if not (isinstance(observation, float | np.floating) and observation % 1 == 0):
            raise InputError(f"the state must be a whole number, not {observation!r:.40}") from None
        state = int(observation)
    if not 0 <= state < space.states:
        raise InputError(f"state {state} is outside 0 to {space.states - 1}")
    return state


def _checked_numbers(space: Space, observation: Observation, may_lack: bool) -> Floats:
    shape = (space.actions, len(space.features)) if space.features else (space.size,)
    try:
        numbers = np.array(observation, float, order="C", ndmin=1)
    except (TypeError, ValueError, OverflowError):  # fmt: skip
        numbers = np.zeros(0)
    if numbers.shape != shape:
        wanted = " rows of ".join(map(str, shape))
        raise InputError(f"the observation must be {wanted} numbers, not {observation!r:.60}")
    if not within(numbers.ravel(), 0, numbers.size, -_MAX_READING, _MAX_READING):
        if not may_lack:
            limit = f"finite and within ±{MAX_READING:g}"
            raise InputError(f"the observation must be {limit}, unless the node has a `baseline`")
        numbers[np.abs(numbers) > MAX_READING] = np.nan
    return numbers
