"""How cost grows with the input: ten times the size should take at most ten times as much."""

import asyncio
import itertools
import json
import time

import numpy as np

from benchmark import exchange
from benchmark.processes import DACNODE, daemons, scratch, whole_command, written
from benchmark.scenarios import random_table


def compare(name, sizes, measure):
    small, large = map(measure, sizes)
    print(
        f"{name}, {sizes[0]:,} to {sizes[1]:,}: "
        f"{small.cpu:.2f} to {large.cpu:.2f} s ({large.cpu / small.cpu:.1f}×), "
        f"{small.megabytes:.0f} to {large.megabytes:.0f} MB",
        flush=True,
    )


def fleet(count):
    return {
        "steps": 1000,
        "nodes": count,
        "graph": {"kind": "random"},
        "defaults": {"env": {"kind": "highway"}},
    }


def table(states):
    return {"steps": 1000, "nodes": {1: {"env": random_table(states, 4, 0)}}}


def log_of(folder, rows):
    log = folder / f"{rows}.jsonl"
    states = np.random.default_rng(0).integers(100, size=rows + 1).tolist()
    steps = (
        {"state": state, "action": k % 2, "reward": 1, "next_state": after, "probability": 0.5}
        for k, (state, after) in enumerate(itertools.pairwise(states))
    )
    log.write_text("\n".join(map(json.dumps, steps)))
    return {"steps": rows, "nodes": {1: {"env": {"kind": "log", "file": log}}}}


async def two_hundred_processes():
    began = time.monotonic()
    async with daemons(fleet(200), {"steps": 5000}) as (running, stop):
        await running.wait()
        await stop()
        summary = running.summary()
        deaths = sum(
            log.read_text().count('"event":"silent"') for log in running.out.glob("*/node.log")
        )
    spread = np.ptp([node["policy"] for node in summary["nodes"].values()], axis=0).max()
    print(
        f"200 processes: {time.monotonic() - began:.0f} s, gap {summary['gap']:.2f}%, "
        f"policies within {spread:.2g}, {deaths} declared dead"
    )


def node_steps():
    def cost(count):
        with scratch() as folder:
            path = written(folder, fleet(count), {"steps": 50_000})
            return whole_command(*DACNODE, "simulate", path, "--out", folder / "run").cpu

    # Python's start is taken off both, or it would flatter the thousand.
    start = whole_command(*DACNODE, "simulate", "--help").cpu
    few, many = ((cost(count) - start) / count / 50_000 for count in (10, 1000))
    print(
        f"a step among 10 and 1,000 nodes: {1e6 * few:.2f}, {1e6 * many:.2f} µs ({many / few:.2f}×)"
    )


def commands():
    with scratch() as folder:

        def command(verb, topology):
            return whole_command(*DACNODE, verb, written(folder, topology))

        def after(first, second):
            path = written(folder, first)
            out = path.with_suffix("")
            start = ["--id=1", "--config"] if second == "resume" else ["simulate"]
            whole_command(*DACNODE, *start, path, "--out", out)
            words = (
                [*start, path, "--out", out, "--set=steps=1001"]
                if second == "resume"
                else ["report", out]
            )
            return whole_command(*DACNODE, *words)

        def replay(rows):
            path = written(folder, log_of(folder, rows))
            return whole_command(*DACNODE, "simulate", path, "--out", path.with_suffix(""))

        def evaluation(topology):
            path = written(folder, topology)
            whole_command(*DACNODE, "simulate", path, "--out", path.with_suffix(""))
            return whole_command(*DACNODE, "evaluate", path, "--policy", path.with_suffix(""))

        compare("evaluate, nodes", (10, 100), lambda n: evaluation(fleet(n)))
        compare("evaluate, states", (1000, 10_000), lambda n: evaluation(table(n)))
        compare("evaluate, rows", (10_000, 100_000), lambda n: evaluation(log_of(folder, n)))
        for verb in "check", "analyze":
            compare(f"{verb}, nodes", (100, 1000), lambda n, verb=verb: command(verb, fleet(n)))
            compare(f"{verb}, states", (1000, 10_000), lambda n, verb=verb: command(verb, table(n)))
        compare("report, nodes", (100, 1000), lambda n: after(fleet(n), "report"))
        compare("log replay, rows", (100_000, 1_000_000), replay)
        compare("resume, states", (1000, 10_000), lambda n: after(table(n), "resume"))


def run():
    commands()
    for wire in "float64", "float32":
        small, large = (asyncio.run(exchange.ours(size, wire)) for size in (10_000, 100_000))
        print(
            f"a round at 10,000 and 100,000 parameters, {wire}: "
            f"{1e6 * small:.0f} and {1e6 * large:.0f} µs ({large / small:.1f}×)"
        )
    node_steps()
    asyncio.run(two_hundred_processes())
