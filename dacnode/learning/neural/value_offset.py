"""The part of a node's values that is the same in every state."""

import numpy as np

from dacnode.basics import Floats

_SLOWEST = 0.002
_SHIFT_SHARE, _SHIFTING_BATCHES = 0.1, 20_000


class ValueOffset:
    """The constant value that fits a node's own returns. It stays out of the shared critic.

    Over a long horizon, plants differ far more in this than actions do in their worth. A network
    that had to tell the plants' levels apart would blur the actions.
    """

    def __init__(self) -> None:
        self.value = self._return = self._fading = 0.0
        self._batches = 0

    def restart(self) -> None:
        self._batches = 0

    def take_out(self, returns: Floats, discounts: Floats) -> None:
        """Follows a batch, and makes its returns those of values measured from the offset."""
        self._batches += 1
        share, fading = max(_SLOWEST, 1 / self._batches), 1 - discounts
        self._return += share * (returns.mean() - self._return)
        self._fading += share * (fading.mean() - self._fading)
        self.value = float(self._return / max(1e-6, self._fading))
        returns -= self.value * fading


class ValueShift:
    """What a change of task has added to every value. A critic would take long to learn it."""

    def __init__(self) -> None:
        self.state = np.zeros(2)
        """The shift, and for how many more batches it follows the critic's errors."""
        self._fading = 1.0

    def restart(self) -> None:
        self.state[1] = _SHIFTING_BATCHES

    def take_out(self, returns: Floats, discounts: Floats) -> None:
        fading = 1 - discounts
        self._fading = max(1e-6, fading.mean())
        returns -= self.state[0] * fading

    def follow(self, error: float) -> None:
        """`error` is by how much the critic was above its targets, on average."""
        if self.state[1]:
            self.state -= _SHIFT_SHARE * error / self._fading, 1
