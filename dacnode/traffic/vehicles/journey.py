"""One equipped vehicle's trip: when it comes to a fork, and what it knows of each way on."""

import contextlib
from typing import NamedTuple

import numpy as np

from dacnode.basics import Floats
from dacnode.traffic.engine import sumo
from dacnode.traffic.vehicles.reports import Reports
from dacnode.traffic.vehicles.road_map import RoadMap

# Less is better in the first four, so a weight learnt in a jam has the right sign on a clear road.
FEATURES = "a_little_slower", "much_slower", "held_up", "crowded", "planned"
MOST_WAYS = 4
_NOTICE, _LEAST_NOTICE = 12.0, 3.0  # seconds before a fork: its first choice, and its last
_RECONSIDER = 10.0  # seconds, for one that is held up before its fork
_DETOUR, _DETOUR_SECONDS = 1.5, 30.0  # an empty way that takes longer than this is no choice
_CLOSE, _FAR, _FARTHEST = 15.0, 60.0, 240.0  # seconds
_CROWDED = 0.02  # vehicles a metre of lane
_NEXT_ROADS = 2


class Fork(NamedTuple):
    """The ways on, quickest first, each with a row of `FEATURES`."""

    paths: list[list[int]]
    rows: Floats
    expected_at: float
    """When it would arrive by the quickest."""

    @property
    def mask(self) -> list[bool]:
        return [way < len(self.paths) for way in range(MOST_WAYS)]


class Journey:
    """Call `look` now and then. It starts on the route that is quickest on empty roads."""

    def __init__(self, name: str, roads: RoadMap, reports: Reports) -> None:
        self.name, self.reports, self._roads = name, reports, roads
        if sumo.vehicle.getParameter(name, "has.rerouting.device") == "true":
            sumo.vehicle.setParameter(name, "device.rerouting.period", "0")  # it would overrule
        self._turns = roads.turns(sumo.vehicle.getVehicleClass(name))
        self._route = [roads.numbers[each] for each in sumo.vehicle.getRoute(name)]
        self._at = self._next_fork = sumo.vehicle.getRouteIndex(name)
        self.road, self.speed, self.along = self._route[self._at], 0.0, 0.0
        self._reconsider_at = 0.0
        self._due_at = 0.0  # how far along this road the next choice comes
        ways = self._turns.ways_to(self._route[-1], roads.free_seconds)
        if np.isfinite(ways.seconds[self.road]):
            self._follow(self._route[: self._at] + ways.path(self.road))

    def look(self) -> None:
        self.speed = sumo.vehicle.getSpeed(self.name)
        road = self._roads.numbers.get(sumo.vehicle.getRoadID(self.name))
        if road is None:  # inside a junction
            self.along = float(self._roads.lengths[self.road])
            return
        self.along = sumo.vehicle.getLanePosition(self.name)
        if road != self.road:
            self.road, self._due_at = road, 0.0
            self._find_place()

    def fork(self, now: float) -> Fork | None:
        """The next one, if it is time to choose and there is a choice."""
        route, roads = self._route, self._roads
        if self.along < self._due_at:
            return None
        while self._next_fork < len(route) - 1:
            at = self._next_fork
            if len(self._turns.after[route[at]]) > 1:
                before = route[self._at : at + 1]
                distance = roads.lengths[before].sum() - self.along
                if (spare := distance - _NOTICE * roads.limits[route[at]]) > 0:
                    self._due_at = float(self.along + spare)
                    return None
                if distance > _LEAST_NOTICE * self.speed:
                    if now < self._reconsider_at:
                        return None
                    if fork := self._ways(at, now):
                        self._reconsider_at = now + _RECONSIDER
                        return fork
            self._next_fork, self._reconsider_at = at + 1, 0.0
        return None

    def take(self, path: list[int]) -> None:
        if (route := self._route[: self._next_fork + 1] + path) != self._route:
            self._follow(route)

    def _follow(self, route: list[int]) -> None:
        with contextlib.suppress(sumo.TraCIException):  # a road has been closed: SUMO's route stays
            sumo.vehicle.setRoute(self.name, [self._roads.names[k] for k in route[self._at :]])
            self._route = route

    def _find_place(self) -> None:
        """A rerouter in the scenario may have changed the route."""
        ahead = sumo.vehicle.getRoute(self.name)[sumo.vehicle.getRouteIndex(self.name) :]
        route, coming = self._route, [self._roads.numbers[each] for each in ahead]
        if route[-len(coming) :] != coming:
            self._route, self._next_fork = route[: self._at + 1] + coming, 0
        self._at = len(self._route) - len(coming)
        if self._next_fork < self._at:
            self._next_fork, self._reconsider_at = self._at, 0.0

    def _ways(self, at: int, now: float) -> Fork | None:
        roads, route = self._roads, self._route
        seconds, driven = self.reports.seconds(roads, now), set(route[: at + 1])
        ways = self._turns.ways_to(route[-1], seconds)
        firsts = sorted(self._turns.after[route[at]], key=ways.seconds.__getitem__)
        paths = [ways.path(each) for each in firsts if np.isfinite(ways.seconds[each])]
        paths = [path for path in paths if driven.isdisjoint(path)]
        longest = _DETOUR * ways.seconds[paths[0][0]] + _DETOUR_SECONDS if paths else 0
        paths = [path for path in paths if roads.free_seconds[path].sum() <= longest][:MOST_WAYS]
        if len(paths) < 2:
            return None
        expected = ways.seconds[[path[0] for path in paths]]
        delays = expected - [roads.free_seconds[path].sum() for path in paths]
        slower, densities = expected - expected[0], self.reports.densities(roads, now)
        columns = {
            "a_little_slower": np.minimum(slower, _CLOSE) / _CLOSE,
            "much_slower": np.minimum(slower, _FARTHEST) / _FAR,
            "held_up": np.minimum(delays - delays.min(), _FARTHEST) / _FAR,
            "crowded": [np.tanh(densities[path[:_NEXT_ROADS]].max() / _CROWDED) for path in paths],
            "planned": [path[0] == route[at + 1] for path in paths],
        }
        rows = np.zeros((MOST_WAYS, len(FEATURES)))
        rows[: len(paths)] = np.column_stack([columns[name] for name in FEATURES])
        to_fork = seconds[route[self._at : at + 1]].sum()
        to_fork -= seconds[self.road] * self.along / roads.lengths[self.road]
        return Fork(paths, rows, float(now + to_fork + expected[0]))
