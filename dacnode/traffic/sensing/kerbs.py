"""Pedestrians who wait at the signals' crossings."""

from collections import defaultdict
from collections.abc import Sequence

from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import RoadUser, Sumo

_WALKING = 1.3  # m/s


class Kerbs:
    """With `buttons`, a crossing makes one call however many wait at it."""

    def __init__(self, sumo: Sumo, signals: Sequence[Signal], buttons: bool) -> None:
        self._sumo, self._buttons = sumo, buttons
        self._crossings: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        for number, signal in enumerate(signals):
            for link, each in enumerate(signal.links):
                for area in each.kerbs:
                    self._crossings[area][each.approach] = number, link

    def add_to(self, views: list[list[RoadUser]]) -> None:
        person, pressed = self._sumo.person, set()
        for area, crossings in self._crossings.items():
            for name in self._sumo.edge.getLastStepPersonIDs(area):
                place = crossings.get(crossing := person.getNextEdge(name))
                if place is None or place in pressed:
                    continue
                speed = min(person.getSpeed(name), _WALKING)
                if self._buttons:
                    pressed.add(place)
                    name, speed = place, 0.0
                user = RoadUser(0.0, place[1], crossing, speed, _WALKING, 1.0, (name,))
                views[place[0]].append(user)
