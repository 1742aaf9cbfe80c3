"""What a node publishes: each round's values, and repeats of them as heartbeats."""

import numpy as np

from dacnode.consensus import wire
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.linear.learner import Learner
from dacnode.topology.topology import Topology


class Outbox:
    def __init__(self, learner: Learner, neighbours: Neighbours, boot: int) -> None:
        self.phase = wire.RUNNING
        self._neighbours, self._boot = neighbours, boot
        self._whole = learner.shared
        self._brief = learner.shared[: learner.vectors.brief_size]
        self._sequence = 0
        self._progress = 0, 0, 0
        self._last: bytes | None = None

    def arrange(self, topology: Topology) -> None:
        self._float_type = np.dtype(topology.fleet.network.wire).newbyteorder("<")
        self._converts = self._float_type != self._whole.dtype
        self.heard = bool(topology.graph.receivers[self._neighbours.name])

    def publish(self, turn: int, clock: int, level: int, whole: bool) -> bytes | None:
        """Returns None if no one listens."""
        self._progress = turn, clock, level
        values = self._whole if whole else self._brief
        self._last = self._message(values.astype(self._float_type) if self._converts else values)
        return self._last

    def repeat(self, turn: int, with_values: bool) -> bytes | None:
        self._progress = turn, *self._progress[1:]
        last = self._last if with_values else None
        return self._message(np.zeros(0) if last is None else wire.values_of(last))

    def round_own_values(self) -> None:
        """To what the others will have, after a float32 wire."""
        self._whole[:] = self._whole.astype(self._float_type)

    def _message(self, values: np.ndarray) -> bytes | None:
        if not self.heard:
            return None
        own = self._neighbours
        self._sequence += 1
        origin = own.fleet, own.layout, own.name, self._boot, self._sequence
        return wire.encode(values, (*origin, *self._progress, self.phase, own.packed_reports))
