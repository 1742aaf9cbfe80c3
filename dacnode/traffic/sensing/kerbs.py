"""Pedestrians who wait at the signals' crossings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dacnode.traffic.lamps.cycle import GREEN
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import RoadUser, Sumo

_WALKING = 1.3  # m/s
_SHORTEST_GAP = 2.0  # seconds between people
_GAPS_REMEMBERED = 6

_Crossing = tuple[int, int]  # a signal's number, and its link


class Kerbs:
    """Each pedestrian is seen."""

    def __init__(self, sumo: Sumo, signals: Sequence[Signal]) -> None:
        self._sumo = sumo
        self._crossings: dict[str, dict[str, _Crossing]] = defaultdict(dict)
        for number, signal in enumerate(signals):
            for link, each in enumerate(signal.links):
                for area in each.kerbs:
                    self._crossings[area][each.approach] = number, link

    def add_to(self, views: list[list[RoadUser]], states: Sequence[str], now: float) -> None:
        for (signal, link), name in self._waiting():
            speed = min(self._sumo.person.getSpeed(name), _WALKING)
            # A person may have the same id as a vehicle.
            views[signal].append(RoadUser(0.0, link, "", speed, _WALKING, 1.0, (name,)))

    def _waiting(self) -> Iterator[tuple[_Crossing, str]]:
        for area, crossings in self._crossings.items():
            for name in self._sumo.edge.getLastStepPersonIDs(area):
                if crossing := crossings.get(self._sumo.person.getNextEdge(name)):
                    yield crossing, name


@dataclass(slots=True)
class _Button:
    red_since: float
    pressed_at: float | None = None
    gap: float = 0.0
    presses: int = 0


class PushButtons(Kerbs):
    """A crossing only calls. How soon it does so after a red begins tells how busy it is."""

    def __init__(self, sumo: Sumo, signals: Sequence[Signal], now: float) -> None:
        super().__init__(sumo, signals)
        crossings = (each for area in self._crossings.values() for each in area.values())
        self._buttons = {crossing: _Button(now) for crossing in crossings}

    def add_to(self, views: list[list[RoadUser]], states: Sequence[str], now: float) -> None:
        pressed = {crossing for crossing, _ in self._waiting()}
        for (signal, link), button in self._buttons.items():
            if states[signal][link] in GREEN:
                button.red_since, button.pressed_at = now, None
            elif (signal, link) in pressed:
                if button.pressed_at is None:
                    gap = max(now - button.red_since, _SHORTEST_GAP)
                    button.pressed_at, button.presses = now, button.presses + 1
                    button.gap += (gap - button.gap) / min(button.presses, _GAPS_REMEMBERED)
                for place in range(1 + int((now - button.pressed_at) / button.gap)):
                    views[signal].append(RoadUser(0.0, link, "", 0.0, _WALKING, 1.0, (link, place)))
