"""Between a task's actions and the numbers that the networks have for them."""

import math

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.space import Action, Continuous, Space

_MOST_JOINT_OPTIONS = 64


class ActionCode:
    """A continuous action's code lies between −1 and 1. A discrete one's is an option per head.

    Several choices share a head while their combinations are few, since the critic then sees how
    they interact. Beyond that they get further heads, whose advantages add up.
    """

    def __init__(self, space: Space) -> None:
        actions = space.actions
        self._single = isinstance(actions, int)
        self.groups: list[list[int]] = []
        if isinstance(actions, Continuous):
            self.low, self.high = np.array(actions.low), np.array(actions.high)
            self.middle, self.reach = (self.high + self.low) / 2, (self.high - self.low) / 2
        else:
            for count in [actions] if isinstance(actions, int) else actions:
                if not self.groups or math.prod(self.groups[-1]) * count > _MOST_JOINT_OPTIONS:
                    self.groups.append([])
                self.groups[-1].append(count)
        self.heads = [math.prod(group) for group in self.groups]
        """How many options each has. There are none for continuous actions."""
        self.size = len(self.heads) or len(self.low)
        self.outputs = sum(self.heads) or 2 * self.size

    def encode(self, action: Action) -> Floats:
        if self._single:
            return np.array([action], float)
        if not self.heads:
            return np.asarray((action - self.middle) / np.maximum(self.reach, 1e-300))
        choices = iter(action)
        options = [np.ravel_multi_index([next(choices) for _ in g], g) for g in self.groups]
        return np.array(options, float)

    def decode(self, code: Floats) -> Action:
        if self._single:
            return int(code[0])
        if not self.heads:  # rounding must not take it out of range
            values = self.middle + self.reach * code
            values = np.maximum(values, self.low)
            return np.minimum(values, self.high)
        parts = map(np.unravel_index, code.astype(int), self.groups, strict=True)
        return np.concatenate(list(parts))
