"""The vehicles' nodes in this process. The simulation is their clock and their radio."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from dacnode.basics import Floats, digest
from dacnode.learning.policy_file import PolicyFile
from dacnode.node.node import Node
from dacnode.node.rounds import UNLIMITED
from dacnode.node.snapshot import Snapshot
from dacnode.topology.topology import Topology
from dacnode.traffic.vehicles.journey import FEATURES, MOST_WAYS
from dacnode.traffic.vehicles.radio import Airwaves, relinked
from dacnode.traffic.vehicles.roadway import LOOK_SECONDS

DEPOT = "depot"
_FLEET_SIZE = 200  # that a node reckons with: any large number gives the same
# A vehicle makes a handful of choices in all, so its critic must be the fleet's too, and a step of
# the usual size would take it further than its neighbours could follow. A reward already counts
# the rest of the trip. Later ones add so much noise that weights take the wrong sign.
_LEARNING: dict[str, Any] = {"discount": 0, "critic": {"shared": True}, "actor": {"step": 0.03}}


def node_of(vehicle: str) -> str:
    return f"vehicle {vehicle}"


def topology_of(seed: int) -> dict[str, Any]:
    """Every vehicle has the depot's settings."""
    env = {"kind": "mqtt", "features": list(FEATURES), "actions": MOST_WAYS}
    timing = {"interval": LOOK_SECONDS, "timeout": 20 * LOOK_SECONDS, "idle_after": 600}
    return {
        "version": 1,
        "seed": seed,
        "graph": {"kind": "open", "seeds": [], "links": 4},
        "network": timing | {"round_steps": 1},
        "mqtt": {"qos": 0},
        "defaults": _LEARNING | {"env": env},
        "nodes": [DEPOT],
    }


class Station(Protocol):
    """What is on the air: a node, or the relay to a daemon."""

    def meet(self, name: str, weight: float, degree: int, now: float) -> None: ...
    def part(self, name: str) -> None: ...
    @property
    def receive(self) -> Callable[[str, bytes, float], None]: ...


class Knowledge(NamedTuple):
    """What a node needs in order to carry on from others."""

    values: Floats
    turn: int
    fleet_steps: int


class VehicleNodes:
    """A vehicle that is `linked` starts from what the fleet knew last night.

    One that is not has only what it learnt itself, on earlier days under the same id.
    """

    def __init__(self, topology: Topology, reach: float, linked: bool) -> None:
        moving = topology.changed({"graph.range": reach})
        self._plan, self._membership = moving.plan(DEPOT), moving.membership(DEPOT)
        self._linked, self._most_links = linked, topology.fleet.graph.links
        self.on_air: dict[str, Station] = {}
        self.nodes: dict[str, Node] = {}
        self.parked: dict[str, Snapshot] = {}
        self.started = self._steps = self._bytes_sent = 0
        self._neighbours: dict[str, list[str]] = {}
        self._overnight: Knowledge | None = None
        self._today: Knowledge | None = None
        self._arrivals = 0

    def make(self, name: str, now: float) -> Node:
        usual, weights = self._membership, {name: self._plan.settings.weight}
        seed = digest(usual.fleet.seed, self.started)  # new draws each day
        fleet = replace(usual.fleet, seed=seed)
        membership = dataclasses.replace(usual, name=name, fleet=fleet, weights=weights)
        parked = self.parked.get(name)
        node = Node(self._plan, membership, self.started, now, unlogged, parked, embedded=True)
        if self._overnight is not None:
            node.inherit(*self._overnight, now)
        if self._linked:
            node.know_of(_FLEET_SIZE)
        return node

    def start(self, name: str, now: float) -> Node:
        self.started += 1
        node = self.on_air[name] = self.nodes[name] = self.make(name, now)
        return node

    def stop(self, name: str, now: float) -> None:
        del self.on_air[name]
        for other in self._neighbours.pop(name, ()):
            if other in self.on_air:
                self.on_air[other].part(name)
        if (node := self.nodes.pop(name, None)) is None:
            return
        self._steps += node.steps
        self._bytes_sent += node.budget.sent
        if self._linked:
            rounds, values = node.rounds, node.learner.shared.values
            self._pool(Knowledge(values, rounds.turn, rounds.inbox.fleet_steps))
        else:
            self.parked[name] = node.snapshot(now).copy()

    def tally(self) -> dict[str, int]:
        return {"vehicles": self.started, "steps": self._steps, "bytes_sent": self._bytes_sent}

    def own_policies(self) -> dict[str, PolicyFile]:
        return {name: self.make(name, 0.0).learner.policy() for name in self.parked}

    def end_day(self) -> None:
        self._overnight, self._today, self._arrivals = self._today or self._overnight, None, 0

    def relink(self, air: Airwaves, names: list[str], now: float) -> None:
        """`names` are those of the vehicles' stations, in the order of `air`."""
        if not self._linked:
            return
        earlier = self._neighbours
        held = {(a, b) for a, others in earlier.items() for b in others if a < b and b in earlier}
        links = relinked(held, air, names, self._most_links)
        neighbours: dict[str, list[str]] = {name: [] for name in names}
        for a, b in links:
            neighbours[a].append(b)
            neighbours[b].append(a)
        for a, b in sorted(held.difference(links)):
            self.on_air[a].part(b)
            self.on_air[b].part(a)
        for name, others in neighbours.items():
            for other in others if others != earlier.get(name) else ():
                self.on_air[other].meet(name, self._plan.settings.weight, len(others), now)
        self._neighbours = neighbours

    def exchange(self, now: float) -> None:
        """One round."""
        for name, node in self.nodes.items():
            if (message := node.advance(now, UNLIMITED)) is not None:
                for other in self._neighbours.get(name, ()):
                    if other in self.on_air:
                        self.on_air[other].receive(name, message, now)

    def _pool(self, own: Knowledge) -> None:
        """Into the mean of the whole day: the last to arrive know only its last traffic."""
        pooled, self._arrivals = self._today or own, self._arrivals + 1
        self._today = Knowledge(
            pooled.values + (own.values - pooled.values) / self._arrivals,
            max(pooled.turn, own.turn),
            max(pooled.fleet_steps, own.fleet_steps),
        )


def unlogged(level: str, event: str, message: str, **fields: object) -> None:
    """Thousands of vehicles come and go, and none has a folder."""
