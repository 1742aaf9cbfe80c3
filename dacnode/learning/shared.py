"""The shared vector: all that the exchange knows of a learner's parameters.

Whatever a neighbour sends reaches the learner through this class and no other way. The vector has
a brief part, which is averaged, and may end in potentials, which `tracking.py` explains.
"""

import math
from typing import NamedTuple

import numpy as np

from dacnode.basics import Floats

UNBOUNDED = _UNBOUNDED = 1e30  # what counts as finite; it fits a float32
NEVER_CHANGED = 2**60
_ROUNDING = 1 + 1e-6  # mixing and a float32 wire may round a limit outwards
_FEWEST_TO_TRIM = 3  # neighbours
_TINY = 1e-100
OUT_OF_RANGE, NEAR, FAR = _OUT_OF_RANGE, _NEAR, _FAR = range(3)  # and their C copies


class Section(NamedTuple):
    """A run of values, and how far an honest neighbour's can be from this node's own."""

    end: int
    low: float = -UNBOUNDED
    high: float = UNBOUNDED
    reach: float = 0.0
    relative: float = 0.0
    """Added to the reach: so many times the value `unit_offset` places on."""
    unit_offset: int = 0
    summed: bool = False
    """Whether the reach holds for the sum over the section, and not for each value."""
    weight_power: int = 0
    """The reach of a heavier neighbour grows with this power of its weight."""
    trimmed: bool = False
    """For statistics, which little pulls back: a small push each round would take them anywhere."""
    bits: int = 32
    logarithmic: bool = False
    """How a value is packed under a bandwidth budget."""


