"""Pub/sub between nodes: one PUB socket, and a SUB for each in-neighbour.

libzmq's own heartbeats can abort a subscriber, and it never reconnects after an oversized message
or a denied key, nor follows a name to a new address. So a silent SUB is made anew instead.
"""

import asyncio
import itertools
import time
from collections.abc import Callable
from functools import partial

import zmq
from zmq.utils.monitor import parse_monitor_message

from dacnode.basics import Logger
from dacnode.consensus.wire import Refused, size_limit
from dacnode.daemon.arrivals import Arrivals
from dacnode.daemon.publisher import Publisher
from dacnode.daemon.sockets import Reader, Socket, aim, queue_length, resolve, send
from dacnode.errors import RunError
from dacnode.node.node import Node
from dacnode.topology.addresses import Endpoint
from dacnode.topology.topology import Topology

_RETRY_SECONDS = 0.5
_HANDSHAKE_SECONDS = 30  # as long as libzmq gives one
_BLOCKING_MS = 5
_HANDSHAKE_FAILURES = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)


class Transport:
    """A node's links. It needs a running loop."""

    def __init__(self, topology: Topology, name: str, log: Logger) -> None:
        """Binds at once, so that a taken port fails before anything is written."""
        self._name, self._log = name, log
        self._keys, self.endpoints = topology.keys(name), topology.endpoints[name]
        self._subscriptions: dict[str, tuple[object, asyncio.Task[None]]] = {}
        self._readers: dict[str, Reader] = {}
        self._measure(topology)
        self._polls = itertools.cycle([True] + [False] * (self._queue // 8))
        self._context: zmq.Context[Socket] = zmq.Context()
        self._context.set(zmq.MAX_SOCKETS, self._context.get(zmq.SOCKET_LIMIT) // 2)
        try:
            self._publisher = Publisher(self._context, topology, name, self._keys, self._queue, log)
        except RunError:
            self._context.destroy(linger=0)
            raise

    def listen(self, node: Node, arrivals: Arrivals, wake: Callable[[], None]) -> None:
        self._node, self._arrivals, self._then = node, arrivals, wake

    def connect(self, topology: Topology) -> None:
        """Follows the topology's graph. On a reload, links that have not changed stay up."""
        self._keys = keys = topology.keys(self._name)
        self._measure(topology)
        self._publisher.follow(topology, keys)
        wanted = {
            sender: (
                topology.endpoints[sender].address,
                keys and (keys.secret, keys.public[sender]),
                self._limit,
            )
            for sender in topology.graph.senders[self._name]
        }
        for sender, (target, task) in list(self._subscriptions.items()):
            if wanted.get(sender) != target:
                task.cancel()
                del self._subscriptions[sender]
                if reader := self._readers.pop(sender, None):
                    reader.mute()
        for sender in wanted.keys() - self._subscriptions.keys():
            task = asyncio.create_task(self._subscribe(sender, wanted[sender][0]))
            self._subscriptions[sender] = wanted[sender], task

    def publish(self, message: bytes) -> None:
        send(self._publisher.socket, message, next(self._polls))

    def attend(self) -> None:
        """Fixed links need nothing done."""

    def wait_for(self, sender: str) -> bool:
        """Blocks briefly for one message: between quick rounds, the event loop costs the most."""
        reader = self._readers.get(sender)
        return reader is not None and self._arrivals.perfect and reader.read_blocking()

    async def disconnect(self) -> None:
        tasks = [task for _, task in self._subscriptions.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def close(self) -> None:
        self._publisher.close()
        self._context.destroy(linger=0)

    def _receive(self, sender: str, data: bytes) -> None:
        if self._arrivals.perfect:
            self._deliver(sender, data)
        else:
            self._arrivals.pass_on(
                sender, len(data), partial(self._deliver, sender, data), self._then
            )

    def _deliver(self, sender: str, data: bytes) -> None:
        self._node.receive(sender, data, time.monotonic())

    def _refuse(self, sender: str, refusal: Refused) -> None:
        self._node.refuse(sender, refusal, time.monotonic())

    def _measure(self, topology: Topology) -> None:
        graph, floats = topology.graph, topology.plan(self._name).layout.shared_size
        names = sum(len(a.encode()) + len(b.encode()) + 32 for a, b in graph.edges)
        self._limit = size_limit(floats, 1 << names.bit_length())
        self._queue = queue_length(floats)
        self._timeout = topology.fleet.network.timeout

    async def _subscribe(self, sender: str, endpoint: Endpoint) -> None:
        explained = suspect = False
        while True:
            try:
                found = await resolve(endpoint)
            except (OSError, UnicodeError) as error:
                if not explained:
                    text = f"cannot find node {sender}'s host {endpoint.host} ({error}); trying on"
                    self._log("warning", "unresolved", text, neighbour=sender)
                explained = True
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            await self._listen_until_silent(sender, found, suspect)
            suspect = True

    async def _listen_until_silent(self, sender: str, found: Endpoint, suspect: bool) -> None:
        subscriber = self._context.socket(zmq.SUB)
        subscriber.rcvhwm, subscriber.maxmsgsize = self._queue, self._limit
        subscriber.rcvtimeo, subscriber.reconnect_ivl = _BLOCKING_MS, 50
        subscriber.reconnect_ivl_max = int(1000 * _RETRY_SECONDS)
        if self._keys is not None:
            subscriber.curve_secretkey = self._keys.secret
            subscriber.curve_publickey = self._keys.public[self._name]
            subscriber.curve_serverkey = self._keys.public[sender]
        subscriber.subscribe(b"")
        heard, connected = 0, False
        receive, recv = self._receive, subscriber.recv

        def read() -> None:
            nonlocal heard
            receive(sender, recv())
            heard += 1

        def explain() -> None:  # failures raise nothing, and an unread monitor stalls the context
            nonlocal connected
            event = parse_monitor_message(readers[0].socket.recv_multipart())["event"]
            connected = event == zmq.EVENT_CONNECTED
            if event & _HANDSHAKE_FAILURES:
                self._refuse(
                    sender, Refused("handshake", "the handshake failed; check both nodes' keys")
                )
            elif not (heard or connected):
                cause = f"it hung up unheard: gone, or its messages are over {self._limit} bytes"
                self._refuse(sender, Refused("handshake", cause))

        readers = []
        if suspect or self._keys is not None:
            events = _HANDSHAKE_FAILURES | zmq.EVENT_CONNECTED | zmq.EVENT_DISCONNECTED
            readers.append(Reader(subscriber.get_monitor_socket(events), explain))
        subscriber.connect(aim(subscriber, found))
        readers.append(Reader(subscriber, read, self._then))
        self._readers[sender] = readers[-1]
        try:
            before, clock = -1, asyncio.get_running_loop().time
            patient_until = clock() + _HANDSHAKE_SECONDS
            while heard != before or (connected and not heard and clock() < patient_until):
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
