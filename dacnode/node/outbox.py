"""What a node publishes: each round's values, and repeats of them as heartbeats."""

import numpy as np

from dacnode.basics import Floats
from dacnode.consensus import wire
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector


class Outbox:
    """Encodes the shared vector. Call `set_wire` first."""

    def __init__(self, shared: SharedVector, neighbours: Neighbours, boot: int) -> None:
        self.phase = wire.RUNNING
        self.opposed = False
        self._shared, self._neighbours, self._boot = shared, neighbours, boot
        self._whole, self._brief = shared.values, shared.values[: shared.brief_size]
        self._sequence = 0
        self._progress = 0, 0, 0
        self._last: bytes | None = None

    def set_wire(self, precision: str, heard: bool) -> None:
        self._float_type = np.dtype(precision).newbyteorder("<")
        self._converts = heard and self._float_type != self._whole.dtype
        self.heard = heard

    def publish(self, turn: int, fleet_steps: int, finished_hops: int, whole: bool) -> bytes | None:
        """Returns None if no one listens."""
        self._progress = turn, fleet_steps, finished_hops
        values = self._whole if whole else self._brief
        self._last = self._message(values.astype(self._float_type) if self._converts else values)
        return self._last

    def repeat(self, turn: int, with_values: bool) -> bytes | None:
        self._progress = turn, *self._progress[1:]
        last = self._last if with_values else None
        return self._message(np.zeros(0) if last is None else wire.values_of(last))

    def as_sent(self, values: Floats) -> np.ndarray:
        """What the others will have, after a float32 wire."""
        return values.astype(self._float_type)

    def _message(self, values: np.ndarray) -> bytes | None:
        if not self.heard:
            return None
        own = self._neighbours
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
