"""Keeps a faulty meter's rewards and readings away from the learner.

A number is an outlier if it is many times the largest of its kind so far. What tells a real one
from a fault is that it lasts, or comes back: then its size becomes the new limit.
"""

from collections.abc import Callable

import numpy as np

from dacnode.basics import worth_logging
from dacnode.learning.space import Observation, Space

_REWARD, _LAST_REWARD, _FIRST_READING = range(3)  # channels; a terminal reward has its own
_OUTLYING, _LEAST_OUTLYING = 20.0, 4.0  # times the largest: the second where that is far out itself
_UNUSUAL, _SMOOTHING = 100.0, 0.002  # times the recent mean size
_RAREST = 1e4  # no reward or reading that is real, yet rare, is larger than this many times
_UNJUDGED = 20  # numbers of a channel other than zero
_OCCASIONS = 3
_OCCASION_STEPS = 600  # outliers within this long are one occasion
_FORGOTTEN_AFTER = 100_000
_DENSE = 0.1  # the share of steps from which outliers are a new level, whatever their size
_WARY_STEPS = 10  # between two outliers this close, and after them, all numbers are doubtful
_SIZE, _MEAN, _SEEN, _RISEN, _RISEN_AT, _EARLIER, _HIGH_AT = range(7)  # of a channel
_COUNT, _BEGAN, _LATEST, _OUTLIERS, _PEAK, _LEAST_PEAK, _COLUMNS = range(7, 14)  # of its outliers


