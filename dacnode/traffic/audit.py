"""Measures a running simulation in the same way for every controller, whatever that can sense."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import msgspec

from dacnode.traffic.lamps.lights import EARLY, Reds
from dacnode.traffic.people import named_driver
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.tracks import Tracks
from dacnode.traffic.sensing.view import HALTED, Sensors, Sumo
from dacnode.traffic.setup import Sensing

_INTERVAL = 2.0
_STUCK_SECONDS = 300
_FEWEST_IN_A_GRIDLOCK = 5  # fewer may only be waiting for a gap in a main road

Approach = tuple[str, str]  # a signal, and one of its roads or crossings


class Census(msgspec.Struct):
    """What SUMO's trip file does not say about who was aboard."""

    version: int = 1
    riders: dict[str, int] = {}
    """By vehicle: its `personNumber`, the riders who are not persons of the scenario."""
    drivers: dict[str, str] = {}
    """By vehicle: the person of the scenario who drives it."""


class Audit:
    """Call `follow` after each step of the simulation, and `close` after the last."""

    def __init__(self, sumo: Sumo, signals: Sequence[Signal], sensors: Sensors | None) -> None:
        """`sensors` are ones that see everything, if a bridge has them already."""
        now = sumo.simulation.getTime()
        self.census = Census()
        self.lost: dict[Approach, float] = defaultdict(float)
        """Person-seconds."""
        self.people: dict[Approach, float] = defaultdict(float)
        self._sumo, self._signals, self._looked_at = sumo, signals, now
        self._tracks = sensors or Tracks(sumo, signals, Sensing(), 0)
        self._reds = [Reds(signal.plan.greens) for signal in signals]
        self._approaches = [[(s.name, link.approach) for link in s.links] for s in signals]
        self._seen: dict[Hashable, Approach] = {}

    @property
    def longest_red(self) -> float:
        return max(reds.longest for reds in self._reds)

    def follow(self, now: float) -> None:
        self._count_aboard(self._sumo.simulation.getDepartedIDList())
        if now + EARLY >= self._looked_at + _INTERVAL:
            self._look(now, now - self._looked_at)
            self._looked_at = now

    def close(self) -> None:
        self._count_aboard(self._sumo.simulation.getPendingVehicles())

    def _count_aboard(self, names: Sequence[str]) -> None:
        vehicle = self._sumo.vehicle
        for name in names:
            if aboard := vehicle.getPersonNumber(name):
                if unnamed := aboard - len(vehicle.getPersonIDList(name)):
                    self.census.riders[name] = unnamed
                if (driver := named_driver(vehicle, name)) is not None:
                    self.census.drivers[name] = driver

    def _look(self, now: float, seconds: float) -> None:
        state_of = self._sumo.trafficlight.getRedYellowGreenState
        states = [state_of(signal.name) for signal in self._signals]
        before, seen, lost = self._seen, {}, self.lost
        each = self._tracks.look(now, states), states, self._reds, self._approaches
        for users, state, reds, approaches in zip(*each, strict=True):
            queued = []
            for distance, link, _, speed, top_speed, people, name in users:
                approach = seen[name] = approaches[link]
                if before.get(name) != approach:
                    self.people[approach] += people
                if speed < top_speed:
                    lost[approach] += seconds * people * (1 - speed / top_speed)
                if speed < HALTED and distance >= 0:
                    queued.append(link)
            reds.see_lamps(state, now)
            reds.see_queues(queued, now)
        self._seen = seen


def is_gridlocked(sumo: Sumo, signals: Sequence[Signal]) -> bool:
    stuck = max(_STUCK_SECONDS, *(2 * signal.plan.max_red for signal in signals))
    waits = map(sumo.vehicle.getWaitingTime, sumo.vehicle.getIDList())
    return sum(wait > stuck for wait in waits) >= _FEWEST_IN_A_GRIDLOCK
