"""What a task's observations and actions look like."""

from typing import Any

from msgspec import Struct

Observation = Any  # a state number, a vector, or a row of features per action
Bounds = tuple[float | None, ...] | None  # None where a dimension has no bound


class Space(Struct, frozen=True, omit_defaults=True):
    """Exactly one of `states`, `size` and `features` is set."""

    actions: int
    states: int | None = None
    size: int | None = None
    low: Bounds = None
    high: Bounds = None
    features: tuple[str, ...] | None = None
    first_state: int = 0  # what the file calls state 0; the highway counts from 1