class OutlierScreen:
    """Call `begin` with an episode's first observation, and `admits` for each step."""

    def __init__(self, space: Space, warn: Callable[[str, str], None]) -> None:
        readings = space.action_count * len(space.features) if space.features else space.size or 0
        self._table = np.zeros((_FIRST_READING + readings, _COLUMNS))
        self._count = np.zeros(1, np.int64)
        self._warn, self._sound_start = warn, True
        self._outlier_at = self._wary_until = -_FORGOTTEN_AFTER

    @property
    def outliers(self) -> int:
        return int(self._count[0])

    def arrays(self) -> dict[str, np.ndarray]:
        return {"meters": np.asarray(self._table), "outliers": np.asarray(self._count)}

    def begin(self, observation: Observation, step: int) -> None:
        self._sound_start = self._admits_readings(observation, step)

    def admits(self, reward: float, terminates: bool, observation: Observation, step: int) -> bool:
        """Whether to learn from a step: its reward, and the readings before and after it."""
        sound = self._admits_reward(reward, terminates, step) & self._sound_start
        self._sound_start = self._admits_readings(observation, step)
        return sound and self._sound_start and step >= self._wary_until

    def _admits_reward(self, reward: float, terminates: bool, step: int) -> bool:
        table, size = self._table, self._table[_REWARD, _SIZE]
        if terminates:  # a goal may pay for a whole episode
            first = table[_LAST_REWARD, _SEEN] < _OCCASIONS
            size = max(table[_LAST_REWARD, _SIZE], size * (_RAREST / _OUTLYING if first else 1.0))
        seen = table[_REWARD, _SEEN] + table[_LAST_REWARD, _SEEN]
        return self._admits(_LAST_REWARD if terminates else _REWARD, reward, size, seen, step)

    def _admits_readings(self, observation: Observation, step: int) -> bool:
        table, admitted = self._table, True
        if table.shape[0] > _FIRST_READING:
            readings = observation.ravel()
            for row in range(_FIRST_READING, table.shape[0]):
                value = readings[row - _FIRST_READING]
                admitted &= self._admits(row, value, table[row, _SIZE], table[row, _SEEN], step)
        return admitted

    def _admits(self, row: int, value: float, size: float, seen: float, step: int) -> bool:
        table, magnitude = self._table, abs(value)
        if not magnitude > 0.0:  # zero, or missing
            return True
        if table[row, _RISEN] > 0.0 and step >= table[row, _RISEN_AT] + _WARY_STEPS:
            # Only now, or a fault's smaller numbers would clear the way for its larger ones.
            if self._outlier_at < table[row, _RISEN_AT] - _WARY_STEPS:
                table[row, _SIZE] = max(table[row, _SIZE], table[row, _RISEN])
            table[row, _RISEN], size = 0.0, max(size, table[row, _SIZE])
        limit = _OUTLYING * size
        if row == _REWARD:
            limit = max(_LEAST_OUTLYING * size, min(limit, _UNUSUAL * table[row, _MEAN]))
        if seen < _UNJUDGED or size == 0.0:
            table[row, _SIZE] = max(table[row, _SIZE], magnitude)
        elif magnitude > limit:
            if not self._is_real(row, magnitude, size, seen, step):
                self._count_outlier(row, value, size, step)
                return False
            table[row, _SIZE] = table[row, _MEAN] = magnitude
            text = f"{_named(row)} keeps reaching {magnitude:.3g}, which now counts as real"
            self._warn("new_level", text)
        elif step < self._wary_until:
            return True
        elif magnitude > max(table[row, _SIZE], table[row, _RISEN]):
            if table[row, _RISEN] == 0.0:
                table[row, _RISEN_AT] = step
            table[row, _RISEN] = magnitude
        if table[row, _EARLIER] > 0.0:
            self._watch_level(row, magnitude, step)
        table[row, _SEEN] += 1.0
        share = max(_SMOOTHING, 1 / table[row, _SEEN])
        table[row, _MEAN] += share * (magnitude - table[row, _MEAN])
        return True

    def _count_outlier(self, row: int, value: float, size: float, step: int) -> None:
        if 0 < step - self._outlier_at <= _WARY_STEPS:
            self._wary_until = step + _WARY_STEPS
        self._outlier_at = step
        self._count[0] += 1
        if worth_logging(self.outliers):
            text = f"{_named(row)} is {value:.6g}, and was never beyond ±{size:.3g}"
            self._warn("outlier", f"{text}. The step is not learnt from (outlier {self.outliers})")

    def _is_real(self, row: int, magnitude: float, size: float, seen: float, step: int) -> bool:
        """A young channel has shown little of its range, so it is believed sooner."""
        entry = self._table[row]
        if not entry[_COUNT] or step - entry[_LATEST] > _FORGOTTEN_AFTER:
            entry[_COUNT], entry[_BEGAN], entry[_OUTLIERS], entry[_PEAK] = 0.0, step, 0.0, 1e300
            entry[_LEAST_PEAK] = 1e300
        if not entry[_COUNT] or step - entry[_LATEST] >= min(_OCCASION_STEPS, 2 * seen):
            entry[_LEAST_PEAK] = min(entry[_LEAST_PEAK], entry[_PEAK])
            entry[_COUNT], entry[_LATEST], entry[_PEAK] = entry[_COUNT] + 1, step, 0.0
        entry[_PEAK] = max(entry[_PEAK], magnitude)
        entry[_OUTLIERS] += 1
        if entry[_COUNT] < _OCCASIONS:
            return False
        dense = entry[_OUTLIERS] > _DENSE * (step - entry[_BEGAN])
        if magnitude > _OUTLYING * entry[_LEAST_PEAK] or not (dense or magnitude <= _RAREST * size):
            entry[_COUNT], entry[_BEGAN], entry[_OUTLIERS] = 1.0, step, 1.0
            entry[_LEAST_PEAK] = 1e300
            return False
        entry[_COUNT], entry[_EARLIER], entry[_HIGH_AT] = 0.0, size if dense else 0.0, step
        self._wary_until = step
        return True

    def _watch_level(self, row: int, magnitude: float, step: int) -> None:
        """A level that has passed was a long fault, and must not stay as the limit."""
        entry = self._table[row]
        if magnitude > _OUTLYING * entry[_EARLIER]:
            entry[_HIGH_AT] = step
        elif step - entry[_HIGH_AT] > _FORGOTTEN_AFTER:
            entry[_SIZE], entry[_EARLIER] = entry[_EARLIER], 0.0


def _named(row: int) -> str:
    return "the reward" if row < _FIRST_READING else f"reading {row - _FIRST_READING}"
