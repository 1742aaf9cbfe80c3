"""Learning curves: a run's recorded policies, scored exactly where its task can be rebuilt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from dacnode.analysis.exact import Exact, gap
from dacnode.analysis.runs import NodeRun, Row, Run
from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.tasks import Gymnasium, Highway, Table
from dacnode.tasks.catalogue import build_task
from dacnode.tasks.task import Task
from dacnode.topology.topology import Topology

Curve = tuple[Floats, Floats]
"""Steps, and a figure at each."""
_POINTS = 120
_FIRST_STEP = 10  # a logarithmic axis has no place for step 0
_FEWEST_MOMENTS, _MOST_MOMENTS = 12, 30
# Scoring a policy costs about states³ + _OVERHEAD, and a run may spend _BUDGET: some 0.1 s.
_BUDGET, _OVERHEAD = 5e9, 3e6


class Scorer:
    """Solves each distinct task of a run once."""

    def __init__(self, topology: Topology | None = None) -> None:
        """With the run's `topology` at hand, its tasks need no rebuilding."""
        self._topology = topology
        self._tasks: dict[bytes, Task | None] = {}
        self._solved: dict[tuple[Task, str], Exact] = {}
        self.obstacles: dict[str, None] = {}
        """Why some tasks could not be rebuilt."""

    def exact(self, node: NodeRun) -> Exact | None:
        described = node.described
        if described.space.states is None:
            return None
        key = msgspec.json.encode(described.settings.get("env"))
        if key not in self._tasks:
            try:
                self._tasks[key] = self._task(node)
            except (InputError, msgspec.ValidationError) as error:
                self._tasks[key] = None
                self.obstacles[str(error)] = None
        task, discount = self._tasks[key], described.settings.get("discount", 1)
        if task is None or task.model is None or discount is None:
            return None
        if (task, repr(discount)) not in self._solved:
            self._solved[task, repr(discount)] = Exact(task.model, discount)
        return self._solved[task, repr(discount)]

    def _task(self, node: NodeRun) -> Task | None:
        written = node.described.settings.get("env") or {}
        served = written.get("plant")
        if self._topology is not None and not served:
            return self._topology.plan(node.name).task
        if (served or written).get("kind") not in ("highway", "table", "gymnasium"):
            return None
        env = msgspec.convert(served or written, Highway | Table | Gymnasium, str_keys=True)
        if isinstance(env, Gymnasium) and env.wrappers:
            return None  # it has no table, and a wrapper may be anyone's code
        if isinstance(env, Gymnasium) and ":" in env.id:
            raise InputError(f"a report does not import the code that a run names ({env.id})")
        stored = node.described.fleet
        fleet = FleetSettings(seed=stored.get("seed", 0), edition=stored.get("edition", 1))
        task = build_task(env, Path.cwd(), fleet)
        recorded = None if served else node.described.task
        if task.space.states != node.described.space.states or recorded not in (
            None,
            task.fingerprint,
        ):
            raise InputError("the task has changed since the run")
        return task


@dataclass(frozen=True, eq=False)
class Scored:
    """The exact values of one node's recorded policies, by its steps."""

    node: NodeRun
    steps: Floats
    values: Floats
    optimum: float

    @property
    def gaps(self) -> Floats:
        return np.array([gap(value, self.optimum) for value in self.values])


def score_run(run: Run, scorer: Scorer, complete: bool = False) -> list[Scored]:
    """Unless `complete`, a large run is scored at evenly spread nodes and moments."""
    recorded = {node: [row for row in node.progress() if row.policy] for node in run.nodes}
    nodes = [node for node, rows in recorded.items() if rows]
    if not nodes:
        return []
    moments = max(map(len, recorded.values()))
    if not complete:
        states = max(node.described.space.states or 0 for node in nodes)
        solves = int(_BUDGET / (states**3 + _OVERHEAD))
        moments = min(moments, _MOST_MOMENTS, max(_FEWEST_MOMENTS, solves // len(nodes)))
        nodes = spread(nodes, max(1, solves // moments))
    scored = (_score(node, spread(recorded[node], moments), scorer) for node in nodes)
    return [each for each in scored if each is not None]


def _score(node: NodeRun, rows: list[Row], scorer: Scorer) -> Scored | None:
    exact = scorer.exact(node)
    if exact is None:
        return None
    values = np.array([exact.score(node.table(row)) for row in rows])
    optimum = exact.optimum() if node.verdict.optimum is None else node.verdict.optimum
    return Scored(node, np.array([row.steps for row in rows], float), values, optimum)


def _is_return(row: Row, node: NodeRun) -> bool:
    """Where episodes do end, the reward per step from before the first is no part of the curve."""
    return row.has_return and row.return_per == node.last.return_per


def measured(run: Run, field: str) -> dict[NodeRun, Curve]:
    """A field of the history, by node."""
    curves = {}
    for node in run.nodes:
        rows = [
            row
            for row in node.progress()
            if (_is_return(row, node) if field == "mean_return" else row.steps)
        ]
        if rows:
            steps, figures = np.array([(row.steps, getattr(row, field)) for row in rows], float).T
            curves[node] = steps, figures
    return curves


def on_one_grid(curves: Sequence[Curve]) -> tuple[Floats, Floats]:
    """Steps in equal ratios, and a row per curve. A curve that ends early keeps its last figure."""
    steps = np.concatenate([steps for steps, _ in curves])
    steps = np.unique(np.maximum(steps, _FIRST_STEP))
    if len(steps) > _POINTS:
        steps = np.geomspace(steps[0], steps[-1], _POINTS)
    return steps, np.array([np.interp(steps, *curve) for curve in curves])


def mean_curve(curves: Sequence[Curve]) -> Curve:
    steps, rows = on_one_grid(curves)
    return steps, rows.mean(0)


def median_and_band(curves: Sequence[Curve]) -> tuple[Floats, Floats, Floats, Floats]:
    """Steps, low, median and high. The band spans all curves, or the middle half of many."""
    steps, rows = on_one_grid(curves)
    outer = 25 if len(curves) >= 8 else 0
    low, median, high = np.percentile(rows, [outer, 50, 100 - outer], axis=0)
    return steps, low, median, high


def spread[Item](items: Sequence[Item], most: int) -> list[Item]:
    """At most `most`, evenly spaced, with the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[round(place)] for place in np.linspace(len(items) - 1, 0, most)[::-1]]
