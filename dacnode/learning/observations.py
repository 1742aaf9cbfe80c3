"""Checks observations from outside, and writes them as rows of features."""

import operator
from collections.abc import Sequence

import numpy as np

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.linear.gibbs import Gibbs
from dacnode.learning.linear.layout import Layout, RowArrays
from dacnode.learning.space import Observation, Space
from dacnode.learning.vectors import within
from dacnode.settings.base import MAX_REWARD

Mask = Sequence[int] | np.ndarray | None
MASKED, UNTRIED = 1, 2  # bits of `Gibbs.forbidden`; an untried action is hidden from learning only


def checked_state(space: Space, observation: Observation) -> int:
    assert space.states is not None
    try:
        state = operator.index(observation)
    except TypeError:
        raise InputError(f"the state must be a whole number, not {observation!r:.40}") from None
    if not 0 <= state < space.states:
        raise InputError(f"state {state} is outside 0 to {space.states - 1}")
    return state


def checked_numbers(space: Space, observation: Observation) -> Floats:
    shape = (space.action_count, len(space.features)) if space.features else (space.size,)
    try:
        numbers = np.ascontiguousarray(observation, float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.zeros(0)
    if numbers.shape != shape:
        wanted = " rows of ".join(map(str, shape))
        raise InputError(f"the observation must be {wanted} numbers, not {observation!r:.60}")
    if not within(numbers.ravel(), 0, numbers.size, -MAX_REWARD, MAX_REWARD):
        raise InputError(f"the observation must be finite and within ±{MAX_REWARD:g}")
    return numbers


def checked_mask(space: Space, mask: Mask) -> np.ndarray:
    """Returns which actions are forbidden."""
    forbidden: np.ndarray = np.logical_not(np.asarray(mask))
    if forbidden.shape != (space.action_count,):
        raise InputError(f"the mask must have {space.action_count} entries, one per action")
    if forbidden.all():
        raise InputError("the mask allows no action")
    return forbidden


class RowWriter:
    def __init__(self, layout: Layout, gibbs: Gibbs) -> None:
        self.layout = layout
        self.arrays = RowArrays.of(gibbs)

    def write(self, observation: Observation, mask: Mask, slot: int) -> int:
        """Returns the observation's row: its state, or `slot`. A bad one changes nothing."""
        space, forbidden = self.layout.space, self.arrays.forbidden
        masked = None if mask is None else checked_mask(space, mask)
        if space.states is None:
            numbers = checked_numbers(space, observation)
            self.layout.write(self.arrays, slice(slot, slot + 1), numbers[None])
            forbidden[slot] = 0 if masked is None else masked
            return slot
        state = checked_state(space, observation)
        if masked is not None:
            forbidden[state] = forbidden[state] & UNTRIED | masked
            if forbidden[state].all():
                forbidden[state] = masked
        return state
