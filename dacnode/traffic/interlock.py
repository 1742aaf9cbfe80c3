"""Keeps two signals that stand a few car lengths apart from locking each other for good.

A vehicle that turns into the short road between them waits inside its junction when that road is
full. There it blocks those who are leaving the road the other way. If that happens at both ends,
no green can undo it. So while vehicles are being held up between them, only one may show a risky
green: one that lets traffic into the short road, across a way out of it that is not protected.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from dacnode.traffic.junction import Junction
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import HALTED

_SHORT_ROAD = 30.0  # metres
_MEMORY = 60.0  # seconds after a halt between them; a lock forms quicker than a green can end
_PROTECTED = 2


class _End:
    """One of the two signals. `inward` links lead into the short road, and `outward` out of it."""

    def __init__(self, junction: Junction, inward: list[int], outward: list[int]) -> None:
        self.junction, self._outward = junction, set(outward)
        rights, foes = junction.signal.plan.rights, junction.signal.conflicts.foes
        crossed = (rights[:, inward] > 0) @ foes[np.ix_(inward, outward)]
        self.safe = ~(crossed & (rights[:, outward] < _PROTECTED)).any(1)
        self._served_safely = rights[self.safe].any(0)

    def holds_someone(self) -> bool:
        users = self.junction.users
        return any(user.link in self._outward and user.speed < HALTED for user in users)

    def claim(self) -> tuple[bool, float, bool]:
        """The greater goes first: a risky green too young to end, then the oldest overdue queue."""
        junction = self.junction
        overdue = (
            at
            for link, at in junction.lights.reds.since.items()
            if not self._served_safely[link] and junction.now - at >= junction.signal.plan.max_red
        )
        is_bound = not junction.is_free and not self.safe[junction.lights.green]
        return is_bound, -min(overdue, default=math.inf), junction.is_free

    def regret(self) -> float:
        """The forecast delay that keeping to a safe green would add."""
        allowed = np.array(self.junction.allowed)
        delays = self.junction.delays((allowed | self.safe).tolist())
        return float(delays[self.safe].min() - delays[allowed].min())

    def keep_safe(self) -> None:
        both = self.safe & self.junction.allowed
        self.junction.allowed = (both if both.any() else self.safe).tolist()


class Interlock:
    """Call `restrict` at each look, when both junctions have seen their traffic."""

    def __init__(self, ends: Sequence[_End]) -> None:
        self._ends, self._held_at = ends, -math.inf

    def restrict(self, now: float) -> None:
        ends = self._ends
        if any(end.holds_someone() for end in ends):
            self._held_at = now
        if now > self._held_at + _MEMORY:
            return
        claims = [end.claim() for end in ends]
        if claims[0] == claims[1] and ends[0].junction.is_free:
            yielding = min(ends, key=_End.regret)
        else:
            yielding = ends[claims[1] < claims[0]]
        if yielding.junction.is_free:
            yielding.keep_safe()


def interlocks(junctions: Sequence[Junction]) -> Iterator[Interlock]:
    """For each pair with a short road both ways, if both have a safe green and a risky one."""
    owners = {lane: j for j in junctions for link in j.signal.links for lane in link.entries}
    short: dict[tuple[Junction, Junction], set[str]] = {}
    for junction in junctions:
        for lane, length in itertools.chain(*(link.exits for link in junction.signal.links)):
            if length < _SHORT_ROAD and lane in owners:
                short.setdefault((junction, owners[lane]), set()).add(lane)
    for (one, other), there in short.items():
        if one.signal.name < other.signal.name and (back := short.get((other, one))):
            ends = [
                _End(each, *_links(each.signal, into, out_of))
                for each, into, out_of in ((one, there, back), (other, back, there))
            ]
            if all(end.safe.any() and not end.safe.all() for end in ends):
                yield Interlock(ends)


def _links(signal: Signal, into: Collection[str], out_of: set[str]) -> tuple[list[int], list[int]]:
    links = list(enumerate(signal.links))
    return (
        [number for number, link in links if any(lane in into for lane, _ in link.exits)],
        [number for number, link in links if out_of.intersection(link.entries)],
    )
