"""A node's place in its fleet: all that it is told of a topology, at the start and on a reload."""

from dataclasses import dataclass

from dacnode.consensus.mixing import Mixer
from dacnode.learning.fairness import Weighting
from dacnode.settings.fleet import FleetSettings


@dataclass(frozen=True)
class Membership:
    """`identity` is the fleet's and the layout's. `mixer` has the graph, and its links' weights."""

    name: str
    identity: tuple[int, int]
    fleet: FleetSettings
    mixer: Mixer
    weighting: Weighting | None
    weights: dict[str, float]
    """This node's, and that of each that it listens to in a fixed graph."""
    leeway: float
    """How many times that `fairness` may make it."""
