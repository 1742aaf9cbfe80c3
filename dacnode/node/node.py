"""One node. It is handed bytes and the time, and hands back bytes and its next deadline.

A round is: take steps, move the actor, publish ŵ, wait for the neighbours' ŵ, mix. Rounds are
numbered by `turn` across the fleet, and a node never gets more than a few turns ahead of a live
neighbour. A paced node keeps stepping while it waits.

A bounded run ends in three stages. A finished node keeps its say, from memory, until `level`
shows that everyone has finished. Then the fleet only mixes. Last, the first node's values go
round as final, so that everyone ends with the same bits.
"""

import math

import numpy as np

from dacnode.consensus import wire
from dacnode.consensus.link import UNHEARD
from dacnode.consensus.neighbours import Log, Neighbours
from dacnode.learning.agent import Agent, Recorder
from dacnode.learning.learner import COMPILED, Learner
from dacnode.learning.stream import digest
from dacnode.node.inbox import Inbox, LockstepInbox
from dacnode.node.pacing import Pacing
from dacnode.node.snapshot import Snapshot, describe_run, restore_learner, take_snapshot
from dacnode.topology.topology import Topology

UNLIMITED = 2**62
_GRACE = 0.005  # how long a round waits for a late message before it uses the one it holds
_SLACK = 8  # how many turns old that one may be
_MOST_CREDIT = 4.0
_MOST_SETTLING_ROUNDS = 100
_SETTLED = 1e-4
_FAREWELLS = 20  # copies of the final message: half of them may be lost many times over
_FAREWELL_GAP = 0.002


