"""Decides each round whose values to use: those of neighbours that could be honest.

A link is out of line if it is beyond what an honest node could do, and also well beyond this
node's other links. That can be a leap, or a steady pull that only an average shows. A link's
tension is the distance between the potentials at its ends, summed over the weights.
"""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from dacnode.basics import Floats, lower_median
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector
from dacnode.learning.tracking import MOST_RATIO

_MOST_RATIO = MOST_RATIO  # the C copy
_FAR_OUT, _STEADY, _MOST_FLOW = 3.0, 2.0, 1.2  # times the other links' median distance
_LEAP = 2.0  # reaches, or times the recent tension
_FEWEST_OTHERS = 3
_REMOTENESS, _TENSION = attrgetter("remoteness"), attrgetter("offset.tension")
_WEIGHTS, _FLOW = attrgetter("offset.weights"), attrgetter("offset.potentials")
_MOST_PULL = 2.0  # times the largest gradient that a node's weight allows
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
        for link in links if self._neighbours.fixed else ():
            by_weights, by_potentials = self._pulls_weights(link), self._pulls_potentials(link)
            link.pulls = by_weights or by_potentials
            most_flow = (
                by_potentials and self._can_locate(link) and self._exceeds(link, _FLOW, _MOST_FLOW)
            )
            link.stands_out = by_weights or most_flow

    def judge(self, fleet_steps: int, apart: int) -> bool:
        """Sets each link's `trusted`, and returns whether any has changed."""
        neighbours, doubts, changed = self._neighbours, False, False
        for link in neighbours.mixed:
            doubts |= link.far
        if doubts:
            for link in neighbours.mixed:
                if link.values is not None:
                    link.remoteness = self._shared.remoteness(link.values, link.weight_ratio)
        for link in neighbours.mixed:
            trusted = link.values is not None and not link.is_apart(fleet_steps, apart)
            if trusted:
                trusted = self._judge(link)
            changed |= trusted != link.trusted
            link.trusted = trusted
        return changed

    def strain(self, link: Link) -> float:
        """A link's tension, over the most that the neighbour's own task could put on it."""
        size = max(self._shared.usual_size, self._shared.usual_range)
        most = _MOST_PULL * _MOST_RATIO * size * link.tension_per_size
        return link.offset.tension / most if most > 0.0 else 0.0

    def _judge(self, link: Link) -> bool:
        conduct, case, strain = link.conduct, link.conduct.case, self.strain(link)
        strained = strain > 1.0
        beyond = (link.far and self._exceeds(link, _REMOTENESS, _FAR_OUT)) or (
            strained and self._exceeds(link, _TENSION, _FAR_OUT)
        )
        # The border between honest camps gets steep too, but by degrees.
        link.leapt &= link.far or strained
        if link.far and not link.was_far:
            link.leapt |= bool(np.abs(self._in_reaches(link)).max() > _LEAP)
        if strained:
            link.leapt |= link.offset.tension > _LEAP * link.offset.potentials
            link.leapt |= strain > self._neighbours.reachable
        link.was_far = link.far
        conduct.judge(beyond and link.leapt, beyond or link.pulls, beyond or link.stands_out)
        if conduct.wanting and self._neighbours.fixed:
            conduct.charge(self._direction(link, beyond))
        if conduct.case != case:
            self._neighbours.accuse()
        return conduct.is_mixed(beyond and link.leapt, _HEARING_ROUNDS + 2 * self._neighbours.span)

    def _in_reaches(self, link: Link) -> Floats:
        assert link.values is not None
        shared, brief = self._shared, slice(self._shared.brief_size)
        return (link.values[brief] - shared.values[brief]) / shared.reaches()

    def _pulls_weights(self, link: Link) -> bool:
        """Honest weights differ too while the flows are still growing, but over many links."""
        beyond = link.offset.largest > _STEADY_REACH * self._shared.reach
        return beyond and self._can_locate(link) and self._exceeds(link, _WEIGHTS, _STEADY)

    def _pulls_potentials(self, link: Link) -> bool:
        size = max(link.gradient_size, self._shared.usual_size) * link.tension_per_size
        return link.offset.potentials > _STEADY_PULL * size > 0.0

    def _direction(self, link: Link, beyond: bool) -> Floats:
        """Where the neighbour stands from this node, in each part that is out of line."""
        shared, own, brief = self._shared, self._shared.values, self._shared.brief_size
        direction = np.zeros(shared.whole_size)
        if not beyond:
            weights, potentials = link.offset.means()
            direction[: len(weights)] = _scaled(weights) * self._pulls_weights(link)
            direction[brief:] = _scaled(potentials) * self._pulls_potentials(link)
            return direction
        if link.far:
            direction[:brief] = _scaled(self._in_reaches(link))
        if self.strain(link) > 1.0 and link.whole is not None:
            direction[brief:] = _scaled(link.whole[brief:] - own[brief:])
        return direction

    def _can_locate(self, link: Link) -> bool:
        """With fewer links, a node that passes a pull on looks like its source."""
        return len(self._others(link)) >= _FEWEST_OTHERS

    def _exceeds(self, link: Link, distance: Callable[[Link], float], times: float) -> bool:
        """Whether it is so many `times` the others' median, and its pull does not just pass by.

        One that does is as strong on a link to this node's other side.
        """
        others, own = self._others(link), distance(link)
        if not others or own <= times * lower_median([distance(each) for each in others]):
            return False
        rivals = [each for each in others if distance(each) >= own and not each.conduct.convicted]
        for each in rivals:
            if np.dot(self._side(link, distance), self._side(each, distance)) <= 0.0:
                return False
        return True

    def _side(self, link: Link, distance: Callable[[Link], float]) -> Floats:
        if distance is _REMOTENESS:
            return self._in_reaches(link)
        return link.offset.means()[0 if distance is _WEIGHTS else 1]

    def _others(self, link: Link) -> list[Link]:
        return [k for k in self._neighbours.mixed if k is not link and k.values is not None]


def _scaled(differences: Floats) -> Floats:
    return differences / (float(np.abs(differences).max(initial=0.0)) or 1.0)


def _usual(sizes: list[float]) -> float:
    """A node that has not yet had a reward says nothing about their size."""
    return lower_median([size for size in sizes if size > 0.0] or [0.0])
