"""CPU seconds until Pendulum-v1 passes −200, against the SAC of RLtools and of Stable-Baselines3.

All three are at their defaults, on one thread, and step Gymnasium's own pendulum. Only the training
loop is timed. A policy is scored every 200 steps over 100 greedy episodes, and the time is that of
the first of two passes in a row. RLtools needs a C++ compiler and OpenBLAS (libopenblas-dev).
"""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np

from benchmark.curves import first_to_hold, passes, policies_at
from benchmark.scenarios import gymnasium

TASK, SEEDS, SPACING, MOST_STEPS = "Pendulum-v1", range(1, 6), 200, 9800
TORQUE = 2


def dacnode(seed):
    """Each of these yields once it has started up, and then after every `SPACING` steps."""
    marks = range(0, MOST_STEPS + 1, SPACING)
    for policies in policies_at(gymnasium(TASK, 1, {"nodes": 1}), seed, marks):
        yield policies[1]


def rltools(seed):
    os.environ["RL_TOOLS_DISABLE_MKL"] = "1"
    from rltools import SAC

    def environment():
        env = gym.wrappers.RescaleAction(gym.make(TASK), np.float32(-1), np.float32(1))
        env.reset(seed=seed)
        return env

    state = SAC(environment, enable_evaluation=False).State(seed)
    assert "libopenblas" in Path("/proc/self/maps").read_text(), "RLtools has no OpenBLAS"
    while True:
        yield SimpleNamespace(act=lambda seen, greedy: TORQUE * np.array(state.action(seen)))
        for _ in range(SPACING):
            state.step()


def baselines3(seed):
    import torch
    from stable_baselines3 import SAC

    torch.set_num_threads(1)
    model = SAC("MlpPolicy", TASK, seed=seed, device="cpu")
    while True:
        yield SimpleNamespace(act=lambda seen, greedy: model.predict(seen, deterministic=True)[0])
        model.learn(SPACING, reset_num_timesteps=False)


def outcomes(learner):
    next(learner)
    spent, env = 0.0, gym.make(TASK)
    for steps in range(SPACING, MOST_STEPS + 1, SPACING):
        began = time.process_time()
        policy = next(learner)
        spent += time.process_time() - began
        yield (spent, steps), passes(policy, env, -200)


def cost(learner):
    """Seconds and steps, both infinite if it never passes."""
    return np.broadcast_to(first_to_hold(outcomes(learner)), 2)


def run():
    learners = dacnode, rltools, baselines3
    costs = [[cost(each(seed)) for each in learners] for seed in SEEDS]
    medians = np.median(costs, axis=0)
    for learner, (seconds, steps) in zip(learners, medians, strict=True):
        ratio = medians[0][0] / seconds
        print(
            f"{learner.__name__}: {seconds:.2f} s, {steps:,.0f} steps; dacnode takes {ratio:.3f}×"
        )
