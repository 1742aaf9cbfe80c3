"""One signal in one simulation: its lights, what it sees, and that as a row per green.

The columns mean the same at every junction, which is what lets signals share their weights.
"""

import numpy as np

from dacnode.basics import Floats
from dacnode.traffic.lights import Lights, Timing
from dacnode.traffic.roads import GREEN, Signal
from dacnode.traffic.sensing import HALTED, View

FEATURES = (
    # Of the vehicles that the green would let go:
    "halted",
    "near",
    "far",
    "discharge",
    "waited",
    "beyond",
    # Of those, the ones that may go already, and the ones that would have to give way:
    "kept_halted",
    "kept_near",
    "kept_discharge",
    "yielding_halted",
    "yielding_discharge",
    # Of all vehicles in view:
    "demand",
    "current",
    "served_loss",
    "other_loss",
)
DEMAND_RANGE = 100.0
_HEADWAY = 2.0  # seconds between vehicles that leave a queue
_SLOWEST = 5.0  # m/s, when judging how soon a vehicle can reach the line
_ALL = -1


class Junction:
    def __init__(self, signal: Signal, timing: Timing, now: float) -> None:
        self.signal, self._timing = signal, timing
        self.lights = Lights(signal, timing, now)
        self.serves = np.array([[lamp in GREEN for lamp in g] for g in signal.greens], float)
        # By link, a bit per green: it may go, and it has the right of way.
        self._goes, self._leads = (
            [
                sum(1 << k for k, lamp in enumerate(lamps) if lamp in letters)
                for lamps in zip(*signal.greens, strict=True)
            ]
            for letters in ("GgsoO", "GO")
        )
        self.see(View([], [0] * len(self._goes)), now)

    def see(self, view: View, now: float) -> None:
        self.view, self.now = view, now
        queued = {v.link for v in view.vehicles if v.speed < HALTED and v.distance >= 0}
        self.lights.reds.see_queues(queued, now)

    def allowed(self) -> list[bool]:
        return self.lights.allowed(self.now)

    def reward(self) -> float:
        """Minus the mean number of vehicles being delayed, in tens."""
        return -self.view.lost / self._timing.interval / 10

    def demand(self) -> Floats:
        """By green: the halted and approaching vehicles whose movement it serves."""
        vehicles = (v for v in self.view.vehicles if v.distance >= 0)
        links = [v.link for v in vehicles if v.speed < HALTED or v.distance <= DEMAND_RANGE]
        demand: Floats = self.serves[:, links].sum(1)
        return demand

    def rows(self) -> Floats:
        """Counts enter as square roots, so that busy and quiet junctions are alike in scale."""
        phase = self.lights.phase
        rows = np.zeros((len(self.serves), len(FEATURES)))
        rows[phase, 12] = 1
        if self.view.vehicles:
            goes, leads = self._ways()
            counts = self._counts()
            rows[:, :6] = goes @ counts[:, :6]
            rows[:, 6:9] = (goes * goes[phase]) @ counts[:, [0, 1, 3]]
            rows[:, 9:11] = (goes - leads) @ counts[:, [0, 3]]
            rows[:, 11] = self.demand()
            np.sqrt(rows, rows)
            # The critic needs the total loss, and sees only the rows' mean and largest.
            rows[:, 13], rows[:, 14] = goes @ counts[:, 6], (1 - goes) @ counts[:, 6]
        return rows.round(3)

    def _ways(self) -> tuple[Floats, Floats]:
        """By green and vehicle: it and all ahead of it may go; and with the right of way."""
        ahead: dict[str, tuple[int, int]] = {}
        ways = []
        for distance, link, lane, _, _ in self.view.vehicles:
            entry = self.signal.entries[link][0]
            goes, leads = ahead.get(lane) or ahead.get(entry, (_ALL, _ALL))
            ways.append((goes & self._goes[link], leads & self._leads[link]))
            if distance >= 0:
                ahead[lane] = ways[-1]
        bits = np.array(ways, np.int64).T[:, None]
        goes_by_green, leads_by_green = (bits >> np.arange(len(self.serves))[:, None] & 1).astype(
            float
        )
        return goes_by_green, leads_by_green

    def _counts(self) -> Floats:
        """By vehicle: what it adds to the first six features, and its loss."""
        interval, since = self._timing.interval, self.lights.reds.since
        free_at: dict[str, float] = {}
        counts = []
        for distance, link, _, speed, loss in self.view.vehicles:
            entry = self.signal.entries[link][0]
            halted, arrives = speed < HALTED, distance / max(speed, _SLOWEST)
            leaves = free_at[entry] = max(free_at.get(entry, 0) + _HEADWAY, arrives)
            discharge = min(1, max(0, (1.4 - leaves / interval) / 0.6))  # a half at 1.1 intervals
            near = not halted and arrives < interval / 2
            far = not (halted or near) and arrives < 1.2 * interval
            waited = halted * (self.now - since.get(link, self.now)) / 60
            beyond = discharge * self.view.beyond[link] / 5
            counts.append((halted, near, far, discharge, waited, beyond, loss / 10))
        return np.array(counts, float)
