"""A training hour through the daemons and a broker, against SUMO alone with the same sensing."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from benchmark.cities import resco
from dacnode.storage.files import write_json
from dacnode.testbed.local import LocalFleet
from dacnode.topology.topology import load
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.configuration import read_configuration
from dacnode.traffic.controllers import wave
from dacnode.traffic.engine import sumo
from dacnode.traffic.junction import Junction
from dacnode.traffic.launching import HOUR
from dacnode.traffic.scenario import Scenario, load_scenario
from dacnode.traffic.setup import Setup
from dacnode.traffic.topology import topology_of
from dacnode.traffic.training import connected, episode

_TOWN = Path(__file__).parents[2] / "topologies/town/town.sumocfg"
_NETWORKS = "cologne1", "cologne8", "ingolstadt7", "grid4x4"
_HOURS = 3


def run() -> None:
    for path in _TOWN, *(path for path in resco() if path.stem in _NETWORKS):
        scenario = load_scenario(read_configuration(path), Setup())
        with tempfile.TemporaryDirectory() as folder:
            pairs = asyncio.run(_pairs(scenario, Path(folder)))
        training, alone = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(each / floor for each, floor in pairs)
        times = f"{training:.2f} s against {alone:.2f} s"
        print(f"{path.stem}: a training hour is {ratio:.2f}× SUMO alone ({times}; target 2×)")


async def _pairs(scenario: Scenario, out: Path) -> list[tuple[float, float]]:
    """The two take turns, so that other load on the machine falls on both."""
    write_json(out / "topology.json", topology_of(scenario.layout, 0, shadow=False))
    pairs = []
    async with connected(LocalFleet(load(out / "topology.json"), out)) as plant:
        for seed in range(_HOURS):
            began = time.perf_counter()
            async for _ in episode(plant, scenario, seed, HOUR, shadow=False):
                pass
            trained = time.perf_counter()
            await asyncio.to_thread(_alone, scenario, seed)
            pairs.append((trained - began, time.perf_counter() - trained))
    return pairs


def _alone(scenario: Scenario, seed: int) -> None:
    """It works out the same features, and then follows a rule."""

    def rule(junction: Junction) -> int:
        junction.rows()
        return wave(junction)

    with scenario.running(seed):
        bridge = Bridge(sumo, scenario.layout, seed)
        while sumo.simulation.getTime() < scenario.end:
            bridge.control(rule)
            sumo.simulationStep()
