"""Brings readings and values to the size that a network works with, whatever their units."""

import math

import numpy as np

from dacnode.basics import Singles
from dacnode.learning.outliers import without_outliers

# Standardised readings pass unchanged up to here, and never reach twice this.
LINEAR = _LINEAR = 3.0  # the second name is the C copy
_RESOLUTION = 1e-5  # of a reading's size: a smaller spread is a float32's rounding
_TRIMMED = 0.02  # of the readings at each end are counted as if they lay at that quantile
_TO_DEVIATION = 1.25  # from the mean absolute deviation to the standard one, for a Gaussian


class InputScale:
    """Each input's centre and spread. Far readings are squashed, and do not widen the spread."""

    def __init__(self, centres: Singles, spreads: Singles) -> None:
        self.centres, self.spreads = centres, spreads
        self._centres, self._spreads = centres, spreads

    def standardise(self, readings: Singles, slots: np.ndarray, out: Singles) -> None:
        """Writes each of the rows `slots` of `readings` as a column of `out`."""
        for i in range(readings.shape[1]):
            centre, gain = self._centres[i], self._gain(i)
            for j in range(slots.shape[0]):
                value = (readings[slots[j], i] - centre) * gain
                if abs(value) > _LINEAR:
                    value = math.copysign(_LINEAR * (2.0 - _LINEAR / abs(value)), value)
                out[i, j] = value

    def gains(self) -> list[float]:
        return [self._gain(i) for i in range(len(self.centres))]

    def _gain(self, i: int) -> float:
        centre = self._centres[i]
        spread = self._spreads[i] + _RESOLUTION * abs(centre)
        return float(1.0 / spread if spread > 0.0 else 0.0)

    def follow(self, sample: Singles, share: float) -> None:
        """Moves `share` of the way to the statistics of `sample`, which has a row per reading."""
        ordered = without_outliers(sample)
        cut = int(_TRIMMED * len(ordered))
        low, high = ordered[cut], ordered[len(ordered) - 1 - cut]
        # A flag that is seldom raised has no spread but in its tails.
        trimmed = np.where(low < high, ordered.clip(low, high), ordered)
        self.centres += share * (trimmed.mean(0) - self.centres)
        # Measured from the fleet's centre, so that it covers the differences between nodes.
        spreads = _TO_DEVIATION * np.abs(trimmed - self.centres).mean(0)
        self.spreads += share * (spreads - self.spreads)


class ValueScale:
    """A value is `moments[0] + moments[1] × output`. As those move, the values stay (PopArt)."""

    def __init__(self, moments: Singles, last_layer: Singles) -> None:
        """Column 0 of `last_layer` makes a value, and the last one the size of its error. Any
        between them make differences of values."""
        self._moments, self._last_layer = moments, last_layer
        self._earlier_mean = self._earlier_spread = 0.0

    def follow(self, targets: np.ndarray, share: float) -> float:
        """Moves the scale towards that of `targets`, and puts them on it. Returns their mean."""
        moments, layer, count = self._moments, self._last_layer, targets.shape[0]
        mean, spread = float(moments[0]), float(moments[1])
        total, squares = 0.0, 0.0
        for j in range(count):
            offset = targets[j] - mean
            total += offset
            squares += offset * offset
        moments[0] = mean + share * total / count
        variance = (1.0 - share) * spread * spread + share * squares / count
        moments[1] = max(math.sqrt(variance), 1e3 * _RESOLUTION * abs(mean), 1e-25)
        self._multiply(spread / moments[1])
        layer[layer.shape[0] - 1, 0] += (mean - moments[0]) / moments[1]
        for j in range(count):
            targets[j] = (targets[j] - moments[0]) / moments[1]
        return float(mean + total / count)

    def to_rewards_unit(self) -> None:
        """Until `from_rewards_unit`, the moments and the last layer may each be changed freely."""
        self._earlier_mean, self._earlier_spread = float(self._moments[0]), float(self._moments[1])
        self._multiply(self._earlier_spread)

    def from_rewards_unit(self, mean_counts: bool) -> None:
        """Unless `mean_counts`, a change to the mean leaves the values as they were."""
        layer, mean, spread = self._last_layer, float(self._moments[0]), float(self._moments[1])
        if self._earlier_spread > 0.0 and not mean_counts:
            layer[layer.shape[0] - 1, 0] += self._earlier_mean - mean
        self._multiply(1.0 / spread if spread > 0.0 else 0.0)

    def _multiply(self, factor: float) -> None:
        layer = self._last_layer
        for i in range(layer.shape[0]):
            for k in range(layer.shape[1] - 1):
                layer[i, k] *= factor
