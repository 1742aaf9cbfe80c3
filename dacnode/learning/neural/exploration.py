"""Exploration in bursts, each of which follows a random rule on one reading for a while.

Independent random actions cancel out, and so never heat a house or swing a pendulum up. A rule
such as "push right while the speed is positive" does, and so does an action that is simply held.
"""

import math
from typing import Any

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Observation

_FEEDBACK = 3.0  # how much more a rule depends on its reading than on its constant


class Explorer:
    """Call `plan` to say how much to explore, and `step` for every action.

    A fixed `behavior`, with one row of probabilities or one per state, takes the place of bursts.
    """

    def __init__(self, code: ActionCode, random: RandomNumbers, behavior: list[Any] | None) -> None:
        self._code, self._random = code, random
        self._behavior = None if behavior is None else np.atleast_2d(behavior)
        self._ends = np.cumsum(code.heads)[:-1]
        self._steps_left = 0
        self._own_chance = self._policy_share = 0.0

    def plan(self, share: float, longest: float) -> None:
        """`share` of all steps are to be in bursts, with lengths spread evenly on a log scale."""
        self._longest = longest
        mean_length = (longest - 1) / math.log(longest)
        self._chance_to_begin = share / (share + (1 - share) * mean_length)

    def interrupt(self) -> None:
        self._steps_left = 0

    def chance(self, under_policy: float) -> float:
        """That the last step's discrete action had, given all that came before it."""
        return min(1.0, self._own_chance + self._policy_share * under_policy)

    def step(
        self, standardised: Singles, observation: Observation, forbidden: bytes | None
    ) -> Floats | None:
        """The code of an exploring action, or None if the policy is to choose."""
        random, code = self._random, self._code
        self._own_chance, self._policy_share = 1.0, 0.0
        if self._behavior is not None:
            return self._behave(
                self._behavior[observation if len(self._behavior) > 1 else 0], forbidden
            )
        if not self._steps_left:
            options = math.prod(code.heads) if forbidden is None else forbidden.count(0)
            self._own_chance = self._chance_to_begin / options
            self._policy_share = 1 - self._chance_to_begin
            if random.uniform() >= self._chance_to_begin:
                return None
            self._steps_left = int(self._longest ** random.uniform())
            self._input = int(random.uniform() * len(standardised))
            count = sum(code.heads) or code.size
            self._constants, self._slopes = (
                np.array([size * random.normal() for _ in range(count)]) for size in (1, _FEEDBACK)
            )
        self._steps_left -= 1
        scores = self._constants + self._slopes * float(standardised[self._input])
        if not code.heads:
            return np.asarray(np.tanh(scores))
        if forbidden is not None:
            scores[np.frombuffer(forbidden, bool)] = -np.inf
        heads = np.split(scores, self._ends) if len(self._ends) else [scores]
        return np.array([head.argmax() for head in heads], float)

    def _behave(self, chances: Floats, forbidden: bytes | None) -> Floats:
        allowed = chances if forbidden is None else chances * ~np.frombuffer(forbidden, bool)
        ladder = allowed.cumsum()
        option = ladder.searchsorted(self._random.uniform() * ladder[-1], "right")
        self._own_chance = float(allowed[option] / ladder[-1])
        return np.array([option], float)
