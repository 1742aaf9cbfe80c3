"""Notices that a task has changed, from a signal that falls far below its usual range.

What a learner remembers is then wrong, and its steps are too small. Without this, the older a node
was, the longer it would take to follow.
"""

import math

import numpy as np

from dacnode.basics import Floats

_BLOCKS = 50, 800  # steps: for a sharp fall, and for one that noise hides
_FEWEST_BLOCKS = 16
_RECENT = 4.0  # the usual range is that of about the last quarter of the time
_SLOWEST = 1 / 2000
_DEVIATIONS, _CONFIRMING = 6.0, 3.0
_SLIGHT = 0.02  # of the errors' spread
_STEPS, _SUM, _SQUARES, _SEEN, _MEAN, _VARIANCE, _LOW = range(7)


class FallDetector:
    """Compares sums over blocks of steps with those before them. It needs two low ones in a row."""

    def __init__(self) -> None:
        self.table = self._table = np.zeros((len(_BLOCKS), 7))
        self._lengths = np.array(_BLOCKS, float)

    def add(self, value: float) -> int:
        """Returns 0, or after a fall, how many of the last steps came after it."""
        table = self._table
        for row in range(table.shape[0]):
            table[row, _SUM] += value
            table[row, _SQUARES] += value * value
            table[row, _STEPS] += 1.0
            if table[row, _STEPS] >= self._lengths[row] and self._close_block(row):
                return int(self._lengths[row] * 3 / 2)
        return 0

    def restart(self) -> None:
        self.table[:] = 0.0

    def _close_block(self, row: int) -> bool:
        table = self._table
        surprise = table[row, _SUM] - table[row, _MEAN]
        # A few rare events are no fall, however quiet it was before.
        scatter = table[row, _SQUARES] - table[row, _SUM] * table[row, _SUM] / table[row, _STEPS]
        deviation = math.sqrt(max(table[row, _VARIANCE], scatter, 1e-12 * table[row, _SQUARES]))
        table[row, _SUM] = table[row, _SQUARES] = table[row, _STEPS] = 0.0
        if table[row, _SEEN] >= _FEWEST_BLOCKS and surprise < -_DEVIATIONS * deviation:
            table[row, _LOW] += 1.0
            return bool(table[row, _LOW] > 1.0)  # and it does not widen the range for the next
        table[row, _LOW] = 0.0
        table[row, _SEEN] += 1.0
        share = max(_SLOWEST, _RECENT / (table[row, _SEEN] + _RECENT - 1.0))
        table[row, _MEAN] += share * surprise
        spread = table[row, _VARIANCE] + share * surprise * surprise
        table[row, _VARIANCE] = (1.0 - share) * spread
        return False


class ChangeDetector:
    """Watches rewards, how often episodes end, and what it pays to leave the policy."""

    def __init__(self) -> None:
        self._rewards, self._endings, self._regrets = FallDetector(), FallDetector(), FallDetector()
        self._going_on = 0.0  # the sign of the last reward within an episode

    def add(self, reward: float, ends: bool, regret: float) -> int:
        """Returns 0, or after a change, how many of the last steps came after it."""
        if not ends:
            self._going_on = 1.0 if reward > 0.0 else -1.0 if reward < 0.0 else 0.0
        loss = self._going_on if ends else 0.0
        since = self._rewards.add(reward) or self._endings.add(-loss) or self._regrets.add(-regret)
        if since:
            for each in self._detectors():
                each.restart()
        return since

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"changes {k}": each.table for k, each in enumerate(self._detectors())}

    def _detectors(self) -> list[FallDetector]:
        return [self._rewards, self._endings, self._regrets]


def is_of_the_task(reviewed: Floats, since: int) -> bool:
    """Neighbours that move the policy cause falls too, but then old steps look like the new ones.

    `reviewed` has each step's TD error and its action's chance, all by the present policy.
    """
    errors, chances = reviewed.T
    for signal in chances * errors, (chances - 1.0) * errors:
        old, new = (part[~np.isnan(part)] for part in np.split(signal, [-since]))
        if not (len(old) and len(new)):
            return True
        noise = math.sqrt(old.var() / len(old) + new.var() / len(new))
        if old.mean() - new.mean() > max(_CONFIRMING * noise, _SLIGHT * np.nanstd(errors)):
            return True
    return False
