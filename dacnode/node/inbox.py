"""What a node does with its neighbours' values: hold them, or use each for exactly one round."""

from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Log, Neighbours
from dacnode.consensus.wire import Message
from dacnode.learning.learner import Learner
from dacnode.learning.trace import Floats

_ROUNDS_BEHIND = 10


class Inbox:
    """Mixes with fixed weights over each neighbour's last known ŵ.

    Loss and slowness then become delay, which does not move the point that the fleet agrees on.
    """

    def __init__(self, learner: Learner, neighbours: Neighbours, log: Log) -> None:
        self.clock = 0
        """The fleet's experience: a node adds its own steps, and takes the largest it hears."""
        self._learner, self._neighbours, self._log = learner, neighbours, log
        self._round_steps = learner.round_steps(0)

    def put(self, link: Link, message: Message, values: Floats | None) -> None:
        link.level = message.level
        if values is not None and self._worth_mixing(link, message, values):
            mixer = self._neighbours.mixer
            if (
                link.values is None
                or not mixer.varies
                or mixer.share(link.name, self._neighbours.name, message.turn)
            ):
                link.values, link.clock = values, message.clock
            if message.clock > self.clock:
                self.clock = message.clock

    def mix(self, turn: int) -> None:
        """Eq. 20. The weight of a neighbour with no value yet stays with the node itself."""
        self._combine(
            [
                (link.values, link.weight)
                for link in self._neighbours.mixed
                if link.values is not None
            ]
        )

    def _combine(self, terms: list[tuple[Floats, float]]) -> None:
        if terms:
            own = 1.0
            for _, weight in terms:
                own -= weight
            vectors = self._learner.vectors
            vectors.scale(self._learner.layout.shared_size, own)
            for values, weight in terms:
                vectors.add(values, weight)

    def _worth_mixing(self, link: Link, message: Message, values: Floats) -> bool:
        """A node far behind takes its neighbour's values whole, and its own are not mixed in."""
        margin = self._round_steps * (_ROUNDS_BEHIND + self._neighbours.part.span)
        if 2 * message.clock + margin < self.clock:
            return False
        first_contact = link.received == 1
        if 2 * self.clock + margin < message.clock or (
            first_contact and self.clock + self._round_steps * _ROUNDS_BEHIND < message.clock
        ):
            self._learner.shared[:] = values
            self.clock = message.clock
            for other in self._neighbours.links.values():
                other.values = None
            text = f"took up the shared policy of node {link.name}, which has more experience"
            self._log("info", "adopted", text, neighbour=link.name)
        return True


class LockstepInbox(Inbox):
    """Algorithm 1: round k mixes the values of round k, renormalised over those that arrived."""

    def put(self, link: Link, message: Message, values: Floats | None) -> None:
        if values is not None and self._worth_mixing(link, message, values):
            link.queue[message.turn] = message, values
            if (
                len(link.queue) > self._neighbours.part.span + 2
            ):  # no live neighbour is further ahead
                del link.queue[next(iter(link.queue))]

    def mix(self, turn: int) -> None:
        neighbours = self._neighbours
        mixer = neighbours.mixer
        terms, lost = [], 0.0
        for link in neighbours.mixed:
            weight = link.weight * (
                mixer.share(link.name, neighbours.name, turn) if mixer.varies else 1
            )
            if arrived := link.queue.pop(turn, None):
                message, link.values = arrived
                link.level = message.level
                self.clock = max(self.clock, message.clock)
                terms.append((arrived[1], weight))
            else:
                lost += weight
        self._combine([(values, weight / (1 - lost)) for values, weight in terms])
