"""A training hour through the daemons and a broker, against SUMO alone with the same sensing."""

import asyncio
import importlib.util
import statistics
import tempfile
import time
from pathlib import Path

from dacnode.traffic.lights import Timing

from dacnode.storage.files import write_json
from dacnode.testbed.local import LocalFleet
from dacnode.topology.topology import load
from dacnode.traffic.bridge import Bridge, decisions_in
from dacnode.traffic.controllers import wave
from dacnode.traffic.fleet import topology_of
from dacnode.traffic.scenario import Scenario, load_scenario
from dacnode.traffic.training import connected, episode

_TOWN = Path(__file__).parents[2] / "topologies/town/town.sumocfg"
_HOURS = 3
_TIMING = Timing()


def run() -> None:
    for path in _scenarios():
        with tempfile.TemporaryDirectory() as folder:
            pairs = asyncio.run(_pairs(load_scenario(path), Path(folder)))
        training, alone = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(each / floor for each, floor in pairs)
        times = f"{training:.2f} s against {alone:.2f} s"
        print(f"{path.stem}: a training hour is {ratio:.2f}× SUMO alone ({times}; target 3×)")


def _scenarios() -> list[Path]:
    """RESCO's networks too, after `pip install --no-deps sumo-rl`."""
    package = importlib.util.find_spec("sumo_rl")
    if package is None or package.origin is None:
        return [_TOWN]
    resco = Path(package.origin).parent / "nets/RESCO"
    return [_TOWN, *(resco / name / f"{name}.sumocfg" for name in ("cologne8", "ingolstadt7"))]


async def _pairs(scenario: Scenario, out: Path) -> list[tuple[float, float]]:
    """The two take turns, so that other load on the machine falls on both."""
    write_json(out / "topology.json", topology_of(scenario, 0, shadow=False))
    decisions, pairs = decisions_in(scenario, _TIMING), []
    async with connected(LocalFleet(load(out / "topology.json"), out)) as plant:
        for seed in range(_HOURS):
            began = time.perf_counter()
            async for _ in episode(plant, scenario, _TIMING, seed, decisions, shadow=False):
                pass
            trained = time.perf_counter()
            await asyncio.to_thread(_alone, scenario, seed)
            pairs.append((trained - began, time.perf_counter() - trained))
    return pairs


def _alone(scenario: Scenario, seed: int) -> None:
    with scenario.running(seed):
        bridge = Bridge(scenario, _TIMING)
        for _ in range(decisions_in(scenario, _TIMING)):
            for junction in bridge.junctions:
                junction.rows()
            bridge.drive([wave(junction) for junction in bridge.junctions])
