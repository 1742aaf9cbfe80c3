"""What a task's observations and actions look like."""

from typing import Any

import numpy as np
from msgspec import Struct

from dacnode.errors import InputError

Observation = Any  # a state number, a vector, or a row of features per action
Action = Any  # a number from 0, or an array: of such numbers, or of continuous ones
Bounds = tuple[float | None, ...] | None  # None where a dimension has no bound
_WHOLE = int, np.integer  # a union would be made anew at every step
_ROUNDING = 1e-4  # of a continuous action's range: a plant may echo it with few digits


class Continuous(Struct, frozen=True):
    """Actions that are vectors of numbers, each between its finite `low` and `high`."""

    low: tuple[float, ...]
    high: tuple[float, ...]


class Space(Struct, frozen=True, omit_defaults=True):
    """Exactly one of `states`, `size` and `features` is set.

    Stored runs are recognised by this class's repr and JSON, so its fields must stay as they are.
    """

    actions: int | tuple[int, ...] | Continuous
    """How many actions there are, or how many for each of several choices, or their range."""
    states: int | None = None
    size: int | None = None
    low: Bounds = None
    high: Bounds = None
    features: tuple[str, ...] | None = None
    first_state: int = 0  # what the file calls state 0; the highway counts from 1

    @property
    def action_count(self) -> int:
        """Only for a task with one discrete action."""
        assert isinstance(self.actions, int)
        return self.actions


def checked_action(space: Space, action: Action) -> Action:
    """Returns an int, an array of ints, or an array of floats."""
    actions = space.actions
    if isinstance(actions, int):
        if not isinstance(action, _WHOLE) or not 0 <= action < actions:
            raise InputError(f"action {action!s:.60} is outside 0 to {actions - 1}")
        return int(action)
    if isinstance(actions, Continuous):
        low, high, kinds, kind = actions.low, actions.high, "iuf", "numbers"
    else:
        low, high = (0,) * len(actions), tuple(count - 1 for count in actions)
        kinds, kind = "iu", "whole numbers"
    try:
        values = np.atleast_1d(action)
    except ValueError:
        values = np.zeros(0)
    if values.shape != (len(low),) or values.dtype.kind not in kinds:
        raise InputError(f"the action must be {len(low)} {kind}, not {action!r:.60}")
    for number, (lowest, value, highest) in enumerate(zip(low, values.tolist(), high, strict=True)):
        rounding = _ROUNDING * (highest - lowest)
        if not lowest - rounding <= value <= highest + rounding:
            raise InputError(f"action[{number}] is {value}, outside {lowest:g} to {highest:g}")
    return values.astype(float if isinstance(actions, Continuous) else int)


def same_action(space: Space, one: Action, other: Action) -> bool:
    if isinstance(space.actions, Continuous):
        spans = np.subtract(space.actions.high, space.actions.low)
        return bool((np.abs(one - other) <= _ROUNDING * spans).all())
    return bool(one == other if isinstance(one, int) else (one == other).all())


def random_action(space: Space, random: np.random.Generator) -> Action:
    actions = space.actions
    if isinstance(actions, Continuous):
        return random.uniform(actions.low, actions.high)
    return int(random.integers(actions)) if isinstance(actions, int) else random.integers(actions)


def describe_actions(space: Space) -> str:
    actions = space.actions
    if isinstance(actions, Continuous):
        return f"continuous actions from {list(actions.low)} to {list(actions.high)}"
    return f"{' × '.join(map(str, np.atleast_1d(actions)))} actions"


def describe_space(space: Space) -> str:
    """All that a policy or a plant has to agree with."""
    if space.features:
        return f"{describe_actions(space)} with a row of {len(space.features)} features each"
    seen = f"{space.states} states" if space.states else f"a vector of {space.size}"
    return f"{describe_actions(space)} and {seen}"
