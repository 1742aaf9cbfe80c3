"""One signal in one simulation: its lights, what it sees, and that as a row per green."""

import numpy as np

from dacnode.learning.trace import Floats
from dacnode.traffic.lights import Lights, Timing
from dacnode.traffic.roads import GREEN, Signal
from dacnode.traffic.sensing import HALTED, View

FEATURES = (
    "queue",
    "slow",
    "near",
    "far",
    "discharge",
    "blocked",
    "yielding",
    "beyond",
    "kept_queue",
    "kept_near",
    "kept_far",
    "kept_discharge",
    "current",
    "waited",
    "served_loss",
    "other_loss",
    "wave",
)
APPROACH = 100.0


class Junction:
    def __init__(self, signal: Signal, timing: Timing, now: float) -> None:
        self.signal, self.timing = signal, timing
        self.lights = Lights(signal, timing, now)
        lamps = np.array([list(green) for green in signal.greens])
        self.serves = np.isin(lamps, list(GREEN)).astype(float)
        self._yields = (lamps == "g").astype(float)
        self._passes = [
            sum(1 << k for k, lamp in enumerate(link) if lamp != "r") for link in lamps.T
        ]
        self._phases = np.arange(len(lamps))
        self.see(View([], [0] * lamps.shape[1]), now)

    def see(self, view: View, now: float) -> None:
        self.view, self.now = view, now
        self.lights.reds.see_queues({v.link for v in view.vehicles if v.speed < HALTED}, now)

    def allowed(self) -> list[bool]:
        return self.lights.allowed(self.now)

    def reward(self) -> float:
        return -self.view.lost / 100

    def rows(self) -> Floats:
        vehicles, phase = self.view.vehicles, self.lights.phase
        rows = np.zeros((len(self._phases), len(FEATURES)))
        rows[phase, 12] = 1
        if not vehicles:
            return rows
        open_, place, table, free = {}, {}, [], []
        since = self.lights.reds.since
        for distance, link, lane, speed, loss in vehicles:
            entry = self.signal.entries[link][0]
            way = open_[lane] = open_.get(lane, open_.get(entry, -1)) & self._passes[link]
            free.append(way)
            halted = speed < HALTED
            arrival = distance / max(speed, 5)
            place[entry] = leaves = max(place.get(entry, 0) + 2, arrival)
            table.append(
                (
                    halted,
                    loss * (not halted),
                    not halted and arrival < 5,
                    not halted and 5 <= arrival < 12,
                    min(1, max(0, (14 - leaves) / 6)),
                    loss,
                    halted or distance < APPROACH,
                    (self.now - since.get(link, self.now)) / 60 * halted,
                    self.view.beyond[link],
                )
            )
        t = np.array(table, float)
        links = [v.link for v in vehicles]
        served = self.serves[:, links]
        can = served * (np.array(free) >> self._phases[:, None] & 1)
        rows[:, :5] = can @ t[:, :5]
        rows[:, 5] = (served - can) @ t[:, 6]
        rows[:, 6] = (can * self._yields[:, links]) @ t[:, 4]
        rows[:, 7] = can @ (t[:, 4] * t[:, 8]) / 5
        rows[:, 8:12] = (can * can[phase]) @ t[:, [0, 2, 3, 4]]
        rows[:, 13] = can @ t[:, 7]
        rows[:, 16] = served @ t[:, 6]
        np.sqrt(rows, rows)
        rows[:, 14] = can @ t[:, 5] / 10
        rows[:, 15] = t[:, 5].sum() / 10 - rows[:, 14]
        return rows
