"""The safety times that a signal's own programs keep, by link and by pair of links."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from dacnode.basics import Floats, Items
from dacnode.traffic.lamps.cycle import GREEN, RIGHTS, YELLOW, Change

_USUAL_YELLOW = 3.0  # for a program that has none at all


def rights_of(states: Collection[str]) -> Items:
    """By state and link: 0 for no right, 1 for giving way, and 2 for the right of way."""
    return np.array([[RIGHTS.get(lamp, 0) for lamp in state] for state in states])


class _Timeline:
    """When each link's green ends, and each of its rights begins, in one change of a program."""

    def __init__(self, change: Change) -> None:
        states = [change.before, *(state for state, _ in change.between), change.after]
        seconds = np.array([0, *(each for _, each in change.between), 0], float)
        lamps, rights = np.array([list(state) for state in states]), rights_of(states)
        self.change, self.length = change, float(seconds.sum())
        self.yellow: Floats = seconds @ np.isin(lamps, list(YELLOW))
        self.red_amber: Floats = seconds @ (lamps == "u")
        self.ends = np.full(rights.shape[1], np.nan)
        self.starts = np.full((rights.shape[1], 2), np.nan)  # of any green, and of a protected one
        for time, old, new in zip(seconds.cumsum(), rights, rights[1:], strict=False):
            self.ends[(old > 0) & (new == 0)] = time
            for right in 0, 1:
                self.starts[(old <= right) & (new > right), right] = time


class Clearances:
    """`all_red[a, b, right]` is from the end of a's yellow until b gains that right.

    A crossing has no yellow, so its whole clearance is there. Where a program changes straight
    from a to b, the time is that program's. Any other pair takes the longest that either has.
    """

    def __init__(
        self,
        min_greens: dict[str, float],
        changes: Sequence[Change],
        crossings: Collection[int],
        foes: Items,
    ) -> None:
        self._min_greens = min_greens
        self._timelines = timelines = [_Timeline(change) for change in changes]
        green = rights_of(min_greens) > 0
        links = green.shape[1]
        self.apart: Items = ~(green.T @ green)
        """By pair of links: whether no green has both."""
        drives = np.array([link not in crossings for link in range(links)])
        yellow = np.max([each.yellow for each in timelines], axis=0)
        usual = yellow.max() or _USUAL_YELLOW
        self.yellow: Floats = np.where(drives & (yellow == 0), usual, yellow)
        self.red_amber: Floats = np.max([each.red_amber for each in timelines], axis=0)

        stated = np.full((links, links, 2), np.nan)
        before = np.full(links, np.nan)  # the time for which nothing moves before a link's start
        for each in timelines:
            stopped = each.ends + each.yellow
            gaps = np.maximum(each.starts[None] - stopped[:, None, None], 0)
            stated = np.fmax(stated, gaps)
            shortest = np.fmin.reduce(gaps[drives], axis=(0, 2), initial=np.nan)
            before = np.fmax(before, shortest)
        usual = np.fmax.reduce(before, initial=0)
        before = np.where(np.isnan(before), usual, before)
        after = np.fmax.reduce(stated, axis=(1, 2))
        after = np.where(np.isnan(after), usual, after)
        for link in crossings:
            after[link] = max(after[link], self._walking_time(link, foes[link] & self.apart[link]))
        otherwise = np.maximum.outer(after, before)
        self.all_red: Floats = np.where(np.isnan(stated), otherwise[:, :, None], stated)

    def _walking_time(self, crossing: int, conflicting: Items) -> float:
        """The least time that the programs leave between its green and traffic across it."""

        def until_conflict(timeline: _Timeline, passed: frozenset[str]) -> float:
            first = float(np.fmin.reduce(timeline.starts[conflicting, 0], initial=math.inf))
            green = timeline.change.after
            if first < math.inf or green in passed or green[crossing] in GREEN:
                return first
            onward = (each for each in self._timelines if each.change.before == green)
            later = min((until_conflict(each, passed | {green}) for each in onward), default=first)
            return timeline.length + self._min_greens[green] + later

        times = (
            until_conflict(each, frozenset()) - each.ends[crossing] - each.yellow[crossing]
            for each in self._timelines
            if each.ends[crossing] >= 0
        )
        return float(min(filter(math.isfinite, times), default=0))
