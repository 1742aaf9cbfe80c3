"""What a running node can take up from a changed topology."""

import msgspec

from dacnode.errors import InputError
from dacnode.node.snapshot import describe_run
from dacnode.topology.topology import Topology

_ADDRESSES = "address", "bind", "metrics"


def reloadable(old: Topology, new: Topology, name: str) -> Topology:
    """`new` as this node takes it up. It refuses a change that needs a restart."""
    if (initial := old.plan(name).safeguards.initial) is not None:
        new = new.with_initials({name: initial})
    before = _fixed(old, name)
    for what, value in _fixed(new, name).items():
        if value != before[what]:
            raise InputError(f"a change to {what} needs a restart")
    return new


def _fixed(topology: Topology, name: str) -> dict[str, object]:
    fleet, own = topology.fleet, msgspec.structs.asdict(topology.nodes[name])
    return {f"this node's `{key}`": own[key] for key in own if key not in _ADDRESSES} | {
        "the task, seed or features": describe_run(name, topology.plan(name), fleet),
        "whether the fleet is open": fleet.graph.is_open,
        "the fleet's identity": topology.identity,
        "this node's own address": topology.endpoints[name][1:],
        "mqtt, fairness or round_steps": (fleet.mqtt, fleet.fairness, fleet.network.round_steps),
    }
