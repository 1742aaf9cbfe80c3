"""A ring of five in which one meter fails, and whose task then changes.

`Sorter` gets the linear learner, and `Oven` the neural one. Node 1 misreads from step 1,500, and
the other four are scored every 100 steps from then until the change at step 3,000, against a clean
run with the same seed. A second trial has no fault, and changes the task at step 1,000,000.
"""

import itertools
import random
import statistics

import numpy as np

from dacnode import Policy, load
from dacnode.api.sweep import local_cores
from dacnode.node import status
from dacnode.simulator.simulation import NOMINAL_RATE, Simulation


class Metered:
    """From step `at`, for `steps`, its rewards or its readings are `factor` times too large."""

    def __init__(self, seed=None, change_at=None, factor=1, at=0, steps=0, of="reward"):
        self.draw, self.count, self.change_at = random.Random(seed), 0, change_at
        self.factor, self.faulty, self.of = factor, range(at, at + steps), of

    @property
    def changed(self):
        return self.change_at is not None and self.count >= self.change_at

    def metered(self, state, reward):
        self.count += 1
        if self.count not in self.faulty:
            return state, reward
        if self.of == "reward":
            return state, reward * self.factor
        return [each * self.factor for each in state], reward


class Sorter(Metered):
    """A parcel of one of six kinds comes, and one of two chutes pays 1. A change swaps them."""

    actions, states = 2, 6

    def reset(self):
        self.kind = self.draw.randrange(6)
        return self.kind

    def step(self, action):
        reward = (action == (self.kind + self.changed) % 2) + self.draw.gauss(0, 0.3)
        return self.metered(self.reset(), reward)

    @staticmethod
    def quality(policy, changed):
        """The chance of the right chute."""
        return policy.table()[range(6), (np.arange(6) + changed) % 2].mean()


class Oven(Metered):
    """An element is on or off. The temperature should be 60 °C, and after a change, 80 °C."""

    actions, size = 2, 1

    def reset(self):
        self.temperature = 40.0
        return [self.temperature]

    def step(self, action):
        self.temperature += 0.05 * (20 - self.temperature) + 5 * action + self.draw.gauss(0, 0.3)
        return self.metered([self.temperature], -abs(self.temperature - 60 - 20 * self.changed))

    @staticmethod
    def quality(policy, changed):
        """1 without error, and 0 at the 20 °C by which the task changes."""
        oven, total = Oven(0, 0 if changed else None), 0
        state = [60.0]
        (oven.temperature,) = state
        for step in range(120):
            state, reward = oven.step(policy.act(state, greedy=True))
            total += reward * (step >= 20)
        return 1 + total / 100 / 20


GOOD = {Sorter: 0.9, Oven: 0.85}


def fleet(plant, seed, nodes=5, change_at=None, fault=None, settings=None):
    """A ring, in which node 1 has the `fault`."""
    env = {"kind": "python", "class": f"benchmark.meters:{plant.__name__}"}
    topology = {
        "seed": seed,
        "steps": 10**9,
        "count": nodes,
        "graph": {"kind": "ring" if nodes > 1 else "none"},
        "defaults": {"env": env | {"options": {"change_at": change_at}}},
        "nodes": {1: {"env": {"options": fault or {}}}},
    }
    return Simulation(load(topology, settings), history=False)


def run_to(simulation, step):
    last = list(simulation.hosts.values())[-1]
    while last.node.steps < step:
        simulation.run(simulation.now + (step - last.node.steps) / NOMINAL_RATE / 2)
        simulation.run(most_events=1)
    return last.node.steps


def worst_quality(simulation, plant, changed):
    """That of the worst node, but for node 1 if there are others."""
    hosts = list(simulation.hosts.values())
    policies = (Policy(status.policy(host.node)) for host in hosts[1:] or hosts)
    return min(plant.quality(policy, changed) for policy in policies)


def qualities(simulation, plant, steps):
    return [run_to(simulation, step) and worst_quality(simulation, plant, False) for step in steps]


def steps_to_follow(simulation, plant, change_at, most=20_000, every=40):
    """Until the worst node is good at the changed task at three checks in a row, from the first."""
    good = []
    for step in range(change_at, change_at + most, every):
        reached = run_to(simulation, step)
        good = [*good, reached] if worst_quality(simulation, plant, True) > GOOD[plant] else []
        if len(good) == 3:
            return good[0] - change_at
    return most


def events(simulation, kind):
    journals = (host.journal.events for host in simulation.hosts.values())
    return [event for journal in journals for event in journal if event["event"] == kind]


def trial(plant, seed, fault=None, change_at=3000):
    """The healthy nodes' qualities before the change, and the steps that they need after it."""
    simulation = fleet(plant, seed, change_at=change_at, fault=fault)
    before = qualities(simulation, plant, range(1500, 3000, 100))
    return np.array(before), steps_to_follow(simulation, plant, change_at)


def compare(pool, plant, seeds, meters, factors, old_seeds):
    old = [pool.submit(trial, plant, seed, change_at=10**6) for seed in old_seeds]
    clean = list(pool.map(trial, itertools.repeat(plant), seeds))
    usual = statistics.median(steps for _, steps in clean)
    print(f"{plant.__name__}, clean: follows in {usual:.0f} steps", flush=True)
    for meter, factor, length in itertools.product(meters, factors, (1, 500)):
        fault = {"of": meter, "factor": factor, "at": 1500, "steps": length}
        runs = list(pool.map(trial, itertools.repeat(plant), seeds, itertools.repeat(fault)))
        loss = max((1 - run[0] / same[0]).max() for run, same in zip(runs, clean, strict=True))
        ratio = statistics.median(steps for _, steps in runs) / usual
        print(
            f"  {meter} × {factor:.0e} for {length} steps: at most {loss:.1%} below clean, "
            f"follows in {ratio:.2f}× the steps",
            flush=True,
        )
    steps = [each.result()[1] for each in old]
    print(f"  at step 1,000,000: {statistics.median(steps) / usual:.2f}× the steps {steps}")


def run():
    with local_cores() as pool:
        compare(pool, Sorter, range(1, 11), ["reward"], [1e3, 1e6, 1e9, 1e12], range(1, 6))
        compare(pool, Oven, range(1, 4), ["reward", "readings"], [1e3, 1e12], [1])
