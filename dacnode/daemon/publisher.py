"""A node's PUB socket, and who may listen to it."""

import asyncio
from typing import NamedTuple

import zmq
from zmq.utils import z85

from dacnode.basics import Logger
from dacnode.daemon.sockets import (
    Reader,
    Socket,
    aim,
    batch_scheduling,
    cannot_listen,
    reachable,
    resolve_own,
)
from dacnode.topology.addresses import Endpoint
from dacnode.topology.keys import Keys
from dacnode.topology.topology import Topology

_LINGER_MS = 200
_REBIND_SECONDS = 0.01
_REBINDS_IN_SILENCE = 200


class _Access(NamedTuple):
    secret: bytes | None
    admitted: frozenset[bytes]


class Publisher:
    """libzmq checks a key only at the handshake, so revoking one takes a new `socket`."""

    def __init__(
        self,
        context: zmq.Context[Socket],
        topology: Topology,
        name: str,
        keys: Keys | None,
        queue: int,
        log: Logger,
    ) -> None:
        """Binds at once, so that a taken port fails before anything is written."""
        self._context, self._name, self._queue, self._log = context, name, queue, log
        self._access = _access(topology, name, keys)
        self._gate: Reader | None = None
        self._rebinding: asyncio.Task[None] | None = None
        self._told_of_stranger = False
        with batch_scheduling():  # the first socket starts the threads
            self._open()
        wanted = topology.endpoints[name].bind
        try:
            self._resolved = resolve_own(wanted)
            self.socket.bind(aim(self.socket, self._place(topology)))
        except (OSError, zmq.ZMQError) as error:
            self.close()
            raise cannot_listen(name, wanted, error) from None

    def follow(self, topology: Topology, keys: Keys | None) -> None:
        """If a key is no longer good, everyone is hung up on, and the others connect again."""
        before, self._access = self._access, _access(topology, self._name, keys)
        if before.secret == self._access.secret and before.admitted <= self._access.admitted:
            return
        if self._rebinding is not None:
            self._rebinding.cancel()
        self.socket.close(linger=0)
        self._open()
        self._told_of_stranger = False
        self._rebinding = asyncio.create_task(self._rebind(self._place(topology)))

    def close(self) -> None:
        if self._rebinding is not None:
            self._rebinding.cancel()
        if self._gate is not None:
            self._gate.close()
        self.socket.close(linger=_LINGER_MS)

    def _open(self) -> None:
        self.socket: Socket = self._context.socket(zmq.PUB)
        self.socket.sndhwm, self.socket.rcvhwm = self._queue, 4
        self.socket.maxmsgsize = 4096  # subscribers have only a handshake to say
        if self._access.secret is None:
            return
        if self._gate is None:
            gate = self._context.socket(zmq.ROUTER)
            gate.bind("inproc://zeromq.zap.01")  # without a handler, CURVE admits any key
            self._gate = Reader(gate, self._authenticate)
        self.socket.curve_server, self.socket.curve_secretkey = True, self._access.secret
        self.socket.zap_domain, self.socket.zap_enforce_domain = b"dacnode", 1

    def _place(self, topology: Topology) -> Endpoint:
        name, place, own = self._name, self._resolved, topology.endpoints[self._name].address
        if not place.is_loopback or topology.nodes[name].bind is not None:
            return place
        if self._access.secret is not None and not own.is_loopback:
            return reachable(own, place, self._log)
        others = (topology.endpoints[each].address for each in topology.graph.receivers[name])
        if any(other.host != own.host and not other.is_loopback for other in others):
            cause = f"{own.host} is {place.host} on this host"
            cure = f"Set `bind: tcp://{place.everywhere}`"
            if own.is_loopback:
                cause, cure = "its `address` is loopback", "Name the host there"
            text = f"{cause}, so neighbours on other hosts cannot hear it. {cure}"
            self._log("warning", "loopback", text)
        return place

    async def _rebind(self, place: Endpoint) -> None:
        """libzmq frees the old socket's port in another thread, a moment after it is closed."""
        failures = 0
        while True:
            try:
                self.socket.bind(aim(self.socket, place))
            except zmq.ZMQError as error:
                failures += 1
                if failures == _REBINDS_IN_SILENCE:
                    text = f"cannot listen on {place} again: {error.strerror}; trying on"
                    self._log("error", "unbound", text)
                await asyncio.sleep(_REBIND_SECONDS)
            else:
                return

    def _authenticate(self) -> None:
        assert self._gate is not None
        *route, version, request, _, address, _, _, key = self._gate.socket.recv_multipart()
        admitted = z85.encode(key) in self._access.admitted
        verdict = b"200" if admitted else b"400"
        self._gate.socket.send_multipart([*route, version, request, verdict, b"", b"", b""])
        if not (admitted or self._told_of_stranger):
            self._told_of_stranger = True
            text = f"refused a subscriber at {address.decode()}: its key is no neighbour's"
            self._log("warning", "stranger", text)


def _access(topology: Topology, name: str, keys: Keys | None) -> _Access:
    if keys is None:
        return _Access(None, frozenset())
    receivers = topology.graph.receivers[name]
    return _Access(keys.secret, frozenset(keys.public[each] for each in receivers))
