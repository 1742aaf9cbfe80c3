"""A signal's reward: the time that the people in its view lose."""

import math
from collections.abc import Hashable

from dacnode.traffic.sensing.view import RoadUser

_HORIZON = 30.0  # seconds in which a later loss comes to count 1/e
_ACCELERATION = 2.0  # m/s²
_UNIT = 100.0  # person-seconds


class Loss:
    """Call `see` at every look, and `settle` at each decision."""

    def __init__(self, now: float) -> None:
        self._settled_at = self._seen_at = now
        self._lost = self._rate = 0.0
        self._owed: dict[Hashable, float] = {}

    def see(self, users: list[RoadUser], now: float) -> None:
        """Whoever slows down is charged at once for getting back to speed, out of view or not."""
        before, rate, charged = self._owed, 0.0, 0.0
        owed: dict[Hashable, float] = {}
        for _, _, _, speed, top_speed, people, name in users:
            slowness = max(0.0, 1.0 - speed / top_speed)
            rate += people * slowness
            owes = people * slowness * slowness * top_speed / (2 * _ACCELERATION)
            owed[name] = owes
            charged += owes - before.get(name, owes)
        lost = charged + (now - self._seen_at) * (rate + self._rate) / 2
        self._lost += lost * math.exp((self._settled_at - self._seen_at) / _HORIZON)
        self._owed, self._rate, self._seen_at = owed, rate, now

    def settle(self) -> tuple[float, float]:
        """The reward since the last decision, and the discount for the time that has passed."""
        reward = -self._lost / _UNIT
        discount = math.exp((self._settled_at - self._seen_at) / _HORIZON)
        self._lost, self._settled_at = 0.0, self._seen_at
        return round(reward, 4), round(max(discount, 1e-4), 4)
