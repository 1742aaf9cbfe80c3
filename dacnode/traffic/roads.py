"""The signals of a network: their links, the lanes around them, and which are neighbours."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sumolib.net

from dacnode.basics import digest
from dacnode.consensus.graph import Edge, Graph
from dacnode.errors import InputError
from dacnode.topology.keys import file_name
from dacnode.traffic.lamps.cycle import read_cycle
from dacnode.traffic.lamps.plan import Conflicts, SignalPlan, min_greens
from dacnode.traffic.lamps.programs import Programs
from dacnode.traffic.setup import Timing

MAX_GREENS = 63
_LONGEST_NAME = 200
_MOST_NEIGHBOURS = 4  # side streets join almost every pair of signals in a city

Network = Any  # sumolib's, which has no types; and so for its lanes and connections
Connection = Any


class SignalLink(NamedTuple):
    """One movement or crossing, and one letter of a state. Most join one lane to one lane."""

    approach: str = ""
    """The road that it comes from, or the crossing."""
    entries: tuple[str, ...] = ()
    insides: tuple[str, ...] = ()
    exits: tuple[tuple[str, float], ...] = ()
    """Each lane with its length."""
    kerbs: tuple[str, ...] = ()
    """For a crossing, the walking areas where people wait for it."""
    is_straight: bool = False
    storage: float = math.inf
    """The metres that a queue can grow before it stands in the way of other traffic."""


@dataclass(frozen=True, eq=False)
class Signal:
    """One that has a choice of greens. Rail signals and the like keep their own programs."""

    name: str
    links: tuple[SignalLink, ...]
    conflicts: Conflicts
    plan: SignalPlan

    @cached_property
    def node(self) -> str:
        """Its id. That of many joined junctions can be too long for a folder, and is cut."""
        fits = len(file_name(self.name)) <= _LONGEST_NAME
        return self.name if fits else f"{self.name[:15]}-{digest(self.name):x}"


def read_network(path: Path) -> Network:
    return sumolib.net.readNet(str(path), withInternal=True, withPedestrianConnections=True)


def read_signals(
    network: Network, programs: Programs, timing: Timing, step: float
) -> tuple[Signal, ...]:
    controlled: dict[str, list[Connection]] = defaultdict(list)
    for edge in network.getEdges():
        for connection in itertools.chain.from_iterable(edge.getOutgoing().values()):
            if connection.getTLSID() and connection.getTLLinkIndex() >= 0:
                controlled[connection.getTLSID()].append(connection)
    signals = []
    for name, connections in sorted(controlled.items()):
        used = [each for each in programs.in_use(name) if each.find("phase") is not None]
        if not used:
            continue
        count = max(len(phase.attrib["state"]) for each in used for phase in each.iter("phase"))
        links = _links(network, connections, count)
        conflicts = _conflicts(connections, links)
        cycles = [read_cycle(program, conflicts.crossings) for program in used]
        greens = len(min_greens(cycles))
        if greens > MAX_GREENS:
            raise InputError(f"signal {name} has {greens} greens; the most is {MAX_GREENS}")
        if greens > 1:
            signals.append(
                Signal(name, links, conflicts, SignalPlan(cycles, conflicts, timing, step))
            )
    return tuple(signals)


def read_neighbours(network: Network, signals: Sequence[Signal]) -> tuple[Edge, ...]:
    """Both ways between signals that a road joins, and whatever else it takes to connect all."""
    owners = {lane: s.node for s in signals for link in s.links for lane in link.entries}
    places = {name: network.getLane(lane).getShape()[-1] for lane, name in owners.items()}

    def length(pair: Edge) -> tuple[float, Edge]:
        return math.dist(places.get(pair[0], (0, 0)), places.get(pair[1], (0, 0))), pair

    edges: set[Edge] = set()
    for signal in signals:
        for other in _next_signals(network, signal, owners):
            edges |= {(signal.node, other), (other, signal.node)}
    names = [signal.node for signal in signals]
    while len(parts := Graph(names, edges).parts()) > 1:
        rest = itertools.chain.from_iterable(parts[:-1])
        one, other = min(itertools.product(parts[-1], rest), key=length)
        edges |= {(one, other), (other, one)}
    return tuple(sorted(edges))


def _links(
    network: Network, connections: Sequence[Connection], count: int
) -> tuple[SignalLink, ...]:
    links = [SignalLink()] * count
    from_both_ends = {each.getFrom() for each in connections}
    for each in connections:
        link, source, target = links[each.getTLLinkIndex()], each.getFrom(), each.getTo()
        if target.getFunction() == "crossing":
            far_side = [] if target in from_both_ends else list(target.getOutgoing())
            kerbs = tuple(area.getID() for area in (source, *far_side))
            link = link._replace(approach=target.getID(), kerbs=link.kerbs + kerbs)
        elif source.getFunction() == "crossing":  # the way back has a lamp of its own
            link = link._replace(approach=source.getID(), kerbs=(*link.kerbs, target.getID()))
        else:
            exit_lane = each.getToLane()
            link = link._replace(
                approach=link.approach or source.getID(),
                entries=(*link.entries, each.getFromLane().getID()),
                insides=link.insides + tuple(filter(None, [each.getViaLaneID()])),
                exits=(*link.exits, (exit_lane.getID(), exit_lane.getLength())),
                is_straight=link.is_straight or each.getDirection() == "s",
                storage=min(link.storage, _storage(source)),
            )
        links[each.getTLLinkIndex()] = link
    return tuple(links)


def _storage(road: Any) -> float:
    """Back to the first junction. A road that comes from the edge of the map has no limit."""
    length, passed = 0.0, set()
    while road not in passed:
        passed.add(road)
        length += road.getLength()
        feeders = [each for each, ways in road.getIncoming().items() if _is_onward(each, ways)]
        if not feeders:
            break
        road = feeders[0]
        onward = [each for each, ways in road.getOutgoing().items() if _is_onward(each, ways)]
        if len(feeders) > 1 or len(onward) > 1:
            return float(length)
    return math.inf


def _is_onward(road: Any, ways: Sequence[Connection]) -> bool:
    return not road.getFunction() and any(way.getDirection() not in "tT" for way in ways)


def _conflicts(connections: Sequence[Connection], links: Sequence[SignalLink]) -> Conflicts:
    foes, yields = np.zeros((2, len(links), len(links)), bool)
    placed = [(each, each.getJunction(), each.getJunctionIndex()) for each in connections]
    for (one, junction, row), (other, beside, column) in itertools.permutations(placed, 2):
        if junction is beside and min(row, column) >= 0 and junction.hasFoes():
            pair = one.getTLLinkIndex(), other.getTLLinkIndex()
            foes[pair] |= junction.areFoes(row, column)
            yields[pair] |= foes[pair] and junction.forbids(other, one)
    crossings = frozenset(number for number, link in enumerate(links) if link.kerbs)
    for one, other in itertools.permutations(crossings, 2):
        if links[one].approach == links[other].approach:
            foes[one] |= foes[other]
    return Conflicts(crossings, foes | foes.T, yields)


def _next_signals(network: Network, signal: Signal, owners: dict[str, str]) -> list[str]:
    """The first few that a vehicle can reach from `signal` without passing another."""
    queue = list(dict.fromkeys(lane for link in signal.links for lane, _ in link.exits))
    seen, found = set(queue), list[str]()
    for lane in queue:
        if lane not in owners:
            outgoing = network.getLane(lane).getOutgoing()
            onward = sorted({each.getToLane().getID() for each in outgoing} - seen)
            seen.update(onward)
            queue += onward
        elif owners[lane] not in (signal.node, *found):
            found.append(owners[lane])
            if len(found) == _MOST_NEIGHBOURS:
                break
    return found
