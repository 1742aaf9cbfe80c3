"""The exchange as a state machine: handed bytes and the time, it hands back bytes and a deadline.

A round is: take steps, move the actor, publish ŵ, wait for the neighbours' ŵ, mix. Rounds are
numbered by `turn` across the fleet, and a node never gets more than a few turns ahead of a live
neighbour. A paced node keeps stepping while it waits.

A bounded run ends in three stages. A finished node keeps its say, from memory, until `level`
shows that everyone has finished. Then the fleet only mixes. Last, the first node's values go
round as final, so that everyone ends with the same bits.
"""

from dacnode.basics import Floats, Logger
from dacnode.consensus import wire
from dacnode.consensus.link import UNHEARD, Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.consensus.wire import Header
from dacnode.learning.linear.ascent import scales_travel
from dacnode.learning.linear.learner import Learner
from dacnode.node.inbox import Inbox, LockstepInbox
from dacnode.node.outbox import Outbox
from dacnode.node.pacing import Pacing
from dacnode.topology.topology import Topology

UNLIMITED = _UNLIMITED = 2**62  # the second names are the C copies
_UNHEARD = UNHEARD
_RUNNING = wire.RUNNING
_GRACE = 0.005  # how long a round waits for a late message before it uses the one it holds
_SLACK = 8  # how many turns old that one may be
_MOST_CREDIT = 4.0
_MOST_SETTLING_ROUNDS = 100
_SETTLED = 1e-4
_FAREWELLS = 20  # copies of the final message, so that one gets through any usual loss
_FAREWELL_GAP = 0.002


