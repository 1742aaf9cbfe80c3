"""The equipped vehicles in a running SUMO: who has set out, who hears whom, who must choose."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dacnode.basics import digest
from dacnode.traffic.configuration import Configuration
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import Files, Window, command, started, window_options
from dacnode.traffic.vehicles.journey import Fork, Journey
from dacnode.traffic.vehicles.radio import Airwaves
from dacnode.traffic.vehicles.reports import Reports
from dacnode.traffic.vehicles.road_map import RoadMap
from dacnode.traffic.xml_files import roads_in

LOOK_SECONDS = 2.0
_UNEQUIPPED = "pedestrian", "bicycle", "tram", "ship", "subway", "cable_car", "rail"


@dataclass(frozen=True)
class Roadway:
    """A scenario, the share of its vehicles that is `equipped`, and their radios' `reach`."""

    configuration: Configuration
    window: Window
    equipped: float
    reach: float

    @contextlib.contextmanager
    def running(
        self, seed: int, files: Files | None = None, options: Mapping[str, str] | None = None
    ) -> Iterator[None]:
        own = window_options(self.window.begin, self.window.end, seed) | dict(options or {})
        with command(self.configuration, own, files) as words, started(words, self.configuration):
            yield

    def limits(self) -> dict[str, float]:
        """Each road's speed limit."""
        return {
            edge.attrib["id"]: max(float(lane.attrib["speed"]) for lane in edge.iter("lane"))
            for edge in roads_in(self.configuration.net)
        }


class Look(NamedTuple):
    """What has happened since the last one."""

    now: float
    departed: list[str]
    arrived: dict[str, float]
    air: Airwaves
    forks: list[tuple[Journey, Fork]]


def looks(roadway: Roadway, seed: int, end: float, choosing: bool = True) -> Iterator[Look]:
    """Runs SUMO until `end`, or until everyone has arrived. Choose at each fork before going on."""
    roads, journeys = RoadMap(roadway.limits()), dict[str, Journey]()
    silence, simulation = Reports.none(roads), sumo.simulation
    departed, arrived, look_at = list[str](), dict[str, float](), 0.0
    while (now := simulation.getTime()) < end and simulation.getMinExpectedNumber():
        sumo.simulationStep()
        gone = simulation.getArrivedIDList()
        arrived |= {name: now for name in gone if journeys.pop(name, None)}
        for name in simulation.getDepartedIDList():
            if name not in gone and _is_equipped(name, roadway.equipped, seed):
                journeys[name] = Journey(name, roads, silence)
                departed.append(name)
        if choosing and now >= look_at:
            look_at = now + LOOK_SECONDS
            air = _exchange_reports(journeys, roads, roadway.reach, now)
            forks = [(each, fork) for each in journeys.values() if (fork := each.fork(now))]
            yield Look(now, departed, arrived, air, forks)
            departed, arrived = [], {}


def _is_equipped(name: str, share: float, seed: int) -> bool:
    """A vehicle with stops to make, such as a bus, keeps to its route."""
    vehicle = sumo.vehicle
    if digest(seed, name) / 2**63 >= share or vehicle.getVehicleClass(name).startswith(_UNEQUIPPED):
        return False
    return not (vehicle.getStops(name, 1) or vehicle.getVia(name) or vehicle.getLine(name))


def _exchange_reports(
    journeys: dict[str, Journey], roads: RoadMap, reach: float, now: float
) -> Airwaves:
    every = list(journeys.values())
    for journey in every:
        journey.look()
    positions = np.array([sumo.vehicle.getPosition(name) for name in journeys]).reshape(-1, 2)
    air = Airwaves(list(journeys), positions, reach)
    along = np.array([each.along for each in every])
    stretches = roads.stretches_at(np.array([each.road for each in every], int), along)
    speeds = np.array([each.speed for each in every])
    for group in air.groups() if every else ():
        members = [every[place] for place in group.tolist()]
        pooled = Reports.pooled(each.reports for each in members)
        reports = pooled.updated(stretches[group], speeds[group], now)
        for journey in members:
            journey.reports = reports
    return air
