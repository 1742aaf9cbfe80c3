"""How well the highway is learnt over MQTT, against the same daemons stepping it themselves."""

import asyncio
import json
import tempfile
from pathlib import Path

import numpy as np

from dacnode import load
from dacnode.analysis.exact import Exact, gap
from dacnode.plant.access import broker_of
from dacnode.plant.client import Plant
from dacnode.plant.serving import ServedTask
from dacnode.testbed.local import LocalFleet

SEEDS, STEPS = range(1, 9), 5000
LOCAL = {"kind": "highway"}
SERVED = {"kind": "mqtt", "plant": LOCAL}


async def learn(env: dict, seed: int, folder: Path) -> np.ndarray:
    path = folder / "fleet.yaml"
    document = {"seed": seed, "steps": STEPS, "nodes": 3, "graph": {"kind": "ring"}}
    path.write_text(json.dumps(document | {"defaults": {"env": env}}))
    topology = load(path)
    fleet = LocalFleet(topology, folder / "run")
    async with fleet.running():
        if env is SERVED:
            async with Plant(topology.nodes, broker_of(topology, fleet.overlay)) as plant:
                await asyncio.gather(*(ServedTask(topology, k).run(plant) for k in topology.nodes))
        await fleet.wait()
    return np.array(fleet.summary()["nodes"]["1"]["policy"])


def run() -> None:
    exact = Exact(load({"nodes": 1, "defaults": {"env": LOCAL}}).plan("1").task.model, 0.9)
    for label, env in ("local", LOCAL), ("over MQTT", SERVED):
        gaps = []
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                policy = asyncio.run(learn(env, seed, Path(folder)))
            gaps.append(gap(exact.score(policy), exact.optimum()))
        print(
            f"highway, {label}: {np.mean(gaps):.3f}% short of the optimum "
            f"(deviation {np.std(gaps, ddof=1):.3f}, worst {max(gaps):.3f}, {len(gaps)} seeds)"
        )
