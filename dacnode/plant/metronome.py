"""Keeps a plant to its node's `rate`."""

import asyncio
import time


class Metronome:
    """Spaces a plant's steps out to a node's `rate`."""

    def __init__(self, rate: float | None) -> None:
        self._period = 1 / rate if rate else 0.0
        self._due = 0.0

    async def wait(self) -> None:
        """The time that a step took counts towards its period. A late one brings no burst."""
        if self._period:
            now = time.monotonic()
            self._due = max(self._due + self._period, now)
            await asyncio.sleep(self._due - now)
