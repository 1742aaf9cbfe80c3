"""What an evaluation says of one node."""

from typing import Literal

import msgspec


class Score(msgspec.Struct, frozen=True, omit_defaults=True):
    """The undiscounted return, with its 95% interval from `low` to `high`."""

    mean: float
    low: float
    high: float
    per: Literal["episode", "step"]
    """What the figures are for. It is `step` in a task that never ends."""
    baseline: float | None = None
    """On a task: the same figure for the node's baseline, if it has one."""
    logged: float | None = None
    """On a log: the same figure for the controller that made it."""
    verdict: Literal["better", "worse", "unknown"] | None = None
    """On a log: how the policy compares with that controller."""
    reason: str | None = None
    """Why the verdict is `unknown`."""
    lead: tuple[float, float] | None = None
    """The 95% interval of `mean` less `baseline`, which were run from the same seed."""
