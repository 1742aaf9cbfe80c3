"""Plain ZeroMQ sockets under asyncio, at about half the cost of `zmq.asyncio`."""

import asyncio
import contextlib
import os
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import zmq

from dacnode.basics import Logger
from dacnode.errors import RunError
from dacnode.topology.addresses import Endpoint

Socket = zmq.Socket[bytes]
_BATCH = 256
_QUEUE_BYTES = 4_000_000
# The backend's own methods and plain ints: the wrappers' enums cost more than the calls.
_EVENTS, _POLLIN, _NOBLOCK = int(zmq.EVENTS), int(zmq.POLLIN), int(zmq.NOBLOCK)
_get, _send = zmq.backend.Socket.get, zmq.backend.Socket.send


@contextlib.contextmanager
def batch_scheduling() -> Iterator[None]:
    """Threads started within do not pre-empt others on waking, where Linux allows it.

    libzmq's I/O thread otherwise interrupts a round at every message, for a quarter of its cost.
    """
    with contextlib.ExitStack() as stack:
        if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
            with contextlib.suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                stack.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


def preferred(found: Sequence[tuple[Any, ...]]) -> Endpoint:
    """One of `getaddrinfo`'s answers, IPv4 first. It has a link-local address's zone apart."""
    *_, (host, port, *rest) = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return Endpoint(f"{host}%{rest[1]}" if rest and rest[1] else host, port)


async def resolve(endpoint: Endpoint) -> Endpoint:
    """Off the loop and outside libzmq, where one slow lookup would stall every link."""
    if endpoint.is_loopback:
        return preferred(socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM))
    loop = asyncio.get_running_loop()
    return preferred(await loop.getaddrinfo(*endpoint, type=socket.SOCK_STREAM))


def queue_length(floats: int) -> int:
    return max(4, min(1000, _QUEUE_BYTES // (8 * floats + 1000)))


def resolve_own(endpoint: Endpoint) -> Endpoint:
    """For binding, which comes before there is anything to stall."""
    host = "0.0.0.0" if endpoint.host == "*" else endpoint.host
    return preferred(socket.getaddrinfo(host, endpoint.port, type=socket.SOCK_STREAM))


def reachable(named: Endpoint, found: Endpoint, log: Logger) -> Endpoint:
    """Debian resolves a host's own name to 127.0.1.1, where no other host can reach it."""
    if named.is_loopback or not found.is_loopback:
        return found
    cause = f"{named.host} is {found.host} on this host"
    log("info", "loopback", f"{cause}, so it listens on {found.everywhere}")
    return found.everywhere


def cannot_listen(name: str, endpoint: Endpoint, error: OSError | zmq.ZMQError) -> RunError:
    return RunError(
        f"node {name} cannot listen on {endpoint}: {error.strerror}. Is it already "
        "running? If that is not this host's own address, set `bind`"
    )


def aim(connection: Socket, endpoint: Endpoint) -> str:
    """Sets the socket to a numeric endpoint's family, and returns its URL."""
    connection.ipv6 = ":" in endpoint.host
    return f"tcp://{endpoint}"


def send(socket: Socket, data: bytes, poll: bool) -> None:
    """Unless it is polled now and then, a socket learns late that its queue has room."""
    if poll:
        _get(socket, _EVENTS)
    _send(socket, data, _NOBLOCK)


class Reader:
    """Calls `read` for each message, and `then` after a batch. It owns the socket."""

    def __init__(
        self, socket: Socket, read: Callable[[], None], then: Callable[[], None] | None = None
    ) -> None:
        self.socket, self._read, self._then = socket, read, then
        self._loop = asyncio.get_running_loop()
        self._descriptor = socket.fileno()
        self._open = self._due = True
        self._loop.add_reader(self._descriptor, self._drain)
        self._loop.call_soon(self._drain)

    def read_blocking(self) -> bool:
        """Reads one message, waiting up to the socket's own timeout. Returns whether one came."""
        self.look_again()
        try:
            self._read()
        except zmq.Again:
            return False
        return True

    def look_again(self) -> None:
        """Reading or sending swallows the descriptor's edge."""
        if not self._due:
            self._due = True
            self._loop.call_soon(self._drain)

    def close(self, linger: int = 0) -> None:
        self.mute()
        self.socket.close(linger)

    def mute(self) -> None:
        """Nothing more is read, not even what has already come."""
        self._open = False
        self._loop.remove_reader(self._descriptor)

    def _drain(self) -> None:
        """The descriptor is edge-triggered: whatever is left unread would wake no one."""
        count, self._due = 0, False
        while self._open and _get(self.socket, _EVENTS) & _POLLIN:  # type: ignore[operator]
            if count == _BATCH:
                self._loop.call_soon(self._drain)
                break
            self._read()
            count += 1
        if count and self._then is not None:
            self._then()
