"""Gymnasium's pendulum with another mass, and perhaps with its motor wired backwards."""

from gymnasium.envs.classic_control import PendulumEnv
from gymnasium.wrappers import TimeLimit

MASSES = 0.65, 0.7, 0.8, 0.85, 0.9, 1.0, 1.05, 1.1
BACKWARDS = 3, 6  # nodes, which count from 1


class Pendulum(PendulumEnv):
    def __init__(self, mass=1.0, backwards=False):
        super().__init__()
        self.m, self.sign = mass, -1 if backwards else 1

    def step(self, action):
        return super().step(self.sign * action)


def unlike_pendulums():
    """The settings of eight nodes."""
    limit = {"class": "TimeLimit", "options": {"max_episode_steps": 200}}
    env = {"kind": "gymnasium", "id": "benchmark.pendulums:Pendulum", "wrappers": [limit]}
    return {
        node: {"env": env | {"options": {"mass": mass, "backwards": node in BACKWARDS}}}
        for node, mass in enumerate(MASSES, 1)
    }


def make(node):
    return TimeLimit(Pendulum(MASSES[node - 1], node in BACKWARDS), 200)
