"""A queue model of one junction: the delay ahead for those in view, if a green is chosen now.

Each road user has an earliest time at the line, and leaves a headway after the one ahead, once its
link is green. After the first choice the model always takes the green that serves the most people
a second, counting the time that the change takes. Times are seconds from now.
"""

import numpy as np

from dacnode.basics import Floats, Items

MOST_USERS = _MOST_USERS = 600  # the second name is the C copy
_NEVER = 1e9
_HEADWAY, _YIELDING_HEADWAY, _BLOCKED_HEADWAY = 1.9, 2.6, 6.0
_START = 1.0  # lost by the first of a queue
_YELLOW_USED = 1.0
_STOP_COST, _FULL_STOP = 3.0, 4.0  # for getting back to speed, after a wait of at least the second
_ONCOMING_WITHIN = 12.0
_BIN, _BINS = 2.0, 32
_HORIZON, _LEFT_OVER = 90.0, 30.0  # the second is the further wait of whoever is still there
_HOLDS = 4  # lengths tried for the current green; any other is tried at two


class Forecast:
    """Fill in the first `count` of each array by road user, nearest first, and call `delay`."""

    def __init__(
        self, rights: Items, waits: Floats, least: Floats, yields: Items, queues: int
    ) -> None:
        """`waits` is by green, next green and link: until it may go. `least` is by pair of
        greens: until the second may end. `yields` is by pair of links."""
        self._rights, self._waits, self._least, self._yields = rights, waits, least, yields
        self.count = 0
        self.link: Items = np.zeros(_MOST_USERS, np.intp)
        self.queue: Items = np.zeros(_MOST_USERS, np.intp)
        """Its lane at the line. A pedestrian, or a vehicle that is past the line, has -1."""
        self.behind: Items = np.zeros(_MOST_USERS, np.intp)
        """The halted road user that is in its way, or -1."""
        self.needs: Items = np.zeros(_MOST_USERS, np.intp)
        """The right that lets it go. A vehicle that is past the line may need none."""
        self.ready, self.people, self.size, self.pace = np.zeros((4, _MOST_USERS))
        """`size` is in vehicles, and less than 1 for one that is only expected. `pace` is its
        share of its top speed."""
        self.room = np.zeros(rights.shape[1])
        """By link: the vehicles that fit beyond the junction."""
        self._left, self._leaves = np.zeros((2, _MOST_USERS))
        self._free_at, self._next_at = np.zeros((2, queues))
        self._oncoming, self._passed = np.zeros((2, rights.shape[1]))
        self._served, self._best_end = np.zeros(_BINS), 0.0

    def delay(self, current: int, green: int, interval: float) -> float:
        """In person-seconds, with the best of a few lengths for `green`."""
        best, longer = _NEVER, 0.0
        for _ in range(_HOLDS if green == current else 2):
            least = interval if green == current else self._least[current, green]
            best = min(best, self._play(current, green, least + longer))
            longer = 2 * longer + _BIN if green == current else 3 * _BIN
        return best

    def _play(self, current: int, green: int, until: float) -> float:
        for k in range(self.count):
            self._left[k] = _NEVER
        for k in range(self._free_at.shape[0]):
            self._free_at[k] = -_NEVER
        now = 0.0
        while now < _HORIZON:
            self._project(current, green, now)
            waiting = self._commit(until)
            current, now, best = green, until, 0.0
            for other in range(self._rights.shape[0] if waiting and now < _HORIZON else 0):
                self._project(current, other, now)
                least = _BIN if other == current else self._least[current, other]
                rate = self._best_rate(now, least)
                if rate > best:
                    best, green, until = rate, other, self._best_end
            if best == 0.0:
                break
        total = 0.0
        for k in range(self.count):
            left = self._left[k]
            wait = max(0.0, (left if left < _HORIZON else _HORIZON + _LEFT_OVER) - self.ready[k])
            stop = _STOP_COST * self.pace[k] * min(1.0, wait / _FULL_STOP)
            total += self.people[k] * (wait + stop)
        return total

    def _project(self, current: int, green: int, now: float) -> None:
        """When each who is still there would leave, if `green` were chosen at `now` and kept."""
        rights, leaves = self._rights, self._leaves
        for k in range(self._free_at.shape[0]):
            self._next_at[k] = self._free_at[k]
        for k in range(self._oncoming.shape[0]):
            self._oncoming[k] = self._passed[k] = 0.0
        for k in range(self.count):
            if self._left[k] == _NEVER and self.ready[k] < now + _ONCOMING_WITHIN:
                self._oncoming[self.link[k]] += self.size[k] * (rights[green, self.link[k]] > 0)
        for k in range(self.count):
            leaves[k] = self._left[k]
            if leaves[k] < _NEVER:
                continue
            link, queue = self.link[k], self.queue[k]
            right, wait = rights[green, link], self._waits[current, green, link]
            if right < self.needs[k]:
                if queue >= 0:
                    self._next_at[queue] = _NEVER
                continue
            time = now + (wait + _START if wait > 0.0 else 0.0)
            headway = _HEADWAY
            if right == 1 and (oncoming := self._most_oncoming(link)) > 0.0:
                time += _HEADWAY * oncoming + _START * min(1.0, oncoming)
                headway = _YIELDING_HEADWAY
            time = max(time, self.ready[k])
            if self.behind[k] >= 0:
                time = max(time, leaves[self.behind[k]])
            if queue >= 0:
                self._passed[link] += self.size[k]
                if self._passed[link] > self.room[link] + now / _BLOCKED_HEADWAY:
                    headway, time = _BLOCKED_HEADWAY, max(time, now + _BLOCKED_HEADWAY)
                time = max(time, self._next_at[queue] + headway * self.size[k])
                self._next_at[queue] = time
            leaves[k] = min(time, _NEVER)

    def _most_oncoming(self, link: int) -> float:
        most = 0.0
        for other in range(self._oncoming.shape[0]):
            if self._yields[link, other]:
                most = max(most, self._oncoming[other])
        return most

    def _commit(self, until: float) -> int:
        """Lets those go whom the projection serves in time. Returns how many are left."""
        waiting = 0
        for k in range(self.count):
            if self._left[k] < _NEVER:
                continue
            if self._leaves[k] > until + _YELLOW_USED:
                waiting += 1
                continue
            self._left[k] = self._leaves[k]
            if self.queue[k] >= 0:
                self._free_at[self.queue[k]] = self._leaves[k]
        return waiting

    def _best_rate(self, now: float, least: float) -> float:
        """The most people a second that the projection serves. Leaves its end in `_best_end`."""
        served, last = self._served, -1
        for k in range(self.count):
            if self._left[k] == _NEVER and self._leaves[k] < _NEVER:
                late = self._leaves[k] - _YELLOW_USED - now - least
                slot = min(int(late / _BIN) + 1 if late > 0.0 else 0, _BINS - 1)
                served[slot] += self.people[k]
                last = max(last, slot)
        total, best = 0.0, 0.0
        for slot in range(last + 1):
            total, served[slot] = total + served[slot], 0.0
            if total > best * (least + slot * _BIN):
                best = total / (least + slot * _BIN)
                self._best_end = now + least + slot * _BIN
        return best
