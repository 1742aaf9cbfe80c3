"""Neighbours that come and go. A link's weight follows from its two ends alone.

Links are two-way, and each has the Metropolis weight 1 / (1 + the larger of its ends' numbers of
links). Both ends work out the same, so every node counts equally, whatever the graph is.
"""

from dacnode.basics import Logger
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector
from dacnode.settings.fleet import FleetSettings

_MIXING_TURNS = 16.0  # of a random graph, at any size
_NOTABLE = 1.4  # times; a learner starts its schedule again when the fleet's size changes


class OpenNeighbours(Neighbours):
    """Call `set_fleet` first. Then `meet`, `part` and `know_of` as the events come."""

    def __init__(
        self, name: str, identity: tuple[int, int], shared: SharedVector, log: Logger
    ) -> None:
        super().__init__(name, identity, shared, log)
        self.span, self.fixed = 1, False
        self._declared: dict[str, float] = {}
        self._degrees: dict[str, int] = {}

    def set_fleet(self, fleet: FleetSettings, weight: float, now: float) -> None:
        self._moving = fleet.graph.range is not None
        if not (self._declared or self._moving):
            self.expected_until = now + fleet.network.start_timeout
        self._declared[self.name] = weight
        self.set_timeout(fleet.network.timeout, now)

    def meet(self, name: str, weight: float, degree: int, now: float) -> bool:
        """A link is up, to a node with `degree` links. Returns whether that is news."""
        is_new = name not in self.links
        if is_new:
            link = self.links[name] = Link(name, now + self._timeout)
            link.was_far = self._moving  # it has been elsewhere, so its distance is no leap
            self.expected_until = float("-inf")
        if is_new or degree != self._degrees[name]:
            self._declared[name], self._degrees[name] = weight, degree
            self._rebalance()
        return is_new

    def part(self, name: str) -> None:
        if self.links.pop(name, None) is not None:
            del self._declared[name], self._degrees[name]
            self._rebalance()

    def know_of(self, nodes: int) -> None:
        """About how many the fleet has, as far as this node can tell."""
        if not 1 / _NOTABLE < nodes / self.reachable < _NOTABLE:
            self.reachable = nodes
            self._shared.mixing_turns = min(_MIXING_TURNS, nodes**2 / 4)

    def _rebalance(self) -> None:
        own = self.listeners = len(self.links)
        weights = {
            name: 1 / (1 + max(own, self._degrees[name]))
            for name, link in self.links.items()
            if link.alive
        }
        self._weigh(weights, self._declared, dict.fromkeys(self.links, 1 / 2))
        # Where nodes move, being alone is usual, and what one learns then must not be thrown away.
        self.joining |= not (self.mixed or self._moving)
