"""Reward centring, as one constant in every value of a task that does not end.

There a constant reward c adds c / (1 − γ) to every value and changes nothing else, but TD learns
that sum so slowly that its error drowns the real differences. The constant never takes in the
whole of a cost, because values that start too high are what makes a node look for a goal. Once
an early episode terminates, the cost is part of the signal and there is no constant at all.
"""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.gibbs import Gibbs

_DECIDING_STEPS = 10_000
_SLOWEST = 0.001


class Centring:
    """Learns the constant from the live steps' TD errors."""

    def __init__(self, gibbs: Gibbs) -> None:
        self.gibbs = gibbs
        self.lowest = 1e300
        self.highest = -1e300
        self.seen = 0
        self.followed = 0
        self.leak = 0.0  # the mean of 1 − γ
        self.episodic = False

    def state(self) -> Floats:
        counts = self.seen, self.followed, self.episodic
        return np.append([self.lowest, self.highest, self.leak], counts)

    def restore(self, state: Floats) -> None:
        self.lowest, self.highest, self.leak = state[:3].tolist()
        self.seen, self.followed, self.episodic = int(state[3]), int(state[4]), bool(state[5])

    def follow(self, steps: int, reward: float, discount: float, error: float) -> None:
        if self.episodic:
            return
        self.lowest = min(self.lowest, reward)
        self.highest = max(self.highest, reward)
        self.seen += 1
        self.leak += (1.0 - discount - self.leak) / self.seen
        offset = self.gibbs.parameters[self.gibbs.offset_at]
        deciding = steps < _DECIDING_STEPS
        if deciding and discount == 0.0:
            self.episodic = True
            offset = 0.0
        elif self.leak > 0.0 and self.lowest < self.highest and (deciding or offset != 0.0):
            self.followed += 1
            share = max(1.0 / self.followed, _SLOWEST) if deciding else _SLOWEST
            floor = min(offset, 0.0, (2.0 * self.highest - self.lowest) / self.leak)
            ceiling = max(offset, 0.0, self.highest / self.leak)
            offset = min(max(offset + share * error / self.leak, floor), ceiling)
        self.gibbs.parameters[self.gibbs.offset_at] = offset
