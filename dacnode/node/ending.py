"""How a bounded run ends, in three stages.

A finished node goes on learning from memory until it knows that everyone has finished. Then the
fleet only mixes. Last, the first node's values go round as final, so that everyone ends with the
same bits.
"""

from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector

_MOST_SETTLING_ROUNDS = 100
_SETTLED = 1e-4
_FAREWELLS = 20  # copies of the final message, so that one gets through any usual loss


class Ending:
    """`finished_hops` is one more than the hops within which all are known to have finished."""

    def __init__(self, neighbours: Neighbours, shared: SharedVector) -> None:
        self.finished_hops = 0
        self._neighbours, self._shared = neighbours, shared
        self._settling_rounds = 0
        self._farewells = _FAREWELLS

    def known_hops(self, finished: bool) -> int:
        """What `finished_hops` would be if the node published now."""
        if not finished:
            return 0
        hops = self._neighbours.span
        for link in self._neighbours.mixed:
            hops = min(hops, link.finished_hops)
        return hops + 1

    def all_finished(self) -> bool:
        return self.finished_hops > self._neighbours.span

    def time_to_agree(self) -> bool:
        """Call it once a round, after mixing. Only the first node of a fleet ever hears yes."""
        own = self._neighbours
        if not self.all_finished() or own.part.members[0] != own.name:
            return False
        self._settling_rounds += 1
        settled = self._settling_rounds > own.span and self.disagreement() < _SETTLED
        return settled or self._settling_rounds >= _MOST_SETTLING_ROUNDS

    def last_farewell(self) -> bool:
        """Counts one more copy of the final message."""
        self._farewells -= 1
        return self._farewells <= 0

    def disagreement(self) -> float:
        """The largest difference between a shared weight of the actor and a neighbour's."""
        held = [link.values for link in self._neighbours.mixed if link.values is not None]
        return max([0.0] + [self._shared.distance(values) for values in held])
