"""A signal's greens, and the lamps that lead safely from any of them to any other."""

import itertools
import math
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dacnode.basics import Floats, Items
from dacnode.traffic.lamps.clearances import Clearances, rights_of
from dacnode.traffic.lamps.cycle import USUAL_MIN_GREEN, Change, Cycle
from dacnode.traffic.setup import Timing

_USUAL_MAX_RED = 60.0
_ROUNDING = 1e-6


class Conflicts(NamedTuple):
    """From the junction's own shape. Each matrix is by pair of links."""

    crossings: Collection[int]
    foes: Items
    yields: Items
    """Whether the first gives way to the second, where it may go but is not protected."""


class Switch(NamedTuple):
    """From one green to another. Times count from its beginning, and the arrays are by link."""

    lamps: tuple[tuple[float, str], ...]
    """Each state, with its time. The last is the new green."""
    ends: Floats
    """Minus infinity, for a link whose green does not end."""
    starts: Floats
    """Zero, for a link that does not start."""
    lead: Floats
    """How long before the beginning a link that is already red must have ended."""
    all_red: tuple[float, str]
    """When the first link begins to start, and what to show if that has to wait."""
    must_clear: frozenset[int]
    """The links that had the right of way, and cross one that starts."""

    @property
    def length(self) -> float:
        return self.lamps[-1][0]


