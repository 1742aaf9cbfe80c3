"""Weights each sample of the critic's loss by how well its return can be predicted at all.

A crash or a lucky landing has an error a hundred times that of a calm step. Unweighted, those few
samples would drown the small differences between actions everywhere else. A weight depends on what
the critic sees, and never on the outcome, so the value that it settles at is still the mean.
"""

import math

_FIRST_SIZE = 0.1
_WIDEST_LOG = 8.0
_SIZE_WEIGHT = 0.2  # of the loss for the size, beside that for the value
_STEEPEST = 20.0
_TYPICAL_SHARE = 0.001


class Precision:
    """The critic's last output is the logarithm of the size that it expects its error to have."""

    def __init__(self) -> None:
        self.typical = _FIRST_SIZE
        """The mean expected size. `follow` moves it between batches."""
        self.tolerance = 1.0
        """A sample has full weight up to this many times the typical size."""
        self.size_slope = 0.0
        self.bias = self._errors = self._drift = 0.0
        """The sum of the last batch's weighted errors."""

    def weigh(self, error: float, output: float) -> float:
        """Returns the weighted error. `size_slope` is then that of a Laplace law's log loss."""
        size = _FIRST_SIZE * math.exp(max(-_WIDEST_LOG, min(_WIDEST_LOG, output)))
        self.size_slope = _SIZE_WEIGHT * self.typical * max(-_STEEPEST, 1.0 - abs(error) / size)
        self._drift += _TYPICAL_SHARE * (size - self.typical)
        error *= min(1.0, self.tolerance * self.typical / size)
        self._errors += error
        return error

    def follow(self) -> None:
        self.typical += self._drift
        self.bias = self._errors
        self._errors = self._drift = 0.0
