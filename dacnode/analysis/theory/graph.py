"""Findings about the graph. They hold for any kind of task."""

import math

import numpy as np

from dacnode.analysis.theory.consensus import Consensus, consensus_of
from dacnode.analysis.theory.findings import Analysis, at
from dacnode.analysis.theory.splitting import splitting_nodes
from dacnode.consensus import wire
from dacnode.topology.topology import Topology

_SLOW_ROUNDS = 1000
_SMALL_WEIGHT = 1e-4
_SKEW = 1.1
_BUSY_LINK = 1e6  # bytes a second


def analyze_network(topology: Topology, analysis: Analysis) -> list[Consensus]:
    graph, asked = topology.graph, topology.fleet.mixing.influence or {}
    parts = [consensus_of(topology.mixer.part(members[0]), asked) for members in graph.parts()]
    influence: dict[str, float] = {}
    weights: dict[str, float] = {}
    for part in parts:
        own = dict(zip(part.members, part.influence.tolist(), strict=True))
        products = {name: y * topology.nodes[name].weight for name, y in own.items()}
        total = sum(products.values()) or 1
        influence |= own
        weights |= {name: product / total for name, product in products.items()}
    figures = analysis.figures["network"] = {
        "nodes": len(graph.names),
        "strongly_connected": len(parts) == 1,
        "parts": [
            {
                "nodes": part.members,
                "spectral_gap": part.gap,
                "variance_factor": float(part.influence @ part.influence),
                "least_mixing_weight": part.least_weight,
            }
            for part in parts
        ],
        "splitting_nodes": [
            name for part in parts for name in splitting_nodes(graph, part.members)
        ],
        "influence": influence,
        "task_weights": weights,
        "links": _traffic(topology, parts),
    }
    _connectivity(topology, parts, figures["splitting_nodes"], analysis)
    if len(parts[0].members) > 1:
        _weights(topology, parts[0], weights, analysis)
        _speed(topology, [part for part in parts if len(part.members) > 1], analysis)
    if graph.edges:
        _bandwidth(figures["links"], analysis)
    return parts


def _connectivity(
    topology: Topology, parts: list[Consensus], splitting: list[str], analysis: Analysis
) -> None:
    nodes, links = len(topology.nodes), len(topology.graph.edges)
    if nodes == 1:
        analysis.say("network.A5", "ok", "One node, which learns alone.")
    elif len(parts) == 1:
        text = f"{nodes:,} nodes and {links:,} links, strongly connected (A5)."
        analysis.say("network.A5", "ok", text)
    else:
        analysis.say(
            "network.A5",
            "warning",
            f"The graph has {len(parts):,} parts that learn apart, so A5 fails. The largest has "
            f"{len(parts[0].members):,} of {nodes:,} nodes.",
            "Unless this is a baseline, add links both ways between the parts.",
        )
    if splitting:
        analysis.say(
            "network.splitting",
            "note",
            f"The loss of {'any one of ' * (len(splitting) > 1)}{at(splitting)} would split the "
            "graph, and the parts would learn apart until it came back.",
            "Add links that pass around them.",
            splitting,
        )
    elif len(parts[0].members) > 2:
        analysis.say("network.splitting", "ok", "No single node's loss would split the graph.")


def _weights(
    topology: Topology, part: Consensus, weights: dict[str, float], analysis: Analysis
) -> None:
    y, members = part.influence, part.members
    least, most = min(members, key=weights.__getitem__), max(members, key=weights.__getitem__)
    text = f"Every task has the same effective weight cȳ, {weights[most]:.3g}."
    if not math.isclose(weights[least], weights[most], rel_tol=1e-3):
        text = (
            f"The tasks' effective weights cȳ run from {weights[least]:.3g} (node {least}) to "
            f"{weights[most]:.3g} (node {most})."
        )
    if topology.fleet.mixing.matrix is not None and y.max() > _SKEW * y.min():
        text += f" The mixing matrix alone makes one count {y.max() / y.min():.2g} times another."
        change = "Remove mixing.matrix, so that only each node's `weight` decides."
        analysis.say("network.weights", "warning", text, change)
    else:
        analysis.say("network.weights", "ok", text)
    factor, even = float(y @ y), 1 / len(members)
    text = f"Averaging leaves Σȳ² = {factor:.3g} of a lone node's variance (eq. 50)"
    if factor > _SKEW * even:
        change = "Remove mixing.influence and mixing.matrix, unless the nodes' noise differs."
        analysis.say("network.variance", "note", f"{text}; equal ȳ gives {even:.3g}.", change)
    else:
        analysis.say("network.variance", "ok", f"{text}; the least possible is {even:.3g}.")
    faults = topology.fleet.faults
    lossy = faults.loss or any(link.loss for link in faults.links)
    if lossy and topology.fleet.algorithm != "stabilized":
        analysis.say(
            "network.loss",
            "warning",
            f"algorithm: {topology.fleet.algorithm} mixes only what arrives, so lost messages move "
            "ȳ away from these figures, against the nodes that are heard least.",
            "Remove `algorithm`: the default holds each neighbour's last value, which keeps ȳ.",
        )
    if topology.mixer.varies:
        analysis.say(
            "network.varying",
            "note",
            "Only some links are on in each round. These figures are for all of them at once, so "
            "agreement is slower and the variance higher.",
            "Where the bandwidth allows, remove mixing.gossip and graph.schedule.",
        )


