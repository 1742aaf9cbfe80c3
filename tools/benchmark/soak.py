"""Fifteen minutes of Experiment 2 with keys, loss, duplicates, and a node that keeps crashing."""

import asyncio
from pathlib import Path

from benchmark.processes import daemons, megabytes, scratch
from benchmark.scenarios import EXPERIMENT_2
from dacnode.topology.keys import make_keys

SECONDS = 900


def measure(fleet):
    pids = [child.process.pid for name, child in fleet.children.items() if name != "1"]
    return {
        "RSS, MB": max(map(megabytes, pids)),
        "descriptors": max(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids),
        "log, kB": max(path.stat().st_size for path in fleet.out.glob("*/node.log")) / 1000,
        "history, kB": max(path.stat().st_size for path in fleet.out.glob("*/history.jsonl"))
        / 1000,
    }


async def soak(keys):
    crashes = [{"node": 1, "at": at, "restart": at + 10} for at in range(20, SECONDS, 60)]
    faults = {"loss": 0.2, "duplicate": 0.05, "delay": 0.01, "jitter": 0.01, "crashes": crashes}
    settings = {"steps": None, "defaults.rate": 300, "faults": faults, "security.keys": keys}
    async with daemons(EXPERIMENT_2, settings) as (fleet, _):
        for minute in range(3, SECONDS // 60 + 1, 3):
            await asyncio.sleep(180)
            print(
                f"minute {minute}: " + ", ".join(f"{k} {v:.1f}" for k, v in measure(fleet).items()),
                flush=True,
            )


def run():
    with scratch() as keys:
        make_keys(keys, map(str, range(1, 11)))
        asyncio.run(soak(keys))
