"""One node, put together from its plan. This class is all that a driver uses."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from dacnode.basics import Floats, Logger, digest
from dacnode.consensus.fixed_graph import FixedNeighbours
from dacnode.consensus.open_graph import OpenNeighbours
from dacnode.consensus.wire import Refused
from dacnode.learning.agent import Agent, Recorder
from dacnode.learning.arrays import stored
from dacnode.learning.learner import COMPILED
from dacnode.learning.supervision.supervisor import Supervisor
from dacnode.node.budget import Budget
from dacnode.node.pacing import Pacing
from dacnode.node.rounds import Rounds
from dacnode.node.snapshot import MEANS, Snapshot, describe_run
from dacnode.settings.position import point_of
from dacnode.topology.membership import Membership
from dacnode.topology.plan import Plan

if TYPE_CHECKING:
    from dacnode.learning.policy import Policy


class Node:
    """A state machine with no socket or clock.

    Hand it messages with `receive`. Call `advance` after those, after steps from outside, and by
    `deadline`, and publish what it returns. When there is nothing else to do, call `practise`.
    In an open fleet, also say who its neighbours are, with `meet` and `part`.
    """

    def __init__(
        self,
        plan: Plan,
        membership: Membership,
        boot: int,
        now: float,
        log: Logger,
        snapshot: Snapshot | None = None,
        record: Recorder | None = None,
        nominal_rate: float | None = None,
        embedded: bool = False,
    ) -> None:
        """`boot` is random for each start. `nominal_rate` makes unpaced steps take virtual time.

        An `embedded` node does not step its task: its steps come through `agent`.
        """
        self.name, self.plan, self._log = membership.name, plan, log
        fleet = membership.fleet
        seeds = fleet.seed, self.name, snapshot.steps if snapshot else 0
        self.learner = learner = plan.learner(fleet, digest(*seeds), membership.weighting)
        self.progress = learner.progress
        if snapshot is not None:
            self.progress.steps, self.progress.episodes = snapshot.steps, snapshot.episodes
            for name in MEANS:
                setattr(self.progress, name, snapshot.means[name])
            learner.restore(snapshot.arrays)
        self.supervisor = Supervisor(
            learner, plan.safeguards, digest(*seeds, "pinned"), partial(log, "warning")
        )
        self.agent = Agent(learner, record, self.supervisor, partial(log, "warning"))
        self.agent.position = point_of(where) if (where := plan.settings.position) else None
        self._frozen: Policy | None = None
        self.fixed_policy: Policy | None = None
        """One that is pinned, or frozen from a file. It stands in place of the learner's."""
        self._start_supervision(fleet.edition, snapshot)
        source = None
        if plan.task.source is not None and not embedded:
            source = plan.task.source(self.agent, digest(*seeds, "task"))
        self.pacing = Pacing(self.progress, source, plan.settings.rate, nominal_rate, log, now)
        kind = OpenNeighbours if fleet.graph.is_open else FixedNeighbours
        self.neighbours = neighbours = kind(self.name, membership.identity, learner.shared, log)
        self.budget, lockstep = Budget(now), fleet.algorithm != "stabilized"
        rounds = Rounds(learner, self.pacing, neighbours, self.budget, lockstep, boot, log)
        self.rounds = rounds
        self.receive, self.advance, self.practise = rounds.receive, rounds.advance, rounds.practise
        self.awaited, self.needs_turn, self.leave = rounds.awaited, rounds.needs_turn, rounds.leave
        self.join(membership, now)
        if snapshot is None:
            rounds.begin(now, 0, 0, 0, False)
        else:
            done = snapshot.settled and snapshot.limits == (fleet.steps, fleet.seconds)
            rounds.begin(now, snapshot.rounds, snapshot.turn, snapshot.fleet_steps, done)
            self.pacing.earlier_seconds = snapshot.seconds
            self.pacing.run(now, 0, 0)

    @property
    def deadline(self) -> float:
        return self.rounds.deadline

    @property
    def steps(self) -> int:
        return int(self.progress.steps)

    @property
    def stepped_from_outside(self) -> bool:
        return self.pacing.source is None

    @property
    def slow(self) -> bool:
        """Whether the last `advance` had more steps due than it was allowed to take."""
        return self.pacing.slow

    @property
    def finished(self) -> bool:
        """Whether its own steps or seconds are used up. The fleet may still need it."""
        return self.pacing.finished or self.pacing.has_all_steps()

    @property
    def settled(self) -> bool:
        """Whether it has the fleet's final values."""
        return self.rounds.settled

    @property
    def done(self) -> bool:
        return self.rounds.done

    def join(self, membership: Membership, now: float) -> None:
        """Takes up a new graph, network settings and limits."""
        self.fleet = fleet = membership.fleet
        self._leeway = membership.leeway
        weights = {name: self._leeway * each for name, each in membership.weights.items()}
        if isinstance(self.neighbours, OpenNeighbours):
            self.neighbours.set_fleet(fleet, weights[self.name], now)
        else:
            self.neighbours.set_graph(membership.mixer, weights, fleet.network, now)
        self.pacing.limit(fleet)
        self.rounds.set_network(fleet.network, fleet.network.wire or self.plan.wire)

    def inherit(self, values: Floats, turn: int, fleet_steps: int, now: float) -> None:
        """Before its first round: starts from a fleet's shared values, as if it had heard them."""
        self.learner.shared.adopt(values)
        self.rounds.begin(now, 0, turn, fleet_steps, False)

    def meet(self, name: str, weight: float, degree: int, now: float) -> None:
        """A two-way link is up. Say so again when that node's number of links changes."""
        if self._open().meet(name, weight * self._leeway, degree, now):
            self.rounds.greet(now)

    def part(self, name: str) -> None:
        self._open().part(name)

    def know_of(self, nodes: int) -> None:
        """About how many the open fleet has."""
        self._open().know_of(nodes)

    def spend(self, size: int, now: float) -> None:
        """Counts bytes that were sent on this node's behalf."""
        self.budget.spend(size, now)

    def has_given_up(self, name: str) -> bool:
        """Whether that neighbour has left, fallen silent or been put in quarantine."""
        return name in self.neighbours.links and not self.neighbours.links[name].alive

    def pin(self, policy: Policy | None) -> None:
        """With None, the node goes back to what its settings say."""
        self.fixed_policy = policy or self._frozen
        if policy is None and self.plan.settings.behavior is None:
            policy = self._frozen
        self.agent.pin(policy, policy is not None and policy.stored.actor.sample)

    def refuse(self, sender: str, refusal: Refused, now: float) -> None:
        """Counts a fault that the transport has found on a link."""
        if link := self.neighbours.links.get(sender):
            self.neighbours.drop(link, refusal, now)

    def announce(self, where: str, **fields: object) -> None:
        """Logs the start, and what the user should know about this run."""
        steps = self.steps
        how = f"resumed at step {steps}" if steps else "started"
        self._log("info", "resumed" if steps else "started", how + where, **fields)
        if steps and self.plan.safeguards.initial is not None and self._frozen is None:
            text = "`actor.initial` counts only at the first start. To act by it, add `frozen`"
            self._log("info", "initial_unused", f"{text}; to learn from it, choose another --out")
        if not COMPILED:
            text = "running interpreted, which is far slower: reinstall with a C compiler present"
            self._log("warning", "interpreted", text)
        if account := self.plan.task.account:
            self._log("info", "read", "; ".join(" ".join(line.split()) for line in account))
        for warning in self.plan.warnings:
            self._log("warning", "task", warning)

    def snapshot(self, now: float) -> Snapshot:
        fleet, rounds = self.fleet, self.rounds
        return Snapshot(
            run=describe_run(self.name, self.plan, fleet),
            edition=fleet.edition,
            steps=self.steps,
            episodes=int(self.progress.episodes),
            rounds=rounds.count,
            turn=rounds.turn,
            fleet_steps=rounds.inbox.fleet_steps,
            seconds=self.pacing.elapsed(now),
            settled=rounds.settled,
            limits=(fleet.steps, fleet.seconds),
            means={name: float(getattr(self.progress, name)) for name in MEANS},
            arrays=stored(self.learner.arrays() | self.supervisor.arrays() | self.agent.arrays()),
            takeovers=dict(self.supervisor.takeovers),
        )

    def _open(self) -> OpenNeighbours:
        assert isinstance(self.neighbours, OpenNeighbours)
        return self.neighbours

    def _start_supervision(self, edition: int, snapshot: Snapshot | None) -> None:
        initial, actor = self.plan.safeguards.initial, self.plan.settings.actor
        if snapshot is not None:
            self.supervisor.restore(snapshot.arrays, snapshot.takeovers)
            self.agent.restore(snapshot.arrays)
        if initial is not None:
            self.supervisor.trust(initial.familiar)
        if initial is not None and actor.frozen:
            from dacnode.learning.policy import Policy

            acting = replace(initial.actor, sample=actor.sample or edition == 1)
            self._frozen = Policy(replace(initial, actor=acting))
            self.pin(None)
