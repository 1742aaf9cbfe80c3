"""A node's health and metrics over HTTP."""

from typing import Any


async def serve_metrics(daemon: Any) -> None:
    pass
