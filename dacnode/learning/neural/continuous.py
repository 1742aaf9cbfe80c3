"""The losses for continuous actions, each scaled to lie between −1 and 1.

The actor has a mean and a spread per action, for a Gaussian that tanh then squashes. The critic
takes the actions as its last inputs, and has a value and the size of its error.
"""

import math

import numpy as np

from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.perceptron import Perceptron
from dacnode.learning.neural.precision import Precision
from dacnode.learning.randomness import RandomNumbers

_WIDEST = 2.0
_PLAUSIBLE = 0.25  # mean squared distance of an action that the policy might have taken
_LOG_GAUSSIAN = 1.4189385332046727  # the entropy of a standard Gaussian


class ContinuousLosses:
    """Each method works on the memory's current batch."""

    def __init__(
        self,
        random: RandomNumbers,
        memory: Memory,
        actor: Perceptron,
        later_actor: Perceptron,
        critic: Perceptron,
        target: Perceptron,
    ) -> None:
        self._random, self._memory = random, memory
        self._actor, self._later_actor = actor, later_actor
        self._critic, self._target = critic, target
        self._size = size = len(actor.output) // 2
        self._gaussians, self._gaussian_slopes = actor.output, actor.output_slope
        self._later_gaussians = later_actor.output
        rows = slice(len(critic.input) - 1 - size, len(critic.input) - 1)
        self._actions = critic.input[rows]
        self._later_actions = target.input[rows]
        self._values, self._value_slopes = critic.output, critic.output_slope
        self._later_values = target.output
        slopes = np.zeros((size, actor.output.shape[1]), np.float32)
        self._action_slopes = slopes
        self._to_actions = critic.layers[0][rows], critic.first_slope, slopes
        self._noise = np.zeros(slopes.shape)
        self.precision = Precision()

    def evaluate_later(self, out: np.ndarray) -> None:
        """The target critic's value of the actor's action, where each return ends."""
        self._later_actor.forward()
        gaussians, size = self._later_gaussians, self._size
        for i in range(size):
            for j in range(out.shape[0]):
                self._later_actions[i, j] = squash(gaussians[i, j])
        self._target.forward()
        for j in range(out.shape[0]):
            out[j] = self._later_values[0, j]

    def differentiate_critic(self, targets: np.ndarray) -> float:
        """Returns the mean squared error. The gradient is that of half of it, once weighted."""
        memory, count, total = self._memory, targets.shape[0], 0.0
        for i in range(self._size):
            for j in range(count):
                self._actions[i, j] = memory.actions[memory.slots[j], i]
        self._critic.forward()
        for j in range(count):
            error = self._values[0, j] - targets[j]
            total += error * error
            self._value_slopes[0, j] = self.precision.weigh(error, self._values[1, j]) / count
            self._value_slopes[1, j] = self.precision.size_slope / count
        self.precision.follow()
        self._critic.differentiate()
        return float(total / count)

    def differentiate_actor(self, temperature: float) -> float:
        """The loss is −Q − temperature × entropy. Returns the mean entropy of one action."""
        self._actor.forward()
        gaussians, slopes, size = self._gaussians, self._gaussian_slopes, self._size
        memory, count, entropy = self._memory, gaussians.shape[1], 0.0
        for j in range(count):
            distance = 0.0
            for i in range(size):
                spread = spread_of(gaussians[size + i, j])
                self._noise[i, j] = spread * self._random.normal()
                self._actions[i, j] = action = squash(gaussians[i, j] + self._noise[i, j])
                entropy += math.log(spread * (1.0 - action * action) + 1e-12) + _LOG_GAUSSIAN
                distance += (memory.actions[memory.slots[j], i] - action) ** 2
            memory.judge(memory.slots[j], distance < size * _PLAUSIBLE)
            self._value_slopes[0, j] = -1.0
            self._value_slopes[1, j] = 0.0
        self._critic.forward()
        self._critic.backward()
        np.dot(*self._to_actions)
        for i in range(size):
            for j in range(count):
                action = self._actions[i, j]
                slope = self._action_slopes[i, j] * (1.0 - action * action)
                slope += 2.0 * temperature * action
                slopes[i, j] = slope / count
                softness = 1.0 - spread_of(gaussians[size + i, j]) / _WIDEST
                slopes[size + i, j] = (slope * self._noise[i, j] - temperature) * softness / count
        self._actor.differentiate()
        return float(entropy / (count * size))


def spread_of(output: float) -> float:
    return _WIDEST / (1.0 + math.exp(min(-output, 60.0)))


def squash(value: float) -> float:
    """tanh, by way of one exponential."""
    return 1.0 - 2.0 / (1.0 + math.exp(min(2.0 * value, 60.0)))
