"""The passes over a network's weights: Adam's step, and a copy that trails behind them."""

import math

import numpy as np

from dacnode.basics import Floats, Singles

_MOMENTUM = 0.9
_MEMORY = 0.999
_TINY = 1e-16  # added where a moment fades, so that it never becomes a slow denormal number


class Adam:
    """`squares` has the mean square of each gradient, and then the weight of evidence behind them.

    The caller may own it, so that a fleet can agree on it as it does on the weights.
    """

    def __init__(self, weights: Singles, gradient: Singles, squares: Singles | None = None) -> None:
        self._weights, self._gradient = weights, gradient
        self._squares = np.zeros(len(weights) + 1, np.float32) if squares is None else squares
        self._momenta = np.zeros_like(weights)

    def step(self, size: float, gain: float) -> None:
        """Descends along `gain` times the gradient."""
        weights, gradient = self._weights, self._gradient
        momenta, squares = self._momenta, self._squares
        count = weights.shape[0]
        fresh, fresh_square, tiny = 1.0 - _MOMENTUM, 1.0 - _MEMORY, _TINY
        squares[count] += fresh_square * (1.0 - squares[count])
        stride = size * math.sqrt(squares[count])
        for k in range(count):
            slope = gain * gradient[k] + tiny
            momentum = momenta[k] + fresh * (slope - momenta[k])
            square = squares[k] + fresh_square * (slope * slope + tiny - squares[k])
            momenta[k], squares[k] = momentum, square
            root = math.sqrt(square)
            weights[k] -= stride * momentum / root


class Trailing:
    """A copy of some weights that follows them slowly (Polyak averaging)."""

    def __init__(self, leading: Singles, weights: Singles | None = None) -> None:
        """The caller may own the copy's `weights`."""
        self.weights = leading.copy() if weights is None else weights
        self._leading, self._trailing = leading, self.weights

    def follow(self, share: float) -> None:
        leading, trailing = self._leading, self._trailing
        for k in range(leading.shape[0]):
            trailing[k] += share * (leading[k] - trailing[k])


class Reconciler:
    """Keeps a learner's working weights and its shared vector in step, while both move."""

    def __init__(self, working: Singles, shared: Floats, first_positive: int) -> None:
        """No value from `first_positive` on may fall below zero."""
        self._working, self._shared, self._first_positive = working, shared, first_positive
        self._agreed = working.copy()
        self.give()

    def give(self) -> None:
        np.asarray(self._shared)[:] = np.asarray(self._working)
        self.take()

    def merge(self) -> None:
        """Adds what has been learnt since the last time to the shared vector, and takes that up."""
        working, shared, agreed = self._working, self._shared, self._agreed
        for k in range(working.shape[0]):
            change = working[k] - agreed[k]
            shared[k] += change
        for k in range(self._first_positive, working.shape[0]):
            shared[k] = abs(shared[k])
        self.take()

    def take(self) -> None:
        working, shared, agreed = self._working, self._shared, self._agreed
        for k in range(working.shape[0]):
            working[k] = agreed[k] = shared[k]
