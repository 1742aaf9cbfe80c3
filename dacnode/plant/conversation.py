"""A node's side of the protocol, with no socket or clock.

- A transition is learnt only between two consecutive steps of one episode of one session.
- The latest observation, sent again, gets the same reply and teaches nothing.
- Anything older is stale, and so is a session that another has replaced.
- A refused message changes nothing.
"""

from collections import Counter, deque
from typing import Literal

from dacnode.errors import InputError
from dacnode.plant.protocol import Observation, ProtocolError, Reply, reply_to
from dacnode.tasks.readings import PlantAgent, check_follows

Arrival = Literal["duplicate", "next", "start", "gap"]
_REMEMBERED_SESSIONS = 64


class Order:
    """Where each observation stands to the one before."""

    def __init__(self) -> None:
        self.last: Observation | None = None
        self._replaced: deque[str] = deque(maxlen=_REMEMBERED_SESSIONS)

    def classify(self, seen: Observation) -> Arrival:
        last = self.last
        if last is None or seen.session != last.session:
            if seen.session in self._replaced:
                cause = "another session has replaced this one: is a second plant running?"
                raise ProtocolError("stale", cause)
        elif (seen.episode, seen.step) <= (last.episode, last.step):
            if seen == last:
                return "duplicate"
            raise ProtocolError(
                "stale",
                f"episode {last.episode} step {last.step} has been answered. Count upwards, "
                "resend a message unchanged, and take a new `session` after a restart",
            )
        elif seen.episode == last.episode:
            if last.ends:
                cause = f"episode {last.episode} has ended; go on with the next, at step 0"
                raise ProtocolError("stale", cause)
            if seen.step == last.step + 1:
                return "next"
        return "gap" if seen.step else "start"

    def accept(self, seen: Observation) -> None:
        if self.last is not None and self.last.session != seen.session:
            self._replaced.append(self.last.session)
        self.last = seen


class Conversation:
    """Turns each observation into a reply."""

    def __init__(self, plant_agent: PlantAgent) -> None:
        self.most_steps = float("inf")
        self.order = Order()
        self.counts: Counter[str] = Counter()
        self._plant_agent = plant_agent
        self._reply: Reply

    @property
    def done(self) -> bool:
        return self._plant_agent.agent.progress.steps >= self.most_steps

    def answer(self, seen: Observation) -> Reply:
        """Learns what `seen` teaches. Raises `ProtocolError`."""
        arrival = self.order.classify(seen)
        if arrival != "duplicate":
            if not self.done:
                self._take(seen, arrival)
            self.order.accept(seen)
            if self.done:
                self._reply = reply_to(seen, done=True)
            else:
                action = self._plant_agent.act()
                chance = None if action is None else self._plant_agent.agent.probability
                self._reply = reply_to(seen, action, chance)
        self.counts[arrival] += 1
        return self._reply

    def _take(self, seen: Observation, arrival: Arrival) -> None:
        try:
            if arrival == "next" and not self._reply.done:
                self._plant_agent.observe(seen)
            else:
                if seen.step:
                    check_follows(seen, self._plant_agent.mode, self._plant_agent.agent.may_lack)
                self._plant_agent.begin(seen, first=arrival == "start")
        except InputError as error:
            raise ProtocolError("malformed", str(error)) from None
