"""One controller on one seed, scored from SUMO's own trip file."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.traffic import controllers
from dacnode.traffic.bridge import Bridge, decisions_in
from dacnode.traffic.lights import Timing
from dacnode.traffic.scenario import Scenario

BASELINES = "fixed", "actuated", "max_pressure", "wave"
Contender = str | Mapping[str, PolicyFile]  # a baseline's name, or each signal's policy
_RULES: dict[str, controllers.Controller] = {
    "max_pressure": controllers.max_pressure,
    "wave": controllers.wave,
}
_COMBINED: dict[str, Callable[[list[float]], float]] = {"longest_red": max, "gridlocked": sum}


class Score(NamedTuple):
    delay: float
    p95_delay: float
    longest_red: float
    vehicles: int
    unfinished: int
    uninserted: int
    gridlocked: bool


def evaluate(
    scenario: Scenario, timing: Timing, contender: Contender, seed: int, trips: Path
) -> Score:
    if isinstance(contender, str):
        controller = _RULES.get(contender)
    else:
        controller = controllers.frozen({k: Policy(stored) for k, stored in contender.items()})
    with scenario.running(seed, trips):
        for signal in scenario.signals if controller is None else ():
            controllers.run_own_phases(signal, actuated=contender == "actuated")
        bridge = Bridge(scenario, timing)
        for _ in range(decisions_in(scenario, timing)):
            if controller is None:
                bridge.watch()
            else:
                bridge.drive([controller(junction) for junction in bridge.junctions])
        gridlocked = bridge.gridlocked()
    return score_trips(trips, bridge.longest_red, gridlocked)


def score_trips(trips: Path, longest_red: float, gridlocked: bool) -> Score:
    """Every scheduled vehicle counts, so that locking vehicles out never pays."""
    delays, unfinished, uninserted = [], 0, 0
    for _, trip in ElementTree.iterparse(trips):
        if trip.tag == "tripinfo":
            delays.append(float(trip.attrib["timeLoss"]) + float(trip.attrib["departDelay"]))
            if float(trip.attrib["depart"]) < 0:
                uninserted += 1
            elif float(trip.attrib["arrival"]) < 0:
                unfinished += 1
            trip.clear()
    if not delays:
        raise InputError(f"no vehicles departed in the run that wrote {trips}")
    mean, p95 = statistics.fmean(delays), float(np.percentile(delays, 95))
    return Score(mean, p95, longest_red, len(delays), unfinished, uninserted, gridlocked)


def compare(scores: Mapping[str, Sequence[Score]]) -> dict[str, Any]:
    """By figure and then by controller: over the seeds, mostly the mean."""
    figures: dict[str, Any] = {}
    for figure in Score._fields:
        combine = _COMBINED.get(figure, statistics.fmean)
        figures[figure] = {
            name: combine([getattr(score, figure) for score in runs])
            for name, runs in scores.items()
        }
    by_seed = {name: [score.delay for score in runs] for name, runs in scores.items()}
    return figures | {"delay_by_seed": by_seed}
