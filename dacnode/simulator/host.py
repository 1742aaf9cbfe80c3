"""One simulated device."""

from typing import TYPE_CHECKING, Any

from dacnode.consensus.faults import FaultyLink
from dacnode.node.journal import Journal
from dacnode.node.node import Node
from dacnode.node.snapshot import Snapshot

if TYPE_CHECKING:
    from dacnode.peering.peering import Peering

LATENCY = 0.0001


class Host:
    """A node's place in the simulation, which outlives its crashes."""

    def __init__(self, name: str, journal: Journal) -> None:
        self.name, self.journal = name, journal
        self.node: Node
        self.peering: Peering | None = None
        self.up = False
        self.boots = 0
        self.saved: Snapshot | None = None
        self.wake_at = float("inf")
        self.stopped_at = self.mail_at = 0.0
        self.mail: list[tuple[Any, bytes]] = []
        self.listeners: list[Host] = []
        self.faulty: list[tuple[Host, FaultyLink]] = []
