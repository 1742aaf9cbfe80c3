"""What every kind of sensing hands to a signal."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Protocol

from dacnode.traffic.roads import Signal

RANGE = 200.0  # metres upstream, across any number of lanes
HALTED = 0.1  # m/s, as SUMO counts it
SPACING = 7.5  # metres per queued vehicle
INSIDE = -1.0  # the distance of a vehicle that is stuck inside the junction

Sumo = Any  # libsumo, traci, or one of traci's connections


class RoadUser(NamedTuple):
    """A vehicle or a pedestrian that is bound for a signal."""

    distance: float
    link: int
    lane: str
    speed: float
    top_speed: float
    people: float
    name: Hashable


class Sensors(Protocol):
    """Call `sense` before every step of the simulation."""

    sees_every_queue: bool

    def sense(self, now: float) -> None: ...

    def look(self, now: float, states: Sequence[str]) -> list[list[RoadUser]]:
        """By signal, whose lamps show `states`. The nearest come first."""

    def queues_beyond(self, signal: Signal) -> list[tuple[int, float]]:
        """By link: the vehicles halted on the lane that it leads to, and the room left there."""


UNKNOWN_BEYOND = 0, 1000.0
