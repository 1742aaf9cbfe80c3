"""Between a task's actions and the numbers that the networks have for them."""

import math

import numpy as np

from dacnode.basics import Items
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
            self.low, self.high = np.array(actions.low, float), np.array(actions.high, float)
            self.middle, self.reach = (self.high + self.low) / 2, (self.high - self.low) / 2
            self._low, self._high = self.low, self.high
            self._middle, self._reach = self.middle, self.reach
        else:
            group: list[int] = []
            for count in [actions] if isinstance(actions, int) else actions:
                if not group or math.prod(group) * count > _MOST_JOINT_OPTIONS:
                    self.groups.append(group := [])
                group.append(count)
        self.heads = [math.prod(group) for group in self.groups]
        """How many options each has. There are none for continuous actions."""
        self.size = len(self.heads) or len(self.low)
        self.outputs = sum(self.heads) or 2 * self.size
        self._action = self._values = np.zeros(self.size)

    def encode(self, action: Action, code: Items) -> None:
        """Writes `code`."""
        if self._single:
            code[0] = action
        elif self.heads:
            choices = iter(action)
            for head, group in enumerate(self.groups):
                code[head] = np.ravel_multi_index([next(choices) for _ in group], group)
        else:
            for k, value in enumerate(action.tolist()):
                code[k] = (value - self._middle[k]) / max(self._reach[k], 1e-300)

    def decode(self, code: Items) -> Action:
        if self._single:
            return int(code[0])
        if self.heads:
            options = np.asarray(code).astype(int)
            return np.concatenate(list(map(np.unravel_index, options, self.groups, strict=True)))
        for k in range(self.size):  # rounding must not take it out of range
            value = self._middle[k] + self._reach[k] * code[k]
            self._values[k] = min(max(value, self._low[k]), self._high[k])
        return self._action.copy()