class Rounds:
    def __init__(
        self, learner: Learner, pacing: Pacing, neighbours: Neighbours, boot: int, log: Logger
    ) -> None:
        """Call `arrange`, and then `begin`."""
        self._learner, self._experience, self._pacing = learner, learner.experience, pacing
        self._neighbours, self._log = neighbours, log
        self._lockstep = not learner.rule.batched
        self.inbox = (LockstepInbox if self._lockstep else Inbox)(learner, neighbours, log)
        self._outbox = Outbox(learner, neighbours, boot)
        self.done = False
        self._level = 0
        self._settling_rounds = 0
        self._farewells = _FAREWELLS
        self._credit = 0.0
        self._resend_gap = _GRACE

    def arrange(self, topology: Topology) -> None:
        network = topology.fleet.network
        self._interval, self._heartbeat = network.interval, network.timeout / 20
        self._outbox.arrange(topology)

    def begin(self, now: float, count: int, turn: int, clock: int) -> None:
        self.count, self.turn, self.inbox.clock = count, turn, clock
        # In lock-step no message may be lost to a slow joiner, so empty rounds go first.
        self._handshake_until = turn + self._neighbours.span + 1 if self._lockstep else -1
        self._outbox.publish(turn, clock, 0, True)
        self._wait(now)
        self._resend_at = self.deadline = now

    @property
    def settled(self) -> bool:
        return self.done or self._outbox.phase == wire.FINAL

    def receive(self, sender: str, data: bytes, now: float) -> None:
        """Takes what arrived on the link from `sender`. Call `advance` after a batch of these."""
        link = self._neighbours.links.get(sender)
        if link is None or self._outbox.phase != _RUNNING:
            return
        screened = self._neighbours.screen(link, data, now)
        if screened is None:
            return
        header, values = screened
        if header.phase != _RUNNING:
            self._hear_farewell(link, header, values, now)
            return
        self.inbox.put(link, header, values)
        lead_per_hop = 1 if self._lockstep else _SLACK + 1
        if link.turn > self.turn + lead_per_hop * (self._neighbours.span + 1):
            self.turn = link.turn  # this node has restarted, joined, or been cut off

    def advance(self, now: float, most_steps: int) -> bytes | None:
        """Does what is due, and returns a message to publish, if any. Call again by `deadline`."""
        if self._outbox.phase == _RUNNING and not self.done:
            if now >= self._neighbours.check_at:
                self._neighbours.check(now)
            if self._waiting and now >= self._mix_at():
                self._open(now)
        if self._outbox.phase != _RUNNING or self.done:
            return self._say_farewell(now)
        if not self._pacing.finished:
            self._pacing.run(now, self._steps_wanted(), most_steps)
        message = None
        if not self._waiting and self._may_close(now):
            message = self._close(now)
        elif now >= self._resend_at:
            self._resend_gap = min(1.5 * self._resend_gap, self._heartbeat)
            self._resend_at = now + (self._resend_gap if self._waiting else self._heartbeat)
            # In lock-step a lost value stays lost; the bare header tells the receiver so.
            message = self._outbox.repeat(self.turn, not self._lockstep)
        self.deadline = max(now, self._next_deadline(now))
        return message

    def awaited(self) -> str | None:
        """A neighbour whose message is all that an unpaced node has to wait for."""
        if self._waiting and not self._pacing.paced and self._outbox.phase == _RUNNING:
            for link in self._neighbours.mixed:
                if self.turn - _SLACK <= link.turn < self.turn:
                    return link.name
        return None

    def leave(self) -> bytes | None:
        """The message that spares the neighbours a timeout when this node stops early."""
        if self._outbox.phase == _RUNNING:
            self._outbox.phase = wire.LEAVING
        return self._outbox.repeat(self.turn, self._outbox.phase == wire.FINAL)

    def disagreement(self) -> float:
        """The largest difference between a shared weight and a neighbour's, as a logit."""
        held = [link.values for link in self._neighbours.mixed if link.values is not None]
        largest = max([0.0] + [self._learner.vectors.distance(values) for values in held])
        return largest / self._learner.rule.temperature

    def _mix_at(self) -> float:
        """When to stop waiting. A paced node does not wait for a neighbour to start."""
        patient = self._lockstep or not self._pacing.paced
        behind = 0
        for link in self._neighbours.mixed:
            if link.turn != _UNHEARD or patient:
                behind = max(behind, self.turn - link.turn)
        if behind == 0:
            return self._closed_at
        return self._closed_at + _GRACE if behind <= _SLACK and not self._lockstep else 1e300

    def _open(self, now: float) -> None:
        self._waiting = False
        self._resend_at = self._closed_at + self._heartbeat
        self.inbox.mix(self.turn)
        if self.turn >= self._handshake_until:
            self._pacing.open_round(now)
        own = self._neighbours
        if self._level > own.span and own.part.members[0] == own.name:
            self._settling_rounds += 1
            settled = self._settling_rounds > own.span and self.disagreement() < _SETTLED
            if settled or self._settling_rounds >= _MOST_SETTLING_ROUNDS:
                self._finalise(now)

    def _fresh_steps(self) -> int:
        return self._experience.steps - self._counted_steps

    def _steps_wanted(self) -> int:
        if self._pacing.paced and not self._lockstep:
            return _UNLIMITED
        if self._waiting or self.turn < self._handshake_until:
            return 0
        return self._round_steps - self._fresh_steps()

    def _reachable_level(self) -> int:
        """One more than the hops within which every node is known to have finished."""
        if not self._pacing.finished:
            return 0
        level = self._neighbours.span
        for link in self._neighbours.mixed:
            level = min(level, link.level)
        return level + 1

    def _may_close(self, now: float) -> bool:
        pacing = self._pacing
        if self._fresh_steps() >= self._round_steps or self.turn < self._handshake_until:
            return True
        if pacing.finished:
            level = self._reachable_level()
            if level != self._level or level > self._neighbours.span or self._lockstep:
                return True
        if self._lockstep:
            return pacing.source is None and now >= self._closed_at + self._heartbeat
        if not (pacing.paced or pacing.slow or pacing.finished):
            return False
        # Keeping up with the fastest neighbour stops this node's value from being an anchor.
        for link in self._neighbours.mixed:
            if link.turn > self.turn:
                return True
        return now >= self._timer()

    def _timer(self) -> float:
        """A fleet that takes no steps slows to its heartbeat."""
        moving = self._fresh_steps() > 0 or self.inbox.clock > self._counted_clock
        return self._closed_at + max(self._interval, 0.0 if moving else self._heartbeat)

    def _close(self, now: float) -> bytes | None:
        fresh = self._fresh_steps()
        # Its own steps overlap in time with those it has heard of, so they are not added to them.
        clock = max(self.inbox.clock, self._counted_clock + fresh)
        self.inbox.clock = clock
        earned = 1.0 * (clock - self._counted_clock) / self._round_steps
        self._credit = min(self._credit + earned, _MOST_CREDIT)
        pace = min(1.0, self._credit)
        self._credit -= pace
        if self.turn >= self._handshake_until and self._level == 0:
            self.count += 1
        self._level = self._reachable_level()
        settling = self._level > self._neighbours.span and fresh == 0
        relays = pace == 0 or self._experience.steps == 0 or settling or self._pacing.idle
        self._learner.adapt(self.turn, clock, pace, not relays)
        self.turn += 1
        self._wait(now)
        return self._outbox.publish(self.turn, clock, self._level, scales_travel(self.turn))

    def _wait(self, now: float) -> None:
        self._counted_steps, self._counted_clock = self._experience.steps, self.inbox.clock
        self._round_steps = self._learner.round_steps(self.inbox.clock)
        self._waiting = True
        self._closed_at = now
        self._resend_gap = min(_GRACE if self._lockstep else 4 * _GRACE, self._heartbeat)
        self._resend_at = now + self._resend_gap

    def _next_deadline(self, now: float) -> float:
        pacing = self._pacing
        deadline = min(self._resend_at, pacing.ends_at())
        if self._waiting:
            backlog = pacing.slow and pacing.paced and not pacing.finished
            return now if backlog else min(deadline, self._mix_at())
        fresh = self._fresh_steps()
        deadline = min(deadline, pacing.due_at(self._round_steps - fresh, now))
        if (pacing.paced or pacing.finished) and not self._lockstep:
            deadline = min(deadline, self._timer())
            if fresh == 0:  # the first step would bring the timer forward
                deadline = min(
                    deadline, max(pacing.due_at(1, now), self._closed_at + self._interval)
                )
        return deadline

    def _hear_farewell(self, link: Link, header: Header, values: Floats | None, now: float) -> None:
        whole = values is not None and len(values) == self._learner.vectors.whole_size
        if header.phase == wire.FINAL and whole and self._pacing.finished and link.weight > 0:
            self._learner.shared[:] = link.values = values
            self._finalise(now)
        elif link.alive:
            self._log("info", "left", f"node {link.name} has left", neighbour=link.name)
            self._neighbours.lose(link)

    def _finalise(self, now: float) -> None:
        self._outbox.phase = wire.FINAL
        self._outbox.round_own_values()
        self._outbox.publish(self.turn, self.inbox.clock, self._level, True)
        self._resend_at = self.deadline = now

    def _say_farewell(self, now: float) -> bytes | None:
        if self.done or now < self._resend_at:
            return None
        self._farewells -= 1
        self.done = self._farewells <= 0 or not self._outbox.heard
        self._resend_at = self.deadline = now + _FAREWELL_GAP
        return self._outbox.repeat(self.turn, True)
