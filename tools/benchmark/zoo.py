"""Against Stable-Baselines3 with the DQN and PPO settings of RL Baselines3 Zoo 2.9.

First the CPU time of one `Policy.act`, against `predict`, each on its default network. Then the CPU
time of the training loop until the greedy policy passes the target return. All step Gymnasium on
one thread. A policy is scored over 100 episodes each time that its steps have grown by a quarter,
and the time is that of the first of two passes in a row. A peer is given up at ten times dacnode's
median. The figures are medians of five seeds.
"""

import math
import statistics
import time
import timeit
from functools import partial

import gymnasium as gym
import numpy as np

from benchmark.curves import first_to_hold, policies_at
from benchmark.scenarios import gymnasium
from dacnode import simulate
from dacnode.api.sweep import local_cores

TARGETS = {"CartPole-v1": 490, "Acrobot-v1": -85, "LunarLander-v3": 200}
SEEDS, PATIENCE = range(1, 6), 10
MARKS = [round(1000 * 1.25**k) for k in range(32)]

_DQN = {"policy_kwargs": {"net_arch": [256, 256]}, "gamma": 0.99}
_LONG_DQN = _DQN | {"learning_rate": 6.3e-4, "batch_size": 128, "buffer_size": 50_000}
_LONG_DQN |= {"learning_starts": 0, "target_update_interval": 250, "gradient_steps": -1}
_LONG_DQN |= {"train_freq": 4, "exploration_fraction": 0.12, "exploration_final_eps": 0.1}
_SHORT_DQN = _DQN | {"learning_rate": 2.3e-3, "batch_size": 64, "buffer_size": 100_000}
_SHORT_DQN |= {"learning_starts": 1000, "target_update_interval": 10, "gradient_steps": 128}
_SHORT_DQN |= {"train_freq": 256, "exploration_fraction": 0.16, "exploration_final_eps": 0.04}
_POLE_PPO = {"n_steps": 32, "batch_size": 256, "gae_lambda": 0.8, "gamma": 0.98, "n_epochs": 20}
_POLE_PPO |= {"learning_rate": lambda left: 1e-3 * left, "clip_range": lambda left: 0.2 * left}
_LANDER_PPO = {"n_steps": 1024, "gae_lambda": 0.98, "gamma": 0.999, "n_epochs": 4, "ent_coef": 0.01}
ZOO = {  # steps, environments, whether they are normalised, and the algorithm's own settings
    ("CartPole-v1", "DQN"): (50_000, 1, False, _SHORT_DQN),
    ("Acrobot-v1", "DQN"): (100_000, 1, False, _LONG_DQN),
    ("LunarLander-v3", "DQN"): (100_000, 1, False, _LONG_DQN),
    ("CartPole-v1", "PPO"): (100_000, 8, False, _POLE_PPO),
    ("Acrobot-v1", "PPO"): (10**6, 16, True, {"n_steps": 256, "gae_lambda": 0.94, "n_epochs": 4}),
    ("LunarLander-v3", "PPO"): (10**6, 16, False, _LANDER_PPO),
}


def mean_return(act, name, episodes):
    """`act` takes the observations of all episodes at once, which spares the peers' time."""
    envs = [gym.make(name) for _ in range(episodes)]
    seen, total = {env: env.reset(seed=k)[0] for k, env in enumerate(envs)}, 0
    while seen:
        for env, action in zip(list(seen), act(np.array(list(seen.values()))), strict=True):
            seen[env], reward, terminated, truncated, _ = env.step(action)
            total += reward
            if terminated or truncated:
                del seen[env]
    return total / episodes


def passes(act, name):
    """Ten episodes are enough to tell that a policy is still far off."""
    level = TARGETS[name]
    near = mean_return(act, name, 10) > level - abs(level) / 4
    return near and mean_return(act, name, 100) >= level


def ours(name, seed):
    def outcomes():
        spent, learner = 0.0, policies_at(gymnasium(name, 1, {"nodes": 1}), seed, [0, *MARKS[:24]])
        next(learner)
        for _ in MARKS[:24]:
            began = time.process_time()
            act = partial(next(learner)[1].act, greedy=True)
            spent += time.process_time() - began
            yield spent, passes(partial(map, act), name)

    return first_to_hold(outcomes())


def theirs(name, algorithm, patience, seed):
    import stable_baselines3
    import torch
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import VecNormalize

    torch.set_num_threads(1)
    steps, count, normalised, settings = ZOO[name, algorithm]
    env = make_vec_env(name, count, seed)
    env = VecNormalize(env) if normalised else env
    model = getattr(stable_baselines3, algorithm)("MlpPolicy", env, seed=seed, **settings)
    outcomes, marks, began = [], list(MARKS), time.process_time()

    def act(seen):
        return model.predict(env.normalize_obs(seen) if normalised else seen, deterministic=True)[0]

    def goes_on(*_):
        nonlocal began
        paused = time.process_time()
        if model.num_timesteps >= marks[0]:
            del marks[0]
            outcomes.append((paused - began, passes(act, name)))
            began += time.process_time() - paused
            spent, passed = outcomes[-1]
            return first_to_hold(outcomes) == math.inf and (passed or spent < patience)
        return True

    model.learn(steps, goes_on)
    return first_to_hold(outcomes)


def acting():
    import stable_baselines3
    import torch

    torch.set_num_threads(1)
    for name in "CartPole-v1", "Pendulum-v1":
        seen = gym.make(name).reset(seed=0)[0]
        policy = simulate(gymnasium(name, 300, {"nodes": 1})).policy(1)
        model = stable_baselines3.PPO("MlpPolicy", name, device="cpu")
        calls = (
            partial(policy.act, seen, greedy=True),
            partial(model.predict, seen, None, None, True),
        )
        own, peer = (
            min(timeit.repeat(call, timer=time.process_time, number=1000)) * 1000 for call in calls
        )
        print(f"act on {name}: {own:.1f} µs, predict {peer:.0f} µs: {own / peer:.3f}×", flush=True)


def run():
    acting()
    with local_cores() as pool:
        for name in TARGETS:
            own = statistics.median(pool.map(partial(ours, name), SEEDS))
            print(f"{name}: dacnode {own:.1f} s", flush=True)
            for algorithm in "DQN", "PPO":
                trial = partial(theirs, name, algorithm, PATIENCE * own)
                if (peer := statistics.median(pool.map(trial, SEEDS))) > PATIENCE * own:
                    print(f"  {algorithm} over {PATIENCE * own:.0f} s", flush=True)
                else:
                    print(
                        f"  {algorithm} {peer:.1f} s: dacnode takes {own / peer:.2f}×", flush=True
                    )
