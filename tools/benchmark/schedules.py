"""Seeded schedules of faults, for the tests and the benchmarks."""

import random

import numpy as np

from benchmark.meters import Sorter
from dacnode import Policy, load
from dacnode.node import status
from dacnode.simulator.simulation import Simulation


def random_faults(seed):
    """A small fleet under random faults, all of which but the loss and delay heal by second 35.

    Returns the topology, and the time and graph of each reload.
    """
    draw = random.Random(seed)
    count = draw.randint(2, 7)
    names = list(range(1, count + 1))

    def interval():
        begin = draw.uniform(0, 10)
        return begin, begin + draw.choice([0.01, 3, 10, 25]) * draw.uniform(0.5, 1)

    faults = {
        "loss": draw.choice([0, 0.1, 0.3, 0.5]),
        "burst": draw.choice([1, 1, 3]),
        "delay": draw.choice([0, 0.005, 0.1]),
        "jitter": draw.choice([0, 0.002, 0.05]),
        "duplicate": draw.choice([0, 0.2]),
        "reorder": draw.choice([0, 0.2]),
        "partitions": [
            {"nodes": draw.sample(names, draw.randint(1, count - 1)), "at": at, "until": until}
            for at, until in (interval() for _ in range(draw.randint(0, 2)))
        ],
        "crashes": [
            {"node": draw.choice(names), "at": at, "restart": restart, "wipe": draw.random() < 0.5}
            for at, restart in (interval() for _ in range(draw.randint(0, 3)))
        ],
    }

    def graph():
        kind = draw.choice(["ring", "star", "grid", "random"])
        return {"kind": kind, "degree": 2, "directed": kind == "ring" and draw.random() < 0.5}

    nodes = {name: {"rate": draw.choice([2, 20, 100])} for name in names}
    nodes[draw.choice(names)]["rate"] = 100
    meter = {"factor": draw.choice([1, -1e3, 1e6, -1e12]), "steps": draw.choice([1, 500])}
    nodes[draw.choice(names)]["env"] = {"options": meter | {"at": draw.randint(150, 1000)}}
    topology = {
        "seed": seed,
        "seconds": 50,
        "checkpoint_every": 2,
        "network": {"interval": 0.2},
        "graph": graph(),
        "faults": faults,
        "defaults": {"env": {"kind": "python", "class": "benchmark.meters:Sorter"}},
        "nodes": nodes,
    }
    return topology, sorted((draw.uniform(0, 30), graph()) for _ in range(draw.randint(0, 2)))


def outcome(seed):
    """Whether all nodes are done, how far their policies differ, and the worst one's quality."""
    document, reloads = random_faults(seed)
    simulation = Simulation(load(document), history=False)
    for time, graph in reloads:
        simulation.run(time)
        simulation.now = time
        simulation.reload(load(document | {"graph": graph}))
    simulation.run(until=1000)
    nodes = [host.node for host in simulation.hosts.values()]
    policies = [Policy(status.policy(node)) for node in nodes]
    spread = np.ptp([policy.table() for policy in policies], axis=0).max()
    quality = min(Sorter.quality(policy, False) for policy in policies)
    return all(node.done for node in nodes), spread, quality


def heals(seed):
    done, spread, quality = outcome(seed)
    return done and spread < 0.001 and quality > 0.95
