"""What a signal remembers from one look to the next."""

import math
from collections.abc import Hashable

import numpy as np

from dacnode.basics import Items
from dacnode.traffic.forecast import MOST_USERS
from dacnode.traffic.lamps.lights import Lights
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import HALTED, RoadUser

_STANDING = HALTED  # the C copy
_ACCELERATION = 2.0  # m/s²
_FLOW_MEMORY = 600.0  # seconds
_SPILL_MEMORY = 30.0
_CRAWLING = 2.0  # m/s
_NOTICE_SHARE = 0.05
_DOUBLING_WAIT, _MOST_URGENT = 30.0, 10.0  # seconds lost, after which a second counts twice
_DOUBLING_SPILL = 100.0  # metres of queue beyond a road's storage that do the same
_SETTLED, _AT_THE_LINE = 4.0, 5.0  # seconds of green, and metres


class History:
    """Call `follow` at every look. The arrays are by link."""

    def __init__(self, signal: Signal, lights: Lights, now: float) -> None:
        links = len(signal.links)
        self.lost = 0.0
        """The person-seconds lost in view since the look before, each at its urgency."""
        self.vehicles, self.people, self.notice = np.zeros((3, links))
        """Recent arrivals, and how many seconds before the line they came into view."""
        self.watched = 0.0
        """The seconds that those arrivals came in."""
        self.stalled: Items = np.zeros(links, np.uint8)
        """Its first vehicle stands, though it has had the right of way for a while."""
        self.wedged: Items = np.zeros(links, np.uint8)
        """A vehicle of its own is stuck inside the junction, in the way of others."""
        self._spill, self._reach = np.zeros((2, links))
        self._storage = np.array([link.storage for link in signal.links])
        roads = [link.approach for link in signal.links]
        self._approach: Items = np.array([roads.index(road) for road in roads], np.intp)
        self._inside: Items = np.zeros(links, np.uint8)
        self._lights, self._rights = lights, signal.plan.rights.astype(np.intp)
        self._foes = signal.conflicts.foes.astype(np.uint8)
        self._followed_at, self._loss_rate = now, 0.0
        self._known: dict[Hashable, tuple[float, float]] = {}
        self.urgency = np.ones(MOST_USERS)
        """By road user: what its lost second counts for. A long wait, or a queue across other
        roads, stands for people further back whom the signal cannot see."""

    def follow(self, users: list[RoadUser], now: float) -> None:
        """Whoever slows down is charged at once for getting back to speed, in view or not."""
        seconds, self._followed_at = now - self._followed_at, now
        fading, green = math.exp(-seconds / _FLOW_MEMORY), self._lights.green
        settled = now - self._lights.green_at >= _SETTLED
        self.watched = fading * self.watched + seconds
        for link in range(self.vehicles.shape[0]):
            self.vehicles[link] *= fading
            self.people[link] *= fading
            self.stalled[link] = self._inside[link] = 0
        self._measure_spill(users, seconds)
        before, rate, charged = self._known, 0.0, 0.0
        self._known = {}
        for k in range(len(users)):
            distance, link, _, speed, top_speed, people, name = users[k]
            slowness = max(0.0, 1.0 - speed / top_speed)
            owes = people * slowness * slowness * top_speed / (2 * _ACCELERATION)
            waited = 0.0
            if (known := before.get(name)) is not None:
                owed, waited = known
                charged += owes - owed
                waited += seconds * slowness
            elif distance >= 0.0:
                self._arrive(link, people, time_to_line(distance, speed, top_speed))
            self._known[name] = owes, waited
            spill = self._spill[self._approach[link]]
            urgency = min(_MOST_URGENT, 1.0 + waited / _DOUBLING_WAIT) * (
                1.0 + spill / _DOUBLING_SPILL
            )
            rate += urgency * people * slowness
            if k < self.urgency.shape[0]:
                self.urgency[k] = urgency
            if speed < _STANDING and distance < 0.0:
                self._inside[link] = 1
            elif speed < _STANDING and distance < _AT_THE_LINE and settled:
                self.stalled[link] = self._rights[green, link] == 2
        self.lost, self._loss_rate = charged + seconds * (rate + self._loss_rate) / 2, rate
        self._find_wedged(green, settled)

    def _measure_spill(self, users: list[RoadUser], seconds: float) -> None:
        """How far each road's queue has lately reached back across other people's way."""
        for link in range(self._reach.shape[0]):
            self._reach[link] = 0.0
        for k in range(len(users)):
            distance, link, _, speed, _, _, _ = users[k]
            if speed < _CRAWLING:
                road = self._approach[link]
                self._reach[road] = max(self._reach[road], distance - self._storage[link])
        share = min(1.0, seconds / _SPILL_MEMORY)
        for link in range(self._reach.shape[0]):
            self._spill[link] += share * (self._reach[link] - self._spill[link])

    def _arrive(self, link: int, people: float, notice: float) -> None:
        self.vehicles[link] += 1.0
        self.people[link] += people
        share = max(_NOTICE_SHARE, 1.0 / self.vehicles[link])
        self.notice[link] += share * (notice - self.notice[link])

    def _find_wedged(self, green: int, settled: bool) -> None:
        """A turning vehicle usually leaves when its green ends, and is in no one's way before."""
        for link in range(self.wedged.shape[0]):
            self.wedged[link] &= self._inside[link]
            if self._inside[link] and settled:
                self.wedged[link] |= self._rights[green, link] == 0
                for other in range(self.wedged.shape[0]):
                    self.wedged[link] |= self._foes[link, other] & self.stalled[other]


def time_to_line(distance: float, speed: float, top_speed: float) -> float:
    """If nothing were in its way."""
    top_speed = max(top_speed, speed)
    to_speed_up = (top_speed * top_speed - speed * speed) / (2 * _ACCELERATION)
    if distance < to_speed_up:
        return (math.sqrt(speed * speed + 2 * _ACCELERATION * distance) - speed) / _ACCELERATION
    return (top_speed - speed) / _ACCELERATION + (distance - to_speed_up) / top_speed
