"""An open fleet's network on the virtual clock. Its nodes find each other as daemons do."""

from collections.abc import Callable
from typing import Any

from dacnode.consensus.faults import FaultyLinks
from dacnode.peering.admission import Admission
from dacnode.peering.peering import Peering
from dacnode.simulator.host import LATENCY, Host
from dacnode.topology.addresses import LOOPBACK
from dacnode.topology.topology import Topology


class OpenNetwork:
    """Carries frames between hosts. A route is an address, or the host that called."""

    def __init__(
        self,
        topology: Topology,
        at: Callable[..., None],
        advance: Callable[[Host], None],
    ) -> None:
        """`at` takes a time, a function and its arguments. `advance` runs a host."""
        self._topology, self._at, self._advance = topology, at, advance
        self._hosts: dict[object, Host] = {}
        self._faults: dict[str, FaultyLinks] = {}

    def start(self, host: Host, boot: int, now: float) -> None:
        topology, name, node = self._topology, host.name, host.node
        identity = topology.membership(name).identity
        admission = Admission(name, identity, node.plan.settings.weight, None)
        address = f"tcp://{topology.endpoints[name].address}"
        self._hosts[address] = self._hosts[host] = host
        self._faults[name] = FaultyLinks(topology.fleet, name)
        host.peering = Peering(node, admission, address, boot, host.journal.log)
        host.peering.set_fleet(topology.fleet, topology.own_seeds, now)

    def carry(self, host: Host, message: bytes | None, now: float) -> None:
        """Sends a host's message to its neighbours, with whatever else it has to say."""
        peering = host.peering
        assert peering is not None
        peering.advance(now, host.node.agent.position)
        if message is not None:
            peering.publish(message, now)
        if host.node.done:
            peering.leave(now)
        for route, frame in peering.take():
            receiver = self._hosts[route]
            for delay in self._faults[receiver.name].delays(host.name, now):
                time = now + LATENCY + delay
                if receiver.mail_at != time:
                    receiver.mail_at, receiver.mail = time, []
                    self._at(time, self._deliver, receiver, receiver.mail, time)
                receiver.mail.append((host, frame))

    def _deliver(self, host: Host, mail: list[tuple[Any, bytes]], now: float) -> None:
        if host.up and host.peering is not None:
            for sender, frame in mail:
                host.peering.receive(frame, sender, LOOPBACK, now)
            host.peering.advance(now, host.node.agent.position)
            self._advance(host)
