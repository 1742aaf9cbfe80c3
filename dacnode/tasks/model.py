"""A finite task as a table of outcomes. Samplers and exact analysis read it; learners never do."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dacnode.basics import Floats
from dacnode.learning.linear.features import Indices
from dacnode.learning.space import Space

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Model:
    """The first six arrays have an entry per outcome. States count from 0."""

    state: Indices
    action: Indices
    next_state: Indices
    probability: Floats
    reward: Floats
    terminates: Flags
    space: Space
    start: Floats
    allowed: Flags
    """By state and action."""
    stops: Flags
    """By state: reaching it truncates the episode."""
    scored: Floats
    """By state: its weight in the value that dacnode reports."""
    time_limit: int | None = None
