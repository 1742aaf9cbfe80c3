"""The exchange as a state machine: handed bytes and the time, it hands back bytes and a deadline.

A round is: take steps, learn, publish ŵ, wait for the neighbours' ŵ, mix. Rounds are numbered by
`turn` across the fleet, and a node never gets more than a few turns ahead of a live neighbour. A
paced node keeps stepping while it waits. `states.py` has the states and their transitions.
"""

from dacnode.basics import Floats, Logger, worth_logging
from dacnode.consensus import wire
from dacnode.consensus.link import UNHEARD, Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.consensus.wire import Header
from dacnode.learning.learner import Learner
from dacnode.node import states
from dacnode.node.budget import Budget
from dacnode.node.ending import Ending
from dacnode.node.inbox import Inbox, LockstepInbox
from dacnode.node.outbox import Outbox
from dacnode.node.pacing import Pacing
from dacnode.settings.fleet import Network

UNLIMITED = _UNLIMITED = 2**62  # the second names are the C copies
_UNHEARD = UNHEARD
_RUNNING = wire.RUNNING
_WAITING, _STEPPING, _FINAL, _DONE = states.WAITING, states.STEPPING, states.FINAL, states.DONE
_GRACE = 0.005  # how long a round waits for a late message before it uses the one it holds
_SLACK = 8  # how many turns old that one may be
_MOST_CREDIT = 4.0
_MOST_HEARD_ROUNDS = 2  # rounds' worth of steps that neighbours can add to the count in one round
_MOST_PRACTICE = 16  # pieces in one round, so that a node with a backlog still mixes often
_FAREWELL_GAP = 0.002


