"""The page of several runs. Those that differ only in their seed make one band."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from dacnode.analysis.curves import Curve, Scorer, mean_curve, measured, score_run
from dacnode.analysis.report import svg
from dacnode.analysis.report.charts import GAP, STEPS, bar_chart, level, line_chart, over_seeds
from dacnode.analysis.report.document import card, document, flattened, shown, table
from dacnode.analysis.report.single import MEASURES, final_values, mean_gap
from dacnode.analysis.runs import ENDINGS, Run
from dacnode.basics import counted

_CHARTS = {
    "value": ("Learning", "The exact value of the nodes' policies.", svg.Axis("value")),
    "gap": ("Gap", "How far the policies are from each task's optimum.", GAP),
} | MEASURES
# These differ between runs of one experiment, and change nothing that is learnt.
_INCIDENTAL = "seed", "fleet", "address", "bind", "metrics", "mqtt.port", "security.keys"


@dataclass(frozen=True)
class _Digest:
    """What is kept of a run, so that only one is in memory at a time."""

    folder: str
    seed: int
    ended: bool
    settings: dict[str, Any]
    curves: dict[str, Curve]
    optimum: float | None
    gap: float | None
    delay: dict[str, float]
    delay_per: str


def comparison_page(runs: Iterable[Run]) -> str:
    alike: dict[bytes, list[_Digest]] = {}
    for digest in map(_digest, runs):
        alike.setdefault(msgspec.json.encode(digest.settings), []).append(digest)
    settings = [group[0].settings for group in alike.values()]
    keys = dict.fromkeys(key for each in settings for key in each)
    varied = [
        key for key in keys if any(each.get(key) != settings[0].get(key) for each in settings)
    ]
    groups = {
        f"{number}: {_label(group[0], varied)}": group
        for number, group in enumerate(alike.values(), 1)
    }
    blocks = [*_charts(groups), _results(groups)]
    if varied:
        rows = ([key, *(shown(each.get(key)) for each in settings)] for key in varied)
        body = table(["key", *map(str, range(1, len(groups) + 1))], rows, False)
        blocks.append(card("Where the settings differ", "By group.", body, wide=True))
    count = sum(map(len, groups.values()))
    subtitle = (
        "A line is the median over seeds of the mean over nodes. "
        "Its band spans all seeds, or the middle half of eight or more."
    )
    figures = {"runs": str(count), "groups of equal settings": str(len(groups))}
    return document(f"{counted(count, 'run')} compared", subtitle, figures, blocks)


def _digest(run: Run) -> _Digest:
    scored = score_run(run, Scorer())
    curves = {
        "value": [(each.steps, each.values) for each in scored],
        "gap": [(each.steps, each.gaps) for each in scored if each.optimum],
    } | {field: list(measured(run, field).values()) for field in MEASURES}
    settings = {"topology": run.nodes[0].described.topology, "nodes": len(run.nodes)}
    settings |= flattened(run.fleet)
    if settings.get("graph.kind") is None:  # a generated graph may follow the seed
        settings["graph.edges"] = [(s, n.name) for n in run.nodes for s in n.described.senders]
    own = [flattened(node.described.settings) for node in run.nodes]
    for key in dict.fromkeys(key for each in own for key in each):
        values = [each.get(key) for each in own]
        settings[key] = values[0] if values.count(values[0]) == len(values) else values
    return _Digest(
        str(run.folder),
        run.fleet.get("seed", 0),
        all(node.state in ENDINGS for node in run.nodes),
        {key: value for key, value in settings.items() if key not in _INCIDENTAL},
        {field: mean_curve(each) for field, each in curves.items() if each},
        statistics.fmean(each.optimum for each in scored) if scored else None,
        mean_gap(final_values(run, scored)),
        run.delay,
        run.delay_per,
    )


def _label(digest: _Digest, varied: list[str]) -> str:
    words = (f"{key}={shown(digest.settings[key])}" for key in varied if key in digest.settings)
    brief = [each for each in words if len(each) <= 40]
    brief = brief or [f"no {key}" for key in varied if key not in digest.settings]
    return svg.shortened(", ".join(brief) or digest.folder, 64)


def _charts(groups: dict[str, list[_Digest]]) -> Iterator[str]:
    delays: dict[str, dict[str, list[float]]] = {}
    for number, group in enumerate(groups.values(), 1):
        for digest in group:
            for controller, delay in digest.delay.items():
                label = controller if len(groups) == 1 else f"{number}: {controller}"
                delays.setdefault(digest.delay_per, {}).setdefault(label, []).append(delay)
    for unit, runs in delays.items():
        bars = bar_chart({k: statistics.median(v) for k, v in runs.items()}, "learned", " s")
        yield card("Delay", f"Seconds lost per {unit}: the median over seeds.", bars)
    optima = {round(d.optimum, 9) for g in groups.values() for d in g if d.optimum is not None}
    for field, (title, caption, axis) in _CHARTS.items():
        series = []
        for number, (label, group) in enumerate(groups.items()):
            curves = [each.curves[field] for each in group if field in each.curves]
            if curves := [curve for curve in curves if len(curve[0])]:
                series.append(over_seeds(label, curves, svg.colour(number)))
        if series:
            if field == "value" and len(optima) == 1:
                series.append(level("optimum", min(optima), series))
            size = 560, 320 + 18 * len(groups)
            yield card(title, caption, line_chart(series, STEPS, axis, size=size))


def _results(groups: dict[str, list[_Digest]]) -> str:
    def last_return(digest: _Digest) -> float | None:
        _, returns = digest.curves.get("mean_return", ([], []))
        return float(returns[-1]) if len(returns) else None

    def summary(group: list[_Digest], figure: Callable[[_Digest], float | None]) -> str:
        known = [value for value in map(figure, group) if value is not None]
        if not known:
            return "–"
        extent = f" ({min(known):.3g} to {max(known):.3g})" * (len(known) > 1)
        return f"{statistics.median(known):.3g}{extent}"

    rows = [
        [
            label,
            summary(group, lambda digest: digest.gap),
            summary(group, last_return),
            ", ".join(f"{each.seed}{' (unfinished)' * (not each.ended)}" for each in group),
            shown(", ".join(each.folder for each in group)),
        ]
        for label, group in groups.items()
    ]
    body = table(("group", "gap, %", "return", "seeds", "folders"), rows, False)
    caption = "At the end: the median over seeds, and their range. "
    caption += "Where episodes never end, the return is the reward per step."
    return card("Results", caption, body, wide=True)
