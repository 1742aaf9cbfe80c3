"""The topology's network faults, applied where a message arrives: in daemons and the simulator."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from dacnode.basics import digest
from dacnode.learning.randomness import RandomNumbers
from dacnode.settings.fleet import Faults, FleetSettings

_LEAST_HOLD = 0.05  # a reordered message waits up to twice this, or twice the delay, longer
_MOST_SENDERS = 1024  # whose links' states are kept
_AT_ONCE = (0.0,)
_PER_LINK = "loss", "burst", "delay", "jitter", "duplicate", "reorder"


class FaultyLink:
    """Loses, delays and repeats the messages on one link, as the topology's `faults` ask."""

    def __init__(self, faults: Faults, sender: str, receiver: str, seed: int) -> None:
        values: dict[str, float] = {key: getattr(faults, key) for key in _PER_LINK}
        for link in faults.links:
            if link.sender in (None, sender) and link.receiver in (None, receiver):
                values |= {k: getattr(link, k) for k in _PER_LINK if getattr(link, k) is not None}
        loss, burst, self._delay, self._jitter, self._duplicate, self._reorder = values.values()
        # Gilbert's two states, with the same mean loss. A burst of 1 means independent losses.
        self._stay_lost = max(loss, 1 - 1 / burst) if loss else 0.0
        self._get_lost = loss * (1 - self._stay_lost) / (1 - loss) if loss < 1 else 1.0
        self._lost = False
        self._cuts = [
            (cut.at, math.inf if cut.until is None else cut.until)
            for cut in faults.partitions
            if (sender in cut.nodes) != (receiver in cut.nodes)
        ]
        self._stream = RandomNumbers(digest(seed, "faults", sender, receiver))
        self.perfect = not (
            loss or self._delay or self._jitter or self._duplicate or self._reorder or self._cuts
        )

    def delays(self, elapsed: float) -> list[float]:
        """How late each copy of a message arrives. None arrives if it is lost."""
        draw = self._stream.uniform
        self._lost = draw() < (self._stay_lost if self._lost else self._get_lost)
        if self._lost or any(start <= elapsed < end for start, end in self._cuts):
            return []
        delays = []
        for _ in range(1 + (draw() < self._duplicate)):
            delay = max(0.0, self._delay + self._jitter * (2 * draw() - 1))
            if draw() < self._reorder:
                delay += 2 * max(self._delay, _LEAST_HOLD) * draw()
            delays.append(delay)
        return delays


class FaultyLinks:
    """The links into one node, from whichever nodes send to it."""

    def __init__(self, fleet: FleetSettings, receiver: str) -> None:
        self._faults, self._receiver, self._seed = fleet.faults, receiver, fleet.seed
        self.perfect = replace(fleet.faults, crashes=[]) == Faults()
        self._links: dict[str, FaultyLink] = {}

    def delays(self, sender: str, elapsed: float) -> Sequence[float]:
        if self.perfect:
            return _AT_ONCE
        if sender not in self._links:
            if len(self._links) >= _MOST_SENDERS:
                del self._links[next(iter(self._links))]
            self._links[sender] = FaultyLink(self._faults, sender, self._receiver, self._seed)
        return self._links[sender].delays(elapsed)
