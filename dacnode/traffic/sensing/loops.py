"""Queues estimated from induction loops, which give only pulses: no speed, route or load.

A pulse at an advance loop starts an imagined vehicle towards the line, and one at the stop line
ends it. The stop line also corrects the count, since vehicles join, leave and change lanes.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from dacnode.traffic.lamps.cycle import RIGHTS
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.kerbs import PushButtons
from dacnode.traffic.sensing.loop_layout import WatchedLane
from dacnode.traffic.sensing.view import SPACING, UNKNOWN_BEYOND, RoadUser, Sumo

_ACCELERATION = 2.0  # m/s²
_STANDING = 3.0  # seconds on a loop, by one vehicle
_MISSED = 4.0  # seconds for which a vehicle that is due at an empty stop line is believed in
_NEAR = 50.0  # metres within which a pulse at the line is taken for an expected vehicle's
_DISTANCE = attrgetter("distance")


@dataclass(slots=True, eq=False)
class _Expected:
    name: int
    distance: float
    speed: float


class _Detector:
    """One loop's pulses. SUMO's names for vehicles only tell one pulse from the next."""

    __slots__ = "changed_at", "covered_by", "entered", "left"

    def __init__(self, now: float) -> None:
        self.covered_by: tuple[str, ...] = ()
        self.entered = self.left = 0
        self.changed_at = now

    def read(self, covered_by: tuple[str, ...], now: float) -> None:
        stayed = len(set(covered_by).intersection(self.covered_by))
        self.entered += len(covered_by) - stayed
        self.left += len(self.covered_by) - stayed
        self.covered_by, self.changed_at = covered_by, now

    def is_stood_on(self, now: float) -> bool:
        return bool(self.covered_by) and now - self.changed_at >= _STANDING


class _Lane:
    """The vehicles that are believed to be on their way to one stop line."""

    def __init__(self, watched: WatchedLane, signal: Signal, line: _Detector) -> None:
        self.watched, self.line = watched, line
        self.queue: list[_Expected] = []
        self.beside: list[_Lane] = []
        self.counted = self.assigned = 1.0
        self.due_since: float | None = None
        self.green_since = 0.0
        served = signal.plan.rights.astype(bool).sum(0)
        self.usual_link = max(
            watched.links, key=lambda k: (signal.links[k].is_straight, -served[k])
        )

    def take_nearest(self) -> _Expected | None:
        """Its own first vehicle if that is near, or else one that has changed lanes."""
        near = [
            lane for lane in (self, *self.beside) if lane.queue and lane.queue[0].distance < _NEAR
        ]
        if not near:
            return None
        return (self if near[0] is self else max(near, key=lambda lane: len(lane.queue))).queue.pop(
            0
        )

    def move(self, seconds: float, now: float) -> None:
        top_speed, limit = self.watched.top_speed, 0.0
        for each in self.queue:
            speed = min(top_speed, each.speed + _ACCELERATION * seconds)
            distance = max(min(limit, each.distance), each.distance - speed * seconds)
            if limit or self.line.is_stood_on(now):
                speed = (each.distance - distance) / seconds
            each.distance, each.speed, limit = distance, speed, distance + SPACING


class Loops:
    """Each signal sees its own loops and push buttons."""

    sees_every_queue = True

    def __init__(
        self, sumo: Sumo, signals: Sequence[Signal], watched: Sequence[WatchedLane], now: float
    ) -> None:
        self._read, self._count = sumo.inductionloop.getLastStepVehicleIDs, len(signals)
        self._kerbs = PushButtons(sumo, signals, now)
        self._detectors: dict[str, _Detector] = defaultdict(lambda: _Detector(now))
        self._lanes = [
            _Lane(each, signals[each.signal], self._detectors[each.stop_line.name])
            for each in watched
        ]
        self._fed: dict[_Detector, list[_Lane]] = defaultdict(list)
        approaches: dict[str, list[_Lane]] = defaultdict(list)
        for lane in self._lanes:
            if lane.watched.advance is not None:
                self._fed[self._detectors[lane.watched.advance.name]].append(lane)
            approaches[lane.watched.name.rpartition("_")[0]].append(lane)
        for lanes in approaches.values():
            for lane in lanes:
                lane.beside = [other for other in lanes if other is not lane]
        self._names, self._looked_at = itertools.count(), now

    def sense(self, now: float) -> None:
        read = self._read
        for name, detector in self._detectors.items():
            if (covered_by := read(name)) != detector.covered_by:
                detector.read(covered_by, now)

    def look(self, now: float, states: Sequence[str]) -> list[list[RoadUser]]:
        seconds, self._looked_at = now - self._looked_at, now
        views: list[list[RoadUser]] = [[] for _ in range(self._count)]
        for lane in self._lanes:
            if lane.line.left:
                self._count_out(lane)
            if lane.queue and seconds:
                lane.move(seconds, now)
        for detector, lanes in self._fed.items():
            if detector.entered or detector.covered_by:
                self._count_in(detector, lanes, seconds, now)
        for lane in self._lanes:
            if lane.queue or lane.line.covered_by:
                self._correct(lane, now)
        for lane in self._lanes:
            views[lane.watched.signal] += self._users(lane, states[lane.watched.signal], now)
        self._kerbs.add_to(views, states, now)
        return [sorted(view, key=_DISTANCE) for view in views]

    def queues_beyond(self, signal: Signal) -> list[tuple[int, float]]:
        return [UNKNOWN_BEYOND] * len(signal.links)

    def _count_out(self, lane: _Lane) -> None:
        for _ in range(lane.line.left):
            lane.take_nearest()
        lane.counted += lane.line.left
        lane.line.left, lane.due_since = 0, None

    def _count_in(self, loop: _Detector, lanes: list[_Lane], seconds: float, now: float) -> None:
        """Where lanes branch, each gets the share that its stop line has counted."""
        for _ in range(loop.entered):
            lane = max(lanes, key=lambda each: each.counted / each.assigned)
            assert lane.watched.advance is not None
            lane.assigned += 1
            speed = lane.watched.top_speed
            self._append(lane, lane.watched.advance.distance - speed * seconds / 2, speed)
        loop.entered = 0
        stopped = [lane for lane in lanes if lane.line.is_stood_on(now)]
        for lane in stopped if loop.is_stood_on(now) else ():  # the queue reaches back this far
            assert lane.watched.advance is not None
            while len(lane.queue) * SPACING < lane.watched.advance.distance:
                self._append(lane, 0.0, 0.0)

    def _append(self, lane: _Lane, distance: float, speed: float) -> None:
        behind = lane.queue[-1].distance + SPACING if lane.queue else 0.0
        lane.queue.append(_Expected(next(self._names), max(distance, behind), speed))

    def _correct(self, lane: _Lane, now: float) -> None:
        queue = lane.queue
        if lane.line.covered_by:
            lane.due_since = None
            if not queue or queue[0].distance > SPACING:
                first = lane.take_nearest() or _Expected(next(self._names), 0.0, _ACCELERATION)
                first.distance = 0.0
                queue.insert(0, first)
        elif queue[0].distance > 0:
            lane.due_since = None
        elif lane.due_since is None:
            lane.due_since = now
        elif now - lane.due_since >= _MISSED:
            stopped = [other for other in lane.beside if other.line.is_stood_on(now)]
            while queue and (queue[0].distance == 0 or queue[0].speed == 0):
                queue.pop(0)
                if stopped:
                    self._append(min(stopped, key=lambda other: len(other.queue)), 0.0, 0.0)
            lane.due_since = None

    def _users(self, lane: _Lane, state: str, now: float) -> list[RoadUser]:
        watched, link = lane.watched, lane.usual_link
        if state[link] not in RIGHTS:
            lane.green_since = now
        if not lane.queue:
            return []
        name, top_speed, first = watched.name, watched.top_speed, link
        if lane.line.is_stood_on(now) and now - lane.green_since > _STANDING:
            first = min(watched.links, key=lambda k: RIGHTS.get(state[k], 0))  # it wants to turn
        return [
            RoadUser(
                each.distance, link if k else first, name, each.speed, top_speed, 1.0, each.name
            )
            for k, each in enumerate(lane.queue)
        ]
