"""A node's side of the line to `dacnode up`: JSON lines out, one start signal in."""

import asyncio
import contextlib
import os
import socket
import threading
import time

import msgspec

from dacnode.daemon.daemon import Daemon
from dacnode.node.journal import Record

_PATIENCE_SECONDS = 5


class Launcher:
    """The socket that a node inherits from `dacnode up`, if that started it."""

    def __init__(self, descriptor: int) -> None:
        self._line = socket.socket(fileno=descriptor)
        self._line.set_inheritable(False)

    def tell(self, record: Record) -> None:
        with contextlib.suppress(OSError):  # a launcher that is not reading must not stall a node
            self._line.send(msgspec.json.encode(record) + b"\n", socket.MSG_DONTWAIT)

    def start_signal(self, daemon: Daemon) -> asyncio.Future[float]:
        """Says that the node is ready. The answer is the run's elapsed time."""
        signal: asyncio.Future[float] = daemon.loop.create_future()
        daemon.on_tick = lambda: self.tell({"event": "progress", "steps": daemon.node.steps})
        threading.Thread(target=self._watch, args=(daemon, signal), daemon=True).start()
        self.tell({"event": "ready"})
        return signal

    def _watch(self, daemon: Daemon, signal: asyncio.Future[float]) -> None:
        """In a thread, so that the node ends with its launcher even if a task has hung its loop."""
        with contextlib.suppress(OSError, RuntimeError):
            if elapsed := self._line.recv(64):
                daemon.loop.call_soon_threadsafe(signal.set_result, float(elapsed))
                self._line.recv(1)
        with contextlib.suppress(RuntimeError):
            daemon.loop.call_soon_threadsafe(daemon.stop)
        time.sleep(_PATIENCE_SECONDS)
        os._exit(1)
