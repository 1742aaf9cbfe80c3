"""The topology's faults, applied to what a daemon receives."""

import asyncio
import time
from collections.abc import Callable

from dacnode.consensus.faults import FaultyLinks
from dacnode.settings.fleet import FleetSettings

_MOST_DELAYED_BYTES = 64_000_000


class Arrivals:
    """Call `follow` first. While it is `perfect`, there is no need to pass anything through it."""

    def __init__(self, name: str, began: float) -> None:
        self._name, self._began, self._delayed_bytes = name, began, 0

    def follow(self, fleet: FleetSettings) -> None:
        self._links = FaultyLinks(fleet, self._name)
        self.perfect = self._links.perfect

    def pass_on(
        self, sender: str, size: int, deliver: Callable[[], None], then: Callable[[], None]
    ) -> None:
        """Calls `deliver` for each copy that gets through, and `then` after a late one."""

        def late() -> None:
            self._delayed_bytes -= size
            deliver()
            then()

        for delay in self._links.delays(sender, time.monotonic() - self._began):
            if not delay:
                deliver()
            elif self._delayed_bytes < _MOST_DELAYED_BYTES:
                self._delayed_bytes += size
                asyncio.get_running_loop().call_later(delay, late)
