"""What a daemon lends to the service that steps its node from a plant."""

from collections.abc import Callable
from dataclasses import dataclass

from dacnode.basics import Logger
from dacnode.daemon.practice import Practice
from dacnode.node.node import Node
from dacnode.topology.topology import Topology


@dataclass(frozen=True)
class PlantHost:
    """After each step, call `wake`."""

    node: Node
    topology: Topology
    log: Logger
    wake: Callable[[], None]
    practice: Practice

    def warn(self, text: str) -> None:
        self.log("warning", "task", text)
