"""Learning on live equipment: the example houses and water towers, as they are, over 10 seeds.

Costs while learning are what the plants themselves paid. The final cost is from `evaluate`, over
ten days, under the same `safe` and `hold`. A fleet is below a level from the first of two days in
a row on which its mean cost is. One that never gets there counts as taking a day more than it had.
"""

import statistics
from typing import ClassVar, NamedTuple

import numpy as np

from benchmark.curves import first_to_hold
from benchmark.scenarios import TOPOLOGIES
from dacnode import evaluate, load, simulate
from dacnode.api.sweep import local_cores
from dacnode.tasks.task import import_object

SEEDS = range(1, 11)
GRAPHS = {"ring": {}, "isolated": {"graph.kind": "none"}}


class Example(NamedTuple):
    name: str
    day: int
    level: float

    def topology(self, settings=None):
        return load(TOPOLOGIES / self.name / f"{self.name}.yaml", settings)


HOUSES, TOWERS = Example("houses", 1440, 18.5), Example("towers", 288, 55)


class Metered:
    """Stands around a plant, and keeps its rewards and its first reading."""

    made: ClassVar[list] = []

    def __init__(self, plant, folder, seed=None, **options):
        self.plant = import_object(plant, folder)(seed=seed, **options)
        self.rewards, self.readings = [], []
        self.made.append(self)

    def reset(self):
        return self.plant.reset()

    def step(self, action):
        state, reward = self.plant.step(action)
        self.rewards.append(reward)
        self.readings.append(state[0])
        return state, reward


def declared(topology):
    task = topology.plan(next(iter(topology.nodes))).task
    space, actions = task.space, task.space.actions
    if task.names.inputs:
        return {"actions": actions, "inputs": list(task.names.inputs)}
    if not isinstance(actions, int):
        actions = {"low": list(actions.low), "high": list(actions.high)}
    return {"actions": actions, "size": space.size}


def metered(example, seed, settings):
    """The result of a simulation, and its plants' meters."""
    plain = example.topology()
    options = {"plant": plain.document["defaults"]["env"]["class"], "folder": str(plain.folder)}
    env = {"kind": "python", "class": "benchmark.live:Metered", "options": options}
    Metered.made.clear()
    topology = example.topology({"defaults.env": env | declared(plain), **settings})
    return simulate(topology, seed=seed, history=False), list(Metered.made)


def in_simulator(example, seed, settings):
    result, meters = metered(example, seed, settings)
    return outcome(example, meters, result, seed)


def daily_costs(example, meters):
    """By plant and day."""
    return -np.array([each.rewards for each in meters]).reshape(len(meters), -1, example.day).sum(2)


def outcome(example, meters, policies, seed):
    scores = evaluate(example.topology(), policies, seed=seed, steps=10 * example.day).values()
    daily = daily_costs(example, meters)
    rule = -example.day * np.array([score.baseline for score in scores], float)  # NaN with none
    weeks = np.lib.stride_tricks.sliding_window_view(daily, 7, axis=1).mean(2)
    below = first_to_hold(enumerate(daily.mean(0) < example.level, 1))
    return {
        "rule": rule.mean(),
        "final": -example.day * np.mean([score.mean for score in scores]),
        "last week": weeks[:, -1].mean(),
        "dearest 7 days over the rule, %": 100 * (weeks.mean(0).max() / rule.mean() - 1),
        "the same for any one plant, %": 100 * ((weeks.max(1) / rule).max() - 1),
        "lowest reading": min(min(each.readings) for each in meters),
        "highest reading": max(max(each.readings) for each in meters),
        f"days until below {example.level}": min(below, daily.shape[1] + 1),
    }


def show(label, outcomes):
    print(f"{label}: median (least, most) of {len(outcomes)} seeds", flush=True)
    for key in outcomes[0]:
        values = [each[key] for each in outcomes]
        print(f"  {key}: {statistics.median(values):.2f} ({min(values):.2f}, {max(values):.2f})")


def run():
    with local_cores() as pool:
        for example in HOUSES, TOWERS:
            for label, settings in GRAPHS.items():
                jobs = [pool.submit(in_simulator, example, seed, settings) for seed in SEEDS]
                show(f"{example.name}, {label}", [job.result() for job in jobs])