def _speed(topology: Topology, parts: list[Consensus], analysis: Analysis) -> None:
    least = min(part.least_weight for part in parts)
    text = f"The smallest mixing weight, a node's own included, is {least:.2g} (A6)."
    if least * len(topology.nodes) < _SMALL_WEIGHT:
        analysis.say("network.A6", "warning", text, "Make the links two-way, or ȳ more even.")
    else:
        analysis.say("network.A6", "ok", text)
    if any(math.isnan(part.gap) for part in parts):
        text = "The spectral gap's eigenvalues did not converge."
        analysis.say("network.gap", "skipped", text, "Analyse a smaller graph of the same kind.")
        return
    gap = min(part.gap for part in parts)
    rounds = math.ceil(math.log(0.1) / math.log(min(max(1 - gap, 1e-9), 1 - 1e-15)))
    text = f"The spectral gap is {gap:.3g}: a disagreement falls tenfold in {rounds:,} round"
    text += "." if rounds == 1 else "s."
    if rounds > _SLOW_ROUNDS:
        analysis.say("network.gap", "warning", text, "Add long links, or use graph.kind: random.")
    else:
        analysis.say("network.gap", "ok", text)


def _traffic(topology: Topology, parts: list[Consensus]) -> list[dict[str, object]]:
    """Each link's load at the start, when rounds are shortest, without TCP's own headers."""
    network, lockstep = topology.fleet.network, topology.fleet.algorithm != "stabilized"
    round_steps: dict[object, int] = {}
    links: list[dict[str, object]] = []
    for part in parts:
        plans = {name: topology.plan(name) for name in part.members}
        for plan in plans.values():
            if plan.layout not in round_steps:
                round_steps[plan.layout] = plan.learner(topology.fleet, 0, None).round_steps(0)
        paces = [(p.settings.rate or math.inf) / round_steps[p.layout] for p in plans.values()]
        rounds = min(paces) if lockstep else max(*paces, 1 / network.interval)
        for name, plan in plans.items():
            values = np.zeros(plan.layout.shared_size, network.wire or plan.wire)
            ids, counts = (2**62,) * 2, (2**15,) * 3
            size = len(wire.encode(values, (*ids, name, 2**62, *counts, 0, wire.RUNNING, b"")))
            load = {"message_bytes": size, "bytes_per_step": size / round_steps[plan.layout]}
            load["bytes_per_second"] = size * rounds
            links += ({"from": name, "to": to} | load for to in topology.graph.receivers[name])
    return links


def _bandwidth(links: list[dict[str, float]], analysis: Analysis) -> None:
    size, per_step, per_second = (
        max(link[key] for link in links)
        for key in ("message_bytes", "bytes_per_step", "bytes_per_second")
    )
    text = f"A message has {size:,} bytes, so a link carries up to "
    if math.isinf(per_second):
        text += f"{per_step:,.0f} bytes a step. With no `rate`, the steps' speed sets the rest."
    else:
        text += f"{per_second / 1000:,.1f} kB/s."
    if _BUSY_LINK < per_second < math.inf:
        change = "Set network.wire: float32, raise network.round_steps, or share fewer states."
        analysis.say("network.bandwidth", "note", text, change)
    else:
        analysis.say("network.bandwidth", "ok", text)
