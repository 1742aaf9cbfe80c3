"""The passes over the parameters that a round makes, without numpy's cost per call."""

from dacnode.basics import Floats
from dacnode.learning.linear.ascent import MAX_SCALE
from dacnode.learning.linear.layout import Layout
from dacnode.learning.linear.rule import UNBOUNDED

_ROUNDING = 1 + 1e-6  # mixing and a float32 wire may round a bound outwards


class Vectors:
    """A peer's values are the whole shared part, or the brief one that ends before the scales."""

    def __init__(self, parameters: Floats, layout: Layout, bound: float) -> None:
        self.parameters = parameters
        self.actor_end = layout.shared_actor.end
        self.brief_size = layout.shared_scales.start
        self.whole_size = layout.shared_size
        self.private_start = layout.private_actor.start
        self.private_end = layout.private_actor.end
        self.bound = bound
        self.largest = UNBOUNDED
        self.largest_scale = MAX_SCALE

    def finite(self) -> bool:
        """The shared scales are left out: they go wrong only if their weights do."""
        values, largest = self.parameters, self.largest
        return within(values, 0, self.brief_size, -largest, largest) and within(
            values, self.whole_size, values.shape[0], -largest, largest
        )

    def admits(self, values: Floats) -> bool:
        """Whether a peer's values lie in the projection box."""
        bound, largest = self.bound * _ROUNDING, self.largest * _ROUNDING
        return (
            within(values, 0, self.actor_end, -bound, bound)
            and within(values, self.actor_end, self.brief_size, -largest, largest)
            and within(values, self.brief_size, values.shape[0], 0, self.largest_scale * _ROUNDING)
        )

    def project(self) -> None:
        """Remark 2."""
        if self.bound < self.largest:
            _clip(self.parameters, 0, self.actor_end, self.bound)
            _clip(self.parameters, self.private_start, self.private_end, self.bound)

    def blend(self, values: Floats, factor: float, own_brief: float, own_scales: float) -> None:
        """Scales the own shared values, and adds `factor` times a peer's."""
        parameters = self.parameters
        for k in range(self.brief_size):
            parameters[k] = own_brief * parameters[k] + factor * values[k]
        if values.shape[0] > self.brief_size:
            for k in range(self.brief_size, self.whole_size):
                parameters[k] = own_scales * parameters[k] + factor * values[k]

    def distance(self, values: Floats) -> float:
        """The largest difference in a shared weight of the actor."""
        largest = 0.0
        for k in range(self.actor_end):
            largest = max(largest, abs(self.parameters[k] - values[k]))
        return largest


def within(values: Floats, start: int, end: int, low: float, high: float) -> bool:
    """False for NaN too. It has no early exit, so that the compiler can vectorise it."""
    outside = 0.0
    for k in range(start, end):
        outside = outside if (values[k] >= low) & (values[k] <= high) else 1.0
    return outside == 0.0


def _clip(values: Floats, start: int, end: int, bound: float) -> None:
    for k in range(start, end):
        values[k] = max(min(values[k], bound), -bound)
