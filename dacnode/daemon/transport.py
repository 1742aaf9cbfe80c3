"""Pub/sub between nodes: one PUB socket, and a SUB for each in-neighbour.

libzmq's own heartbeats can abort a subscriber, and it never reconnects after an oversized message
or a denied key, nor follows a name to a new address. So a silent SUB is made anew instead.
"""

import asyncio
import socket
from collections.abc import Callable

import zmq
from zmq.utils import z85
from zmq.utils.monitor import parse_monitor_message

from dacnode.basics import Logger
from dacnode.consensus.wire import Refused, size_limit
from dacnode.daemon.sockets import Reader, Socket, batch_scheduling, send
from dacnode.errors import RunError
from dacnode.topology.addresses import Endpoint
from dacnode.topology.topology import Topology

_QUEUE_BYTES = 4_000_000
_RETRY_SECONDS = 0.5
_LINGER_MS = 200
_BLOCKING_MS = 5
_HANDSHAKE_FAILURES = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)


class Transport:
    def __init__(self, topology: Topology, name: str, log: Logger) -> None:
        """Binds at once, so that a taken port fails before anything is written."""
        self._name, self._log = name, log
        self._keys = topology.keys(name)
        self._subscriptions: dict[str, tuple[object, asyncio.Task[None]]] = {}
        self._readers: dict[str, Reader] = {}
        self._gate: Reader | None = None
        self._strangers = 0
        self._measure(topology)
        self._context: zmq.Context[Socket] = zmq.Context()
        self._context.set(zmq.MAX_SOCKETS, self._context.get(zmq.SOCKET_LIMIT) // 2)
        with batch_scheduling():  # the first socket starts the threads
            self._publisher = self._context.socket(zmq.PUB)
        try:
            self._bind(topology.endpoints[name].bind)
        except RunError:
            self.close()
            raise

    def listen(
        self,
        receive: Callable[[str, bytes], None],
        then: Callable[[], None],
        refuse: Callable[[str, Refused], None],
    ) -> None:
        self._receive, self._then, self._refuse = receive, then, refuse

    def connect(self, topology: Topology) -> None:
        """Follows the topology's graph. On a reload, links that have not changed stay up."""
        self._keys = keys = topology.keys(self._name)
        self._measure(topology)
        wanted = {
            sender: (topology.endpoints[sender].address, keys and keys.public[sender], self._limit)
            for sender in topology.graph.senders[self._name]
        }
        for sender, (target, task) in list(self._subscriptions.items()):
            if wanted.get(sender) != target:
                task.cancel()
                del self._subscriptions[sender]
        for sender in wanted.keys() - self._subscriptions.keys():
            task = asyncio.create_task(self._subscribe(sender, wanted[sender][0]))
            self._subscriptions[sender] = wanted[sender], task

    def publish(self, message: bytes) -> None:
        send(self._publisher, message)

    def wait_for(self, sender: str) -> bool:
        """Blocks briefly for one message: between quick rounds, the event loop costs the most."""
        reader = self._readers.get(sender)
        return reader is not None and reader.read_blocking()

    async def disconnect(self) -> None:
        tasks = [task for _, task in self._subscriptions.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def close(self) -> None:
        if self._gate is not None:
            self._gate.close()
        self._publisher.close(linger=_LINGER_MS)
        self._context.destroy(linger=0)

    def _measure(self, topology: Topology) -> None:
        graph, floats = topology.graph, topology.plan(self._name).layout.shared_size
        names = sum(len(a.encode()) + len(b.encode()) + 16 for a, b in graph.edges)
        self._limit = size_limit(floats, 1 << names.bit_length())
        self._queue = max(4, min(1000, _QUEUE_BYTES // (8 * floats + 1000)))
        self._timeout = topology.fleet.network.timeout
        keys = self._keys
        self._admitted = (
            {keys.public[each] for each in graph.receivers[self._name]} if keys else set()
        )

    def _bind(self, endpoint: Endpoint) -> None:
        publisher = self._publisher
        publisher.sndhwm, publisher.rcvhwm = self._queue, 4
        publisher.maxmsgsize = 4096  # subscribers have only a handshake to say
        if self._keys is not None:
            gate = self._context.socket(zmq.ROUTER)
            gate.bind("inproc://zeromq.zap.01")  # without a handler, CURVE admits any key
            self._gate = Reader(gate, self._authenticate)
            publisher.curve_server, publisher.curve_secretkey = True, self._keys.secret
            publisher.zap_domain, publisher.zap_enforce_domain = b"dacnode", 1
        try:
            host = "0.0.0.0" if endpoint.host == "*" else endpoint.host
            found = socket.getaddrinfo(host, endpoint.port, type=socket.SOCK_STREAM)
            publisher.bind(_url(publisher, found))
        except (OSError, zmq.ZMQError) as error:
            raise RunError(
                f"node {self._name} cannot listen on {endpoint}: {error.strerror}. Is it already "
                "running? If that is not this host's own address, set `bind`"
            ) from None

    def _authenticate(self) -> None:
        assert self._gate is not None
        *route, version, request, _, address, _, _, key = self._gate.socket.recv_multipart()
        admitted = z85.encode(key) in self._admitted
        verdict = b"200" if admitted else b"400"
        self._gate.socket.send_multipart([*route, version, request, verdict, b"", b"", b""])
        self._strangers += not admitted
        if not admitted and self._strangers == 1:
            text = f"refused a subscriber at {address.decode()}: its key is no neighbour's"
            self._log("warning", "stranger", text)

    async def _subscribe(self, sender: str, endpoint: Endpoint) -> None:
        loop = asyncio.get_running_loop()
        explained = suspect = False
        while True:
            try:
                found = await _resolve(loop, endpoint)
            except (OSError, UnicodeError) as error:
                if not explained:
                    text = f"cannot find node {sender}'s host {endpoint.host} ({error}); trying on"
                    self._log("warning", "unresolved", text, neighbour=sender)
                explained = True
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            await self._listen_until_silent(sender, found, suspect)
            suspect = True

    async def _listen_until_silent(self, sender: str, found: list, suspect: bool) -> None:  # type: ignore[type-arg]
        subscriber = self._context.socket(zmq.SUB)
        subscriber.rcvhwm, subscriber.maxmsgsize = self._queue, self._limit
        subscriber.rcvtimeo, subscriber.reconnect_ivl = _BLOCKING_MS, 50
        subscriber.reconnect_ivl_max = int(1000 * _RETRY_SECONDS)
        if self._keys is not None:
            subscriber.curve_secretkey = self._keys.secret
            subscriber.curve_publickey = self._keys.public[self._name]
            subscriber.curve_serverkey = self._keys.public[sender]
        subscriber.subscribe(b"")
        heard = 0
        receive, recv = self._receive, subscriber.recv

        def read() -> None:
            nonlocal heard
            receive(sender, recv())
            heard += 1

        def explain() -> None:  # failures raise nothing, and an unread monitor stalls the context
            event = parse_monitor_message(readers[0].socket.recv_multipart())["event"]
            if event & _HANDSHAKE_FAILURES:
                self._refuse(
                    sender, Refused("handshake", "the handshake failed; check both nodes' keys")
                )
            elif not heard:
                cause = f"it hung up unheard: gone, or its messages are over {self._limit} bytes"
                self._refuse(sender, Refused("handshake", cause))

        readers = []
        if suspect or self._keys is not None:
            events = _HANDSHAKE_FAILURES | zmq.EVENT_DISCONNECTED
            readers.append(Reader(subscriber.get_monitor_socket(events), explain))
        subscriber.connect(_url(subscriber, found))
        readers.append(Reader(subscriber, read, self._then))
        self._readers[sender] = readers[-1]
        try:
            before = -1
            while heard != before:
                before = heard
                await asyncio.sleep(self._timeout / 2)
                await asyncio.sleep(self._timeout / 10)  # after a pause of our own, let it be read
        finally:
            if self._readers.get(sender) is readers[-1]:
                del self._readers[sender]
            if len(readers) > 1:
                subscriber.disable_monitor()
            for reader in readers:
                reader.close()


async def _resolve(loop: asyncio.AbstractEventLoop, endpoint: Endpoint) -> list:  # type: ignore[type-arg]
    """Off the loop and outside libzmq, where one slow lookup would stall every link."""
    if endpoint.is_loopback:
        return socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM)
    return await loop.getaddrinfo(*endpoint, type=socket.SOCK_STREAM)


def _url(connection: Socket, found: list) -> str:  # type: ignore[type-arg]
    family, *_, (host, port, *_) = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    connection.ipv6 = family == socket.AF_INET6
    return f"tcp://{Endpoint(host, port)}"
