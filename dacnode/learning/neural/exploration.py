"""Exploration in bursts, each of which follows a random rule on one reading for a while.

Independent random actions cancel out, and so never heat a house or swing a pendulum up. A rule
such as "push right while the speed is positive" does, and so does an action that is simply held.
"""

import math
from typing import Any

import numpy as np

from dacnode.basics import Floats, Items
from dacnode.learning.neural.actor import NeuralActor
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Observation

_FEEDBACK = 3.0  # how much more a rule depends on its reading than on its constant


class Explorer:
    """Call `plan` to say how much to explore, and `step` for every action.

    A fixed `behavior`, with one row of probabilities or one per state, takes the place of bursts.
    """

    def __init__(
        self, actor: NeuralActor, random: RandomNumbers, behavior: list[Any] | None
    ) -> None:
        self._actor, self._random, heads = actor, random, actor.code.heads
        self._behavior = None if behavior is None else np.atleast_2d(behavior)
        self._ends: Items = np.cumsum([0, *heads]).astype(np.int32)
        self._options = float(np.prod(heads, dtype=float))
        self._constants, self._slopes = np.zeros((2, sum(heads) or actor.code.size))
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

    def step(self, observation: Observation, forbidden: bytes | None) -> bool:
        """Whether it explores, and so has written the actor's `chosen`."""
        self._own_chance, self._policy_share = 1.0, 0.0
        if self._behavior is not None:
            self._behave(self._behavior[observation if len(self._behavior) > 1 else 0], forbidden)
            return True
        if not self._steps_left:
            options = self._options if forbidden is None else float(forbidden.count(0))
            self._own_chance = self._chance_to_begin / options
            self._policy_share = 1 - self._chance_to_begin
            if self._random.uniform() >= self._chance_to_begin:
                return False
            self._begin_burst()
        self._steps_left -= 1
        self._follow_rule(forbidden)
        return True

    def _begin_burst(self) -> None:
        random = self._random
        self._steps_left = int(math.pow(self._longest, random.uniform()))
        self._input = int(random.uniform() * self._actor.standardised.shape[0])
        for k in range(self._constants.shape[0]):
            self._constants[k] = random.normal()
        for k in range(self._slopes.shape[0]):
            self._slopes[k] = _FEEDBACK * random.normal()

    def _follow_rule(self, forbidden: bytes | None) -> None:
        actor, reading = self._actor, float(self._actor.standardised[self._input])
        for k in range(actor.code.size):
            if not actor.code.heads:
                actor.chosen[k] = math.tanh(self._constants[k] + self._slopes[k] * reading)
                continue
            highest = -1e300
            for option in range(self._ends[k], self._ends[k + 1]):
                score = self._constants[option] + self._slopes[option] * reading
                if score > highest and (forbidden is None or not forbidden[option]):
                    highest, actor.chosen[k] = score, option - self._ends[k]

    def _behave(self, chances: Floats, forbidden: bytes | None) -> None:
        allowed = chances if forbidden is None else chances * ~np.frombuffer(forbidden, bool)
        ladder = allowed.cumsum()
        total = ladder[len(ladder) - 1]
        option = ladder.searchsorted(self._random.uniform() * total, "right")
        self._own_chance, self._actor.chosen[0] = float(allowed[option] / total), option
