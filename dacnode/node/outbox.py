"""What a node publishes: each round's values, and repeats of them as heartbeats."""

import numpy as np

from dacnode.basics import Floats
from dacnode.consensus import wire
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector
from dacnode.node.budget import Budget

_HEADER = wire.USUAL_OVERHEAD


class Outbox:
    """Encodes the shared vector. Call `set_wire` first."""

    def __init__(
        self, shared: SharedVector, neighbours: Neighbours, budget: Budget, boot: int
    ) -> None:
        self._budget = budget
        self.phase = wire.RUNNING
        self.opposed = False
        self._shared, self._neighbours, self._boot = shared, neighbours, boot
        self._whole, self._brief = shared.values, shared.values[: shared.brief_size]
        self._sequence = 0
        self._progress = 0, 0, 0
        self._last: bytes | None = None

    def set_wire(self, precision: str) -> None:
        self._float_type = np.dtype(precision).newbyteorder("<")
        self._converts = self._float_type != self._whole.dtype
        self._packed_size = self._neighbours.codec.size(True) if self._budget.rate else 0

    def affordable_at(self) -> float:
        """When the budget allows a round's message."""
        if not self._budget.rate:
            return -1e300
        return self._budget.save_for(self._neighbours.listeners * (self._packed_size + _HEADER))

    def publish(
        self, turn: int, fleet_steps: int, finished_hops: int, whole: bool, now: float
    ) -> bytes | None:
        """Returns None if no one listens. Values are packed unless the budget has room to spare."""
        self._progress = turn, fleet_steps, finished_hops
        values, listeners = self._whole if whole else self._brief, self._neighbours.listeners
        if not listeners:
            self._last = None
        elif self._budget.rate and self.phase == wire.RUNNING and not self._affords(values, now):
            self._last = self._message(self._neighbours.codec.pack(whole))
        else:
            self._last = self._message(self.as_sent(values) if self._converts else values)
        return self._last

    def prepare(self, turn: int, fleet_steps: int, finished_hops: int, now: float) -> None:
        """For `repeat` to send. A gap in the sequence would count as a lost message."""
        sequence = self._sequence
        self.publish(turn, fleet_steps, finished_hops, True, now)
        self._sequence = sequence

    def repeat(self, turn: int, with_values: bool) -> bytes | None:
        self._progress = turn, *self._progress[1:]
        if not with_values:
            return self._message(np.zeros(0))
        if self._last is None:  # no one was listening then
            return self._message(self.as_sent(self._whole))
        return self._message(wire.values_of(self._last))

    def as_sent(self, values: Floats) -> np.ndarray:
        """What the others will have, after a float32 wire."""
        return values.astype(self._float_type)

    def _affords(self, values: Floats, now: float) -> bool:
        size = len(values) * self._float_type.itemsize + _HEADER
        return now >= self._budget.affords_at(size * self._neighbours.listeners)

    def _message(self, values: np.ndarray) -> bytes | None:
        own = self._neighbours
        if not own.listeners:
            return None
        self._sequence += 1
        shared, (turn, fleet_steps, finished_hops) = self._shared, self._progress
        header = (
            own.fleet,
            own.layout,
            own.name,
            self._boot,
            self._sequence,
            turn,
            fleet_steps,
            finished_hops,
            self.phase,
            own.packed_reports,
            own.joining,
            bool(self.opposed),
            shared.since_change,
            float(shared.gradient_size),
            float(shared.reward_range),
        )
        return wire.encode(values, header)
