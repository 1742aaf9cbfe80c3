"""One node on Gymnasium's control tasks, with nothing set but the task.

A score is the final greedy policy's mean return over 100 episodes. Seeds 1 to 10 run for the steps
given, and seeds 1 to 3 for three times as many.
"""

import statistics
from functools import partial

import gymnasium as gym

from benchmark.scenarios import greedy_return, gymnasium
from dacnode import simulate
from dacnode.api.sweep import local_cores

STEPS = {
    "CartPole-v1": 15_000,
    "Acrobot-v1": 20_000,
    "MountainCar-v0": 60_000,
    "LunarLander-v3": 100_000,
    "Pendulum-v1": 2_000,
    "LunarLanderContinuous-v3": 150_000,
}


def score(name, steps, seed):
    result = simulate(gymnasium(name, steps, {"nodes": 1}), seed=seed, history=False)
    return greedy_return(result.policy(1), gym.make(name))


def run():
    with local_cores() as pool:
        runs = {
            (name, times * steps): pool.map(
                partial(score, name, times * steps), range(1, seeds + 1)
            )
            for name, steps in STEPS.items()
            for times, seeds in ((1, 10), (3, 3))
        }
        for (name, steps), pending in runs.items():
            scores = list(pending)
            median, worst = statistics.median(scores), min(scores)
            print(f"{name}, {steps:,} steps: median {median:.1f}, worst {worst:.1f}", flush=True)
