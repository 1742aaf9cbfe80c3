"""A node's `baseline`, `safe` and `hold`, checked and ready for use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.observations import is_between
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Observation

if TYPE_CHECKING:
    from dacnode.learning.supervision.baseline import Baseline


@dataclass(frozen=True, eq=False)
class Safeguards:
    """`baseline` makes one for each node, since a rule may have a memory."""

    baseline: Callable[[], Baseline] | None = None
    envelope: tuple[Floats, Floats] | None = None
    """The lowest and highest value of each input, infinite where it has no limit."""
    hold: int = 1
    initial: PolicyFile | None = None
    """The policy that the node starts from."""
    inputs: tuple[str, ...] | None = None
    """Their names, for the log."""

    def is_unsafe(self, observation: Observation) -> bool:
        """A missing reading that has a limit is not known to be within it."""
        if self.envelope is None:
            return False
        readings = np.full(1, float(observation)) if isinstance(observation, int) else observation
        return not is_between(readings, *self.envelope)
