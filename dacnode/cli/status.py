"""`dacnode status`: what a running fleet is doing."""

import asyncio
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from dacnode.analysis.summary import aligned, suspects
from dacnode.basics import listed
from dacnode.cli.options import add_overrides, read_topology
from dacnode.storage.folder import FORMAT
from dacnode.testbed.watch import survey, targets_of_run, targets_of_topology

Nodes = dict[str, dict[str, Any]]
_REFRESH_SECONDS = 1
_MOST_NOTES = 3
_HEAD = "node,state,steps,steps/s,rounds,TD error,return,disagreement,hears,oldest,missed,drops"
_OCCASIONAL: dict[str, tuple[str, Callable[[dict[str, Any]], int]]] = {
    "takeovers": ("taken over", lambda node: sum(node.get("takeovers", {}).values())),
    "bytes_sent": ("kB sent", lambda node: round(node.get("bytes_sent", 0) / 1000)),
    "outliers": ("outliers", lambda node: node.get("outliers", 0)),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="FILE|DIR", help="the topology, or the run's folder")
    parser.add_argument("--json", action="store_true", help="print every figure once, as JSON")
    parser.add_argument("--once", action="store_true", help="do not refresh, even on a terminal")
    add_overrides(parser)


def run(arguments: Namespace) -> None:
    path = Path(arguments.config)
    fixed = None if path.is_dir() else targets_of_topology(read_topology(arguments))

    def look() -> Nodes:  # a folder is read each time: a restarted node may have another port
        return asyncio.run(survey(fixed or targets_of_run(path)))

    nodes = look()
    if arguments.json:
        print(msgspec.json.encode({"version": FORMAT, "nodes": nodes}).decode())
    elif arguments.once or not sys.stdout.isatty():
        print(_page(nodes, {}, len(nodes), fixed is not None))
    else:
        before: Nodes = {}
        while True:
            width, height = shutil.get_terminal_size()
            page = _page(nodes, before, max(1, height - 2 * _MOST_NOTES - 5), fixed is not None)
            print("\x1b[H\x1b[J" + "\n".join(line[:width] for line in page.split("\n")), flush=True)
            if all(node["state"] == "done" for node in nodes.values()):
                return
            time.sleep(_REFRESH_SECONDS)
            before, nodes = nodes, look()


def _page(nodes: Nodes, before: Nodes, room: int, from_file: bool) -> str:
    names = list(nodes)
    if len(names) > room:  # those in trouble go first
        names = sorted(names, key=lambda name: _is_well(nodes[name]))[:room]
    head = _HEAD.split(",")
    rows = [[name, *_cells(nodes[name], before.get(name, {}))] for name in names]
    rows = [row + ["-"] * (len(head) - len(row)) for row in rows]
    for key, (title, count) in _OCCASIONAL.items():
        if any(node.get(key) for node in nodes.values()):
            head.append(title)
            for name, row in zip(names, rows, strict=True):
                row.append(f"{count(nodes[name]):,}")
    if any("action" in node for node in nodes.values()):
        head.append("action")
        for name, row in zip(names, rows, strict=True):
            row.append(nodes[name].get("action", "-"))
    table = aligned([head, *rows])
    live = sum(node["live"] for node in nodes.values())
    lost = [f"node {k}: {v['error']}" for k, v in nodes.items() if v["state"] == "unreachable"]
    unsaved = [f"node {k}: {v['save_error']}" for k, v in nodes.items() if v.get("save_error")]
    notes = suspects(nodes) + unsaved + lost
    lines = [table, f"{live} of {len(nodes)} nodes answer", *notes[:_MOST_NOTES]]
    lines += [
        _readings(name, nodes[name]) for name in names[:_MOST_NOTES] if "inputs" in nodes[name]
    ]
    if len(names) < len(nodes):
        lines[1] += f"; {len(names)} are shown, and --once shows all"
    if from_file and not live:
        lines.append("A fleet under `dacnode up` or Docker has other ports: give its folder.")
    return "\n".join(lines)


def _readings(name: str, node: dict[str, Any]) -> str:
    values = {k: "missing" if v is None else f"{v:.5g}" for k, v in node["inputs"].items()}
    return f"node {name} last read " + listed(f"{key} {text}" for key, text in values.items())


def _is_well(node: dict[str, Any]) -> bool:
    return bool(node["live"] and not node.get("save_error"))


def _cells(node: dict[str, Any], before: dict[str, Any]) -> list[str]:
    if "steps" not in node:
        return [node["state"]]
    links = node["neighbours"].values()
    # Since the last look, or else over the whole run.
    since = before if before.get("live") and before["steps"] <= node["steps"] else {}
    steps, seconds = (node[key] - since.get(key, 0) for key in ("steps", "seconds"))
    units = {"return": "/step"} if node.get("return_per") == "step" else {}
    cells = [
        node["state"]
        + ", pinned" * bool(node.get("pinned"))
        + ", cannot save" * bool(node.get("save_error")),
        f"{node['steps']:,}",
        f"{steps / seconds:,.0f}" if node["live"] and seconds > 0 else "-",
        f"{node['rounds']:,}",
        *(
            "-" if node[k] is None else f"{node[k]:.3g}" + units.get(k, "")
            for k in ("td_error", "return", "disagreement")
        ),
    ]
    if not node["live"]:
        return cells
    ages = [link["age"] for link in links if link["age"] is not None]
    return [
        *cells,
        f"{sum(link['alive'] and link['age'] is not None for link in links)}/{len(links)}",
        f"{max(ages):.1f} s" if ages else "-",
        f"{sum(link['missed'] for link in links):,}",
        f"{sum(sum(link['drops'].values()) for link in links):,}",
    ]
