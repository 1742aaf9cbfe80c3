"""What vehicles tell each other of the roads: how fast they go, and how many they are.

A report is passed on from vehicle to vehicle within milliseconds. So all that can reach each other,
over any number of hops, know the same. A vehicle that loses touch keeps what it had heard.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dacnode.basics import Floats
from dacnode.traffic.vehicles.road_map import RoadMap

_SMOOTHING = 3.0  # seconds
_FADING = 120.0  # seconds in which a delay that no one confirms comes to count 1/e
_SLOWEST = 1.0  # m/s: a queue at a red light will move again


class Reports(NamedTuple):
    """By stretch of road: the mean speed, the number of vehicles, and the time of the report."""

    speeds: Floats
    counts: Floats
    times: Floats

    @classmethod
    def none(cls, roads: RoadMap) -> Reports:
        count = len(roads.stretch_limits)
        return cls(roads.stretch_limits, np.zeros(count), np.full(count, -np.inf))

    @classmethod
    def pooled(cls, held: Iterable[Reports]) -> Reports:
        """The newest for each stretch."""
        pooled, *others = {id(each): each for each in held}.values()
        for other in others:
            is_newer = other.times > pooled.times
            pooled = cls(*(np.where(is_newer, *pair) for pair in zip(other, pooled, strict=True)))
        return pooled

    def updated(self, stretches: np.ndarray, speeds: Floats, now: float) -> Reports:
        """With the stretch and the speed of each vehicle that can be heard."""
        size = len(self.times)
        counts = np.bincount(stretches, minlength=size)
        heard = counts > 0
        means = np.bincount(stretches, speeds, size) / np.maximum(counts, 1)
        share = heard * -np.expm1((self.times - now) / _SMOOTHING)
        return Reports(
            self.speeds + share * (means - self.speeds),
            np.where(heard, counts, self.counts),
            np.where(heard, now, self.times),
        )

    def seconds(self, roads: RoadMap, now: float) -> Floats:
        """The time that each road is expected to take.

        An empty stretch is as slow as it last was, unless the rest of its road is quicker by now.
        """
        slowness = (1 / np.maximum(self.speeds, _SLOWEST) - 1 / roads.stretch_limits).clip(0)
        latest = np.maximum.reduceat(self.times, roads.first_stretches)
        is_latest = self.times == roads.by_stretch(latest)
        usual = roads.by_road(slowness * is_latest) / roads.by_road(1.0 * is_latest)
        slowness = np.where(is_latest, slowness, np.minimum(slowness, roads.by_stretch(usual)))
        delays = roads.by_road(roads.stretch_lengths * slowness)
        faded = delays * np.exp((latest - now) / _FADING)
        return np.asarray(roads.free_seconds + faded)

    def densities(self, roads: RoadMap, now: float) -> Floats:
        """Vehicles a metre of lane."""
        counts = roads.by_road(self.counts * np.exp((self.times - now) / _SMOOTHING))
        return np.asarray(counts / (roads.lengths * roads.lanes))
