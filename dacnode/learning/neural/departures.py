"""How a neural node acts beside a baseline: as it does, but for evidence and a little curiosity."""

import math

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.neural.layout import PRIVATE_INPUTS, NeuralLayout
from dacnode.learning.neural.perceptron import Perceptron
from dacnode.learning.randomness import RandomNumbers

_LONGEST_TRIAL = 12  # steps
_DRIFT_STEPS = 5  # for which a continuous action's noise stays much the same


class Referee:
    """The critic at one observation, asked which of two actions is worth more."""

    def __init__(self, layout: NeuralLayout, parameters: Singles) -> None:
        self._critic = Perceptron(parameters[layout.critic.span], layout.critic_shapes, 2)
        self._private, self._inputs = parameters[layout.private_inputs.span], layout.inputs
        self._firsts = 1 + np.cumsum([0, *layout.code.heads])[:-1]

    def advantage(self, standardised: Singles, code: Floats, over: Floats) -> float:
        critic, actions_at = self._critic, self._inputs + PRIVATE_INPUTS
        critic.input[: self._inputs] = standardised[:, None]
        critic.input[self._inputs : actions_at] = self._private[:, None]
        if not len(self._firsts):
            critic.input[actions_at:-1, 0], critic.input[actions_at:-1, 1] = code, over
        critic.forward()
        if not len(self._firsts):
            return float(critic.output[0, 0] - critic.output[0, 1])
        one, other = (critic.output[self._firsts + each.astype(int), 0] for each in (code, over))
        return float(one.sum() - other.sum())


class Trials:
    """Small departures from a chosen action, which are smooth in time.

    A discrete action is now and then swapped for another, for a few steps. A continuous one gets
    noise that drifts slowly.
    """

    def __init__(self, code: ActionCode, random: RandomNumbers, hold: int) -> None:
        self._code, self._random = code, random
        self._hold = hold
        self._persistence = math.exp(-hold / _DRIFT_STEPS)
        self._noise = np.zeros(code.size)
        self._left = self._head = self._option = 0
        self.chance = 1.0
        """That the last discrete action had, given all that came before it."""

    def interrupt(self) -> None:
        self._left = 0

    def vary(
        self, chosen: Floats, share: float, boldness: float, forbidden: bytes | None
    ) -> Floats:
        """`share` is that of discrete actions which are swapped, or the size of the noise.

        Less `boldness` makes it smaller, and trials shorter.
        """
        random, heads, share = self._random, self._code.heads, share * boldness
        longest = max(2.0, _LONGEST_TRIAL * boldness / self._hold)
        if not heads:
            fresh = math.sqrt(1 - self._persistence**2)
            self._noise *= self._persistence
            self._noise += [fresh * random.normal() for _ in range(len(chosen))]
            return np.asarray(np.clip(chosen + share * self._noise, -1, 1))
        self.chance = 1.0
        if not self._left or (forbidden and forbidden[self._option]):
            self._head = int(random.uniform() * len(heads))
            others = [
                option
                for option in range(heads[self._head])
                if option != chosen[self._head] and not (forbidden and forbidden[option])
            ]
            mean_length = max(1.0, (longest - 1) / math.log(longest) - 0.5)
            begins = share / (share + (1 - share) * mean_length) if others else 0.0
            if random.uniform() >= begins:
                self.chance, self._left = 1 - begins, 0
                return chosen
            self.chance = begins / len(others) / len(heads)
            self._option = others[int(random.uniform() * len(others))]
            self._left = int(longest ** random.uniform())
        self._left -= 1
        varied = chosen.copy()
        varied[self._head] = self._option
        return varied
