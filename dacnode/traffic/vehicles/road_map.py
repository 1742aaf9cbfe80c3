"""The roads as a vehicle's own map has them, and the quickest ways through them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from dacnode.basics import Floats
from dacnode.traffic.engine import sumo

_STRETCH = 200.0  # metres, at most


class Ways(NamedTuple):
    """By road: the seconds from its start to the end of one destination, and the next road."""

    seconds: Floats
    onward: np.ndarray

    def path(self, road: int) -> list[int]:
        path = [road]
        while (road := int(self.onward[road])) >= 0:
            path.append(road)
        return path


class Turns:
    """Where one class of vehicle may go from each road."""

    def __init__(self, after: list[list[int]]) -> None:
        self.after = after
        rows = [to for each in after for to in each]
        columns = [road for road, each in enumerate(after) for _ in each]
        shape = len(after), len(after)
        self._backwards = csr_array((np.ones(len(rows)), (rows, columns)), shape)

    def ways_to(self, destination: int, seconds: Floats) -> Ways:
        """`seconds` is the time that each road takes."""
        self._backwards.data[:] = seconds[self._backwards.indices]
        total, onward = dijkstra(self._backwards, indices=destination, return_predecessors=True)
        return Ways(total + seconds[destination], onward)


class RoadMap:
    """Read from the running SUMO. Roads are numbered, and the insides of junctions are left out."""

    def __init__(self, net_speeds: dict[str, float]) -> None:
        """`net_speeds` are the network's own limits: a map knows of no incident."""
        self.names = list(net_speeds)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.lanes = np.array([sumo.edge.getLaneNumber(name) for name in self.names])
        self.lengths = np.array([sumo.lane.getLength(f"{name}_0") for name in self.names])
        self.limits = np.maximum(list(net_speeds.values()), 0.1)
        self.free_seconds = self.lengths / self.limits
        pieces = np.ceil(self.lengths / _STRETCH).clip(1).astype(int)
        self.first_stretches, self._pieces = np.cumsum(pieces) - pieces, pieces
        self.stretch_lengths = self.by_stretch(self.lengths / pieces)
        self.stretch_limits = self.by_stretch(self.limits)
        self._turns: dict[str, Turns] = {}

    def stretches_at(self, roads: np.ndarray, along: Floats) -> np.ndarray:
        """A queue at the end of a long road says little about the rest, so roads are cut up."""
        pieces = self._pieces[roads]
        within = np.minimum(along / self.lengths[roads] * pieces, pieces - 1).astype(int)
        return np.asarray(self.first_stretches[roads] + within)

    def by_road(self, by_stretch: Floats) -> Floats:
        return np.add.reduceat(by_stretch, self.first_stretches)

    def by_stretch(self, by_road: Floats) -> Floats:
        return np.repeat(by_road, self._pieces)

    def turns(self, vehicle_class: str) -> Turns:
        if vehicle_class not in self._turns:
            after = [self._after(road, vehicle_class) for road in range(len(self.names))]
            self._turns[vehicle_class] = Turns(after)
        return self._turns[vehicle_class]

    def _after(self, road: int, vehicle_class: str) -> list[int]:
        def allow(lanes: Collection[str]) -> bool:
            return all(vehicle_class not in sumo.lane.getDisallowed(each) for each in lanes if each)

        lanes = (f"{self.names[road]}_{index}" for index in range(self.lanes[road]))
        reached = (
            sumo.lane.getEdgeID(to)
            for lane in lanes
            for to, _, _, _, via, *_ in sumo.lane.getLinks(lane)
            if allow((lane, via, to))
        )
        return sorted({self.numbers[name] for name in reached if name in self.numbers})
