"""How a bounded run ends, in three stages.

A finished node goes on learning from memory until it knows that everyone has finished. Then the
fleet only mixes. Last, the first node's values go round as final, so that everyone ends with the
same bits. In an open fleet there is no knowing that everyone has finished, so a node just leaves.
"""

from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector

_SETTLING_ROUNDS, _PER_MIXING_TURN = 100, 2  # at most: the larger of the two
_SETTLED = 1e-4
_FAREWELLS = 20  # copies of the final message, so that one gets through any usual loss
_FRUGAL_FAREWELLS = 2


class Ending:
    """`finished_hops` is one more than the hops within which all are known to have finished."""

    def __init__(self, neighbours: Neighbours, shared: SharedVector) -> None:
        self.finished_hops = 0
        self._neighbours, self._shared = neighbours, shared
        self._settling_rounds = 0
        self._farewells = 0
        self.frugal = False
        """Whether bytes are scarce, so that a round may take long."""
        self._while_learning: float | None = None

    def known_hops(self, finished: bool) -> int:
        """What `finished_hops` would be if the node published now."""
        if not finished:
            return 0
        hops = self._neighbours.span
        for link in self._neighbours.mixed:
            if self._neighbours.fixed and not (link.lagging or link.conduct.convicted):
                hops = min(hops, link.finished_hops)
        return hops + 1

    def follow(self, finished: bool) -> None:
        """Call it once a round, before publishing."""
        self.finished_hops = self.known_hops(finished)
        if not self.all_finished():
            self._while_learning = None
        elif self._while_learning is None:
            self._while_learning = self._distance()

    def all_finished(self) -> bool:
        return self.finished_hops > self._neighbours.span

    def time_to_agree(self) -> bool:
        """Call it once a round, after mixing. The first node says when, unless it fails to."""
        own = self._neighbours
        if not self.all_finished():
            return False
        if not own.fixed:
            return True
        self._settling_rounds += 1
        most = max(_SETTLING_ROUNDS, _PER_MIXING_TURN * self._shared.mixing_turns)
        most = own.span if self.frugal else most
        if not own.leads:
            return self._settling_rounds >= 2 * most + 20 * own.span
        settled = self._settling_rounds > own.span and self._distance() < _SETTLED
        return settled or self._settling_rounds >= most

    def last_farewell(self) -> bool:
        """Counts one more copy of the final message."""
        self._farewells += 1
        return self._farewells >= (_FRUGAL_FAREWELLS if self.frugal else _FAREWELLS)

    def disagreement(self) -> float:
        """The largest difference from a neighbour's weight: now, or when learning ended."""
        return self._distance() if self._while_learning is None else self._while_learning

    def _distance(self) -> float:
        links = [link for link in self._neighbours.mixed if not link.conduct.convicted]
        held = [link.values for link in links if link.values is not None]
        return max([0.0] + [self._shared.distance(values) for values in held])
