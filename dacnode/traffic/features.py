"""What a signal sees, as a row of numbers for each of its greens.

The columns mean the same at every junction, which is what lets signals share their weights.
"""

import math
from collections.abc import Sequence

import numpy as np

from dacnode.basics import Floats, Items
from dacnode.traffic.forecast import MOST_USERS, Forecast
from dacnode.traffic.history import History, time_to_line
from dacnode.traffic.lamps.lights import Lights
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import HALTED, RoadUser

FEATURES = (
    # Of the people whom the green would let go:
    *("halted", "near", "far", "discharge", "waited", "beyond"),
    # Of those, the ones who may go already, and the ones who would have to give way:
    *("kept_halted", "kept_near", "kept_discharge", "yielding_halted", "yielding_discharge"),
    # Of all in view:
    *("demand", "current", "served_loss", "other_loss"),
    # From the forecast:
    *("saving", "regret", "current_load"),
)
_HALTED, _NEAR, _FAR, _DISCHARGE, _WAITED, _BEYOND = range(6)
_KEPT_HALTED, _KEPT_NEAR, _KEPT_DISCHARGE, _YIELDING_HALTED, _YIELDING_DISCHARGE = range(6, 11)
_DEMAND, _CURRENT, _SERVED_LOSS, _OTHER_LOSS, _SAVING, _REGRET, _CURRENT_LOAD = range(11, 18)

DEMAND_RANGE = _DEMAND_RANGE = 100.0  # metres; the second names are the C copies
_STANDING = HALTED
_SOON, _LATER = 5.0, 12.0  # seconds to the line
_HEADWAY = 2.0
_CALL = 4.0  # seconds before a change would have to begin, for a road user not to wait
_CLOSE, _CLOSE_SHARE = 4.0, 0.05  # person-seconds, and a share of the best forecast
# In a jam the view stays full whatever is chosen, so the reward cannot teach a policy to do better.
_WIDEST_CLOSE = 15.0
_SAVING_UNIT, _REGRET_SCALE = 30.0, 3.0  # so that the forecast outweighs the counts at first
_SLOW = 0.5  # of its top speed
_MOST_SEEN = MOST_USERS // 2
_EXPECTED_EVERY, _EXPECTED_BATCHES = 10.0, 3  # seconds
_EMPTY_START = 60.0  # seconds with no arrivals, so that the first few are not taken for a flood
_FEWEST_EXPECTED = 0.1  # vehicles in a batch


