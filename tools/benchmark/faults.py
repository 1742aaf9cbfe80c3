"""The fleet under faults: in the simulator, and as real processes on Experiment 2."""

import asyncio
import random
import signal
import statistics
import subprocess
import time

import numpy as np

import dacnode
from benchmark import scenarios
from benchmark.processes import DACNODE, daemons, megabytes, pids, scratch, written
from benchmark.scenarios import EXPERIMENT_2
from benchmark.schedules import heals
from dacnode.api.sweep import local_cores
from dacnode.storage.folder import NodeFolder


def seconds_to_target(rate, seed):
    for seconds in np.arange(0.2, 10, 0.05):
        settings = {"steps": None, "seconds": seconds, "defaults.rate": 400, "nodes.2.rate": rate}
        if dacnode.simulate(EXPERIMENT_2, settings, seed=seed, history=False).gap <= 3:
            return seconds
    return np.inf


def simulated():
    for dead in None, 1:
        error = max(np.abs(scenarios.effective_weights(dead, seed) - 1).max() for seed in (1, 2, 3))
        print(
            f"effective weights{' after a death' * bool(dead)}: within {100 * error:.1f}%",
            flush=True,
        )
    usual, slow, idle = (
        statistics.median(seconds_to_target(rate, s) for s in range(5)) for rate in (400, 4, 1e-9)
    )
    print(
        f"speed to a 3% gap: {usual / slow:.0%} with a node 100× slower, "
        f"{usual / idle:.0%} with an idle one"
    )
    with local_cores() as pool:
        failed = [seed for seed, good in enumerate(pool.map(heals, range(1000))) if not good]
    print(f"1,000 random fault schedules: {len(failed)} failed {failed or ''}", flush=True)


async def final_gap(settings):
    async with daemons(EXPERIMENT_2, settings) as (fleet, stop):
        await fleet.wait()
        await stop()
        return fleet.summary()["gap"]


def gaps():
    kills = [
        {"node": node, "at": 1 + k / 2, "restart": 2 + k / 2} for k, node in enumerate((2, 6, 9))
    ]
    for name, faults in (
        ("clean", {}),
        ("50% loss", {"loss": 0.5}),
        ("three killed", {"crashes": kills}),
    ):
        runs = [
            asyncio.run(final_gap({"defaults.rate": 1000, "faults": faults, "seed": s}))
            for s in range(1, 8)
        ]
        print(
            f"{name}: median gap {statistics.median(runs):.2f}%, worst {max(runs):.2f}%", flush=True
        )


async def stopped_neighbour():
    async with daemons(EXPERIMENT_2, {"steps": None}) as (fleet, _):
        await asyncio.sleep(10)
        others = pids(fleet)[1:]
        before = list(map(megabytes, others))
        fleet.children["1"].process.send_signal(signal.SIGSTOP)
        moved_at, steps, longest = (
            dict.fromkeys(fleet.steps, time.monotonic()),
            dict(fleet.steps),
            0,
        )
        for _ in range(600):
            await asyncio.sleep(0.1)
            for name in fleet.steps.keys() - {"1"}:
                if fleet.steps[name] != steps[name]:
                    steps[name], moved_at[name] = fleet.steps[name], time.monotonic()
                longest = max(longest, time.monotonic() - moved_at[name])
        grown = max(megabytes(pid) - earlier for pid, earlier in zip(others, before, strict=True))
        fleet.children["1"].process.send_signal(signal.SIGCONT)
    print(
        f"a minute of SIGSTOP: longest stall {longest:.1f} s (seen to 0.5 s), "
        f"most growth {grown:.1f} MB",
        flush=True,
    )


def kills():
    topology = {"checkpoint_every": 0.001, "nodes": {1: {"env": {"kind": "highway"}, "rate": 5000}}}
    run, draw, steps, events = dacnode.load(topology), random.Random(0), [0], []
    with scratch() as folder:
        words = [*DACNODE, "--id=1", f"--config={written(folder, topology)}", f"--out={folder}"]
        for _ in range(200):
            with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
                process.stderr.readline()
                time.sleep(draw.uniform(0, 0.1) + 0.5 * (len(steps) == 1))
                process.kill()
            steps.append(
                NodeFolder(folder, "1").resume(run, lambda *event: events.append(event)).steps
            )
    print(
        f"200 SIGKILLs: {len(events)} damaged checkpoints, "
        f"{(np.diff(steps) < 0).sum()} went backwards",
        flush=True,
    )


def run():
    simulated()
    gaps()
    asyncio.run(stopped_neighbour())
    kills()
