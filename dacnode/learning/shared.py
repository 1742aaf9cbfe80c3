"""The shared vector: all that the exchange knows of a learner's parameters.

Whatever a neighbour sends reaches the learner through this class and no other way.
"""

import numpy as np

from dacnode.basics import Floats

UNBOUNDED = 1e30  # what counts as finite; it fits a float32
_ROUNDING = 1 + 1e-6  # mixing and a float32 wire may round a limit outwards


class SharedVector:
    """A message has all of `values`, or only the first `brief_size`."""

    def __init__(
        self,
        values: Floats,
        limits: list[tuple[int, float, float]],
        brief_size: int,
        policy_size: int,
        policy_unit: float,
    ) -> None:
        """`limits` has the end, lowest and highest value of each section, in order.

        The first `policy_size` values are the actor's weights.
        """
        self.values = self._values = values
        self.brief_size, self.whole_size = brief_size, len(values)
        self.mixes = self.adoptions = 0
        self._limits = np.array(limits, float) * [1, _ROUNDING, _ROUNDING]
        self._policy_size, self._policy_unit = policy_size, policy_unit

    def admits(self, values: Floats) -> bool:
        """Whether a neighbour's values all lie within their limits."""
        start = 0
        for section in range(self._limits.shape[0]):
            end = min(int(self._limits[section, 0]), values.shape[0])
            if not within(values, start, end, self._limits[section, 1], self._limits[section, 2]):
                return False
            start = end
        return True

    def mix(self, terms: list[tuple[Floats, float]], factor: float) -> None:
        """Eq. 20, over pairs of a neighbour's values and its weight, times `factor`."""
        own_brief = 1.0
        own_rest = 1.0
        for values, weight in terms:
            own_brief -= weight * factor
            if len(values) > self.brief_size:
                own_rest -= weight * factor
        for values, weight in terms:  # the node's own weight goes in with the first
            self._blend(values, weight * factor, own_brief, own_rest)
            own_brief = 1.0
            if len(values) > self.brief_size:
                own_rest = 1.0
        self.mixes += len(terms) > 0

    def adopt(self, values: Floats) -> None:
        """Replaces the whole vector."""
        self.values[:] = values
        self.adoptions += 1

    def distance(self, values: Floats) -> float:
        """The largest difference in a weight of the actor."""
        largest = 0.0
        for k in range(self._policy_size):
            largest = max(largest, abs(self._values[k] - values[k]))
        return largest / self._policy_unit

    def _blend(self, values: Floats, weight: float, own_brief: float, own_rest: float) -> None:
        own = self._values
        for k in range(self.brief_size):
            own[k] = own_brief * own[k] + weight * values[k]
        if values.shape[0] > self.brief_size:
            for k in range(self.brief_size, self.whole_size):
                own[k] = own_rest * own[k] + weight * values[k]


def within(values: Floats, start: int, end: int, low: float, high: float) -> bool:
    """False for NaN too. It has no early exit, so that the compiler can vectorise it."""
    outside = 0.0
    for k in range(start, end):
        outside = outside if (values[k] >= low) & (values[k] <= high) else 1.0
    return outside == 0.0
