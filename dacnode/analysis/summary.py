"""A finished run: its nodes' own results, with exact values and measured disagreement added."""

import math
import statistics
from collections.abc import Mapping
from typing import Any

import numpy as np

from dacnode.analysis.exact import Exact, gap
from dacnode.basics import listed
from dacnode.learning.policy_file import PolicyFile
from dacnode.node.journal import Record
from dacnode.storage.folder import FORMAT
from dacnode.topology.topology import Topology

_MOST_TABLE_ROWS = 30
SUSPECTS = {
    "opposed": "pulling against all neighbours, and still counted in full",
    "left_out": "left out, for being far from all neighbours",
}


def summarise(
    topology: Topology, results: Mapping[str, Record], policies: Mapping[str, PolicyFile]
) -> dict[str, Any]:
    """The content of `result.json`."""
    solved: dict[tuple[int, str], Exact] = {}
    scores: dict[tuple[Exact, bytes], float] = {}
    shared = {name: np.array(p.shared) / (p.actor.temperature or 1) for name, p in policies.items()}
    running = {name for name in shared if results[name]["state"] != "crashed"}
    extremes = []  # in an open fleet, any node may be another's neighbour
    if topology.fleet.graph.is_open and running:
        extremes = [side([shared[name] for name in running], axis=0) for side in (np.min, np.max)]
    nodes = {}
    for name, own in results.items():
        entry = nodes[name] = dict(own)
        plan = topology.plan(name)
        if name in running:
            heard = (shared[k] for k in topology.graph.senders[name] if k in running)
            distances = (np.abs(shared[name] - other).max(initial=0) for other in extremes or heard)
            entry["final_disagreement"] = float(max(distances, default=0))
        if plan.task.model is not None and "policy" in own and plan.settings.discount is not None:
            key = id(plan.task.model), repr(plan.settings.discount)
            if key not in solved:
                solved[key] = Exact(plan.task.model, plan.settings.discount)
            exact, policy = solved[key], np.array(own["policy"])
            if (exact, policy.tobytes()) not in scores:
                scores[exact, policy.tobytes()] = exact.score(policy)
            value, optimum = scores[exact, policy.tobytes()], exact.optimum()
            figures = {"value": value, "optimum": optimum, "gap": gap(value, optimum)}
            entry |= {k: figure for k, figure in figures.items() if math.isfinite(figure)}
    gaps = [
        entry["gap"] for entry in nodes.values() if "gap" in entry and entry["state"] != "crashed"
    ]
    return {
        "version": FORMAT,
        "seed": topology.fleet.seed,
        "gap": statistics.fmean(gaps) if gaps else None,
        "disagreement": max((nodes[k].get("disagreement", 0.0) for k in running), default=0.0),
        "final_disagreement": max((nodes[k]["final_disagreement"] for k in running), default=0.0),
        "nodes": nodes,
    }


def closing_table(summary: Mapping[str, Any]) -> str:
    nodes = summary["nodes"]
    formats = {
        "state": "{}",
        "steps": "{:,}",
        "rounds": "{:,}",
        "return": "{:.4g}",
        "value": "{:.5g}",
    }
    formats |= {"optimum": "{:.5g}", "gap": "{:.2f}%", "disagreement": "{:.2g}"}
    shown = {k: form for k, form in formats.items() if any(k in entry for entry in nodes.values())}
    if "value" in shown:
        shown.pop("return", None)
    rows = [["node", *shown]] + [
        [name, *(_cell(entry, key, form) for key, form in shown.items())]
        for name, entry in list(nodes.items())[:_MOST_TABLE_ROWS]
    ]
    lines = [aligned(rows)]
    if len(nodes) > _MOST_TABLE_ROWS:
        lines.append(f"and {len(nodes) - _MOST_TABLE_ROWS} more nodes")
    mean = "" if summary["gap"] is None else f"mean gap to the optimum {summary['gap']:.2f}%, "
    ends = summary["disagreement"], summary["final_disagreement"]
    lines.append(mean + "largest disagreement {:.2g} when learning ended, {:.2g} now".format(*ends))
    return "\n".join(lines + suspects(nodes))


def suspects(nodes: Mapping[str, Record]) -> list[str]:
    """A line for each cause for which these statuses name a node."""
    named = {k: {name for each in nodes.values() for name in each.get(k, ())} for k in SUSPECTS}
    return [f"{SUSPECTS[k]}: node {listed(sorted(v))}" for k, v in named.items() if v]


def _cell(entry: Record, key: str, form: str) -> str:
    unit = "/step" if key == "return" and entry.get("return_per") == "step" else ""
    return form.format(entry[key]) + unit if key in entry else "-"


def aligned(rows: list[list[str]]) -> str:
    """Columns of text: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=False)])
        for row in rows
    )
