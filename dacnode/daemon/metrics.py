"""A node's /alive, /health, /metrics and /status over HTTP.

It shares the loop with control, so it only reads, and bounds what a client can cost.
"""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from dacnode.basics import Logger
from dacnode.daemon.prometheus import CONTENT_TYPE, exposition
from dacnode.daemon.saving import Saver
from dacnode.node.node import Node
from dacnode.node.status import status
from dacnode.storage.folder import FORMAT
from dacnode.topology.addresses import Endpoint
from dacnode.topology.topology import Topology

MOST_CLIENTS = 32
MOST_REQUEST_BYTES = 8192
_CLIENT_SECONDS = 5
_ACCEPT_GAP = 0.01  # so at most 100 requests a second
_RETRY_SECONDS = 2
_TEXT, _JSON = "text/plain; charset=utf-8", "application/json"


async def serve_metrics(
    node: Node, saver: Saver, endpoint: Endpoint, topology: Topology, folder: Path, log: Logger
) -> None:
    # These let a watcher tell this node from another run's on the same port.
    run = {"fleet": str(topology.identity), "folder": str(folder.resolve())}

    def answer(request: bytes) -> tuple[str, str, bytes]:
        now = status(node, time.monotonic()) | {"save_error": saver.error}
        return _answer(request, node.name, now, run)

    clients: list[asyncio.Task[None]] = []
    with await _listen(endpoint, log) as listener:
        try:
            while True:
                await _readable(listener)
                with contextlib.suppress(OSError):  # it hung up, or no descriptor is free
                    connection, _ = listener.accept()
                    clients = [client for client in clients if not client.done()]
                    if len(clients) >= MOST_CLIENTS:  # idle clients must not shut a probe out
                        clients.pop(0).cancel()
                    clients.append(asyncio.create_task(_converse(connection, answer)))
                await asyncio.sleep(_ACCEPT_GAP)
        finally:
            for client in clients:
                client.cancel()


async def _listen(endpoint: Endpoint, log: Logger) -> socket.socket:
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    warned = False
    while True:
        try:
            # Looked up first, since a host and a port alone lose a link-local address's zone.
            found = socket.getaddrinfo(*endpoint, family, socket.SOCK_STREAM)
            listener = socket.create_server(found[0][4], family=family)
        except (OSError, UnicodeError) as error:
            if not warned:
                text = f"cannot serve metrics on {endpoint}: {error}. Going on, and trying again"
                log("warning", "metrics", text)
            warned = True
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            listener.setblocking(False)
            return listener


async def _readable(listener: socket.socket) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(listener, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(listener)


async def _converse(
    connection: socket.socket, answer: Callable[[bytes], tuple[str, str, bytes]]
) -> None:
    loop = asyncio.get_running_loop()
    with connection, contextlib.suppress(OSError):
        connection.setblocking(False)
        async with asyncio.timeout(_CLIENT_SECONDS):
            request = b""
            while b"\n\r\n" not in request and b"\n\n" not in request:
                part = await loop.sock_recv(connection, MOST_REQUEST_BYTES)
                request += part
                if not part or len(request) > MOST_REQUEST_BYTES:
                    return
            code, kind, body = answer(request)
            head = (
                f"HTTP/1.1 {code}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
                "Allow: GET, HEAD\r\nConnection: close\r\n\r\n"
            )
            body = b"" if request.startswith(b"HEAD ") else body
            await loop.sock_sendall(connection, head.encode() + body)


def _answer(
    request: bytes, name: str, now: dict[str, Any], run: dict[str, str]
) -> tuple[str, str, bytes]:
    words = request.partition(b"\n")[0].split()
    if len(words) != 3:
        return "400 Bad Request", _TEXT, b"this is not an HTTP request\n"
    if words[0] not in (b"GET", b"HEAD"):
        return "405 Method Not Allowed", _TEXT, b"this endpoint is read-only\n"
    whose = {"version": FORMAT, "node": name}
    match words[1].partition(b"?")[0]:
        case b"/metrics":
            return "200 OK", CONTENT_TYPE, exposition(name, now).encode()
        case b"/health" if now["save_error"]:
            cause = {"state": now["state"], "save_error": now["save_error"]}
            return "503 Service Unavailable", _JSON, msgspec.json.encode(whose | cause)
        case b"/health" | b"/alive":
            return "200 OK", _JSON, msgspec.json.encode(whose | {"state": now["state"]})
        case b"/status":
            return "200 OK", _JSON, msgspec.json.encode(whose | run | now)
    return "404 Not Found", _TEXT, b"there are /alive, /health, /metrics and /status\n"
