"""A node's side of the protocol, with no socket or clock.

- A transition is learnt only between two consecutive steps of one episode of one session.
- The latest observation, sent again, gets the same reply and teaches nothing.
- Anything older is stale, and so is a session that another has replaced.
- A refused message changes nothing.
"""

from collections import Counter, deque
from typing import Literal

from dacnode.errors import InputError
from dacnode.learning.agent import Agent, check_step
from dacnode.learning.observations import checked_mask, checked_numbers, checked_state
from dacnode.learning.space import Space
from dacnode.plant.protocol import VERSION, Observation, Refused, Reply
from dacnode.settings.plants import Mode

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
                raise Refused("stale", cause)
        elif (seen.episode, seen.step) <= (last.episode, last.step):
            if seen == last:
                return "duplicate"
            raise Refused(
                "stale",
                f"episode {last.episode} step {last.step} has been answered. Count upwards, "
                "resend a message unchanged, and take a new `session` after a restart",
            )
        elif seen.episode == last.episode:
            if last.ends:
                cause = f"episode {last.episode} has ended; go on with the next, at step 0"
                raise Refused("stale", cause)
            if seen.step == last.step + 1:
                return "next"
        return "gap" if seen.step else "start"

    def accept(self, seen: Observation) -> None:
        if self.last is not None and self.last.session != seen.session:
            self._replaced.append(self.last.session)
        self.last = seen


def check_fields(seen: Observation, mode: Mode) -> None:
    if seen.step and seen.reward is None:
        raise Refused("malformed", "every step but 0 needs a `reward`")
    if seen.step and seen.action is None and (mode != "lockstep" or seen.forced):
        when = "with `forced`" if mode == "lockstep" else f"in {mode} mode"
        raise Refused("malformed", f"{when}, a step needs `action`: the one that was applied")


def check_values(seen: Observation, space: Space) -> None:
    (checked_state if space.states else checked_numbers)(space, seen.state)
    if seen.mask is not None and not seen.terminated:
        checked_mask(space, seen.mask)
    check_step(space.actions, seen.action or 0, seen.probability, seen.reward or 0, seen.discount)


class Conversation:
    def __init__(self, agent: Agent, mode: Mode, most_steps: float = float("inf")) -> None:
        self.agent, self.mode, self.most_steps = agent, mode, most_steps
        self.order = Order()
        self.counts: Counter[str] = Counter()
        self._reply: Reply

    @property
    def done(self) -> bool:
        return self.agent.experience.steps >= self.most_steps

    def answer(self, seen: Observation) -> Reply:
        """Learns what `seen` teaches. Raises `Refused`."""
        check_fields(seen, self.mode)
        arrival = self.order.classify(seen)
        if arrival != "duplicate":
            if not self.done:
                self._take(seen, arrival)
            self.order.accept(seen)
            acts = not (seen.ends or self.done or self.mode == "shadow")
            action, probability = self.agent.choose() if acts else (None, None)
            self._reply = Reply(
                version=VERSION,
                session=seen.session,
                episode=seen.episode,
                step=seen.step,
                action=action,
                probability=probability,
                done=self.done,
            )
        self.counts[arrival] += 1
        return self._reply

    def _take(self, seen: Observation, arrival: Arrival) -> None:
        try:
            if arrival == "next":
                self._learn(seen)
            else:
                check_values(seen, self.agent.space)
                if not seen.ends:
                    self.agent.begin(seen.state, seen.mask, first=arrival == "start")
        except InputError as error:
            raise Refused("malformed", str(error)) from None

    def _learn(self, seen: Observation) -> None:
        asked, action, forced = self._reply, seen.action, seen.forced
        if self.mode == "shadow":
            probability = seen.probability
        else:
            action = asked.action if action is None else action
            probability, forced = asked.probability, forced or action != asked.action
        assert action is not None and seen.reward is not None
        self.agent.observe(
            action,
            None if forced else probability,
            seen.reward,
            seen.state,
            seen.mask,
            terminated=seen.terminated,
            truncated=seen.truncated,
            discount=seen.discount,
            forced=forced,
        )
        self.counts["forced"] += forced
