"""The signals of the network that SUMO has loaded, and which of them are neighbours."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dacnode.basics import digest
from dacnode.consensus.graph import Edge, Graph
from dacnode.errors import InputError
from dacnode.topology.keys import file_name
from dacnode.traffic.engine import sumo

GREEN = "Gg"
MAX_GREENS = 63  # a bit each
_CHANGING = frozenset("yYu")
_LONGEST_NAME = 200
_MOST_NEIGHBOURS = 4  # side streets join almost every pair of signals in a city


@dataclass(frozen=True)
class Signal:
    """A link is one movement through the junction, and one letter of a state."""

    name: str
    greens: tuple[str, ...]
    """The states of its own program that a controller may choose from."""
    entries: tuple[tuple[str, ...], ...]
    """By link: the lanes that lead into it."""
    exits: tuple[tuple[str, ...], ...]
    insides: tuple[tuple[str, ...], ...]

    @cached_property
    def node(self) -> str:
        """Its id. That of many joined junctions can be too long for a folder, and is cut."""
        fits = len(file_name(self.name)) <= _LONGEST_NAME
        return self.name if fits else f"{self.name[:15]}-{digest(self.name):x}"


def program_of(name: str) -> Any:
    current = sumo.trafficlight.getProgram(name)
    programs = sumo.trafficlight.getAllProgramLogics(name)
    return next((each for each in programs if each.programID == current), None)


def is_green(state: str) -> bool:
    return _CHANGING.isdisjoint(state) and any(letter in GREEN for letter in state)


def read_signals() -> tuple[Signal, ...]:
    """Those with a choice to make. Rail signals and the like keep their own programs."""
    signals = []
    for name in sumo.trafficlight.getIDList():
        phases = getattr(program_of(name), "phases", ())
        greens = tuple(dict.fromkeys(phase.state for phase in phases if is_green(phase.state)))
        if len(greens) > MAX_GREENS:
            raise InputError(f"signal {name} has {len(greens)} greens; the most is {MAX_GREENS}")
        if len(greens) > 1:
            links = list(sumo.trafficlight.getControlledLinks(name))
            links += [()] * (len(greens[0]) - len(links))
            lanes = (
                tuple(tuple(way[end] for way in link if way[end]) for link in links)
                for end in (0, 1, 2)
            )
            signals.append(Signal(name, greens, *lanes))
    return tuple(signals)


def read_neighbours(signals: Sequence[Signal]) -> tuple[Edge, ...]:
    """Both ways between signals that a road joins, and whatever else it takes to connect all."""
    owners = {lane: s.node for s in signals for link in s.entries for lane in link}
    places = {name: sumo.lane.getShape(lane)[-1] for lane, name in owners.items()}

    def length(pair: Edge) -> tuple[float, Edge]:
        return math.dist(places.get(pair[0], (0, 0)), places.get(pair[1], (0, 0))), pair

    edges: set[Edge] = set()
    for signal in signals:
        for other in _next_signals(signal, owners):
            edges |= {(signal.node, other), (other, signal.node)}
    names = [signal.node for signal in signals]
    while len(parts := Graph(names, edges).parts()) > 1:
        rest = itertools.chain.from_iterable(parts[:-1])
        one, other = min(itertools.product(parts[-1], rest), key=length)
        edges |= {(one, other), (other, one)}
    return tuple(sorted(edges))


def _next_signals(signal: Signal, owners: dict[str, str]) -> list[str]:
    """The first few that a vehicle can reach from `signal` without passing another."""
    queue = list(dict.fromkeys(lane for link in signal.exits for lane in link))
    seen, found = set(queue), list[str]()
    for lane in queue:
        if lane not in owners:
            onward = sorted({link[0] for link in sumo.lane.getLinks(lane)} - seen)
            seen.update(onward)
            queue += onward
        elif owners[lane] not in (signal.node, *found):
            found.append(owners[lane])
            if len(found) == _MOST_NEIGHBOURS:
                break
    return found
