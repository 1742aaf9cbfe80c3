"""Estimates the probabilities of a controller that does not report its own."""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.layout import RowArrays

_FLOOR = 0.02  # of the probability is spread evenly, which bounds the ratios
_STEP = 0.3


class CountedBehavior:
    """For numbered states: how often each action was taken there."""

    def __init__(self, counts: Floats, complete: bool = False) -> None:
        self.counts = counts
        self._complete = complete

    def probability(self, row: int, action: int) -> float:
        if self._complete:
            return float(self.counts[row, action] / self.counts[row].sum())
        seen = self.counts[row] + 0.5
        self.counts[row, action] += 1
        return float(seen[action] / seen.sum())


class FittedBehavior:
    """For anything else: a softmax on the actor's features, fitted online by AdaGrad."""

    def __init__(self, rows: RowArrays, size: int) -> None:
        self._rows = rows
        self._weights = np.zeros(size)
        self._squares = np.full(size, 1e-8)

    def probability(self, row: int, action: int, forbidden: np.ndarray) -> float:
        index, value = self._rows.actor_index[row], self._rows.actor_value[row]
        allowed = forbidden == 0
        logits = np.where(allowed, (self._weights[index] * value).sum(1), -np.inf)
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        score = (np.arange(len(chances)) == action) - chances
        touched, where = np.unique(index, return_inverse=True)
        slope = np.bincount(where.ravel(), (score[:, None] * value).ravel())
        self._squares[touched] += slope**2
        self._weights[touched] += _STEP * slope / np.sqrt(self._squares[touched])
        return float((1 - _FLOOR) * chances[action] + _FLOOR / allowed.sum())
