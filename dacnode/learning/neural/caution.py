"""The actor's losses where it must not stray from what has been tried."""

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.learning.neural.continuous import ContinuousLosses
from dacnode.learning.neural.discrete import DiscreteLosses
from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.perceptron import Perceptron

_MOST_LOG_WEIGHT = 4.5
_PULL = 0.5  # towards a continuous advice, in margins, for the boldest node
_LEAST_BOLDNESS = 0.05
_PLAUSIBLE_CHANCE, _PLAUSIBLE_DISTANCE = 0.3, 0.02
_NARROW = -3.0  # the output for a continuous action's spread: a twentieth of its range


class CautiousLosses:
    """Each works on the memory's current batch, after the critic's loss has."""

    def __init__(
        self, heads: list[int], memory: Memory, actor: Perceptron, critic: Perceptron
    ) -> None:
        self._heads, self._memory, self._actor, self._critic = heads, memory, actor, critic

    def imitate_the_better(self, margin: float) -> float:
        """For another controller's steps: advantage-weighted regression.

        The actor imitates the actions in its memory, so it takes none up on the critic's word
        alone. An advantage of `margin` over its own choice multiplies an action's weight by e.
        Returns the mean advantage.
        """
        memory, actor = self._memory, self._actor
        slots = np.asarray(memory.slots)
        taken = np.asarray(memory.actions)[slots].T
        actor.forward()
        forbidden = np.asarray(memory.forbidden)[slots].T
        slopes, plausible = imitate(self._heads, actor.output, taken, forbidden)
        if self._heads:
            advantages = self._advantages_of_choices(taken, forbidden)
        else:
            advantages = self._advantages_of_numbers()
        weights = np.exp(np.minimum(advantages / margin, _MOST_LOG_WEIGHT))
        actor.output_slope[:] = slopes * (weights / len(slots))
        memory.judge_batch(plausible.view(np.uint8))
        actor.differentiate()
        return float(advantages.mean())

    def lean_to_advice(
        self,
        losses: DiscreteLosses | ContinuousLosses,
        margin: float,
        boldness: float,
        temperature: float,
    ) -> float:
        """The usual loss, of which a timid node takes less, plus that of imitating the baseline.

        A discrete advice is also worth `margin` more than the critic says.
        """
        advice, trust = self._advice(), max(boldness, _LEAST_BOLDNESS) ** 3
        first, samples = 1, np.arange(advice.shape[1])
        for options, count in zip(advice.astype(int), self._heads, strict=False):
            self._critic.output[first + options, samples] += margin
            first += count
        measured = losses.differentiate_actor(temperature)
        pull = 1 - trust if self._heads else _PULL + 1 - trust
        rows = slice(None if self._heads else len(advice))  # a Gaussian's spread stays free
        slopes = self._actor.output_slope
        slopes *= trust
        slopes[rows] += pull * margin * self._slopes_to(advice)[rows]
        self._actor.differentiate()
        return measured

    def imitate_advice(self, margin: float) -> None:
        """While there is no critic yet."""
        self._actor.forward()
        self._actor.output_slope[:] = margin * self._slopes_to(self._advice())
        self._actor.differentiate()

    def _advice(self) -> Singles:
        return np.asarray(np.asarray(self._memory.advice)[np.asarray(self._memory.slots)].T)

    def _slopes_to(self, actions: Singles) -> Singles:
        forbidden = np.asarray(self._memory.forbidden)[np.asarray(self._memory.slots)].T
        slopes, _ = imitate(self._heads, self._actor.output, actions, forbidden)
        return np.asarray(slopes / np.float32(actions.shape[1]))

    def _advantages_of_choices(self, taken: Singles, forbidden: np.ndarray) -> Floats:
        logits, values = _allowed(self._actor.output, forbidden), self._critic.output[1:]
        samples, advantages, first = np.arange(taken.shape[1]), np.zeros(taken.shape[1]), 0
        for options, count in zip(taken.astype(int), self._heads, strict=True):
            own = logits[first : first + count].argmax(0)
            advantages += values[first + options, samples] - values[first + own, samples]
            first += count
        return advantages

    def _advantages_of_numbers(self) -> Floats:
        critic, size = self._critic, len(self._actor.output) // 2
        of_taken = critic.output[0].copy()
        critic.input[-1 - size : -1] = np.tanh(self._actor.output[:size])
        critic.forward()
        return np.asarray(of_taken - critic.output[0])


def imitate(
    heads: list[int], outputs: Singles, taken: Singles, forbidden: np.ndarray
) -> tuple[Singles, np.ndarray]:
    """The loss's slopes by the actor's outputs, and whether it might have acted so too."""
    if heads:
        return _imitate_choices(heads, outputs, taken, forbidden)
    return _imitate_numbers(outputs, taken)


def _imitate_choices(
    heads: list[int], logits: Singles, taken: Singles, forbidden: np.ndarray
) -> tuple[Singles, np.ndarray]:
    """By cross-entropy."""
    slopes, samples = _allowed(logits, forbidden).copy(), np.arange(taken.shape[1])
    plausible, first = np.ones(len(samples), bool), 0
    for options, count in zip(taken.astype(int), heads, strict=True):
        chances = slopes[first : first + count]
        np.exp(np.maximum(chances - chances.max(0), -30), chances)
        plausible &= chances[options, samples] >= _PLAUSIBLE_CHANCE
        chances /= chances.sum(0)
        chances[options, samples] -= 1
        first += count
    return slopes, plausible


def _imitate_numbers(outputs: Singles, taken: Singles) -> tuple[Singles, np.ndarray]:
    """The loss's slope ignores tanh's, so it never saturates."""
    errors = np.tanh(outputs[: len(taken)]) - taken
    slopes = np.vstack([errors, 0.01 * (outputs[len(taken) :] - _NARROW)])
    return slopes, (errors**2).mean(0) < _PLAUSIBLE_DISTANCE


def _allowed(logits: Singles, forbidden: np.ndarray) -> Singles:
    return np.where(forbidden, np.float32(-1e9), logits) if forbidden.size else logits
