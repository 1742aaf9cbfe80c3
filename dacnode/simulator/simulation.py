"""The fleet on a virtual clock. The same topology and seed give the same bytes."""

import heapq
import itertools
from collections.abc import Callable
from typing import Any

from dacnode.basics import digest
from dacnode.consensus.faults import FaultyLink
from dacnode.errors import InputError, RunError
from dacnode.node.journal import Journal
from dacnode.node.node import Node
from dacnode.node.rounds import UNLIMITED
from dacnode.settings.fleet import Crash
from dacnode.simulator.host import LATENCY, Host
from dacnode.simulator.open_network import OpenNetwork
from dacnode.topology.topology import Topology

NOMINAL_RATE = 10_000.0  # steps a virtual second, for a node with no `rate`


def check_simulable(topology: Topology) -> None:
    topology.check()
    endless = not all(topology.plan(name).task.ends_itself for name in topology.nodes)
    if topology.fleet.steps is None and topology.fleet.seconds is None and endless:
        raise InputError(f"{topology.source}: a simulation needs `steps` or `seconds`")
    for name in topology.nodes:
        if topology.plan(name).task.source is None:
            cause = f"node {name}'s task runs outside dacnode, on a real clock; use `dacnode up`"
            raise InputError(f"{topology.source}: {cause}")


class Simulation:
    """Every node of a topology, and the events that are due."""

    def __init__(self, topology: Topology, history: bool = True) -> None:
        fleet = topology.fleet
        check_simulable(topology)
        self.topology, self._history = topology, history
        self.now = 0.0
        self._events: list[tuple[float, int, Callable[..., None], tuple[Any, ...]]] = []
        self._order = itertools.count()
        self.hosts = {name: Host(name, Journal(name, lambda: self.now)) for name in topology.nodes}
        self._open = OpenNetwork(topology, self._at, self._advance) if fleet.graph.is_open else None
        self._connect()
        for started, host in enumerate(self.hosts.values()):
            try:
                self._start(host)
            except MemoryError:
                self.hosts.clear()
                self._events.clear()
                cause = f"there is memory for only {started:,} of its {len(topology.nodes):,} nodes"
                raise InputError(f"{topology.source}: {cause}") from None
        for crash in fleet.faults.crashes:
            self._at(crash.at, self._crash, crash)

    def run(self, until: float = float("inf"), most_events: int | None = None) -> bool:
        """Returns whether the run has ended."""
        events = self._events
        for _ in itertools.repeat(None) if most_events is None else range(most_events):
            if not events or events[0][0] > until:
                break
            self.now, _, handle, arguments = heapq.heappop(events)
            handle(*arguments)
        return not events

    def reload(self, topology: Topology) -> None:
        """Has the same nodes take up another graph, as daemons do on SIGHUP."""
        self.topology = topology
        self._connect()
        for host in self.hosts.values():
            if host.up:
                host.node.join(topology.membership(host.name), self.now)
                self._advance(host)

    def _connect(self) -> None:
        fleet = self.topology.fleet
        for host in self.hosts.values():
            host.listeners, host.faulty = [], []
        for sender, receiver in self.topology.graph.edges:
            link = FaultyLink(fleet.faults, sender, receiver, fleet.seed)
            if link.perfect:
                self.hosts[sender].listeners.append(self.hosts[receiver])
            else:
                self.hosts[sender].faulty.append((self.hosts[receiver], link))

    def _at(self, time: float, handle: Callable[..., None], *arguments: Any) -> None:
        heapq.heappush(self._events, (time, next(self._order), handle, arguments))

    def _start(self, host: Host) -> None:
        if host.up:
            return
        topology, journal = self.topology, host.journal
        host.boots += 1
        boot = digest(topology.fleet.seed, host.name, host.boots)
        host.node = Node(
            topology.plan(host.name),
            topology.membership(host.name),
            boot,
            self.now,
            journal.log,
            host.saved,
            journal.transitions.append if topology.nodes[host.name].record else None,
            NOMINAL_RATE,
        )
        host.node.announce("")
        if self._open is not None:
            self._open.start(host, boot, self.now)
        host.up, host.wake_at = True, self.now
        self._at(self.now, self._wake, host)
        if any(crash.node == host.name for crash in topology.fleet.faults.crashes):
            self._save(host, host.node)

    def _wake(self, host: Host) -> None:
        if host.up and host.wake_at <= self.now:
            host.wake_at = float("inf")
            self._advance(host)

    def _send(self, time: float, sender: str, message: bytes, receiver: Host) -> None:
        """What arrives at one moment is taken in one go, as a daemon drains its sockets."""
        if receiver.mail_at != time:
            receiver.mail_at, receiver.mail = time, []
            self._at(time, self._deliver, receiver, receiver.mail)
        receiver.mail.append((sender, message))

    def _deliver(self, host: Host, mail: list[tuple[str, bytes]]) -> None:
        if host.up:
            for sender, message in mail:
                host.node.receive(sender, message, self.now)
            self._advance(host)

    def _advance(self, host: Host) -> None:
        node, now = host.node, self.now
        try:
            message = node.advance(now, UNLIMITED)
        except RunError as error:
            host.journal.log("error", "failed", str(error))
            raise RunError(f"node {host.name}: {error}") from error
        if self._open is not None:
            self._open.carry(host, message, now)
        elif message is not None:
            for receiver in host.listeners:
                self._send(now + LATENCY, host.name, message, receiver)
            for receiver, link in host.faulty:
                for delay in link.delays(now):
                    self._send(now + LATENCY + delay, host.name, message, receiver)
        if self._history:
            host.journal.follow(node, now, force=node.done)
        deadline = min(node.deadline, host.peering.deadline) if host.peering else node.deadline
        if node.done:
            host.up, host.stopped_at = False, now
            host.journal.log("info", "done", f"done after {node.steps} steps")
        elif deadline < host.wake_at:
            host.wake_at = max(deadline, now)
            self._at(host.wake_at, self._wake, host)

    def _save(self, host: Host, node: Node) -> None:
        if host.up and host.node is node:
            host.saved = node.snapshot(self.now).copy()
            self._at(self.now + self.topology.fleet.checkpoint_every, self._save, host, node)

    def _crash(self, crash: Crash) -> None:
        host = self.hosts[crash.node]
        if not host.up:
            return
        host.up, host.stopped_at = False, self.now
        host.journal.log("warning", "crashed", "crashed, as the topology's faults ask")
        if crash.restart is not None:
            host.saved = None if crash.wipe else host.saved
            self._at(crash.restart, self._start, host)
