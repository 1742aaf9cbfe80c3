"""A daemon's links in an open fleet: its `Peering`, on real sockets and a real clock."""

import asyncio
import contextlib
import os
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
import zmq

from dacnode.basics import Logger
from dacnode.daemon.arrivals import Arrivals
from dacnode.daemon.lines import Lines
from dacnode.daemon.sockets import cannot_listen, reachable, resolve_own
from dacnode.errors import InputError
from dacnode.node.node import Node
from dacnode.peering.admission import Admission
from dacnode.peering.contact import Route
from dacnode.peering.peering import Peering
from dacnode.storage.files import write_whole
from dacnode.topology.addresses import LOOPBACK, Endpoint, Endpoints
from dacnode.topology.certificates import REVOCATIONS, read_revocations
from dacnode.topology.topology import Topology


class OpenTransport:
    """It needs a running loop. The revocations that it hears of are kept in `folder`."""

    def __init__(self, topology: Topology, name: str, folder: Path, log: Logger) -> None:
        """Binds at once, so that a taken port fails before anything is written."""
        self._name, self._folder, self._log = name, folder, log
        plan, self._credentials = topology.plan(name), topology.credentials(name)
        identity = topology.membership(name).identity
        self._admission = Admission(name, identity, plan.settings.weight, self._credentials)
        if self._credentials is not None:
            with contextlib.suppress(InputError):  # as after a change of the fleet key
                self._admission.take(read_revocations(folder, self._credentials.fleet_key))
        self._kept = self._admission.revocations
        self._loop = asyncio.get_running_loop()
        self._peering: Peering | None = None
        self._timer: asyncio.TimerHandle | None = None
        is_closed = self._credentials is None and not topology.fleet.security.insecure
        self._lines = Lines(plan.layout.shared_size, self._arrive, self._serve, is_closed)
        wanted = _place(topology, name)
        try:
            found = resolve_own(wanted)
            bound = self._lines.listen(
                found if plan.settings.bind else reachable(wanted, found, log)
            )
        except (OSError, zmq.ZMQError) as error:
            self._lines.close()
            raise cannot_listen(name, wanted, error) from None
        self.endpoints = _as_bound(topology, name, bound)

    def listen(self, node: Node, arrivals: Arrivals, wake: Callable[[], None]) -> None:
        self._node, self._arrivals, self._wake = node, arrivals, wake
        host, port = address = self.endpoints.address
        told = f"tcp://{Endpoint('*' if address.is_wildcard else host, port)}"
        boot = int.from_bytes(os.urandom(8))
        self._peering = Peering(node, self._admission, told, boot, self._log)

    def connect(self, topology: Topology) -> None:
        """Takes up seeds, limits and revocations, at the start and on a reload."""
        assert self._peering is not None
        new, old = topology.credentials(self._name), self._credentials
        if (new and new[:-1]) != (old and old[:-1]):
            raise InputError("a change to this node's key or certificate needs a restart")
        self._peering.set_fleet(topology.fleet, topology.seeds, self._loop.time())
        if new is not None:
            self._peering.revoke(new.revocations, self._loop.time())

    def publish(self, message: bytes) -> None:
        if self._peering is not None:
            self._peering.publish(message, self._loop.time())
            self._flush(self._peering)

    def attend(self) -> None:
        """Does what is due. Call it before the node's own work, which links may bring forward."""
        if (peering := self._peering) is None:
            return
        peering.advance(self._loop.time(), self._node.agent.position)
        self._flush(peering)
        if self._timer is None or peering.deadline < self._timer.when():
            if self._timer is not None:
                self._timer.cancel()
            self._timer = self._loop.call_at(peering.deadline, self._on_timer)
        if self._kept is not self._admission.revocations:
            self._kept = self._admission.revocations
            with contextlib.suppress(OSError):  # the disk's failure is told of elsewhere
                write_whole(self._folder / REVOCATIONS, msgspec.json.encode(self._kept))

    def wait_for(self, sender: str) -> bool:
        return False

    async def disconnect(self) -> None:
        peering, self._peering = self._peering, None
        if self._timer is not None:
            self._timer.cancel()
        if peering is not None:
            peering.leave(self._loop.time())
            self._flush(peering)

    def close(self) -> None:
        self._lines.close()

    def _flush(self, peering: Peering) -> None:
        if frames := peering.take():
            for route, frame in frames:
                self._lines.send(route, frame)
            self._lines.keep(peering.dialled)

    def _arrive(self, frame: bytes, route: Route, host: str) -> None:
        if self._peering is not None:
            deliver = partial(self._deliver, frame, route, host)
            sender = "" if self._arrivals.perfect else self._peering.sender_of(frame)
            self._arrivals.pass_on(sender, len(frame), deliver, self._serve)

    def _deliver(self, frame: bytes, route: Route, host: str) -> None:
        if self._peering is not None:
            self._peering.receive(frame, route, host, self._loop.time())

    def _serve(self) -> None:
        if self._peering is not None:
            self._wake()

    def _on_timer(self) -> None:
        self._timer = None
        self._serve()


def _place(topology: Topology, name: str) -> Endpoint:
    """With no address of its own, a node listens where the fleet is: on this host, or beyond."""
    settings, endpoints = topology.nodes[name], topology.endpoints[name]
    if settings.address or settings.bind:
        return endpoints.bind
    if not all(Endpoint.parse(seed).is_loopback for seed in topology.seeds):
        return Endpoint("::" if any("[" in seed for seed in topology.seeds) else "0.0.0.0", 0)
    return Endpoint(LOOPBACK, 0) if name == topology.guest else endpoints.bind


def _as_bound(topology: Topology, name: str, bound: Endpoint) -> Endpoints:
    """The file cannot keep the ports of nodes that it does not list apart."""
    settings, (address, _, metrics) = topology.nodes[name], topology.endpoints[name]
    if name == topology.guest and metrics and not settings.metrics:
        with socket.create_server((LOOPBACK, 0)) as probe:
            metrics = Endpoint(*probe.getsockname())
    return Endpoints(address if settings.address else bound, bound, metrics)
