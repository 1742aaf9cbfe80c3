"""The page of one run."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from dacnode.analysis.curves import (
    Curve,
    Scored,
    Scorer,
    mean_curve,
    measured,
    on_one_grid,
    score_run,
)
from dacnode.analysis.exact import gap
from dacnode.analysis.report import health, network, svg
from dacnode.analysis.report.charts import GAP, STEPS, Series, bar_chart, level, line_chart
from dacnode.analysis.report.document import (
    card,
    document,
    flattened,
    folded,
    notice,
    shown,
    table,
)
from dacnode.analysis.report.policies import policy_picture
from dacnode.analysis.runs import ENDINGS, NodeRun, Run
from dacnode.basics import counted
from dacnode.learning.names import Names

MEASURES = {
    "mean_return": (
        "Return",
        "Recent episodes' rewards, undiscounted and under the behaviour policy. "
        "For a task that never ends, the reward per step.",
        svg.Axis("return"),
    ),
    "disagreement": (
        "Disagreement",
        "The largest difference between a node's shared weights and a neighbour's.",
        svg.Axis("disagreement", log=True, floor=1e-6),
    ),
    "td_error": (
        "TD error",
        "The critic's running root mean square error. A spike means that a trace blew up.",
        svg.Axis("TD error", log=True, floor=1e-6),
    ),
}
_LINES_UP_TO = 16
_MOST_ROWS = 1000
_MOST_EVENTS = 200


def run_page(run: Run, scorer: Scorer) -> str:
    scored = score_run(run, scorer)
    values = final_values(run, scored)
    first = run.nodes[0].described
    how = "simulated" if first.driver == "simulator" else "run as processes"
    settings = (f"{key} {run.fleet.get(key)}" for key in ("algorithm", "objective", "seed"))
    blocks = [
        *_notices(run, scorer),
        *_charts(run, scored),
        *_details(run, scorer),
        _nodes(run, values),
        _events(run),
        settings_card(run),
    ]
    return document(first.topology, " · ".join([how, *settings]), _headline(run, values), blocks)


def final_values(run: Run, scored: list[Scored]) -> dict[NodeRun, tuple[float, float]]:
    """Each node's latest value and its optimum, where they are known."""
    values = {each.node: (float(each.values[-1]), each.optimum) for each in scored}
    for node in run.nodes:
        value, optimum = node.verdict.value, node.verdict.optimum
        # A crashed node's result is from its last checkpoint, which its history may have passed.
        if value is not None and optimum is not None and node.state != "crashed":
            values[node] = value, optimum
    return {node: pair for node, pair in values.items() if math.isfinite(sum(pair))}


def mean_gap(values: Mapping[NodeRun, tuple[float, float]]) -> float | None:
    gaps = [gap(*pair) for node, pair in values.items() if node.state != "crashed" and pair[1]]
    return statistics.fmean(gaps) if gaps else None


def _disagreement(node: NodeRun) -> float:
    exact = node.verdict.disagreement
    return (node.last.disagreement or 0.0) if exact is None else exact


def _headline(run: Run, values: Mapping[NodeRun, tuple[float, float]]) -> dict[str, str]:
    figures, nodes = {}, run.nodes
    returns = [node.last.mean_return or 0.0 for node in nodes if node.last.has_return]
    if "learned" in run.delay:
        figures[f"delay per {run.delay_per}"] = f"{run.delay['learned']:.1f} s"
    elif "learned" in run.trip_time:
        figures["trip time"] = f"{run.trip_time['learned']:.1f} s"
    elif (mean := mean_gap(values)) is not None:
        figures["mean gap to the optimum"] = f"{mean:.2f}%"
    elif returns:
        per_step = all(node.last.return_per == "step" for node in nodes)
        figures["reward per step" if per_step else "mean return"] = (
            f"{statistics.fmean(returns):.4g}"
        )
    states = Counter(node.state for node in nodes)
    figures["nodes: " + ", ".join(f"{n:,} {k}" for k, n in states.most_common())] = (
        f"{len(nodes):,}"
    )
    figures["steps per node"] = f"{statistics.fmean(node.last.steps for node in nodes):,.0f}"
    figures["seconds"] = f"{max(node.last.seconds for node in nodes):,.1f}"
    if links := [link for node in nodes for link in node.last.neighbours.values()]:
        largest = max((_disagreement(node) for node in nodes if node.state != "crashed"), default=0)
        sent = sum(link.received + link.missed for link in links)
        figures["largest disagreement"] = f"{largest:.2g}"
        figures["messages lost"] = f"{sum(link.missed for link in links) / (sent or 1):.1%}"
    return figures


def _notices(run: Run, scorer: Scorer) -> Iterator[str]:
    if going := sum(node.state not in ENDINGS for node in run.nodes):
        yield notice(
            f"No result yet from {counted(going, 'node')}: the run is still going, or was killed. "
            "Run dacnode report again for newer figures."
        )
    for obstacle in list(scorer.obstacles)[:3]:
        yield notice(f"There are no exact curves for a task that could not be rebuilt: {obstacle}")


