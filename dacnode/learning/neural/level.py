"""The part of a node's values that is the same in every state."""

import numpy as np

from dacnode.basics import Floats

_SLOWEST = 0.002


class ValueLevel:
    """The constant value that fits a node's own returns. It stays out of the shared critic.

    Over a long horizon, plants differ far more in this than actions do in their worth. A network
    that had to tell the plants' levels apart would blur the actions. So would one that had to follow
    the level of a changed task.
    """

    def __init__(self) -> None:
        self.value = self._return = self._fading = 0.0
        self._batches = 0
        self.in_network = np.zeros(1)
        """The part of it that the critic already had when the level was last started."""

    def restart(self, in_network: float) -> None:
        self._batches, self.in_network[0] = 0, in_network

    def take_out(self, returns: Floats, discounts: Floats) -> None:
        """Follows a batch, and makes its returns those of values measured from the level."""
        self._batches += 1
        share, fading = max(_SLOWEST, 1 / self._batches), 1 - discounts
        self._return += share * (returns.mean() - self._return)
        self._fading += share * (fading.mean() - self._fading)
        self.value = float(self._return / max(1e-6, self._fading) - self.in_network[0])
        returns -= self.value * fading