class SharedVector:
    """A message has all of `values`, or only the first `brief_size`."""

    def __init__(
        self, values: Floats, sections: list[Section], policy_size: int, policy_unit: float
    ) -> None:
        """`sections` cover the brief part. The first `policy_size` values are the actor's."""
        self.values = self._values = values
        self.brief_size, self.whole_size = sections[len(sections) - 1].end, len(values)
        self.mixes = self.adoptions = 0
        self.sections, self._sections = sections, np.array(sections, float)
        lengths = np.diff([0] + [section.end for section in sections])
        self._trimmed = np.repeat([section.trimmed for section in sections], lengths)
        self._trims = self._trimmed.any()
        self._policy_size, self._policy_unit = policy_size, policy_unit
        self.inflow, self.push = np.zeros((2, self.whole_size - self.brief_size))
        """By potential: the links' net flow, and the node's own mean gradient."""
        self.gradient_size = self.usual_size = 0.0
        """Per unit of declared weight: this node's, and the median of its neighbourhood."""
        self.reward_range = self.usual_range = 0.0
        """The same for the distance from the lowest reward to the highest."""
        self.since_change = self.heard_since_change = NEVER_CHANGED
        """Steps since a task last changed: as this node tells it, and the least that it hears."""
        self.push_square, self.reach = 0.0, sections[0].reach
        self.own_tension = 0.0
        """What one usual task puts on a link of this node, or 0 while that is not known."""
        self.left_out = False
        """Whether the fleet ignores this node."""
        self.mixing_turns = 1.0
        """About how many rounds the graph takes to even a difference out."""

    def set_reach(self, reach: float) -> None:
        """That of the first section, which follows the actor's step."""
        self.reach = self._sections[0, 3] = reach

    def examine(self, values: Floats) -> int:
        """Whether a neighbour's values are `OUT_OF_RANGE`, `NEAR`, or `FAR` from this node's."""
        own, table, start, verdict = self._values, self._sections, 0, _NEAR
        for row in range(table.shape[0]):
            end = int(table[row, 0])
            low, high, reach = table[row, 1] * _ROUNDING, table[row, 2] * _ROUNDING, table[row, 3]
            if table[row, 4] > 0.0 or not _near(values, own, start, end, low, high, reach):
                if not within(values, start, end, low, high):
                    return _OUT_OF_RANGE
                if table[row, 4] == 0.0 or self._mean_reaches(values, start, row) > 1.0:
                    verdict = _FAR
            start = end
        if not within(values, start, values.shape[0], -UNBOUNDED, UNBOUNDED):
            return _OUT_OF_RANGE
        return verdict

    def remoteness(self, values: Floats, weight_ratio: float) -> float:
        """The mean distance in reaches, in the section where that is largest."""
        table, start, largest = self._sections, 0, 0.0
        for row in range(table.shape[0]):
            allowance = math.pow(weight_ratio, table[row, 7])
            largest = max(largest, self._mean_reaches(values, start, row) / allowance)
            start = int(table[row, 0])
        return largest

    def reaches(self) -> Floats:
        """How far each of a neighbour's brief values may be from this node's own."""
        own, table, start, reaches = self._values, self._sections, 0, np.empty(self.brief_size)
        for row in range(table.shape[0]):
            end, offset, total = int(table[row, 0]), int(table[row, 5]), 0.0
            for k in range(start, end):
                total += abs(own[k + offset])
            for k in range(start, end):
                unit = total if table[row, 6] > 0.0 else abs(own[k + offset])
                reaches[k] = table[row, 3] + table[row, 4] * (unit if unit > 0.0 else _UNBOUNDED)
            start = end
        return np.asarray(reaches)

    def within_reach(self, values: Floats, reaches: Floats) -> Floats:
        """A neighbour's values, with any that are too far brought in to the edge of the reach."""
        own, limited = self._values, np.empty(self.brief_size)
        for k in range(self.brief_size):
            limited[k] = max(own[k] - reaches[k], min(own[k] + reaches[k], values[k]))
        return np.asarray(limited)

    def trim(self, terms: list[tuple[Floats, float]]) -> list[tuple[Floats, float]]:
        """Moves the highest and lowest of each trimmed value in to the next, if that is not 0."""
        if not self._trims or len(terms) < _FEWEST_TO_TRIM:
            return terms
        copies = np.array([values[: self.brief_size] for values, _ in terms])
        ordered = np.sort(np.vstack([self.values[self._trimmed], copies[:, self._trimmed]]), 0)
        second = ordered[len(terms) - 1]
        highest = np.where(second == 0, ordered[len(terms)], second)
        copies[:, self._trimmed] = copies[:, self._trimmed].clip(ordered[1], highest)
        return [(copies[k], terms[k][1]) for k in range(len(terms))]

    def mix(self, terms: list[tuple[Floats, float]], factor: float) -> None:
        """Eq. 20, over pairs of a neighbour's values and its weight, times `factor`."""
        own_weight = 1.0
        for _, weight in terms:
            own_weight -= weight * factor
        for values, weight in terms:  # the node's own weight goes in with the first
            _blend(self._values, values, self.brief_size, own_weight, weight * factor)
            own_weight = 1.0
        self.mixes += len(terms) > 0

    def add_flow(self, values: Floats, weight: float) -> float:
        """Returns how much of this node's push the neighbour's potentials are set against."""
        own, first, against = self._values, self.brief_size, 0.0
        inflow, push = self.inflow, self.push
        for k in range(inflow.shape[0]):
            difference = values[first + k] - own[first + k]
            inflow[k] += weight * difference
            against -= difference * push[k]
        return against / self.push_square if self.push_square > 0.0 else 0.0

    def adopt(self, values: Floats) -> None:
        """Replaces the whole vector."""
        self.values[:] = values
        self.inflow[:] = 0.0
        self.adoptions += 1

    def distance(self, values: Floats) -> float:
        """The largest difference in a weight of the actor."""
        largest = 0.0
        for k in range(self._policy_size):
            largest = max(largest, abs(self._values[k] - values[k]))
        return largest / self._policy_unit

    def _mean_reaches(self, values: Floats, start: int, row: int) -> float:
        """A value with no unit yet, as a flag's spread before it is first raised, is not judged."""
        own, table = self._values, self._sections
        end, reach, relative = int(table[row, 0]), table[row, 3], table[row, 4]
        offset, summed = int(table[row, 5]), table[row, 6] > 0.0
        total, own_units, their_units = 0.0, 0.0, 0.0
        for k in range(start, end):
            difference = abs(values[k] - own[k])
            own_unit, their_unit = abs(own[k + offset]), abs(values[k + offset])
            own_units, their_units = own_units + own_unit, their_units + their_unit
            if summed:
                total += difference
            elif own_unit > 0.0 or reach > 0.0:
                total += difference / (reach + relative * min(own_unit, their_unit) + _TINY)
        if not summed:
            return total / max(1, end - start)
        return total / (relative * min(own_units, their_units) + _TINY) if own_units > 0.0 else 0.0


def within(values: Floats, start: int, end: int, low: float, high: float) -> bool:
    """False for NaN too. It has no early exit, so that the compiler can vectorise it."""
    outside = 0.0
    for k in range(start, end):
        outside = outside if (values[k] >= low) & (values[k] <= high) else 1.0
    return outside == 0.0


def _near(
    values: Floats, own: Floats, start: int, end: int, low: float, high: float, reach: float
) -> bool:
    """The usual case, in one pass: in range, and within reach."""
    outside = 0.0
    for k in range(start, end):
        fits = (values[k] >= low) & (values[k] <= high) & (abs(values[k] - own[k]) <= reach)
        outside = outside if fits else 1.0
    return outside == 0.0


def _blend(own: Floats, values: Floats, count: int, own_weight: float, weight: float) -> None:
    for k in range(count):
        own[k] = own_weight * own[k] + weight * values[k]