class Rounds:
    """In `lockstep`, round k mixes exactly the values of round k, as in the paper."""

    def __init__(
        self,
        learner: Learner,
        pacing: Pacing,
        neighbours: Neighbours,
        budget: Budget,
        lockstep: bool,
        boot: int,
        log: Logger,
    ) -> None:
        """Call `set_network`, and then `begin`."""
        self._learner, self._progress, self._pacing = learner, learner.progress, pacing
        self._neighbours, self._lockstep, self._log = neighbours, lockstep, log
        self.inbox = (LockstepInbox if lockstep else Inbox)(
            learner.shared, learner.round_steps(0), neighbours, log
        )
        self.ending = Ending(neighbours, learner.shared)
        self._outbox = Outbox(learner.shared, neighbours, budget, boot)
        self._budget, self._held = budget, False
        self._state = _WAITING
        self._credit = 0.0
        self._changes = self._progress.changes
        self._resend_gap, self._published_at = _GRACE, 0.0

    def set_network(self, network: Network, precision: str) -> None:
        self._interval, self._heartbeat = network.interval, network.timeout / 20
        self._longest_wait = 2 * max(network.timeout, network.start_timeout)
        self._budget.rate = network.budget or 0.0
        self.ending.frugal = network.budget is not None
        self._outbox.set_wire(precision)

    def begin(self, now: float, count: int, turn: int, fleet_steps: int, done: bool) -> None:
        self.count, self.turn, self.inbox.fleet_steps = count, turn, fleet_steps
        self._own_fleet_steps = self.inbox.steps_in_company = fleet_steps
        # In lock-step no message may be lost to a slow joiner, so empty rounds go first.
        self._handshake_until = turn + self._neighbours.span + 1 if self._lockstep else -1
        self._outbox.prepare(turn, fleet_steps, 0, now)
        self._start_waiting(now)
        self._resend_at = self.deadline = now
        if done:
            self._on(states.RESUMED_DONE)

    @property
    def done(self) -> bool:
        return self._state == _DONE

    @property
    def settled(self) -> bool:
        return self._state == _DONE or self._state == _FINAL

    @property
    def opposed(self) -> bool:
        return bool(self._outbox.opposed)

    def receive(self, sender: str, data: bytes, now: float) -> None:
        """Takes what arrived on the link from `sender`. Call `advance` after a batch of these."""
        link = self._neighbours.links.get(sender)
        if link is None or not self._running():
            return
        screened = self._neighbours.screen(link, data, self.turn, now)
        if screened is None:
            return
        header, values = screened
        if header.phase != _RUNNING:
            self._hear_farewell(link, header, values, now)
            return
        self.inbox.put(link, header, values)
        lead_per_hop = 1 if self._lockstep else _SLACK + 1
        link.lagging &= link.turn < self.turn - _SLACK
        ahead = link.turn > self.turn + lead_per_hop * (self._neighbours.span + 1)
        if ahead and now >= link.may_lead_at and not link.conduct.convicted:
            link.may_lead_at = now + 20 * self._heartbeat
            self.turn = link.turn  # this node has restarted, joined, or been cut off

    def greet(self, now: float) -> None:
        """Has a new neighbour hear the last values at once, since the meeting may be brief."""
        self._resend_at = self.deadline = min(self._resend_at, now)

    def advance(self, now: float, most_steps: int) -> bytes | None:
        """Does what is due, and returns a message to publish, if any. Call again by `deadline`."""
        if self._running() and now >= self._neighbours.check_at:
            self._neighbours.check(now)
        if self._state == _WAITING and now >= self._mix_at():
            self._mix(now)
        if not self._running():
            return self._counted(self._say_farewell(now), now)
        if not self._pacing.finished:
            self._pacing.run(now, self._steps_wanted(), most_steps)
        message = None
        due = self._state == _STEPPING and self._may_publish(now)
        self._held = due and now < self._outbox.affordable_at()
        if due:
            self._catch_up()
        if due and not self._held:
            message = self._publish(now)
        elif now >= self._resend_at:
            self._resend_gap = min(1.5 * self._resend_gap, self._heartbeat)
            self._resend_at = now + (
                self._resend_gap if self._state == _WAITING else self._heartbeat
            )
            # In lock-step a lost value stays lost; the bare header tells the receiver so.
            message = self._outbox.repeat(self.turn, not (self._lockstep or self._budget.rate))
        self.deadline = max(now, self._next_deadline(now))
        return self._counted(message, now)

    def practise(self) -> bool:
        """Does a short piece of learning. False if there is none before the next `advance`."""
        enough = self._practised >= _MOST_PRACTICE and not self._budget.rate
        if enough or not self._running() or not self._learner.practise():
            return False
        self._practised += 1
        return True

    def needs_turn(self) -> bool:
        """Whether steps from outside have filled the round, or ended the run."""
        return self._is_full() or self._pacing.has_all_steps()

    def awaited(self) -> str | None:
        """A neighbour whose message is all that an unpaced node has to wait for."""
        if self._state == _WAITING and not self._pacing.paced:
            for link in self._neighbours.mixed:
                if self.turn - _SLACK <= link.turn < self.turn:
                    return link.name
        return None

    def leave(self) -> bytes | None:
        """The message that spares the neighbours a timeout when this node stops early."""
        self._on(states.STOPPED)
        if self._outbox.phase == _RUNNING:
            self._outbox.phase = wire.LEAVING
        final = self._outbox.phase == wire.FINAL and self._neighbours.fixed
        return self._outbox.repeat(self.turn, final)

    def _counted(self, message: bytes | None, now: float) -> bytes | None:
        if message is not None:
            self._budget.spend(len(message) * self._neighbours.listeners, now)
        return message

    def _catch_up(self) -> None:
        if self._pacing.source is not None:  # no plant is waiting, so all learning is done now
            while self._learner.practise():
                pass

    def _on(self, event: int) -> None:
        self._state = states.TRANSITIONS[self._state][event]

    def _running(self) -> bool:
        return self._state == _WAITING or self._state == _STEPPING

    def _mix_at(self) -> float:
        """When to stop waiting. A paced node does not wait for a neighbour to start."""
        patient = self._lockstep or not self._pacing.paced
        behind = 0
        for link in self._neighbours.mixed:
            if (link.turn != _UNHEARD or patient) and not (link.lagging or link.conduct.convicted):
                behind = max(behind, self.turn - link.turn)
        if behind == 0:
            return max(self._published_at, self._neighbours.expected_until if patient else -1e300)
        if self._lockstep:
            return 1e300
        return self._published_at + (_GRACE if behind <= _SLACK else self._longest_wait)

    def _mix(self, now: float) -> None:
        self._on(states.MIXED)
        self._resend_at = self._published_at + self._heartbeat
        if now >= self._published_at + self._longest_wait:
            self._stop_waiting()
        adoptions = self._learner.shared.adoptions
        self.inbox.mix(self.turn)
        if self._learner.shared.adoptions != adoptions:
            self._own_fleet_steps = self._counted_fleet_steps = self.inbox.fleet_steps
        if self.ending.finished_hops == 0:  # a result keeps what was last true
            self._outbox.opposed = self.inbox.opposed
        if self.turn >= self._handshake_until:
            self._pacing.open_round(now)
        if self.ending.time_to_agree():
            self._agree(self._learner.shared.values, now)

    def _stop_waiting(self) -> None:
        """A neighbour that is alive, but never catches up, must not stop the fleet."""
        for link in self._neighbours.mixed:
            if link.turn < self.turn - _SLACK and not link.lagging:
                link.lagging = True
                text = f"node {link.name} does not keep up; no longer waiting for it"
                self._log("warning", "lagging", text, neighbour=link.name)

    def _fresh_steps(self) -> int:
        return self._progress.steps - self._counted_steps

    def _steps_wanted(self) -> int:
        if self._pacing.paced and not self._lockstep:
            return _UNLIMITED
        if self._state == _WAITING or self.turn < self._handshake_until:
            return 0
        rounds = self._learner.stretch if self._held else 1
        return rounds * self._round_steps - self._fresh_steps()

    def _finished(self) -> bool:
        """A node with a plant has not finished while it is still learning from the last steps."""
        pacing = self._pacing
        return pacing.finished and (pacing.source is not None or self._learner.backlog < 1.0)

    def _is_full(self) -> bool:
        """Where learning follows a plant's steps, that is what a round waits for."""
        if self._pacing.source is None and (self._practised > 0 or self._learner.backlog >= 1.0):
            return self._practised >= _MOST_PRACTICE
        return self._fresh_steps() >= self._round_steps or self._progress.changes != self._changes

    def _may_publish(self, now: float) -> bool:
        pacing, ending = self._pacing, self.ending
        if self._is_full() or self.turn < self._handshake_until:
            return True
        if self._finished():
            news = ending.known_hops(True) != ending.finished_hops
            if news or ending.all_finished() or self._lockstep:
                return True
        if self._lockstep:
            return pacing.source is None and now >= self._published_at + self._heartbeat
        if not (pacing.paced or pacing.slow or pacing.finished):
            return False
        # Keeping up with the fastest neighbour stops this node's value from being an anchor.
        for link in self._neighbours.mixed:
            if link.turn > self.turn and not link.conduct.convicted:
                return True
        return now >= self._timer()

    def _timer(self) -> float:
        """A fleet that takes no steps slows to its heartbeat."""
        moving = self._fresh_steps() > 0 or self.inbox.fleet_steps > self._counted_fleet_steps
        return self._published_at + max(self._interval, 0.0 if moving else self._heartbeat)

    def _publish(self, now: float) -> bytes | None:
        learner, ending, fresh = self._learner, self.ending, self._fresh_steps()
        # Its own steps overlap in time with those it has heard of, so they are not added to them.
        overlapped = self._counted_fleet_steps - learner.overlap
        self._own_fleet_steps = max(self._own_fleet_steps, overlapped) + fresh
        fleet_steps = max(self.inbox.fleet_steps, self._own_fleet_steps)
        self.inbox.fleet_steps = fleet_steps
        earned = 1.0 * (fleet_steps - self._counted_fleet_steps) / self._round_steps
        self._credit = min(self._credit + earned, _MOST_CREDIT)
        pace = min(1.0, self._credit)
        self._credit -= pace
        if self.turn >= self._handshake_until and ending.finished_hops == 0:
            self.count += 1
        ending.follow(self._finished())
        settling = ending.all_finished() and fresh == 0
        relays = self._progress.steps == 0 or settling or self._pacing.idle
        members = self._neighbours.reachable
        if self._progress.changes != self._changes:
            self._note_change()
        learner.end_round(self.turn, fleet_steps, members, 0.0 if relays else pace)
        self.turn += 1
        self._on(states.PUBLISHED)
        self._start_waiting(now)
        self.inbox.flows_due |= learner.sends_whole
        return self._outbox.publish(
            self.turn, fleet_steps, ending.finished_hops, learner.sends_whole, now
        )

    def _note_change(self) -> None:
        self._changes = self._progress.changes
        if worth_logging(self._changes):
            text = "the task seems to have changed: older steps are forgotten, and it learns afresh"
            self._log("info", "changed", text, count=self._changes)

    def _start_waiting(self, now: float) -> None:
        self._counted_steps, self._counted_fleet_steps = (
            self._progress.steps,
            self.inbox.fleet_steps,
        )
        self._round_steps = self._learner.round_steps(self.inbox.fleet_steps)
        self.inbox.most_fleet_steps = (
            self.inbox.fleet_steps + _MOST_HEARD_ROUNDS * self._round_steps
        )
        self._practised = 0
        self._published_at = now
        soon = 1e300 if self._budget.rate else _GRACE if self._lockstep else 4 * _GRACE
        self._resend_gap = min(soon, self._heartbeat)
        self._resend_at = now + self._resend_gap

    def _next_deadline(self, now: float) -> float:
        pacing = self._pacing
        deadline = min(self._resend_at, pacing.ends_at())
        if self._state == _WAITING:
            backlog = pacing.slow and pacing.paced and not pacing.finished
            return now if backlog else min(deadline, self._mix_at())
        if self._held:
            steps = min(self._round_steps, self._steps_wanted())
            stepping = pacing.due_at(steps, now) if steps > 0 else deadline
            return min(deadline, stepping, self._outbox.affordable_at())
        fresh = self._fresh_steps()
        deadline = min(deadline, pacing.due_at(self._round_steps - fresh, now))
        if (pacing.paced or pacing.finished) and not self._lockstep:
            deadline = min(deadline, self._timer())
            if fresh == 0:  # the first step would bring the timer forward
                deadline = min(
                    deadline, max(pacing.due_at(1, now), self._published_at + self._interval)
                )
        return deadline

    def _hear_farewell(self, link: Link, header: Header, values: Floats | None, now: float) -> None:
        """Final values only round off an agreement that there is, among finished nodes."""
        final = header.phase == wire.FINAL and self.ending.all_finished() and link.weight > 0
        final = final and not link.far
        if final and values is not None and len(values) == self._learner.shared.whole_size:
            link.values = values
            self._agree(values, now)
        elif link.alive:
            self._log("info", "left", f"node {link.name} has left", neighbour=link.name)
            self._neighbours.lose(link)

    def _agree(self, values: Floats, now: float) -> None:
        self._on(states.AGREED)
        self._learner.shared.adopt(self._outbox.as_sent(values))
        self._outbox.phase = wire.FINAL
        self._outbox.prepare(self.turn, self.inbox.fleet_steps, self.ending.finished_hops, now)
        self._resend_at = self.deadline = now

    def _say_farewell(self, now: float) -> bytes | None:
        if self._state != _FINAL or now < self._resend_at:
            return None
        if self.ending.last_farewell() or not self._neighbours.listeners:
            self._on(states.SAID_FAREWELL)
        self._resend_at = self.deadline = now + _FAREWELL_GAP
        return self._outbox.repeat(self.turn, self._neighbours.fixed)