class Node:
    def __init__(
        self,
        topology: Topology,
        name: str,
        boot: int,
        now: float,
        log: Log,
        snapshot: Snapshot | None = None,
        record: Recorder | None = None,
        nominal_rate: float | None = None,
        embedded: bool = False,
    ) -> None:
        """`boot` is random for each start. `nominal_rate` makes unpaced steps take virtual time."""
        self.name, self.plan = name, topology.plan(name)
        plan, fleet = self.plan, topology.fleet
        self.run = describe_run(topology, name)
        stream = fleet.seed, name, snapshot.steps if snapshot else 0
        self.learner = learner = Learner(
            plan.settings,
            plan.layout,
            plan.rule,
            digest(*stream),
            fleet.network.round_steps,
            topology.weighting,
        )
        self.experience = learner.experience
        if plan.initial is not None:
            learner.parameters[:] = plan.initial
        if plan.task.model is not None:
            learner.rows.forbidden[:] = ~plan.task.model.allowed
        if snapshot is not None:
            restore_learner(snapshot, learner)
        self.agent = Agent(learner, record)
        source = None
        if plan.task.source is not None and not embedded:
            source = plan.task.source(self.agent, digest(*stream, "task"))
        self.pacing = Pacing(
            self.experience, source, fleet, plan.settings.rate, nominal_rate, log, now
        )
        identity = topology.identity, plan.layout.fingerprint
        self.neighbours = Neighbours(name, identity, plan.layout.shared_size, learner.admits, log)
        self.lockstep = not plan.rule.batched
        self.inbox = (LockstepInbox if self.lockstep else Inbox)(learner, self.neighbours, log)
        self.reload(topology, now)

        self.rounds = self.turn = self.level = 0
        self.phase = wire.RUNNING
        self.done = False
        self.deadline = now
        if snapshot is not None:
            self.rounds, self.turn, self.inbox.clock = (
                snapshot.rounds,
                snapshot.turn,
                snapshot.clock,
            )
            self.pacing.earlier_seconds = snapshot.seconds
            self.pacing.run(now, 0, 0)
            self.done = snapshot.settled and (fleet.steps, fleet.seconds) == snapshot.limits
        # In lock-step no message may be lost to a slow joiner, so empty rounds go first.
        self._handshake_until = self.turn + self.neighbours.part.span + 1 if self.lockstep else -1
        self._boot, self._log = boot, log
        self._sequence = self._settling_rounds = 0
        self._farewells = _FAREWELLS
        self._counted_steps, self._counted_clock = self.experience.steps, self.inbox.clock
        self._round_steps = learner.round_steps(self.inbox.clock)
        self._credit = 0.0
        self._waiting = True
        self._closed_at = self._resend_at = now
        self._resend_gap = _GRACE
        self._published = self._own_values()

    def reload(self, topology: Topology, now: float) -> None:
        """Takes up a new graph, network settings and limits."""
        self.topology = topology
        network = topology.fleet.network
        self._interval, self._heartbeat = network.interval, network.timeout / 20
        self._wire_type = np.dtype(network.wire).newbyteorder("<")
        self._heard_by_anyone = bool(topology.graph.receivers[self.name])
        self.neighbours.arrange(topology.mixer, network, now)
        self.pacing.limit(topology.fleet)

    def announce(self, where: str, **fields: object) -> None:
        """Logs the start, and what the user should know about this run."""
        steps = self.experience.steps
        how = f"resumed at step {steps}" if steps else "started"
        self._log("info", "resumed" if steps else "started", how + where, **fields)
        if not COMPILED:
            text = (
                "running interpreted, about 100 times slower: reinstall with a C compiler present"
            )
            self._log("warning", "interpreted", text)
        for warning in self.plan.task.warnings:
            self._log("warning", "task", warning)

    def receive(self, sender: str, data: bytes | memoryview, now: float) -> None:
        """Takes what arrived on the link from `sender`. Call `advance` after a batch of these."""
        neighbours = self.neighbours
        link = neighbours.links.get(sender)
        if link is None or self.phase != wire.RUNNING:
            return
        screened = neighbours.screen(link, data, now)
        if screened is None:
            return
        message, values = screened
        if message.phase == wire.RUNNING:
            self.inbox.put(link, message, values)
            if message.turn > self.turn + (1 if self.lockstep else _SLACK + 1) * (
                neighbours.part.span + 1
            ):
                self.turn = message.turn  # it restarted, joined, or was cut off
        elif (
            message.phase == wire.FINAL
            and self.pacing.finished
            and link.weight
            and values is not None
        ):
            self.learner.shared[:] = link.values = values
            self._finalise(now)
        elif link.alive:
            self._log("info", "left", f"node {sender} has left", neighbour=sender)
            neighbours.lose(link)

    def advance(self, now: float, most_steps: int = UNLIMITED) -> bytes | None:
        """Does what is due, and returns a message to publish, if any. Call again by `deadline`."""
        if self.phase != wire.RUNNING or self.done:
            return self._say_farewell(now)
        if now >= self.neighbours.check_at:
            self.neighbours.check(now)
        pacing = self.pacing
        if self._waiting and self._may_mix(now):
            self._open(now)
            if self.phase != wire.RUNNING:
                return self._say_farewell(now)
        if not pacing.finished:
            pacing.run(now, self._steps_wanted(), most_steps)
        message = None
        if not self._waiting and self._may_close(now):
            self._close(now)
            message = self._message(self._published)
        elif now >= self._resend_at:
            self._resend_gap = min(1.5 * self._resend_gap, self._heartbeat)
            self._resend_at = now + (self._resend_gap if self._waiting else self._heartbeat)
            # In lock-step a lost value stays lost; the bare header tells the receiver so.
            message = self._message(b"" if self.lockstep else self._published)
        self.deadline = self._next_deadline(now)
        return message

    def leave(self) -> bytes | None:
        """The message that spares the neighbours a timeout when this node stops early."""
        if self.phase == wire.RUNNING:
            self.phase = wire.LEAVING
        return self._message(self._published if self.phase == wire.FINAL else b"")

    def snapshot(self, now: float) -> Snapshot:
        fleet = self.topology.fleet
        return take_snapshot(
            self.learner,
            run=self.run,
            rounds=self.rounds,
            turn=self.turn,
            clock=self.inbox.clock,
            seconds=self.pacing.elapsed(now),
            settled=self.settled,
            limits=(fleet.steps, fleet.seconds),
        )

    @property
    def settled(self) -> bool:
        return self.done or self.phase == wire.FINAL

    def disagreement(self) -> float:
        """The largest difference between a shared weight and a neighbour's copy of it."""
        size, distance = self.plan.layout.shared_actor.size, self.learner.vectors.distance
        held = (link.values for link in self.neighbours.mixed if link.values is not None)
        return (
            max((distance(values, size) for values in held), default=0.0)
            / self.plan.rule.temperature
        )

    def _oldest_turn(self) -> int:
        """Of the neighbours to wait for. A paced node does not wait for one to start."""
        oldest = UNLIMITED
        for link in self.neighbours.mixed:
            if link.turn < oldest and (
                link.turn != UNHEARD or self.lockstep or not self.pacing.paced
            ):
                oldest = link.turn
        return oldest

    def _may_mix(self, now: float) -> bool:
        behind = self.turn - self._oldest_turn()
        return behind <= 0 or (
            not self.lockstep and behind <= _SLACK and now >= self._closed_at + _GRACE
        )

    def _open(self, now: float) -> None:
        self._waiting = False
        self._resend_at = self._closed_at + self._heartbeat
        self.inbox.mix(self.turn)
        if self.turn >= self._handshake_until:
            self.pacing.open_round(now)
        part = self.neighbours.part
        if self.level > part.span and part.members[0] == self.name:
            self._settling_rounds += 1
            settled = self._settling_rounds > part.span and self.disagreement() < _SETTLED
            if settled or self._settling_rounds >= _MOST_SETTLING_ROUNDS:
                self._finalise(now)

    def _steps_wanted(self) -> int:
        if self.pacing.paced and not self.lockstep:
            return UNLIMITED
        if self._waiting or self.turn < self._handshake_until:
            return 0
        return self._round_steps - (self.experience.steps - self._counted_steps)

    def _reachable_level(self) -> int:
        """One more than the hops within which every node is known to have finished."""
        if not self.pacing.finished:
            return 0
        span = self.neighbours.part.span
        return 1 + min([span, *(link.level for link in self.neighbours.mixed)])

    def _may_close(self, now: float) -> bool:
        pacing = self.pacing
        if (
            self.experience.steps - self._counted_steps >= self._round_steps
            or self.turn < self._handshake_until
        ):
            return True
        if pacing.finished:
            level = self._reachable_level()
            if level != self.level or level > self.neighbours.part.span or self.lockstep:
                return True
        if self.lockstep:
            return pacing.source is None and now >= self._closed_at + self._heartbeat
        if not (pacing.paced or pacing.slow or pacing.finished):
            return False
        # Keeping up with the fastest neighbour stops this node's value from being an anchor.
        return now >= self._timer() or any(link.turn > self.turn for link in self.neighbours.mixed)

    def _timer(self) -> float:
        """A fleet that takes no steps slows to its heartbeat."""
        moving = (
            self.experience.steps > self._counted_steps or self.inbox.clock > self._counted_clock
        )
        return self._closed_at + (
            self._interval if moving else max(self._interval, self._heartbeat)
        )

    def _close(self, now: float) -> None:
        inbox, steps = self.inbox, self.experience.steps
        # Its own steps overlap in time with those it has heard of, so they are not added to them.
        inbox.clock = max(inbox.clock, self._counted_clock + steps - self._counted_steps)
        self._credit = min(
            self._credit + (inbox.clock - self._counted_clock) / self._round_steps, _MOST_CREDIT
        )
        pace = min(1.0, self._credit)
        self._credit -= pace
        if self.turn >= self._handshake_until and self.level == 0:
            self.rounds += 1
        self.level = self._reachable_level()
        settling = self.level > self.neighbours.part.span and steps == self._counted_steps
        self.learner.adapt(
            self.turn, inbox.clock, pace, pace > 0 and steps > 0 and not (settling or self.pacing.idle)
        )
        self._counted_steps, self._counted_clock = steps, inbox.clock
        self._round_steps = self.learner.round_steps(inbox.clock)
        self._published = self._own_values()
        self.turn += 1
        self._waiting = True
        self._closed_at = now
        self._resend_gap = _GRACE if self.lockstep else min(4 * _GRACE, self._heartbeat)
        self._resend_at = now + self._resend_gap

    def _next_deadline(self, now: float) -> float:
        pacing = self.pacing
        deadline = min(self._resend_at, pacing.ends_at())
        if self._waiting:
            behind = self.turn - self._oldest_turn()
            if behind <= 0 or (pacing.slow and pacing.paced and not pacing.finished):
                return now
            if behind <= _SLACK and not self.lockstep:
                deadline = min(deadline, self._closed_at + _GRACE)
            return deadline
        fresh = self.experience.steps - self._counted_steps
        deadline = min(deadline, pacing.due_at(self._round_steps - fresh, now))
        if (pacing.paced or pacing.finished) and not self.lockstep:
            first_step = pacing.due_at(1, now) if not fresh else math.inf
            deadline = min(
                deadline, self._timer(), max(first_step, self._closed_at + self._interval)
            )
        return deadline

    def _finalise(self, now: float) -> None:
        self.phase = wire.FINAL
        self._published = self._own_values()
        self.learner.shared[:] = np.frombuffer(self._published, self._wire_type)
        self._resend_at = self.deadline = now

    def _say_farewell(self, now: float) -> bytes | None:
        if self.done or now < self._resend_at:
            return None
        self._farewells -= 1
        self.done = self._farewells <= 0 or not self._heard_by_anyone
        self._resend_at = self.deadline = now + _FAREWELL_GAP
        return self._message(self._published)

    def _own_values(self) -> bytes:
        return self.learner.shared.astype(self._wire_type, copy=False).tobytes()

    def _message(self, values: bytes) -> bytes | None:
        if not self._heard_by_anyone:
            return None
        neighbours = self.neighbours
        self._sequence += 1
        return wire.encode(
            neighbours.fleet,
            neighbours.layout,
            self.name,
            self._boot,
            self._sequence,
            self.turn,
            self._counted_clock,
            self.level,
            self.phase,
            neighbours.packed_reports,
            values,
        )