def _charts(run: Run, scored: list[Scored]) -> Iterator[str]:
    if run.delay:
        bars = bar_chart(run.delay, "learned", " s")
        text = f"Seconds lost per {run.delay_per} under each controller. Less is better."
        yield card("Delay", text, bars)
    if run.trip_time:
        bars = bar_chart(run.trip_time, "learned", " s")
        yield card("Trip time", "The mean, with the wait to enter. Less is better.", bars)
    if scored:
        sample = ""
        if len(scored) < len(run.nodes):
            sample = f" Scored at {len(scored)} of {len(run.nodes):,} nodes."
        series = _fleet_series({each.node.name: (each.steps, each.values) for each in scored})
        optimum = statistics.fmean(each.optimum for each in scored)
        chart = line_chart([*series, level("optimum", optimum, series)], STEPS, svg.Axis("value"))
        yield card("Learning", f"The exact value of each node's policy.{sample}", chart)
        if gaps := {each.node.name: (each.steps, each.gaps) for each in scored if each.optimum}:
            chart = line_chart(_fleet_series(gaps), STEPS, GAP)
            yield card("Gap", f"How far each policy is from its own task's optimum.{sample}", chart)
    links = sum(len(node.described.senders) for node in run.nodes)
    caption = f"{counted(links, 'link')}, each from a node to one that listens to it."
    caption += f" The first {network.MOST_LINKS:,} are drawn." * (links > network.MOST_LINKS)
    yield card("Network", caption, network.network_picture(run))
    for field, (title, caption, axis) in MEASURES.items():
        curves = measured(run, field)
        if curves and (links or field != "disagreement"):
            yield card(title, caption, line_chart(_fleet_series(curves), STEPS, axis))


def _fleet_series(curves: Mapping[str, Curve]) -> list[Series]:
    steps, rows = on_one_grid(list(curves.values()))
    if len(curves) > _LINES_UP_TO:
        band = rows.min(0), rows.max(0)
        return [Series("mean, and the range over nodes", steps, rows.mean(0), band=band)]
    each = [
        Series(f"node {name}", *mean_curve([curve]), style="faint")
        for name, curve in curves.items()
    ]
    return [*each, Series("mean over nodes", steps, rows.mean(0))]


def _details(run: Run, scorer: Scorer) -> Iterator[str]:
    if named := dict.fromkeys(node.described.names for node in run.nodes).keys() - {Names()}:
        rows = sorted(
            [", ".join(k or ["unnamed"]) for k in (own.inputs, own.actions)] for own in named
        )
        yield card(
            "Inputs and actions",
            "What the policies read, and what they choose from.",
            table(["inputs", "actions"], rows, False),
        )
    if drawn := policy_picture(run, scorer):
        yield card("Policy", drawn[1], drawn[0], wide=True)
    if any(node.described.senders for node in run.nodes):
        picture, caption = health.timeline(run)
        yield card("Links and faults", caption, picture, wide=True)


def _nodes(run: Run, values: Mapping[NodeRun, tuple[float, float]]) -> str:
    def cells(node: NodeRun) -> dict[str, str]:
        last, links = node.last, node.last.neighbours.values()
        row = {"node": node.name, "state": node.state, "steps": f"{last.steps:,}"}
        row |= {"rounds": f"{last.rounds:,}", "episodes": f"{last.episodes:,}"}
        if last.has_return and last.mean_return is not None:
            row["return"] = f"{last.mean_return:.4g}" + "/step" * (last.return_per == "step")
        if node in values:
            value, optimum = values[node]
            row |= {"value": f"{value:.5g}", "optimum": f"{optimum:.5g}"}
            row |= {"gap": f"{gap(value, optimum):.2f}%"} if optimum else {}
        if links:
            row["disagreement"] = f"{_disagreement(node):.2g}"
            row["worst link's loss"] = f"{max(map(health.loss, links)):.1%}"
            row["refused"] = f"{sum(sum(link.drops.values()) for link in links):,}"
        return row

    rows = list(map(cells, run.nodes[:_MOST_ROWS]))
    head = list(dict.fromkeys(key for row in rows for key in row))
    caption = "Where each node stands."
    caption += f" These are the first {_MOST_ROWS:,}." * (len(run.nodes) > _MOST_ROWS)
    body = table(head, ([row.get(key, "–") for key in head] for row in rows))
    return card("Nodes", caption, body, wide=True)


def _events(run: Run) -> str:
    began = run.began
    events = [event for event in run.events() if event.event not in ("started", "done")]
    if not events:
        return ""
    kept = sorted(events, key=lambda event: event.level == "info")[:_MOST_EVENTS]
    rows = [
        (f"{event.time - began:.2f}", event.node, event.level, event.message)
        for event in sorted(kept, key=lambda event: event.time)
    ]
    caption = (
        f"{len(rows)} of {counted(len(events), 'line')} from the logs, warnings before others."
    )
    return card(
        "Events", caption, table(("seconds", "node", "level", "message"), rows, False), True
    )


def own_settings(node: NodeRun) -> dict[str, Any]:
    return flattened(node.described.settings) | flattened(node.described.rule, "resolved.")


def settings_card(run: Run) -> str:
    own = [own_settings(node) for node in run.nodes[:_MOST_ROWS]]
    keys = dict.fromkeys(key for each in own for key in each)
    varied = [key for key in keys if any(each.get(key) != own[0].get(key) for each in own)]
    common = {key: value for key, value in own[0].items() if key not in varied}
    markup = ""
    for title, settings in ("The fleet", flattened(run.fleet)), ("Every node", common):
        rows = [(key, shown(value)) for key, value in settings.items()]
        markup += folded(title, table(("key", "value"), rows, False))
    if varied:
        differences = (
            [node.name, *(shown(each.get(key)) for key in varied)]
            for node, each in zip(run.nodes, own, strict=False)
        )
        markup += folded("Where nodes differ", table(["node", *varied], differences, False))
    versions = dict.fromkeys(
        f"{name} {shown(version)}"
        for node in run.nodes
        for name, version in node.described.versions.items()
    )
    return card("Settings", f"Versions: {', '.join(versions)}.", markup, wide=True)
