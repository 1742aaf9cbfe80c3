"""The topology of a scenario: a node per signal, with the same settings for every network."""

from typing import Any

from dacnode.traffic.features import FEATURES
from dacnode.traffic.layout import Layout

# Arrivals make every return noisy, so a short horizon, no traces and much replay do best.
_LEARNING: dict[str, Any] = {
    "discount": 0.8,
    "exploration": 0.15,
    "replay": 16,
    "critic": {"step": 0.01, "taper": {"after": 100, "power": 1, "floor": 0.2}, "decay": 0},
    "actor": {
        "step": 0.04,
        "taper": {"after": 2000, "power": 1, "floor": 0.05},
        "decay": 0,
        "bound": 10,
    },
}
# Rounds follow the decisions and not the wall clock, so a slow machine learns as a fast one does.
_NETWORK = {"round_steps": 20, "interval": 60, "timeout": 60, "idle_after": 600}


def topology_of(layout: Layout, seed: int, shadow: bool) -> dict[str, Any]:
    env = {"kind": "mqtt", "features": list(FEATURES), "mode": "shadow" if shadow else "lockstep"}
    defaults = {"env": env, **_LEARNING}
    # Another controller's choices say too little about one junction to fit weights of its own.
    defaults["actor"] = defaults["actor"] | {"correction": not shadow}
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
