"""The gap to the exact optimum at default settings, over seeds 1 to 20, in the simulator."""

import itertools
import statistics

import numpy as np

import dacnode
from benchmark import scenarios
from benchmark.scenarios import EXPERIMENT_1, EXPERIMENT_2, FINAL_STATES, gymnasium
from dacnode.api.sweep import local_cores

SEEDS = range(1, 21)
CASES = {
    "Experiment 2, 5,000 steps": (EXPERIMENT_2, {}),
    "Experiment 2, 200,000 steps": (EXPERIMENT_2, {"steps": 200_000}),
    "Experiment 2, shared critic": (
        EXPERIMENT_2,
        {"steps": 10_000, "defaults.critic.shared": True},
    ),
    "Experiment 1, middle states": (EXPERIMENT_1, {}),
    "Experiment 1, final states": (EXPERIMENT_1, FINAL_STATES),
    "FrozenLake-v1, 20,000 steps": (gymnasium("FrozenLake-v1", 20_000), {}),
    "FrozenLake8x8-v1, 40,000 steps": (gymnasium("FrozenLake8x8-v1", 40_000), {}),
    "CliffWalking-v1, 40,000 steps": (gymnasium("CliffWalking-v1", 40_000), {}),
    "Taxi-v4, 40,000 steps": (gymnasium("Taxi-v4", 40_000), {}),
    "Taxi-v4 without its masks": (gymnasium("Taxi-v4", 40_000, masks=False), {}),
}


def least_chance_of_action_0(topology, seed):
    return dacnode.simulate(topology, seed=seed, history=False).table(1)[:3, 0].min()


def run():
    with local_cores() as pool:
        for name, (topology, settings) in CASES.items():
            trials = dacnode.sweep(
                dacnode.load(topology, settings), seeds=SEEDS, executor=pool
            ).trials
            gaps = [trial.measures["gap"] for trial in trials]
            print(
                f"{name}: median {statistics.median(gaps):.2f}%, worst {max(gaps):.2f}%", flush=True
            )
        aliased, corridor = (
            np.array(list(pool.map(least_chance_of_action_0, itertools.repeat(topology), SEEDS)))
            for topology in (scenarios.aliased(), scenarios.short_corridor())
        )
        print(f"aliased: P(action 0) ≥ 0.95 on {(aliased >= 0.95).sum()} of {len(aliased)} seeds")
        print(f"short corridor: P(right) {corridor.mean():.3f} ± {corridor.std():.3f}")
