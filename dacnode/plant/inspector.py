"""Stands in for a node, and finds what a plant gets wrong. It has no socket or clock.

Besides reading every message, it holds back one reply, and later sends an old one in place of
another, since a plant that mishandles either works until the first fault in the field.
"""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.space import Action, Space, checked_action, random_action, same_action
from dacnode.plant import protocol
from dacnode.plant.conversation import Arrival, Order
from dacnode.plant.protocol import Observation, ProtocolError, Refusal, Reply
from dacnode.settings.plants import Mode
from dacnode.tasks.readings import check_follows, check_values

Level = Literal["error", "warning"]
_SILENCE_AFTER, _OLD_REPLY_AFTER = 2, 5  # observations
_ENOUGH_TO_JUDGE = 20
_MOST_FINDINGS = 20


class Complaint(NamedTuple):
    """An error or a warning about a plant."""

    level: Level
    text: str


class Inspector:
    """Answers a plant as its node would, and notes what it does wrong."""

    def __init__(self, space: Space, mode: Mode, count: int, may_lack: bool = False) -> None:
        """A node with a baseline `may_lack` readings."""
        self.heard, self._may_lack = 0, may_lack
        self.findings: Counter[Complaint] = Counter()
        self._space, self._mode = space, mode
        self._count = count
        self._random = np.random.default_rng(0)
        self._order = Order()
        self._reply: Reply | None = None
        self._probes = [] if mode == "shadow" else [_SILENCE_AFTER, _OLD_REPLY_AFTER]
        self._probe: int | None = None
        self._just_refused = False
        self._steps: list[Observation] = []

    @property
    def probing(self) -> bool:
        return self._probe is not None

    @property
    def done(self) -> bool:
        return self.heard >= self._count and not self.probing

    def note(self, level: Level, text: str) -> None:
        finding = Complaint(level, text)
        if finding in self.findings or len(self.findings) < _MOST_FINDINGS:
            self.findings[finding] += 1

    def hear(self, payload: bytes) -> list[Reply | Refusal]:
        if self.done:
            return []
        try:
            seen = protocol.read_observation(payload)
            if seen.step:
                check_follows(seen, self._mode, self._may_lack)
            check_values(seen, self._space, self._may_lack)
            arrival = self._order.classify(seen)
        except InputError as error:
            self.heard += 1
            return [self._refuse(error, payload)]
        if arrival == "duplicate":
            return self._release()
        self.heard += 1
        self._examine(seen, arrival)
        self._order.accept(seen)
        self._just_refused = False
        earlier, self._reply = self._reply, self._answer(seen)
        if self._probes and self._probes[0] < self.heard < self._count and not seen.ends:
            self._probe = self._probes.pop(0)
            return [earlier] if earlier and self._probe == _OLD_REPLY_AFTER else []
        return [self._reply]

    def give_up_probe(self) -> list[Reply | Refusal]:
        """The plant has waited in silence for a reply that was held back."""
        if self._mode == "deadline":
            self.note("error", "with no reply it waited, when it should fall back at its deadline")
        else:
            self.note(
                "error",
                "with no reply it never sent its observation again, so a restart of the broker "
                "or the node would hang it: resend every second or so",
            )
        self._probes.clear()
        return self._release()

    def conclude(self) -> None:
        steps = self._steps
        if len(steps) < _ENOUGH_TO_JUDGE:
            return
        if all(seen.reward == steps[0].reward and not seen.terminated for seen in steps):
            self.note("warning", "the reward never changed and no episode terminated")
        if all(seen.state == steps[0].state for seen in steps):
            self.note("warning", "the state never changed")
        if all(seen.forced for seen in steps):
            self.note("warning", "every action was forced, so the policy would learn nothing")
        if self._mode == "shadow" and (
            all(seen.action == steps[0].action for seen in steps)
            or all(seen.probability == 1 for seen in steps)
        ):
            self.note("warning", "the controller does not explore, so there is little to learn")

    def _release(self) -> list[Reply | Refusal]:
        if self._mode == "lockstep" or not self._probes:
            self._probe = None
        return [self._reply] if self._reply and not self.probing else []

    def _refuse(self, error: InputError, payload: bytes) -> Refusal:
        refused = (
            error if isinstance(error, ProtocolError) else ProtocolError("malformed", str(error))
        )
        self.note("error", f"{refused.code}: {refused}")
        self._just_refused, self._probe = True, None
        return protocol.refusal(refused, payload)

    def _answer(self, seen: Observation) -> Reply:
        if seen.ends or self._mode == "shadow" or self.done:
            return protocol.reply_to(seen, done=self.done)
        if not isinstance(self._space.actions, int):
            return protocol.reply_to(seen, random_action(self._space, self._random))
        allowed = [k for k in range(self._space.action_count) if seen.mask is None or seen.mask[k]]
        return protocol.reply_to(seen, int(self._random.choice(allowed)), 1 / len(allowed))

    def _examine(self, seen: Observation, arrival: Arrival) -> None:
        last = self._order.last
        probe, self._probe = self._probe, None
        self._check_bounds(seen)
        if arrival == "start" and seen.reward:
            self.note("warning", "step 0 has a reward, which is ignored: it follows no action")
        if last is None or self._just_refused:
            return
        if seen.session != last.session:
            self.note("warning", "the `session` changed: keep one until the plant restarts")
        elif arrival == "gap":
            self.note("error", "a step was skipped: count 0, 1, 2 and so on in each episode")
        elif arrival == "start" and not last.ends:
            self.note("warning", "an episode began, though none was `terminated` or `truncated`")
        if arrival == "next":
            self._steps.append(seen)
            if probe is None:
                self._check_action(last, seen)
            else:
                self._check_went_on(probe, seen)

    def _check_went_on(self, probe: int, seen: Observation) -> None:
        if self._mode == "deadline" and seen.forced:
            return
        self._probes.clear()
        if probe == _OLD_REPLY_AFTER:
            text = "it took the reply to an earlier step: match `session`, `episode` and `step`"
        elif self._mode == "deadline":
            text = "it fell back with no `forced: true`, so the policy could get the credit"
        else:
            text = "it went on with no reply: wait for one, or use `mode: deadline`"
        self.note("error", text)

    def _check_action(self, last: Observation, seen: Observation) -> None:
        assert self._reply is not None
        if seen.action is None:
            text = "it leaves out `action`, so a node that restarts mid-step may credit another"
            self.note("warning", text)
        elif last.mask is not None and isinstance(seen.action, int) and not last.mask[seen.action]:
            self.note("warning", "it applied an action that its own mask forbade")
        elif self._mode == "shadow":
            if seen.probability is None and not seen.forced:
                self.note("warning", "it reports no `probability`, so the node would estimate it")
        elif not (seen.forced or self._was_applied(seen.action, self._reply.action)):
            text = "`action` is not the reply's, yet not `forced`: do actions count from 0?"
            self.note("error", text)

    def _was_applied(self, applied: Action, replied: Action) -> bool:
        space = self._space
        return replied is not None and same_action(
            space, checked_action(space, applied), checked_action(space, replied)
        )

    def _check_bounds(self, seen: Observation) -> None:
        if self._space.low is not None:
            state = np.array(seen.state, float)
            low, high = np.array([self._space.low, self._space.high], float)
            for index in np.flatnonzero((state < low) | (state > high)):
                self.note("warning", f"state[{index}] left its bounds, `low` and `high`")
