"""An open fleet's sockets: one ROUTER that answers calls, and a DEALER for each that is dialled.

Frames go both ways on either, so a node that can only dial out still hears its neighbours.
"""

import asyncio
import contextlib
from collections.abc import Callable, Collection
from typing import cast

import zmq

from dacnode.consensus.wire import size_limit
from dacnode.daemon.sockets import Reader, Socket, aim, batch_scheduling, queue_length, resolve
from dacnode.peering.contact import Route
from dacnode.peering.messages import MOST_BYTES, NO_TOKEN
from dacnode.topology.addresses import Endpoint

_LINGER_MS = 200


class Lines:
    """A route is the address that was dialled, as text, or ZeroMQ's bytes for a caller."""

    def __init__(
        self,
        floats: int,
        receive: Callable[[bytes, Route, str], None],
        then: Callable[[], None],
        only_loopback: bool,
    ) -> None:
        """`receive` gets a frame, its route and its host, and `then` is called after a batch."""
        self._limit, self._queue = size_limit(floats, 0) + MOST_BYTES, queue_length(floats)
        self._receive, self._then, self._only_loopback = receive, then, only_loopback
        self._context: zmq.Context[Socket] = zmq.Context()
        self._context.set(zmq.MAX_SOCKETS, self._context.get(zmq.SOCKET_LIMIT) // 2)
        self._router: Reader | None = None
        self._dealers: dict[Route, tuple[Reader, asyncio.Task[None]]] = {}

    def listen(self, endpoint: Endpoint) -> Endpoint:
        """`endpoint` is numeric. Port 0 takes a free one, which is in what it returns."""
        router = self._socket(zmq.ROUTER)
        router.tcp_keepalive = 1  # a caller that vanishes would otherwise keep its descriptor
        self._router = Reader(router, lambda: self._answer(router), self._then)
        router.bind(aim(router, endpoint))
        return Endpoint(
            endpoint.host, Endpoint.parse(router.getsockopt_string(zmq.LAST_ENDPOINT)).port
        )

    def send(self, route: Route, frame: bytes) -> None:
        """What a full queue cannot take is lost, as on a radio."""
        if isinstance(route, str) and route not in self._dealers:
            self._dial(route)
        reader = self._dealers[route][0] if isinstance(route, str) else self._router
        assert reader is not None
        with contextlib.suppress(zmq.Again):
            parts = [frame] if isinstance(route, str) else [cast(bytes, route), frame]
            reader.socket.send_multipart(parts, zmq.NOBLOCK)
        reader.look_again()

    def keep(self, dialled: Collection[Route]) -> None:
        """Hangs up on the others, once their last frames have gone."""
        for route in [each for each in self._dealers if each not in dialled]:
            reader, connecting = self._dealers.pop(route)
            connecting.cancel()
            reader.close(_LINGER_MS)

    def close(self) -> None:
        self.keep(())
        if self._router is not None:
            self._router.close(_LINGER_MS)
        self._context.term()

    def _socket(self, kind: int) -> Socket:
        with batch_scheduling():  # the first socket starts the threads
            made = self._context.socket(kind)
        made.sndhwm = made.rcvhwm = self._queue
        made.maxmsgsize = self._limit
        return made

    def _answer(self, router: Socket) -> None:
        caller, frame, *_ = router.recv_multipart(copy=False)
        data, host = frame.bytes, ""
        if data.startswith(NO_TOKEN):
            host = str(frame.get("Peer-Address")).removeprefix("::ffff:")
        self._receive(data, caller.bytes, host)

    def _dial(self, address: str) -> None:
        dealer, endpoint = self._socket(zmq.DEALER), Endpoint.parse(address)
        dealer.reconnect_ivl, dealer.reconnect_ivl_max = 50, 500

        async def connect() -> None:
            with contextlib.suppress(OSError, UnicodeError, OverflowError, zmq.ZMQError):
                if endpoint.is_loopback or not self._only_loopback:
                    dealer.connect(aim(dealer, await resolve(endpoint)))

        reader = Reader(dealer, lambda: self._receive(dealer.recv(), address, ""), self._then)
        loop = asyncio.get_running_loop()
        self._dealers[address] = reader, asyncio.Task(connect(), loop=loop, eager_start=True)
