"""One way of choosing routes, on one seed."""

import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import Files
from dacnode.traffic.vehicles.nodes import node_of
from dacnode.traffic.vehicles.roadway import Roadway, looks
from dacnode.traffic.xml_files import top_elements


class Policies(NamedTuple):
    """Frozen ones: each node's `own`, and the `usual` one for all that have none."""

    usual: PolicyFile
    own: Mapping[str, PolicyFile]


class Rerouting(NamedTuple):
    """SUMO's device, on a share of the vehicles, every so many seconds."""

    share: float
    period: int


class TripTimes(NamedTuple):
    """A trip's time includes the wait to enter. One that is unfinished counts its time so far."""

    trip_time: float
    p95_trip_time: float
    vehicles: int
    unfinished: int
    by_road: dict[str, tuple[float, int]]
    """If the `Files` ask for it: the seconds lost in all, and the number of vehicles."""


def evaluate(
    roadway: Roadway, routing: Policies | Rerouting | None, seed: int, files: Files
) -> TripTimes:
    """With no `routing`, equipped vehicles keep to the shortest path."""
    end = roadway.window.end
    if isinstance(routing, Rerouting):
        device = {"probability": routing.share, "period": routing.period}
        with roadway.running(
            seed, files, {f"device.rerouting.{k}": str(v) for k, v in device.items()}
        ):
            sumo.simulationStep(end)
    else:
        with roadway.running(seed, files):
            _drive(roadway, routing, seed)
    trips = [each.attrib for each, _ in top_elements(files.of("trips")) if each.tag == "tripinfo"]
    if not trips:
        raise InputError(f"no vehicle departed in the run that wrote {files.of('trips')}")
    times = [float(trip["duration"]) + float(trip["departDelay"]) for trip in trips]
    unfinished = sum(float(trip["arrival"]) < 0 for trip in trips)
    figures = statistics.fmean(times), float(np.percentile(times, 95)), len(times), unfinished
    return TripTimes(*figures, _read_roads(files.of("roads")) if files.by_road else {})


def _read_roads(path: Path) -> dict[str, tuple[float, int]]:
    roads = (edge.attrib for interval, _ in top_elements(path) for edge in interval.iter("edge"))
    return {
        road["id"]: (float(road.get("timeLoss", 0)), vehicles)
        for road in roads
        if (vehicles := int(road.get("entered", 0)) + int(road.get("departed", 0)))
    }


def _drive(roadway: Roadway, policies: Policies | None, seed: int) -> None:
    usual = policies and Policy(policies.usual)
    for look in looks(roadway, seed, roadway.window.end, choosing=policies is not None):
        assert policies is not None and usual is not None
        for journey, fork in look.forks:
            own = policies.own.get(node_of(journey.name))
            policy = usual if own is None else Policy(own)
            journey.take(fork.paths[policy.act(fork.rows, fork.mask, greedy=True)])
