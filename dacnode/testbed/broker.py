"""A broker on loopback, for a topology that needs one and names none."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from dacnode.topology.topology import Topology


@contextlib.asynccontextmanager
async def broker_for(topology: Topology, out: Path) -> AsyncIterator[dict[str, Any]]:
    """Yields what to merge over the topology so that its nodes find the broker."""
    yield {}
