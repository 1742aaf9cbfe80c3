"""Where a node is: up to three coordinates in metres, or a place on the Earth."""

import math
from typing import Annotated

from msgspec import Meta

from dacnode.settings.base import Settings

_EARTH_RADIUS = 6_371_000.0
Metres = Annotated[float, Meta(ge=-1e12, le=1e12)]
Point = tuple[Metres, Metres, Metres]


class Degrees(Settings, frozen=True):
    """As a satellite receiver gives it."""

    latitude: Annotated[float, Meta(ge=-90, le=90)]
    longitude: Annotated[float, Meta(ge=-180, le=360)]


Position = Annotated[list[Metres], Meta(min_length=1, max_length=3)] | Degrees


def point_of(position: Position) -> Point:
    """Degrees become metres from the Earth's centre, so that distances are straight lines."""
    if not isinstance(position, Degrees):
        x, y, z, *_ = *position, 0.0, 0.0
        return x, y, z
    north, east = math.radians(position.latitude), math.radians(position.longitude)
    from_axis = _EARTH_RADIUS * math.cos(north)
    return from_axis * math.cos(east), from_axis * math.sin(east), _EARTH_RADIUS * math.sin(north)
