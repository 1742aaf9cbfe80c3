"""What each signal sees: the vehicles that will reach it next, and the movement each will make."""

from collections.abc import Sequence
from typing import NamedTuple

from dacnode.traffic.engine import sumo
from dacnode.traffic.roads import Signal

RANGE = 200.0  # metres upstream, across any number of lanes
HALTED = 0.1  # m/s, as SUMO counts it


class Vehicle(NamedTuple):
    distance: float
    link: int
    lane: str
    speed: float
    loss: float
    """The seconds it loses each second: 1 − speed / allowed speed."""


class View(NamedTuple):
    vehicles: list[Vehicle]
    """The nearest first."""
    beyond: list[int]
    """By link: the vehicles halted on the lane that it leads to."""
    lost: float = 0.0
    """The seconds lost since the last look, by the vehicles that were in view then."""


class Sensors:
    def __init__(self, signals: Sequence[Signal]) -> None:
        self._signals = signals
        self._followed: dict[str, tuple[str, float]] = {}  # by vehicle: its signal, its time lost

    def look(self) -> list[View]:
        signals, vehicle = self._signals, sumo.vehicle
        seen: dict[str, list[Vehicle]] = {signal.name: [] for signal in signals}
        lost = dict.fromkeys(seen, 0.0)
        before, self._followed = self._followed, {}
        for name in vehicle.getIDList():
            if name in before:
                signal, earlier = before[name]
                lost[signal] += vehicle.getTimeLoss(name) - earlier
            for signal, link, distance, _ in vehicle.getNextTLS(name):
                if distance > RANGE:
                    break
                if signal in seen:
                    self._followed[name] = signal, vehicle.getTimeLoss(name)
                    speed = vehicle.getSpeed(name)
                    if speed >= HALTED or not vehicle.isStopped(name):  # at a bus stop, say
                        loss = max(0.0, 1 - speed / max(vehicle.getAllowedSpeed(name), HALTED))
                        lane = vehicle.getLaneID(name)
                        seen[signal].append(Vehicle(distance, link, lane, speed, loss))
                    break
        _add_pedestrians(signals, seen)
        halted = sumo.lane.getLastStepHaltingNumber
        return [
            View(sorted(seen[s.name]), [sum(map(halted, lanes)) for lanes in s.exits], lost[s.name])
            for s in signals
        ]


def _add_pedestrians(signals: Sequence[Signal], seen: dict[str, list[Vehicle]]) -> None:
    """As a push button would: one call for a crossing, however many wait at it."""
    person = sumo.person
    wanted = {
        person.getNextEdge(name) for name in person.getIDList() if person.getWaitingTime(name)
    }
    for signal in signals if wanted else ():
        for link, lanes in enumerate(signal.exits):
            for lane in lanes:
                if lane.startswith(":") and lane.rpartition("_")[0] in wanted:
                    seen[signal.name].append(Vehicle(0.0, link, lane, 0.0, 1.0))
