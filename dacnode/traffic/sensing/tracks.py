"""Vehicles seen one by one: all of them, as by cameras, or the connected ones."""

import zlib
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from dacnode.traffic.people import people_in
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.kerbs import Kerbs, PushButtons
from dacnode.traffic.sensing.view import (
    HALTED,
    INSIDE,
    RANGE,
    SPACING,
    UNKNOWN_BEYOND,
    RoadUser,
    Sumo,
)
from dacnode.traffic.setup import Sensing

_CRAWLING = 2.0  # m/s
_FRESH = 10.0  # seconds; a vehicle may change its route, or take on riders, within one lane
_NEAREST = itemgetter(0, 1)


class _Track(NamedTuple):
    """What holds of a vehicle while it stays on one lane. Its distance is `line` less its place."""

    lane: str
    until: float
    signal: int = -1
    link: int = 0
    line: float = 0.0
    top_speed: float = 1.0
    people: float = 1.0


class Tracks:
    """Each signal sees the vehicles that will reach it next, and the movement each will make."""

    def __init__(self, sumo: Sumo, signals: Sequence[Signal], sensing: Sensing, seed: int) -> None:
        self._sumo, self._count, self._seed = sumo, len(signals), seed
        self._share, self._is_full = sensing.share, sensing.kind == "full"
        self.sees_every_queue = sensing.share == 1
        now = sumo.simulation.getTime()
        self._kerbs = Kerbs(sumo, signals) if self._is_full else PushButtons(sumo, signals, now)
        self._numbers = {signal.name: number for number, signal in enumerate(signals)}
        self._insides = {
            lane: (number, link)
            for number, signal in enumerate(signals)
            for link, each in enumerate(signal.links)
            for lane in each.insides
        }
        self._looked_at: float | None = None
        self._views: list[list[RoadUser]] = []
        self._tracks: dict[str, _Track] = {}
        self._locked_out: dict[str, _Track] = {}

    def sense(self, now: float) -> None:
        """A track needs no history."""

    def look(self, now: float, states: Sequence[str]) -> list[list[RoadUser]]:
        if now != self._looked_at:  # a bridge and an audit may share one look
            self._looked_at, self._views = now, self._look(now, states)
        return self._views

    def _look(self, now: float, states: Sequence[str]) -> list[list[RoadUser]]:
        views: list[list[RoadUser]] = [[] for _ in range(self._count)]
        self._see_vehicles(views, now)
        self._see_backlog(views, now)
        self._kerbs.add_to(views, states, now)
        for view in views:
            view.sort(key=_NEAREST)
        return views if self.sees_every_queue else list(map(_with_unseen, views))

    def queues_beyond(self, signal: Signal) -> list[tuple[int, float]]:
        if not self._is_full:
            return [UNKNOWN_BEYOND] * len(signal.links)
        lane, known = self._sumo.lane, {}
        for name, length in {each for link in signal.links for each in link.exits[:1]}:
            if halted := lane.getLastStepHaltingNumber(name):
                known[name] = halted, length / SPACING - lane.getLastStepVehicleNumber(name)
        return [
            known.get(link.exits[0][0], UNKNOWN_BEYOND) if link.exits else UNKNOWN_BEYOND
            for link in signal.links
        ]

    def _see_vehicles(self, views: list[list[RoadUser]], now: float) -> None:
        vehicle, before, insides = self._sumo.vehicle, self._tracks, self._insides
        lane_of, place_of, speed_of = vehicle.getLaneID, vehicle.getLanePosition, vehicle.getSpeed
        tracks = self._tracks = {}
        for name in self._connected(vehicle.getIDList()):
            lane, track = lane_of(name), before.get(name)
            if track is None or track.lane != lane or now >= track.until:
                track = self._track(name, lane, place_of(name), now)
            _, _, signal, link, line, top_speed, people = tracks[name] = track
            if lane in insides and (speed := speed_of(name)) < _CRAWLING:
                (signal, link), distance = insides[lane], INSIDE
            elif (
                signal < 0
                or (distance := line - place_of(name)) > RANGE
                or ((speed := speed_of(name)) < HALTED and vehicle.isStopped(name))
            ):
                continue
            views[signal].append(RoadUser(distance, link, lane, speed, top_speed, people, name))

    def _see_backlog(self, views: list[list[RoadUser]], now: float) -> None:
        """A queue goes on past the edge of the map. Unseen, it would be free to starve."""
        vehicle, before, waiting = self._sumo.vehicle, self._locked_out, Counter[str]()
        tracks = self._locked_out = {}
        for name in self._connected(self._sumo.simulation.getPendingVehicles()):
            track = before.get(name) or self._track(name, vehicle.getRoute(name)[0], 0.0, now)
            road, _, signal, link, line, _, people = tracks[name] = track
            if signal >= 0 and (distance := line + (waiting[road] + 1) * SPACING) <= RANGE:
                waiting[road] += 1
                top_speed = self._sumo.lane.getMaxSpeed(f"{road}_0")
                views[signal].append(RoadUser(distance, link, road, 0.0, top_speed, people, name))

    def _connected(self, names: Sequence[str]) -> Sequence[str]:
        if self.sees_every_queue:
            return names
        limit = self._share * 2**32
        return [name for name in names if _lot(name, self._seed) < limit]

    def _track(self, name: str, lane: str, place: float, now: float) -> _Track:
        vehicle = self._sumo.vehicle
        top_speed, people = max(vehicle.getAllowedSpeed(name), HALTED), people_in(vehicle, name)
        for signal, link, distance, _ in vehicle.getNextTLS(name):
            if (number := self._numbers.get(signal)) is not None:
                return _Track(lane, now + _FRESH, number, link, distance + place, top_speed, people)
        return _Track(lane, now + _FRESH, top_speed=top_speed, people=people)


def _lot(name: str, seed: int) -> int:
    """The same for a vehicle under every controller. A checksum alone follows its counter."""
    return zlib.crc32(name.encode(), seed) * 2_654_435_761 % 2**32


def _with_unseen(view: list[RoadUser]) -> list[RoadUser]:
    """A vehicle that halts well before the line has others ahead of it."""
    ahead, filled = Counter[str](), list(view)
    for user in view:
        places = round(user.distance / SPACING) if user.speed < HALTED else 0
        for place in range(ahead[user.lane], places):
            unseen = user._replace(distance=place * SPACING, people=1.0, name=(user.lane, place))
            filled.append(unseen)
        ahead[user.lane] = max(ahead[user.lane], places) + 1
    return sorted(filled, key=_NEAREST)
