"""What a node does with its neighbours' values: hold them, or use each for exactly one round."""

from dacnode.basics import Floats, Logger
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.consensus.wire import Header
from dacnode.learning.shared import SharedVector

_ROUNDS_BEHIND = 10


class Inbox:
    """Mixes with fixed weights over each neighbour's last known ŵ.

    Loss and slowness then become delay, which does not move the point that the fleet agrees on.
    """

    def __init__(
        self, shared: SharedVector, round_steps: int, neighbours: Neighbours, log: Logger
    ) -> None:
        self.fleet_steps = 0  # a node adds its own, and takes the largest it hears
        self._shared, self._neighbours, self._log = shared, neighbours, log
        self._round_steps = round_steps

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        link.finished_hops = header.finished_hops
        fleet_steps = header.fleet_steps
        if values is not None and self._worth_mixing(link, fleet_steps, values):
            if link.values is None or self._share(link, header.turn) > 0:
                link.values = values
            self.fleet_steps = max(self.fleet_steps, fleet_steps)

    def mix(self, turn: int) -> None:
        """Eq. 20. The weight of a neighbour with no value yet stays with the node itself."""
        terms = []
        for link in self._neighbours.mixed:
            if link.values is not None:
                terms.append((link.values, link.weight))
        self._shared.mix(terms, 1.0)

    def _share(self, link: Link, turn: int) -> float:
        neighbours = self._neighbours
        return neighbours.mixer.share(link.name, neighbours.name, turn) if neighbours.varies else 1

    def _worth_mixing(self, link: Link, fleet_steps: int, values: Floats) -> bool:
        """A node far behind takes its neighbour's values whole, and its own are not mixed in."""
        lead = (fleet_steps - self.fleet_steps) / self._round_steps
        margin = _ROUNDS_BEHIND + self._neighbours.span
        if -lead > fleet_steps / self._round_steps + margin:
            return False
        if lead > (
            self.fleet_steps / self._round_steps + margin if link.held_before else _ROUNDS_BEHIND
        ):
            if len(values) < self._shared.whole_size:
                return False
            self._shared.adopt(values)
            self.fleet_steps = fleet_steps
            for other in self._neighbours.links.values():
                other.values = None
            text = f"took up the shared policy of node {link.name}, which has more experience"
            self._log("info", "adopted", text, neighbour=link.name)
        link.held_before = True
        return True


class LockstepInbox(Inbox):
    """Algorithm 1: round k mixes the values of round k, renormalised over those that arrived."""

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        if values is not None and self._worth_mixing(link, header.fleet_steps, values):
            link.queue[header.turn] = header, values
            if len(link.queue) > self._neighbours.span + 2:  # no live neighbour is further ahead
                del link.queue[next(iter(link.queue))]

    def mix(self, turn: int) -> None:
        terms = []
        lost = 0.0
        for link in self._neighbours.mixed:
            weight = link.weight * self._share(link, turn)
            arrived = link.queue.pop(turn, None)
            if arrived is None:
                lost += weight
            else:
                header, values = arrived
                link.values, link.finished_hops = values, header.finished_hops
                self.fleet_steps = max(self.fleet_steps, header.fleet_steps)
                terms.append((values, weight))
        self._shared.mix(terms, 1 / (1 - lost))