class Features:
    """Call `see` at each decision, and then `called` or `rows`."""

    def __init__(self, signal: Signal, lights: Lights, history: History, interval: float) -> None:
        plan, links = signal.plan, signal.links
        self._lights, self._history, self._interval = lights, history, interval
        self._foes = signal.conflicts.foes.astype(np.uint8)
        self._best_right: Items = plan.rights.max(0).astype(np.intp)
        self._seen = 0
        self.close_calls: list[bool] = []
        """By green, as of the last `rows`: it is allowed, and its forecast is near the best."""
        self._rights: Items = plan.rights.astype(np.intp)
        lanes = dict.fromkeys(lane for link in links for lane in link.entries)
        numbers = {lane: number for number, lane in enumerate(lanes)}
        self._queues = [{lane: numbers[lane] for lane in link.entries} for link in links]
        usual = [min(each.values(), default=-1) for each in self._queues]
        self._usual_queue: Items = np.array(usual, np.intp)
        self._waits, least = plan.travel_times()
        yields = np.ascontiguousarray(signal.conflicts.yields, np.uint8)
        self._forecast = Forecast(self._rights, self._waits, least, yields, len(lanes))
        self._distance, self._speed = np.zeros((2, MOST_USERS))
        self._goes: Items = np.zeros(MOST_USERS, np.intp)
        self._lane_goes: Items = np.zeros(len(lanes), np.intp)
        self._free_at = np.zeros(len(lanes))
        self._discharge, self._waited, self._beyond = np.zeros((3, MOST_USERS))

    def see(self, users: list[RoadUser]) -> None:
        forecast = self._forecast
        halted_last: dict[str, int] = {}
        self._seen = min(len(users), _MOST_SEEN)
        for k in range(self._seen):
            distance, link, lane, speed, top_speed, people, _ = users[k]
            self._distance[k], self._speed[k] = distance, speed
            forecast.link[k], forecast.people[k] = link, people * self._history.urgency[k]
            forecast.pace[k] = min(1.0, speed / top_speed)
            forecast.ready[k] = time_to_line(max(distance, 0.0), speed, top_speed)
            forecast.queue[k] = forecast.behind[k] = -1
            forecast.size[k], forecast.needs[k] = 1.0, 1
            if distance < 0.0:
                forecast.needs[k] = self._best_right[link] if self._history.wedged[link] else 0
            if distance >= 0.0 and self._usual_queue[link] >= 0:
                forecast.queue[k] = self._queues[link].get(lane, self._usual_queue[link])
                forecast.behind[k] = halted_last.get(lane, -1)
                if speed < _STANDING:
                    halted_last[lane] = k

    def called(self) -> list[bool]:
        """By green: whether someone who is nearly due would gain by it."""
        forecast, rights, current = self._forecast, self._rights, self._lights.green
        called = [False] * rights.shape[0]
        for green in range(rights.shape[0]):
            for k in range(self._seen):
                link = forecast.link[k]
                has, gets = rights[current, link], rights[green, link]
                if self._distance[k] < 0.0:  # inside, it leaves when oncoming traffic stops
                    gains = gets > has if forecast.needs[k] else has == 1 and gets != 1
                else:
                    gains = gets > has and (has == 0 or forecast.pace[k] < _SLOW)
                due = self._waits[current, green, link] + self._interval + _CALL
                if gains and (forecast.ready[k] <= due or forecast.pace[k] < _SLOW):
                    called[green] = True
                    break
        return called

    def rows(self, beyond: Sequence[tuple[int, float]], allowed: list[bool], now: float) -> Floats:
        """Counts enter as square roots, so that busy and quiet junctions are alike in scale."""
        forecast, current = self._forecast, self._lights.green
        table = np.zeros((self._rights.shape[0], len(FEATURES)))
        rows = table
        self._prepare(beyond, now)
        self._expect_arrivals()
        kept = forecast.delay(current, current, self._interval)
        least = kept if allowed[current] else math.inf
        load = 0.0
        for k in range(self._seen):
            load += forecast.people[k]
        for green in range(rows.shape[0]):
            self._count(rows[green], current, green)
            weighed = green != current and allowed[green]
            delay = forecast.delay(current, green, self._interval) if weighed else kept
            least = min(least, delay) if weighed else least
            rows[green, _SAVING] = delay
        self.close_calls = list(allowed)
        for green in range(rows.shape[0]):
            delay = rows[green, _SAVING] if allowed[green] else least
            if delay > least + min(_CLOSE + _CLOSE_SHARE * least, _WIDEST_CLOSE):
                self.close_calls[green] = False
            rows[green, _SAVING] = -delay / _SAVING_UNIT
            rows[green, _REGRET] = _REGRET_SCALE * (math.sqrt(delay - least + 1.0) - 1.0)
        rows[current, _CURRENT], rows[current, _CURRENT_LOAD] = 1.0, math.sqrt(load)
        return table.round(3)

    def _prepare(self, beyond: Sequence[tuple[int, float]], now: float) -> None:
        """Works out what is the same for every green."""
        forecast, since = self._forecast, self._lights.reds.since
        for link in range(forecast.room.shape[0]):
            # If it is stalled, something that is out of view is in its way.
            forecast.room[link] = 0.0 if self._history.stalled[link] else beyond[link][1]
        for queue in range(self._free_at.shape[0]):
            self._free_at[queue] = 0.0
        for k in range(self._seen):
            link, queue, leaves = forecast.link[k], forecast.queue[k], forecast.ready[k]
            halted = self._speed[k] < _STANDING
            if queue >= 0:
                if halted and self._free_at[queue] == 0.0:
                    self._hold_behind_wedged(k)
                leaves = self._free_at[queue] = max(self._free_at[queue] + _HEADWAY, leaves)
            self._discharge[k] = min(1.0, max(0.0, (14.0 - leaves) / 6))  # a half at 11 s
            self._waited[k] = (now - since.get(link, now)) / 60 if halted else 0.0
            self._beyond[k] = self._discharge[k] * beyond[link][0] / 5

    def _hold_behind_wedged(self, first: int) -> None:
        forecast, link = self._forecast, self._forecast.link[first]
        for k in range(first):
            if self._distance[k] < 0.0 and forecast.needs[k] and self._foes[forecast.link[k], link]:
                forecast.behind[first] = k

    def _expect_arrivals(self) -> None:
        """Adds those who are not in view yet, at the recent rate of each link."""
        forecast, history, k = self._forecast, self._history, self._seen
        share = _EXPECTED_EVERY / (history.watched + _EMPTY_START)
        for batch in range(_EXPECTED_BATCHES):
            for link in range(forecast.room.shape[0]):
                size = share * history.vehicles[link]
                if size >= _FEWEST_EXPECTED and k < forecast.size.shape[0]:
                    forecast.link[k], forecast.queue[k] = link, self._usual_queue[link]
                    forecast.size[k], forecast.people[k] = size, share * history.people[link]
                    forecast.ready[k] = history.notice[link] + (batch + 0.5) * _EXPECTED_EVERY
                    forecast.behind[k], forecast.needs[k], forecast.pace[k] = -1, 1, 1.0
                    k += 1
        forecast.count = k

    def _count(self, row: Floats, current: int, green: int) -> None:
        """A road user can go if the green serves it, and everyone ahead of it in its lane."""
        forecast, rights = self._forecast, self._rights
        for queue in range(self._lane_goes.shape[0]):
            self._lane_goes[queue] = 2
        for k in range(self._seen):
            link, queue, people = forecast.link[k], forecast.queue[k], forecast.people[k]
            halted, right = self._speed[k] < _STANDING, rights[green, link]
            distance = self._distance[k]
            if right and distance >= 0.0 and (halted or distance <= _DEMAND_RANGE):
                row[_DEMAND] += people
            if forecast.behind[k] >= 0:
                right = min(right, self._goes[forecast.behind[k]])
            if queue >= 0:
                right = self._lane_goes[queue] = min(right, self._lane_goes[queue])
            self._goes[k] = right
            row[_SERVED_LOSS if right else _OTHER_LOSS] += people * (1.0 - forecast.pace[k]) / 10
            if not right:
                continue
            standing = people if halted else 0.0
            near = people if not halted and forecast.ready[k] < _SOON else 0.0
            discharge = people * self._discharge[k]
            row[_HALTED] += standing
            row[_NEAR] += near
            row[_FAR] += people - standing - near if forecast.ready[k] < _LATER else 0.0
            row[_DISCHARGE] += discharge
            row[_WAITED] += people * self._waited[k]
            row[_BEYOND] += people * self._beyond[k]
            if rights[current, link]:
                row[_KEPT_HALTED] += standing
                row[_KEPT_NEAR] += near
                row[_KEPT_DISCHARGE] += discharge
            if right == 1:
                row[_YIELDING_HALTED] += standing
                row[_YIELDING_DISCHARGE] += discharge
        for column in range(_CURRENT):
            row[column] = math.sqrt(row[column])
