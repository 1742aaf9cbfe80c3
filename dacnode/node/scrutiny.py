"""Decides each round whose values to use: those of neighbours that could be honest.

A link is out of line if it is beyond what an honest node could do, and also well beyond this
node's other links. That can be sudden, or a steady pull that only an average shows.
"""

from dacnode.basics import lower_median
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector
from dacnode.learning.tracking import MOST_RATIO

_MOST_RATIO = MOST_RATIO  # the C copy
_SUDDEN, _STEADY = 3.0, 2.0  # times the other links' distance
_SUDDEN_PULL = 2.0  # times the largest gradient that a node's weight allows
_STEADY_PULL = 3.0  # times the gradient that it declares; its links do not share that evenly
_STEADY_REACH = 0.12  # of the reach: with tracking, honest weights have no lasting offset
_HEARING_ROUNDS = 16  # and two more for each hop


class Scrutiny:
    """Call `measure` when there are new potentials, and `judge` once a round."""

    def __init__(self, shared: SharedVector, neighbours: Neighbours) -> None:
        self._shared, self._neighbours = shared, neighbours

    def measure(self) -> None:
        shared, links = self._shared, self._neighbours.mixed
        sizes, ranges = [shared.gradient_size], [shared.reward_range]
        for link in links:
            sizes.append(link.gradient_size)
            ranges.append(link.reward_range)
            if link.whole is not None and link.whole is not link.measured:
                link.offset.follow(link.whole, shared.values, shared.whole_size - shared.brief_size)
                link.measured = link.whole
        shared.usual_size, shared.usual_range = _usual(sizes), _usual(ranges)
        for link in links:
            link.pulls = self._pulls_steadily(link)

    def judge(self, fleet_steps: int, apart: int) -> bool:
        """Sets each link's `trusted`, and returns whether any has changed."""
        neighbours, doubts, changed = self._neighbours, False, False
        for link in neighbours.mixed:
            doubts |= link.far or self.strain(link) > 1.0
        if doubts:
            for link in neighbours.mixed:
                if link.values is not None:
                    remoteness = self._shared.remoteness(link.values, link.weight_ratio)
                    link.remoteness = max(remoteness, self.strain(link))
        for link in neighbours.mixed:
            trusted = link.values is not None and not link.is_apart(fleet_steps, apart)
            if trusted:
                accused, sudden = link.conduct.accused, doubts and self._has_leapt(link)
                hearing = _HEARING_ROUNDS + 2 * neighbours.span
                trusted = link.conduct.judge(sudden, link.pulls, hearing)
                if link.conduct.accused != accused:
                    neighbours.accuse()
            changed |= trusted != link.trusted
            link.trusted = trusted
        return changed

    def strain(self, link: Link) -> float:
        """A link's tension, over the most that the neighbour's own task could put on it."""
        size = max(self._shared.usual_size, self._shared.usual_range)
        most = _SUDDEN_PULL * _MOST_RATIO * size * link.tension_per_size
        return link.offset.tension / most if most > 0.0 else 0.0

    def _has_leapt(self, link: Link) -> bool:
        if not (link.far or self.strain(link) > 1.0):
            return False
        others = [each.remoteness for each in self._others(link)]
        return bool(others) and link.remoteness > _SUDDEN * lower_median(others)

    def _pulls_steadily(self, link: Link) -> bool:
        shared, offset = self._shared, link.offset
        size = max(link.gradient_size, shared.usual_size) * link.tension_per_size
        by_weights = offset.largest > _STEADY_REACH * shared.reach
        by_potentials = offset.potentials > _STEADY_PULL * size > 0.0
        if not (by_weights or by_potentials):
            return False
        others = [each.offset for each in self._others(link)]
        if len(others) < 3:  # with fewer, a node that passes a pull on looks like its source
            return False
        weights = lower_median([each.weights for each in others])
        potentials = lower_median([each.potentials for each in others])
        return (by_weights and offset.weights > _STEADY * weights) or (
            by_potentials and offset.potentials > _STEADY * potentials
        )

    def _others(self, link: Link) -> list[Link]:
        return [k for k in self._neighbours.mixed if k is not link and k.values is not None]


def _usual(sizes: list[float]) -> float:
    """A node that has not yet had a reward says nothing about their size."""
    return lower_median([size for size in sizes if size > 0.0] or [0.0])
