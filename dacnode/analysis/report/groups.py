"""Runs that differ only in their seed, and what is kept of each."""

import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dacnode.analysis.curves import Curve, Scorer, mean_curve, measured
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.attention import concerns
from dacnode.analysis.report.learning import ERRORS
from dacnode.analysis.report.traffic import traffic_concerns
from dacnode.analysis.report.wording import flattened, shortened, shown, varied_keys
from dacnode.analysis.runs import ENDINGS, NodeRun, Run

# These differ between runs of one experiment, and change nothing that is learnt.
_INCIDENTAL = "seed", "fleet", "address", "bind", "metrics", "mqtt.port", "security.keys"
_INCIDENTAL_TO_SUMO = "seeds", "signals", "transferred"
_FROM_FILES = "table", "log"  # tasks that their settings alone do not fix
_LONGEST_SETTING, _LONGEST_LABEL = 40, 64


@dataclass(frozen=True)
class Outcome:
    """What is kept of a run, so that only one is in memory at a time."""

    folder: str
    seed: int
    ended: bool
    settings: dict[str, Any]
    curves: dict[str, Curve]
    """By the name of a figure, as are the `finals`."""
    finals: dict[str, float]
    rivals: dict[str, float]
    """Of a SUMO run, the other controllers' figures."""
    optimum: float | None
    concern: str | None


def grouped(runs: Iterable[Run]) -> dict[str, list[Outcome]]:
    """By a label that says what sets each group apart."""
    alike: dict[object, list[Outcome]] = {}
    for outcome in map(_outcome, runs):
        alike.setdefault(_hashable(outcome.settings), []).append(outcome)
    varied = varied_keys([group[0].settings for group in alike.values()])
    return {f"{n}: {_label(group[0], varied)}": group for n, group in enumerate(alike.values(), 1)}


def _hashable(value: object) -> object:
    """Equal for equal settings, whatever their order, and whether a number was 0 or 0.0."""
    if isinstance(value, dict):
        return frozenset((key, _hashable(each)) for key, each in value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _outcome(run: Run) -> Outcome:
    analysed = Analysed(run, Scorer())
    scored, found = analysed.scored, concerns(analysed)
    curves: dict[str, Mapping[NodeRun, Curve]] = {
        "value": {each.node: (each.steps, each.values) for each in scored},
        "gap": {each.node: (each.steps, each.gaps) for each in scored if each.optimum},
        analysed.return_name: {node: analysed.return_curves[node] for node in analysed.returns},
    }
    curves |= {field: measured(run, field) for field in ERRORS}
    kept = {
        name: [own[node] for node in analysed.survivors if node in own]
        for name, own in curves.items()
    }
    finals, rivals = dict[str, float](), dict[str, float]()
    if run.traffic is not None:
        found += traffic_concerns(run.traffic)
        rivals = {name: each.mean for name, each in run.traffic.scores.items()}
        finals |= {run.traffic.measure: rivals.pop("learned")} if "learned" in rivals else {}
    if analysed.mean_gap is not None:
        finals["gap"] = analysed.mean_gap
    if analysed.returns:
        finals[analysed.return_name] = statistics.fmean(analysed.returns.values())
    return Outcome(
        str(run.folder),
        run.fleet.get("seed", 0),
        all(node.state in ENDINGS for node in run.nodes),
        _settings(run),
        {name: mean_curve(each) for name, each in kept.items() if each},
        finals,
        rivals,
        statistics.fmean(each.optimum for each in scored) if scored else None,
        next((each.words for each in found if each.serious), None),
    )


def _settings(run: Run) -> dict[str, Any]:
    settings = {"topology": run.nodes[0].described.topology, "nodes": len(run.nodes)}
    if run.traffic is not None:
        own = run.traffic.traffic
        settings |= flattened({k: v for k, v in own.items() if k not in _INCIDENTAL_TO_SUMO})
    settings |= flattened(run.fleet)
    if settings.get("graph.kind") is None:  # a generated graph may follow the seed
        settings["graph.edges"] = [[s, n.name] for n in run.nodes for s in n.described.senders]
    nodes = [flattened(node.described.settings) for node in run.nodes]
    for node, each in zip(run.nodes, nodes, strict=True):
        if each.get("env.kind") in _FROM_FILES:
            each["task's checksum"] = node.described.task
    for key in dict.fromkeys(key for each in nodes for key in each):
        values = [each.get(key) for each in nodes]
        settings[key] = values[0] if values.count(values[0]) == len(values) else values
    return {key: value for key, value in settings.items() if key not in _INCIDENTAL}


def _label(outcome: Outcome, varied: list[str]) -> str:
    settings = outcome.settings
    keys = [key for key in varied if not key.endswith("checksum")] or varied
    words = (f"{key}={shown(settings[key])}" for key in keys if key in settings)
    brief = [each for each in words if len(each) <= _LONGEST_SETTING]
    brief = brief or [f"no {key}" for key in keys if key not in settings]
    return shortened(", ".join(brief) or outcome.folder, _LONGEST_LABEL)
