"""What a node does with its neighbours' values: hold them, or use each for exactly one round."""

from dacnode.basics import Floats, Logger
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.consensus.wire import Header
from dacnode.learning.linear.learner import Learner

_ROUNDS_BEHIND = 10


class Inbox:
    """Mixes with fixed weights over each neighbour's last known ŵ.

    Loss and slowness then become delay, which does not move the point that the fleet agrees on.
    """

    def __init__(self, learner: Learner, neighbours: Neighbours, log: Logger) -> None:
        self.clock = 0  # the fleet's steps: a node adds its own, and takes the largest it hears
        self._learner, self._neighbours, self._log = learner, neighbours, log
        self._round_steps = learner.round_steps(0)

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        link.level = header.level
        clock = header.clock
        if values is not None and self._worth_mixing(link, clock, values):
            if link.values is None or self._share(link, header.turn) > 0:
                link.values = values
            self.clock = max(self.clock, clock)

    def mix(self, turn: int) -> None:
        """Eq. 20. The weight of a neighbour with no value yet stays with the node itself."""
        terms = []
        for link in self._neighbours.mixed:
            if link.values is not None:
                terms.append((link.values, link.weight))
        self._combine(terms, 1.0)

    def _share(self, link: Link, turn: int) -> float:
        neighbours = self._neighbours
        return neighbours.mixer.share(link.name, neighbours.name, turn) if neighbours.varies else 1

    def _combine(self, terms: list[tuple[Floats, float]], factor: float) -> None:
        vectors = self._learner.vectors
        of_brief = 1.0
        of_scales = 1.0
        for values, weight in terms:
            of_brief -= weight * factor
            if len(values) > vectors.brief_size:
                of_scales -= weight * factor
        for values, weight in terms:  # the node's own weight goes in with the first
            vectors.blend(values, weight * factor, of_brief, of_scales)
            of_brief = 1.0
            if len(values) > vectors.brief_size:
                of_scales = 1.0

    def _worth_mixing(self, link: Link, clock: int, values: Floats) -> bool:
        """A node far behind takes its neighbour's values whole, and its own are not mixed in."""
        lead = (clock - self.clock) / self._round_steps
        margin = _ROUNDS_BEHIND + self._neighbours.span
        if -lead > clock / self._round_steps + margin:
            return False
        if lead > (self.clock / self._round_steps + margin if link.held_before else _ROUNDS_BEHIND):
            if len(values) < self._learner.vectors.whole_size:
                return False
            self._learner.shared[:] = values
            self.clock = clock
            for other in self._neighbours.links.values():
                other.values = None
            text = f"took up the shared policy of node {link.name}, which has more experience"
            self._log("info", "adopted", text, neighbour=link.name)
        link.held_before = True
        return True


class LockstepInbox(Inbox):
    """Algorithm 1: round k mixes the values of round k, renormalised over those that arrived."""

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        if values is not None and self._worth_mixing(link, header.clock, values):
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
                link.values, link.level = values, header.level
                self.clock = max(self.clock, header.clock)
                terms.append((values, weight))
        self._combine(terms, 1 / (1 - lost))
