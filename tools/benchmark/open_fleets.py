"""Open fleets: 50 processes under churn, and what a node costs as the fleet grows.

Each process is an id that the file does not list, and knows one seed. It votes in a ballot, as in
the `faults` topic. Every 12 s one is killed, the first seed first, and a new id with an empty
folder takes up its task. Weights are from the drift of the median logits over five minutes.
"""

import contextlib
import gc
import itertools
import random
import resource
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmark.processes import DACNODE, scratch, written
from benchmark.scenarios import voter, weights_from
from dacnode import InputError, Policy, load
from dacnode.simulator.simulation import Simulation
from dacnode.testbed.ports import reserve_port

VOTERS, MARGIN, TURNOVER = 50, 0.2, 12
WARM_UP, MEASURED = 60, 300
QUESTIONS = [(node, margin) for node in range(VOTERS) for margin in (-MARGIN, MARGIN)]
BALLOT = {
    "fleet": "ballot",
    "graph": {"kind": "open"},
    "network": {"interval": 0.2, "round_steps": 200},  # 50 processes share the cores
    "checkpoint_every": 2,
    "defaults": {
        "discount": 0,
        "behavior": [0.5, 0.5],
        "rate": 1000,  # at 100, chance alone moves a measured weight by up to 10%
        "metrics": "off",
        "actor": {"bound": 300, "step": 0.1},
    },
}


class Voters:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.ids = folder, stack, itertools.count()
        self.running = {}  # by task: the id, the address and the process

    def start(self, task, seed):
        name, address = f"car-{next(self.ids)}", f"tcp://{reserve_port(self.stack)}"
        own = {"env": voter(task, QUESTIONS), "address": address}
        graph = {"kind": "open", "seeds": [seed or address]}
        path = written(self.folder, BALLOT | {"graph": graph, "defaults": BALLOT["defaults"] | own})
        words = "--id", name, "--config", path, "--out", self.folder / "run"
        process = subprocess.Popen([*DACNODE, *words], stderr=subprocess.DEVNULL)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        self.running[task] = name, address, process

    def replace(self, task):
        self.running.pop(task)[2].kill()
        self.start(task, random.choice(list(self.running.values()))[1])

    def logits(self):
        """Those of the nodes that have had time to join."""
        rows = []
        for name, _, _ in list(self.running.values())[:-1]:
            with contextlib.suppress(InputError):
                weights = Policy.load(self.folder / f"run/node-{name}").stored.shared
                rows.append(np.diff(np.reshape(weights, (-1, 2))).ravel()[: len(QUESTIONS)])
        return np.array(rows)


def churn():
    random.seed(0)
    with scratch() as folder, contextlib.ExitStack() as stack:
        voters = Voters(folder, stack)
        for task in range(VOTERS):
            voters.start(task, voters.running[0][1] if task else None)
        time.sleep(WARM_UP)
        times, medians, spreads = [], [], []
        for task in [0, *random.sample(range(1, VOTERS), MEASURED // TURNOVER - 1)]:
            voters.replace(task)
            time.sleep(TURNOVER)
            logits = voters.logits()
            times.append(time.monotonic())
            medians.append(np.median(logits, axis=0))
            spreads.append(np.abs(logits - medians[-1]).max())
    weights = weights_from(np.polyfit(times, medians, 1)[0], MARGIN)
    alike = np.mean(np.sign(logits) == np.sign(medians[-1]))
    print(
        f"{VOTERS} processes: effective weights from {weights.min():.3f} to {weights.max():.3f}. "
        f"The furthest logit from the median is {np.median(spreads):.2f} away (at worst "
        f"{max(spreads):.2f}), of {np.abs(medians[-1]).mean():.0f}; {alike:.1%} of choices agree",
        flush=True,
    )


def cost(count):
    """From second 6 to 9, at two rounds a second. Memory is all that the simulation holds."""
    defaults = {"env": {"kind": "highway"}, "rate": 40}
    fleet = {"nodes": count, "seconds": 100, "graph": {"kind": "open"}, "defaults": defaults}
    topology = load(fleet | {"network": {"interval": 0.5}})
    topology.check()
    gc.collect()
    before = resident()
    simulation = Simulation(topology, history=False)
    nodes = [host.node for host in simulation.hosts.values()]

    def sent(until):
        simulation.run(until)
        return np.array([node.budget.sent for node in nodes])

    rates = (-sent(6) + sent(9)) / 3
    links = [len(node.neighbours.links) for node in nodes]
    print(
        f"{count:,} nodes: {(resident() - before) / count / 1000:.0f} kB each, "
        f"{rates.mean():,.0f} bytes a second (the most {rates.max():,.0f}), "
        f"{np.mean(links):.1f} links (the fewest {min(links)})",
        flush=True,
    )


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def run():
    for count in 100, 1000, 10_000:
        with ProcessPoolExecutor(1) as fresh:
            fresh.submit(cost, count).result()
    churn()
