"""The few other nodes that one knows of, and the addresses that it keeps trying.

Of those it hears of, a node keeps the ones that come first in an order of its own. That is a fair
sample, however often each is mentioned. Where nodes move, it also keeps the nearest.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from dacnode.basics import digest
from dacnode.peering.messages import MOST_SIGHTINGS, Sighting
from dacnode.settings.position import Point

SAMPLED, _NEAREST = 24, 24
_MOST_REMEMBERED, _MOST_LOST = 512, 4
_LIFETIME = 12  # timeouts
_STAGGER = 0.01  # seconds: nodes that start together do not all call at one moment


@dataclass(slots=True)
class Known:
    """Another node, as it was last heard of."""

    name: str
    address: str
    position: Point | None
    heard_at: float
    rank: int

    def distance(self, point: Point | None) -> float:
        return math.dist(self.position, point) if self.position and point else math.inf


class Directory:
    """Its size does not depend on the fleet's."""

    def __init__(self, name: str, timeout: float, random: Random) -> None:
        self.known: dict[str, Known] = {}
        self.timeout = timeout
        self.seeds: Sequence[str] = ()
        self._name, self._random, self._salt = name, random, random.getrandbits(63)
        self._shunned: dict[str, float] = {}
        self._near: dict[str, float] = {}
        self._retries: dict[str, tuple[float, float]] = {}  # when next, and the gap after that

    def set_seeds(self, seeds: Sequence[str], now: float) -> None:
        first = now + _STAGGER * self._random.random(), self.timeout / 5
        lost = {k: retry for k, retry in self._retries.items() if k not in self.seeds}
        self._retries = lost | {seed: self._retries.get(seed, first) for seed in seeds}
        self.seeds = seeds

    def note(self, sighting: Sighting, now: float) -> None:
        name, heard_at = sighting.name, now - sighting.age
        held = self.known.get(name)
        if name != self._name and heard_at > (held.heard_at if held else self._oldest(now)):
            rank = held.rank if held else digest(self._salt, name)
            self.known[name] = Known(name, sighting.address, sighting.position, heard_at, rank)

    def prune(self, now: float, position: Point | None) -> None:
        oldest = self._oldest(now)
        fresh = [each for each in self.known.values() if each.heard_at > oldest]
        if len(fresh) > SAMPLED:
            near = nearest(fresh, position, _NEAREST) if position else []
            fresh = first_ranked(fresh, SAMPLED) + near
        self.known = {each.name: each for each in fresh}

    def sightings(self, now: float, position: Point | None) -> list[Sighting]:
        """To pass on to a node at `position`."""
        known = list(self.known.values())
        near = nearest(known, position, 2 * MOST_SIGHTINGS // 3) if position else []
        drawn = self._random.sample(known, min(len(known), MOST_SIGHTINGS - len(near)))
        chosen = {each.name: each for each in near + drawn}.values()
        return [Sighting(k.name, k.address, k.position, now - k.heard_at) for k in chosen]

    def shun(self, name: str, until: float) -> None:
        _remember(self._shunned, name, until)

    def is_shunned(self, name: str, now: float) -> bool:
        return self._shunned.get(name, now) > now

    def comes_near(self, name: str, now: float) -> bool:
        """Notes that it is in range, and returns whether it has not been of late."""
        last = self._near.get(name, -math.inf)
        _remember(self._near, name, now)
        return now - last > self.timeout

    def forget(self, name: str, now: float) -> None:
        self.known.pop(name, None)
        self.shun(name, now + _LIFETIME * self.timeout)

    def keep_trying(self, address: str, now: float) -> None:
        """A peer that fell silent may be on the other side of a partition."""
        self._retries[address] = now + self.timeout / 5, self.timeout / 5
        for lost in [k for k in self._retries if k not in self.seeds][:-_MOST_LOST]:
            del self._retries[lost]

    def reached(self, address: str, now: float) -> None:
        if address in self.seeds:
            self._retries[address] = now + self._longest_gap(), math.inf
        else:
            self._retries.pop(address, None)

    def never_try(self, address: str) -> None:
        self._retries.pop(address, None)

    def next_try(self) -> float:
        return min((due for due, _ in self._retries.values()), default=math.inf)

    def due(self, now: float, in_contact: Collection[object]) -> Iterator[str]:
        for address, (due, gap) in list(self._retries.items()):
            if due <= now:
                gap = min(gap, self._longest_gap())
                self._retries[address] = now + gap * self._random.uniform(0.5, 1.5), 2 * gap
                heard_of = any(each.address == address for each in self.known.values())
                if address not in in_contact and not (heard_of and address in self.seeds):
                    yield address

    def _longest_gap(self) -> float:
        """The more nodes it knows, the more seldom it tries, so that no seed is swamped."""
        return self.timeout * max(1, min(len(self.known), SAMPLED) ** 2 / 2)

    def _oldest(self, now: float) -> float:
        return now - _LIFETIME * self.timeout


def _remember(times: dict[str, float], name: str, time: float) -> None:
    times.pop(name, None)
    times[name] = time
    if len(times) > _MOST_REMEMBERED:
        del times[next(iter(times))]


def nearest(known: list[Known], point: Point | None, count: int) -> list[Known]:
    return sorted(known, key=lambda each: each.distance(point))[:count]


def first_ranked(known: list[Known], count: int) -> list[Known]:
    return sorted(known, key=lambda each: each.rank)[:count]
