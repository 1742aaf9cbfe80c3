"""Steps a node's agent from a plant."""

from typing import Any


async def drive_plant(daemon: Any) -> None:
    pass
