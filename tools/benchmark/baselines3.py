"""Wall time until one learner's policy is worth 95% of the optimum, against Stable-Baselines3.

Ours is the whole `dacnode simulate` command, start and report included, at the first of a doubling
series of lengths that gets there. Theirs is training time alone, at their defaults, checked every
2,048 steps on the better of the sampled and the greedy policy, and given up after a minute.
Medians of three seeds.
"""

import json
import math
import statistics
import time

import numpy as np

import dacnode
from benchmark.processes import DACNODE, scratch, whole_command, written
from benchmark.scenarios import gymnasium
from dacnode.analysis.exact import Exact

SEEDS, PATIENCE = (1, 2, 3), 60


def ours(name, seed, masks):
    with scratch() as folder:
        for steps in (12_500 * 2**power for power in range(10)):
            path = written(folder, gymnasium(name, steps, {"nodes": 1, "seed": seed}, masks=masks))
            cost = whole_command(*DACNODE, "simulate", path, "--out", path.with_suffix(""))
            if json.loads((path.with_suffix("") / "result.json").read_bytes())["gap"] <= 5:
                return cost.wall
    return math.inf


def theirs(algorithm, name, seed):
    import torch

    torch.set_num_threads(1)
    exact = Exact(
        dacnode.load(gymnasium(name, 1, {"nodes": 1}, masks=False)).plan("1").task.model, 0.99
    )
    model, spent = algorithm("MlpPolicy", name, seed=seed, device="cpu"), 0.0
    while spent < PATIENCE:
        began = time.monotonic()
        model.learn(2048, reset_num_timesteps=False)
        spent += time.monotonic() - began
        with torch.no_grad():
            policy = (
                model.policy.get_distribution(torch.arange(exact.states))
                .distribution.probs.double()
                .numpy()
            )
        candidates = policy / policy.sum(1, keepdims=True), np.eye(exact.actions)[policy.argmax(1)]
        if max(map(exact.score, candidates)) >= 0.95 * exact.optimum():
            return spent
    return math.inf


def median_of_three(measure):
    """Two that never get there settle it."""
    times = []
    for seed in SEEDS:
        times.append(math.inf if times.count(math.inf) == 2 else measure(seed))
    return statistics.median(times)


def run():
    from stable_baselines3 import A2C, PPO

    for name in "FrozenLake-v1", "Taxi-v4":
        own = median_of_three(lambda seed, name=name: ours(name, seed, masks=False))
        peers = {
            each.__name__: median_of_three(lambda s, a=each, n=name: theirs(a, n, s))
            for each in (A2C, PPO)
        }
        shown = ", ".join(
            f"{k} {v:.1f} s" if v < math.inf else f"{k} over {PATIENCE} s" for k, v in peers.items()
        )
        best = min(peers.values())
        ratio = f"{'over ' * (best == math.inf)}{min(best, PATIENCE) / own:.0f}×"
        print(f"{name}, no masks: dacnode {own:.2f} s, {shown}: {ratio} sooner", flush=True)
