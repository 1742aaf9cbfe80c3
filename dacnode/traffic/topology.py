"""The topology of a scenario: a node per signal, with the same settings for every network."""

from pathlib import Path
from typing import Any

from dacnode.analysis.summary import summarise
from dacnode.node import status
from dacnode.node.journal import Journal, Record
from dacnode.node.node import Node
from dacnode.storage.files import write_json
from dacnode.storage.folder import NodeFolder
from dacnode.topology.topology import Topology
from dacnode.traffic.features import FEATURES
from dacnode.traffic.layout import SignalLayout

# Close calls differ by far less than arrivals do. At the default steps, weights follow the noise.
_LEARNING: dict[str, Any] = {
    "exploration": 0.04,
    "replay": 32,
    "critic": {"step": 0.002, "taper": {"after": 100, "power": 1, "floor": 0.2}, "decay": 0.6},
    "actor": {"step": 0.012, "taper": {"after": 2000, "power": 1, "floor": 0.05}, "decay": 0.6},
}
# Rounds follow the decisions and not the wall clock, so a slow machine learns as a fast one does.
_NETWORK = {"round_steps": 8, "interval": 60, "timeout": 60, "idle_after": 600}


def topology_of(layout: SignalLayout, seed: int, shadow: bool) -> dict[str, Any]:
    env = {"kind": "mqtt", "features": list(FEATURES), "mode": "shadow" if shadow else "lockstep"}
    # Another controller's choices say too little about one junction to fit weights of its own.
    defaults = _LEARNING | {"env": env, "actor": _LEARNING["actor"] | {"correction": not shadow}}
    if shadow:
        defaults["traces"] = {"follow_on_cap": 1}
    return {
        "version": 1,
        "seed": seed,
        "graph": {"edges": [list(edge) for edge in layout.neighbours]},
        "network": _NETWORK,
        "mqtt": {"qos": 0},  # the bridge resends, so acknowledgements would only double the traffic
        "defaults": defaults,
        "nodes": {s.node: {"env": {"actions": len(s.plan.greens)}} for s in layout.signals},
    }


def untrained_folders(topology: Topology, out: Path) -> dict[str, Any]:
    """Writes each node's folder as it stands before its first step. Returns the run's summary."""
    results, policies = {}, {}
    for name in topology.nodes:
        node = Node(
            topology.plan(name), topology.membership(name), 0, 0.0, Journal(name, float).log
        )
        results[name] = write_folder(node, topology, NodeFolder(out, name))
        policies[name] = status.policy(node)
    return summarise(topology, results, policies)


def write_folder(node: Node, topology: Topology, folder: NodeFolder) -> Record:
    """For a node that no daemon has run. Returns its result."""
    result = status.result(node, 0.0) | {"state": "done"}
    folder.open(topology, "simulator")
    folder.write_result(result)
    write_json(folder.policy, status.policy(node))
    return result
