"""What each signal sees: the vehicles that will reach it next, and the movement each will make."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dacnode.traffic.engine import sumo
from dacnode.traffic.roads import Signal

RANGE = 200.0  # metres upstream, across any number of lanes
HALTED = 0.1  # m/s, as SUMO counts it
_CRAWLING = 2.0
_SPACING = 7.5  # metres per queued vehicle

Bound = tuple[str, int, float]  # for a signal, by a link, at a distance


class Vehicle(NamedTuple):
    distance: float
    link: int
    lane: str
    speed: float
    loss: float
    """The seconds it loses each second: 1 − speed / allowed speed."""


class View(NamedTuple):
    vehicles: list[Vehicle]
    """The nearest first. One that is stuck inside the junction has a distance below zero."""
    beyond: list[int]
    """By link: the vehicles halted on the lane that it leads to."""
    lost: float = 0.0
    """The seconds lost since the last look, by the vehicles that were in view then."""


class Sensors:
    def __init__(self, signals: Sequence[Signal]) -> None:
        self._signals = signals
        self._insides = {
            lane: (signal.name, link)
            for signal in signals
            for link, lanes in enumerate(signal.insides)
            for lane in lanes
        }
        self._followed: dict[str, tuple[str, float]] = {}  # by vehicle: its signal and its delay

    def look(self) -> list[View]:
        self._seen: dict[str, list[Vehicle]] = {signal.name: [] for signal in self._signals}
        self._lost = dict.fromkeys(self._seen, 0.0)
        self._before, self._followed = self._followed, {}
        self._see_vehicles()
        self._see_backlog()
        self._see_pedestrians()
        halted = sumo.lane.getLastStepHaltingNumber
        return [
            View(
                sorted(self._seen[signal.name]),
                [sum(map(halted, lanes)) for lanes in signal.exits],
                self._lost[signal.name],
            )
            for signal in self._signals
        ]

    def _see_vehicles(self) -> None:
        vehicle = sumo.vehicle
        for name in vehicle.getIDList():
            lane, speed = vehicle.getLaneID(name), vehicle.getSpeed(name)
            if speed < _CRAWLING and lane in self._insides:
                bound: Bound | None = (*self._insides[lane], -1.0)
            else:
                bound = self._next_signal(name, 0)
            if bound or name in self._before:
                self._follow(name, bound, vehicle.getTimeLoss(name) + vehicle.getDepartDelay(name))
            if bound and (speed >= HALTED or not vehicle.isStopped(name)):  # at a bus stop, say
                loss = max(0.0, 1 - speed / max(vehicle.getAllowedSpeed(name), HALTED))
                self._seen[bound[0]].append(Vehicle(bound[2], bound[1], lane, speed, loss))

    def _see_backlog(self) -> None:
        """A queue goes on past the edge of the map. Unseen, it would be free to starve."""
        waiting = Counter[str]()
        for name in sumo.simulation.getPendingVehicles():
            road = sumo.vehicle.getRoute(name)[0]
            waiting[road] += 1
            if bound := self._next_signal(name, waiting[road] * _SPACING):
                self._follow(name, bound, sumo.vehicle.getDepartDelay(name))
                self._seen[bound[0]].append(Vehicle(bound[2], bound[1], road, 0.0, 1.0))

    def _see_pedestrians(self) -> None:
        """As a push button would: one call for a crossing, however many wait at it."""
        person = sumo.person
        wanted = {person.getNextEdge(p) for p in person.getIDList() if person.getWaitingTime(p)}
        for signal in self._signals if wanted else ():
            for link, lanes in enumerate(signal.exits):
                for lane in lanes:
                    if lane.startswith(":") and lane.rpartition("_")[0] in wanted:
                        self._seen[signal.name].append(Vehicle(0.0, link, lane, 0.0, 1.0))

    def _next_signal(self, vehicle: str, further: float) -> Bound | None:
        for signal, link, distance, _ in sumo.vehicle.getNextTLS(vehicle):
            if distance + further > RANGE:
                break
            if signal in self._seen:
                return signal, link, distance + further
        return None

    def _follow(self, vehicle: str, bound: Bound | None, delay: float) -> None:
        if before := self._before.get(vehicle):
            self._lost[before[0]] += delay - before[1]
        if bound:
            self._followed[vehicle] = bound[0], delay
