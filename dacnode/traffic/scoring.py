"""One controller on one seed."""

import itertools
import statistics
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.policy_file import PolicyFile
from dacnode.storage.files import write_json
from dacnode.traffic import controllers
from dacnode.traffic.audit import Approach, Audit, is_gridlocked
from dacnode.traffic.bridge import Bridge, Controller
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import Files
from dacnode.traffic.scenario import Operation, Scenario
from dacnode.traffic.trips import read_trips

BASELINES = "fixed", "actuated", "max_pressure", "wave"
Contender = str | Mapping[str, PolicyFile]  # a baseline's name, or each signal's policy
_RULES: dict[str, Controller] = {"max_pressure": controllers.max_pressure, "wave": controllers.wave}


class Delays(NamedTuple):
    """Delays are in seconds a person."""

    delay: float
    p95_delay: float
    longest_red: float
    people: int
    vehicles: int
    unfinished: int
    uninserted: int
    gridlocked: bool
    by_mode: dict[str, tuple[float, float]]
    """The seconds lost in all, and the number of people."""
    by_approach: dict[Approach, tuple[float, float]]


def evaluate(scenario: Scenario, contender: Contender, seed: int, files: Files) -> Delays:
    if isinstance(contender, str):
        controller = _RULES.get(contender)
    else:
        controller = controllers.frozen(contender)
    operation: Operation = (
        "bridge" if controller else "fixed" if contender == "fixed" else "actuated"
    )
    signals = scenario.layout.signals
    with scenario.running(seed, operation, files):
        bridge = Bridge(sumo, scenario.layout, seed) if controller else None
        sees_all = scenario.layout.sensing.kind == "full"
        audit = Audit(sumo, signals, bridge.sensors if bridge and sees_all else None)
        now = scenario.begin
        while now < scenario.end:
            if bridge and controller:
                bridge.control(controller)
            sumo.simulationStep()
            audit.follow(now := sumo.simulation.getTime())
        audit.close()
        gridlocked = is_gridlocked(sumo, signals)
    if audit.census.riders or audit.census.drivers:
        files.of("riders").parent.mkdir(exist_ok=True)
        write_json(files.of("riders"), audit.census)
    trips = read_trips(files.of("trips"), audit.census)
    delays = list(itertools.chain(*trips.delays.values()))
    if not delays:
        raise InputError(f"no one departed in the run that wrote {files.of('trips')}")
    return Delays(
        statistics.fmean(delays),
        float(np.percentile(delays, 95)),
        audit.longest_red,
        len(delays),
        len(trips.delays["drivers"]),
        trips.unfinished,
        trips.uninserted,
        gridlocked,
        {mode: (sum(each), len(each)) for mode, each in trips.delays.items() if each},
        {key: (audit.lost.get(key, 0), people) for key, people in audit.people.items()},
    )
