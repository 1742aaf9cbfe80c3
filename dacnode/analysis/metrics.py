"""A run's records as flat rows, for `pandas.DataFrame`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec.structs import asdict

from dacnode.analysis.curves import Scorer, score_run
from dacnode.analysis.runs import Run, find_runs, read_run
from dacnode.errors import InputError
from dacnode.node.journal import Record


def read_metrics(
    folder: str | os.PathLike[str], table: Literal["nodes", "links", "events"] = "nodes"
) -> list[Record]:
    """The rows of a run, or of every run under `folder`. `time` counts from each run's start.

    `nodes` has a row per node and moment, `links` one per link and moment, `events` the logs.
    """
    tables = {"nodes": _nodes, "links": _links, "events": _events}
    if table not in tables:
        raise InputError(f"there is no table {table!r}; choose from {', '.join(tables)}")
    rows = []
    for run in map(read_run, find_runs(Path(folder))):
        head, began = {"run": str(run.folder), "seed": run.fleet.get("seed")}, run.began
        rows += [head | row | {"time": row["time"] - began} for row in tables[table](run)]
    return rows


def _nodes(run: Run) -> Iterator[Record]:
    exact = {
        (each.node, steps): {"value": value, "optimum": each.optimum, "gap": gap}
        for each in score_run(run, Scorer(), complete=True)
        for steps, value, gap in zip(
            each.steps, each.values.tolist(), each.gaps.tolist(), strict=True
        )
    }
    for node in run.nodes:
        for row in node.history:
            figures = asdict(row)
            figures["return"] = figures.pop("mean_return") if row.has_return else None
            figures["takeovers"] = sum(row.takeovers.values())
            for nested in "neighbours", "policy", "mean_return", "opposed", "left_out":
                figures.pop(nested, None)
            scores = exact.get((node, row.steps), {}) if row.policy else {}
            yield {"node": node.name} | figures | scores


def _links(run: Run) -> Iterator[Record]:
    for node in run.nodes:
        for row in node.history:
            for sender, link in row.neighbours.items():
                ends = {"from": sender, "to": node.name, "time": row.time}
                yield ends | asdict(link) | {"drops": sum(link.drops.values())}


def _events(run: Run) -> Iterator[Record]:
    return map(asdict, run.events())
