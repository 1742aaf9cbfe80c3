"""One node, put together from its plan. A driver feeds `rounds` with bytes and the time."""

from dacnode.basics import Logger, digest
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.agent import Agent, Recorder
from dacnode.learning.linear.learner import COMPILED, Learner
from dacnode.node.pacing import Pacing
from dacnode.node.rounds import Rounds
from dacnode.node.snapshot import Snapshot, describe_run, restore_learner, take_snapshot
from dacnode.topology.topology import Topology


class Node:
    def __init__(
        self,
        topology: Topology,
        name: str,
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
        self.name, self.plan, self._log = name, topology.plan(name), log
        plan, fleet = self.plan, topology.fleet
        stream = fleet.seed, name, snapshot.steps if snapshot else 0
        self.learner = _learner(topology, name, digest(*stream), snapshot)
        self.experience = self.learner.experience
        self.agent = Agent(self.learner, record)
        source = None
        if plan.task.source is not None and not embedded:
            source = plan.task.source(self.agent, digest(*stream, "task"))
        rate = plan.settings.rate
        self.pacing = Pacing(self.experience, source, rate, nominal_rate, log, now)
        identity = topology.identity, plan.layout.fingerprint
        self.neighbours = Neighbours(name, identity, self.learner.vectors, log)
        self.rounds = Rounds(self.learner, self.pacing, self.neighbours, boot, log)
        self.reload(topology, now)
        if snapshot is None:
            self.rounds.begin(now, 0, 0, 0)
        else:
            self.rounds.begin(now, snapshot.rounds, snapshot.turn, snapshot.clock)
            self.rounds.done = snapshot.settled and snapshot.limits == (fleet.steps, fleet.seconds)
            self.pacing.earlier_seconds = snapshot.seconds
            self.pacing.run(now, 0, 0)

    def reload(self, topology: Topology, now: float) -> None:
        """Takes up a new graph, network settings and limits."""
        self.topology = topology
        self.neighbours.arrange(topology.mixer, topology.fleet.network, now)
        self.pacing.limit(topology.fleet)
        self.rounds.arrange(topology)

    def announce(self, where: str, **fields: object) -> None:
        """Logs the start, and what the user should know about this run."""
        steps = self.experience.steps
        how = f"resumed at step {steps}" if steps else "started"
        self._log("info", "resumed" if steps else "started", how + where, **fields)
        if not COMPILED:
            text = "running interpreted, which is far slower: reinstall with a C compiler present"
            self._log("warning", "interpreted", text)
        for warning in self.plan.task.warnings:
            self._log("warning", "task", warning)

    def snapshot(self, now: float) -> Snapshot:
        fleet, rounds = self.topology.fleet, self.rounds
        return take_snapshot(
            self.learner,
            run=describe_run(self.topology, self.name),
            rounds=rounds.count,
            turn=rounds.turn,
            clock=rounds.inbox.clock,
            seconds=self.pacing.elapsed(now),
            settled=rounds.settled,
            limits=(fleet.steps, fleet.seconds),
        )


def _learner(topology: Topology, name: str, seed: int, snapshot: Snapshot | None) -> Learner:
    plan, round_steps = topology.plan(name), topology.fleet.network.round_steps
    learner = Learner(plan.settings, plan.layout, plan.rule, seed, round_steps, topology.weighting)
    if plan.initial is not None:
        learner.parameters[:] = plan.initial
    if plan.task.model is not None:
        learner.rows.forbidden[:] = ~plan.task.model.allowed
    if snapshot is not None:
        restore_learner(snapshot, learner)
    return learner
