"""The losses for discrete actions.

The actor has a logit per option. The critic has a state value, an advantage per option, and the
size of its error. With several heads, each makes one choice, and their advantages add up.
"""

import math

import numpy as np

from dacnode.basics import Items, Singles
from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.perceptron import Perceptron
from dacnode.learning.neural.precision import Precision

_PLAUSIBLE = 0.3  # of the likeliest option's chance: the policy might have taken such an option


class DiscreteLosses:
    """Each method works on the memory's current batch."""

    def __init__(
        self,
        heads: list[int],
        memory: Memory,
        actor: Perceptron,
        later_actor: Perceptron,
        critic: Perceptron,
        target: Perceptron,
    ) -> None:
        self._ends: Items = np.cumsum([0, *heads]).astype(np.int32)
        self._memory, self._actor, self._later_actor = memory, actor, later_actor
        self._critic, self._target = critic, target
        self._logits, self._logit_slopes = actor.output, actor.output_slope
        self._later_logits = later_actor.output
        self._values, self._value_slopes = critic.output, critic.output_slope
        self._later_values = target.output
        self._chances = np.zeros(sum(heads))
        self.precision = Precision()

    def evaluate_later(self, out: np.ndarray) -> None:
        """The target critic's value of the actor's best action, where each return ends."""
        self._later_actor.forward()
        self._target.forward()
        values, ends = self._later_values, self._ends
        for j in range(out.shape[0]):
            out[j] = values[0, j]
            for head in range(ends.shape[0] - 1):
                first, end = ends[head], ends[head + 1]
                best = softmax(
                    self._later_logits,
                    j,
                    first,
                    end,
                    self._memory.forbidden,
                    self._memory.later_slots[j],
                    self._chances,
                )
                out[j] += self._advantage(values, j, first, end, best)

    def differentiate_critic(self, targets: np.ndarray) -> float:
        """Returns the mean squared error. The gradient is that of half of it, once weighted."""
        self._critic.forward()
        values, slopes, ends, memory = self._values, self._value_slopes, self._ends, self._memory
        count, last, total = targets.shape[0], values.shape[0] - 1, 0.0
        for j in range(count):
            error = values[0, j] - targets[j]
            for head in range(ends.shape[0] - 1):
                taken = ends[head] + int(memory.actions[memory.slots[j], head])
                error += self._advantage(values, j, ends[head], ends[head + 1], taken)
            total += error * error
            slopes[0, j] = error = self.precision.weigh(error, values[last, j]) / count
            slopes[last, j] = self.precision.size_slope / count
            for head in range(ends.shape[0] - 1):
                first, end = ends[head], ends[head + 1]
                for option in range(first, end):
                    slopes[1 + option, j] = -error / (end - first)
                taken = first + int(memory.actions[memory.slots[j], head])
                slopes[1 + taken, j] += error
        self.precision.follow()
        self._critic.differentiate()
        return float(total / count)

    def differentiate_actor(self, temperature: float) -> float:
        """The loss is −Σ π Q − temperature × mean log π, with Q as the critic's loss found it.

        It is linear in Q, which keeps the tasks' weights. The logarithm keeps every chance far
        enough from zero to recover. Returns the mean gap between an option and the best one.
        """
        self._actor.forward()
        values, slopes, ends, memory = self._values, self._logit_slopes, self._ends, self._memory
        chances, count, gaps = self._chances, values.shape[1], 0.0
        for j in range(count):
            slot, on_policy = memory.slots[j], True
            for head in range(ends.shape[0] - 1):
                first, end = ends[head], ends[head + 1]
                best = softmax(self._logits, j, first, end, memory.forbidden, slot, chances)
                taken = first + int(memory.actions[slot, head])
                on_policy = on_policy and chances[taken] >= _PLAUSIBLE * chances[best]
                expected, highest, total, allowed = 0.0, -1e30, 0.0, 0
                for option in range(first, end):
                    if chances[option] > 0.0:
                        expected += chances[option] * values[1 + option, j]
                        highest = max(highest, values[1 + option, j])
                        total += values[1 + option, j]
                        allowed += 1
                gaps += highest - total / allowed
                for option in range(first, end):
                    slope = chances[option] * (expected - values[1 + option, j])
                    slope += temperature * (chances[option] - 1.0 / allowed)
                    slopes[option, j] = slope / count if chances[option] > 0.0 else 0.0
            memory.judge(slot, on_policy)
        self._actor.differentiate()
        return float(gaps / (count * (ends.shape[0] - 1)))

    def _advantage(self, values: Singles, j: int, first: int, end: int, option: int) -> float:
        total = 0.0
        for other in range(first, end):
            total += values[1 + other, j]
        return float(values[1 + option, j] - total / (end - first))


def softmax(
    logits: Singles,
    column: int,
    first: int,
    end: int,
    forbidden: np.ndarray,
    slot: int,
    chances: np.ndarray,
) -> int:
    """Writes one head's chances, of which only forbidden ones are zero. Returns the likeliest."""
    masked = forbidden.shape[1] > 0
    best = -1
    for option in range(first, end):
        chances[option] = 0.0 if masked and forbidden[slot, option] else 1.0
        if chances[option] > 0.0 and (best < 0 or logits[option, column] > logits[best, column]):
            best = option
    total = 0.0
    for option in range(first, end):
        if option != best:
            chances[option] *= math.exp(max(-60.0, logits[option, column] - logits[best, column]))
        total += chances[option]
    for option in range(first, end):
        chances[option] /= total
    return best