class SignalPlan:
    """Made from all the programs that a signal runs. Times are whole simulation steps."""

    def __init__(
        self, cycles: Sequence[Cycle], conflicts: Conflicts, timing: Timing, step: float
    ) -> None:
        least = min_greens(cycles)
        self.greens = greens = tuple(least)
        self.rights = rights_of(greens)
        self._step, self._conflicts = step, conflicts
        self.min_greens = self._whole(
            np.maximum(list(least.values()), max(timing.min_green, USUAL_MIN_GREEN))
        )
        self.max_red = timing.max_red or max(_USUAL_MAX_RED, *(c.longest_red for c in cycles))
        changes = [change for cycle in cycles for change in cycle.changes]
        own = Clearances(least, changes, conflicts.crossings, conflicts.foes)
        self._drives = np.array([k not in conflicts.crossings for k in range(len(greens[0]))])
        self._yellow = self._whole(np.maximum(own.yellow, timing.yellow * self._drives))
        self._red_amber, self._apart = self._whole(own.red_amber), own.apart
        all_red = self._whole(np.maximum(own.all_red, timing.all_red))
        self._intergreen = self._yellow[:, None, None] + all_red
        count = range(len(greens))
        self.switches = [[self._switch(old, new) for new in count] for old in count]
        self.towards = (
            _in_order(greens, changes) if timing.keep_order else [list(count)] * len(count)
        )
        """By green and wanted green: the green to show next."""

    def travel_times(self) -> tuple[Floats, Floats]:
        """By green and wanted green: until each link may go, and until the wanted one may end."""
        count = len(self.greens)
        waits, least = np.zeros((count, *self.rights.shape)), np.zeros((count, count))
        for start, wanted in itertools.permutations(range(count), 2):
            green, time = start, 0.0
            while green != wanted:
                onward = self.towards[green][wanted]
                switch, green = self.switches[green][onward], onward
                waits[start, wanted] = np.where(
                    switch.starts > 0, time + switch.starts, waits[start, wanted]
                )
                time += switch.length + self.min_greens[green]
            least[start, wanted] = time
        return waits, least

    def _whole(self, seconds: Floats) -> Floats:
        return np.asarray(np.ceil(seconds / self._step - _ROUNDING) * self._step)

    def _switch(self, old: int, new: int) -> Switch:
        had, gets = self.rights[old], self.rights[new]
        ending, oncoming = self._ending(had, gets)
        starting = (gets > had) | (ending & (gets > 0))
        by_right = self._intergreen
        intergreen = np.where(gets == 2, by_right.max(2), by_right[:, :, 0])
        intergreen[:, had > gets] = by_right[:, had > gets, 0]
        upgraded = (had == 1) & (gets == 2) & ~ending
        intergreen[:, upgraded] = by_right[:, upgraded, 1]
        red_amber = self._red_amber * (starting & ~upgraded)
        intergreen = np.maximum(intergreen, self._yellow[:, None] + red_amber)
        starts = np.maximum(intergreen[ending].max(0, initial=0), red_amber) * starting
        # A link with less to clear keeps its green for longer, as traffic does beside a crossing.
        spare = (starts - intergreen)[:, starting].min(1, initial=math.inf)
        ends = np.where(ending, spare if starting.any() else 0, -math.inf)
        for _ in ends:
            latest = np.where(oncoming, ends[:, None], math.inf).min(0)
            if (ends <= latest).all():
                break
            ends = np.minimum(ends, latest)
        short_by = np.where(self._apart & starting, intergreen - starts, -math.inf).max(1)
        lead = np.where(had == 0, short_by, -math.inf)
        opens = float((starts - red_amber)[starting].min(initial=math.inf))
        times = np.r_[0, ends, ends + self._yellow, starts - red_amber, starts].clip(0).round(3)
        show = partial(self._lamps, old, new, ends)
        lamps = [
            (time, show(starting, starts, red_amber, time)) for time in np.unique(times).tolist()
        ]
        lamps[-1] = lamps[-1][0], self.greens[new]
        all_red = opens, show(np.zeros_like(starting), starts, red_amber, opens)
        crossed = (had == 2) & (gets == 0) & self._conflicts.foes[:, starting].any(1)
        must_clear = frozenset(np.flatnonzero(crossed).tolist())
        return Switch(tuple(lamps), ends, starts, lead, all_red, must_clear)

    def _ending(self, had: Items, gets: Items) -> tuple[Items, Items]:
        """The links that lose their green, and for each the oncoming ones that must end first.

        A driver who is giving way takes a yellow to mean that oncoming traffic has one too. So
        it gets one, even if it is green again afterwards.
        """
        conflicts = self._conflicts
        awaited = (conflicts.yields & (had > 0)) | (conflicts.foes & (had == 2))
        awaited &= np.outer(self._drives & (had == 1), self._drives)
        ending = had > gets
        while (more := awaited[ending].any(0) & ~ending).any():
            ending |= more
        return ending, awaited & ending[:, None]

    def _lamps(
        self,
        old: int,
        new: int,
        ends: Floats,
        starting: Items,
        starts: Floats,
        red_amber: Floats,
        time: float,
    ) -> str:
        before, after = (np.array(list(self.greens[each])) for each in (old, new))
        now, never_green = time + _ROUNDING, self.rights[old] + self.rights[new] == 0
        stopped = np.isfinite(ends) & (now >= ends)
        state = np.where(stopped | (never_green & (before != after)), "r", before)
        state[stopped & (now < ends + self._yellow)] = "y"
        state[starting & (now >= starts - red_amber)] = "u"
        return "".join(np.where(starting & (now >= starts), after, state))


def min_greens(cycles: Sequence[Cycle]) -> dict[str, float]:
    """By green, over all of a signal's programs."""
    least: dict[str, float] = {}
    for cycle in cycles:
        for green, seconds in cycle.min_greens.items():
            least[green] = max(least.get(green, 0), seconds)
    return least


def _in_order(greens: Sequence[str], changes: Sequence[Change]) -> list[list[int]]:
    """The first step of the shortest way through the program. With no way, it goes straight."""
    following: list[list[int]] = [[] for _ in greens]
    for change in changes:
        following[greens.index(change.before)].append(greens.index(change.after))
    towards = []
    for start in range(len(greens)):
        first, queue = {start: start}, [start]
        for at in queue:
            for onward in following[at]:
                if onward not in first:
                    first[onward] = onward if at == start else first[at]
                    queue.append(onward)
        towards.append([first.get(wanted, wanted) for wanted in range(len(greens))])
    return towards
