"""Where induction loops lie: one at each stop line, and one some way before it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from dacnode.traffic.roads import Connection, Network, Signal

LOOPS_FILE = "loops.add.xml"
_ADVANCE = 100.0  # metres before the line, where the road is that long
_NEAREST_ADVANCE = 15.0
_STOP_LINE = 2.0  # under the first vehicle of a queue, even a bicycle
_AFTER_ENTRY = 6.0  # a vehicle that enters the map on a lane appears with its front here
_PERIOD = "30"  # SUMO keeps every passage of a period, and searches them at each reading


class Loop(NamedTuple):
    """One induction loop."""

    lane: str
    place: float
    distance: float
    """To the stop line."""

    @property
    def name(self) -> str:
        return f"dacnode-{self.lane}-{self.place:.0f}"


class WatchedLane(NamedTuple):
    """One that leads into a junction. Several may branch off after one `advance` loop."""

    name: str
    signal: int
    links: tuple[int, ...]
    top_speed: float
    stop_line: Loop
    advance: Loop | None


def lay_loops(network: Network, signals: Sequence[Signal]) -> tuple[WatchedLane, ...]:
    controlled = {signal.name for signal in signals}
    feeders: dict[str, list[Connection]] = defaultdict(list)
    for edge in network.getEdges(withInternal=False):
        for connections in edge.getOutgoing().values():
            for each in connections:
                if each.getTLSID() not in controlled and each.getDirection() != "t":
                    feeders[each.getToLane().getID()].append(each)
    watched = []
    for number, signal in enumerate(signals):
        by_lane: dict[str, list[int]] = defaultdict(list)
        for link, each in enumerate(signal.links):
            for name in each.entries:
                by_lane[name].append(link)
        for name, links in by_lane.items():
            road = list(_road_back(network, name, feeders))
            loops = _loop_at(road, _STOP_LINE), _advance_loop(road)
            speed = network.getLane(name).getSpeed()
            watched.append(WatchedLane(name, number, tuple(links), speed, *loops))
    return tuple(watched)


def loop_elements(lanes: Sequence[WatchedLane]) -> list[Element]:
    loops = {loop.name: loop for lane in lanes for loop in (lane.stop_line, lane.advance) if loop}
    settings = {"period": _PERIOD, "file": "NUL", "friendlyPos": "true"}
    return [
        Element(
            "inductionLoop", {"id": name, "lane": each.lane, "pos": f"{each.place:.2f}"} | settings
        )
        for name, each in loops.items()
    ]


def _road_back(network: Network, name: str, feeders: dict[str, list[Connection]]) -> Iterator[Loop]:
    """The start of each lane, straight back from the line but not through another signal."""
    lanes, distance = [network.getLane(name)], 0.0
    for lane in lanes:
        distance += lane.getLength()
        yield Loop(lane.getID(), 0.0, distance)
        ways = feeders.get(lane.getID(), [])
        ways = [way for way in ways if way.getDirection() == "s"] or ways[: len(ways) == 1]
        if ways and distance < _ADVANCE + _AFTER_ENTRY:
            lanes += map(network.getLane, filter(None, [ways[0].getViaLaneID()]))
            lanes.append(ways[0].getFromLane())


def _loop_at(road: list[Loop], distance: float) -> Loop:
    start = next((each for each in road if each.distance > distance), road[-1])
    distance = min(distance, start.distance)
    return Loop(start.lane, start.distance - distance, distance)


def _advance_loop(road: list[Loop]) -> Loop | None:
    distance = min(_ADVANCE, road[-1].distance - _AFTER_ENTRY)
    return _loop_at(road, distance) if distance >= _NEAREST_ADVANCE else None
