"""How far a neighbour stands from this node, on average over recent rounds."""

import numpy as np

from dacnode.basics import Floats

_SHARE = 0.04


class Offset:
    """Noise averages out of it. What is left is a steady pull, through weights or potentials."""

    def __init__(self) -> None:
        self._mean = np.zeros(0)
        self.clear()

    def clear(self) -> None:
        self._mean[:] = 0.0
        self.largest = self.weights = self.potentials = self.tension = 0.0
        """The largest in a weight, their sum, the potentials' sum, and that sum just now."""

    def means(self) -> list[Floats]:
        """Of the weights, and of the potentials."""
        return np.split(np.asarray(self._mean), 2)

    def follow(self, values: Floats, own: Floats, count: int) -> None:
        """Both vectors begin with `count` weights, and end with as many potentials."""
        if self._mean.shape[0] == 0:
            self._mean = np.zeros(2 * count)
        mean, first = self._mean, own.shape[0] - count
        largest, weights, potentials, tension = 0.0, 0.0, 0.0, 0.0
        for k in range(count):
            mean[k] += _SHARE * (values[k] - own[k] + 1e-200 - mean[k])
            largest, weights = max(largest, abs(mean[k])), weights + abs(mean[k])
            difference = values[first + k] - own[first + k]
            mean[count + k] += _SHARE * (difference + 1e-200 - mean[count + k])
            potentials, tension = potentials + abs(mean[count + k]), tension + abs(difference)
        self.largest, self.weights = largest, weights
        self.potentials, self.tension = potentials, tension
