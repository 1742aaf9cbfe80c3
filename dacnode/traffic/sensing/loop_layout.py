"""Where induction loops lie: one at each stop line, and one some way before it."""

from collections import defaultdict
from collections.abc import Sequence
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
    lane: str
    place: float
    distance: float
    """To the stop line."""

    @property
    def name(self) -> str:
        return f"dacnode-{self.lane}-{self.place:.0f}"


class WatchedLane(NamedTuple):
    """One that leads into a junction. Several may branch off after one `advance` loop."""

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
            lane = network.getLane(name)
            stop_line = Loop(name, max(lane.getLength() - _STOP_LINE, 0), _STOP_LINE)
            advance = _advance_loop(network, name, feeders)
            watched.append(WatchedLane(number, tuple(links), lane.getSpeed(), stop_line, advance))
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


def _advance_loop(network: Network, name: str, feeders: dict[str, list[Connection]]) -> Loop | None:
    """It follows the road straight back across short lanes, but not through another signal."""
    lane, beyond = network.getLane(name), 0.0
    while (reach := beyond + lane.getLength() - _AFTER_ENTRY) < _ADVANCE:
        ways = feeders.get(lane.getID(), [])
        ways = [way for way in ways if way.getDirection() == "s"] or ways[: len(ways) == 1]
        if not ways:
            break
        via = ways[0].getViaLaneID()
        beyond += lane.getLength() + (network.getLane(via).getLength() if via else 0)
        lane = ways[0].getFromLane()
    distance = max(min(reach, _ADVANCE), beyond + min(1.0, lane.getLength()))
    if distance < _NEAREST_ADVANCE:
        return None
    return Loop(lane.getID(), lane.getLength() - (distance - beyond), distance)
