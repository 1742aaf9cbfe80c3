"""Tells readings that are like those seen before from ones that are not."""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.observations import is_between

_MARGIN = 0.5  # of a range's width: a reading this far beyond it is still like the rest
# A strange reading becomes familiar at this share of all steps, or at the second if it recurs.
_LASTING_SHARE, _RECURRING_SHARE, _OCCASIONS = 0.25, 0.02, 3


class FamiliarRange:
    """Each input's range so far. A stray or stuck sensor does not widen it, and a season does."""

    def __init__(self, size: int) -> None:
        self.table = np.zeros((4, size))
        """All that a checkpoint has to keep."""
        self.low, self.high, self._strange_steps, self._occasions = self.table
        self.low[:], self.high[:] = np.inf, -np.inf
        self._was_strange = np.zeros(size, bool)
        self._calm = True

    def ranges(self) -> list[list[float]] | None:
        return [self.low.tolist(), self.high.tolist()] if np.isfinite(self.table).all() else None

    def widen(self, low: Floats, high: Floats) -> None:
        np.minimum(self.low, low, out=self.low)
        np.maximum(self.high, high, out=self.high)

    def admits(self, reading: Floats, steps: int) -> bool:
        """Takes in a whole reading. `steps` is how much experience the range rests on."""
        if self._calm and is_between(reading, self.low, self.high):
            return True
        beyond = np.maximum(self.low - reading, reading - self.high)
        strange = (beyond > _MARGIN * (self.high - self.low)) & (self.low <= self.high)
        self._strange_steps += strange
        self._occasions += strange & ~self._was_strange
        needed = np.where(self._occasions >= _OCCASIONS, _RECURRING_SHARE, _LASTING_SHARE) * steps
        accepted = strange & (self._strange_steps > needed)
        self._strange_steps[accepted] = self._occasions[accepted] = 0
        self._was_strange = strange = strange & ~accepted
        self.widen(np.where(strange, np.inf, reading), np.where(strange, -np.inf, reading))
        self._calm = not strange.any()
        return self._calm
