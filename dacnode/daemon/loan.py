"""Lends a node to the thread that steps its plant, while the event loop stands still.

Passing between threads costs many times what a step does. So a thread that keeps no time, as a
simulation does, keeps the node for a slice. Any other gives it back after each use.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any

from dacnode.daemon.host import PlantHost

_SLICE_SECONDS = 0.01
_INSTANT_SECONDS, _INSTANT_STEPS = 0.0005, 8  # so many steps with no longer pause: a simulation
_CHECK_SECONDS = 0.05


class Loan:
    """Make it on the loop. It survives a KeyboardInterrupt at any point of `call`."""

    def __init__(self, host: PlantHost) -> None:
        self._host, self._loop = host, asyncio.get_running_loop()
        self._node, self._progress = host.node, host.node.progress
        self._in_use, self._returned = threading.Lock(), threading.Event()
        self._lent = self._ended = False
        self._lent_until = self._used_at = 0.0
        self._instant_from = 0

    def call[Answer](self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """From another thread: runs `work` while nothing else uses the node."""
        if time.monotonic() - self._used_at > _INSTANT_SECONDS:
            self._instant_from = self._progress.steps + _INSTANT_STEPS
        while True:
            with self._in_use:
                if self._lent or self._ended:
                    try:
                        return work(*arguments)
                    finally:
                        self._used_at = time.monotonic()
                        if not self._may_keep():
                            self._lent = False
                            self._returned.set()
            self._borrow()

    def end(self) -> None:
        """On the loop, which will lend no more. Calls then run at once."""
        with self._in_use:
            self._ended = True

    def _may_keep(self) -> bool:
        return (
            self._progress.steps >= self._instant_from
            and self._used_at < self._lent_until
            and not (self._node.needs_turn() or self._host.practice.is_behind())
        )

    def _borrow(self) -> None:
        offered = threading.Lock()
        offered.acquire()
        with contextlib.suppress(RuntimeError):  # the loop has closed, after `end`
            self._loop.call_soon_threadsafe(self._lend_when_ready, offered)
        while not (self._ended or offered.acquire(timeout=_CHECK_SECONDS)):
            pass

    def _lend_when_ready(self, offered: threading.Lock) -> None:
        """A simulation can wait for learning. A real plant must not."""
        practice = self._host.practice
        if self._progress.steps >= self._instant_from and practice.is_behind():
            practice.catch_up(lambda: self._lend(offered))
        else:
            self._lend(offered)

    def _lend(self, offered: threading.Lock) -> None:
        self._returned.clear()
        self._lent_until, self._lent = time.monotonic() + _SLICE_SECONDS, True
        offered.release()
        self._returned.wait(_SLICE_SECONDS)
        with self._in_use:
            self._lent = False
        self._host.wake()
