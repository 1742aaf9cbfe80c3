"""The curves of one run."""

import statistics
from collections.abc import Iterator, Mapping

import numpy as np

from dacnode.analysis.curves import Curve, mean_curve, measured, on_one_grid
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import card, drawn
from dacnode.analysis.report.figures import (
    Axis,
    Line,
    LineChart,
    Mark,
    banded,
    horizontal_line,
    points,
)
from dacnode.analysis.runs import NodeRun

VALUE = Axis("value")
GAP = Axis("gap to the optimum", log=True, unit="%", floor=0.01)
ERRORS = {
    "disagreement": (
        "Disagreement",
        "The largest difference between a node's shared weights and a neighbour's.",
        Axis("disagreement", log=True, floor=1e-6),
    ),
    "td_error": (
        "TD error",
        "The critic's running root mean square error. A spike means that a trace blew up.",
        Axis("TD error", log=True, floor=1e-6),
    ),
}
_LINES_UP_TO = 16


def steps_axis(exact: bool) -> Axis:
    """Small tables learn most in their first few hundred steps."""
    return Axis("steps per node", log=exact)


def progress_cards(analysed: Analysed) -> Iterator[str]:
    if analysed.scored:
        yield from _exact_cards(analysed)
    if analysed.return_curves:
        yield _return_card(analysed)
    if any(sum(node.last.takeovers.values()) for node in analysed.run.nodes):
        yield _takeover_card(analysed)


def error_cards(analysed: Analysed) -> Iterator[str]:
    for field, (title, caption, axis) in ERRORS.items():
        curves = measured(analysed.run, field)
        if curves and (analysed.links or field != "disagreement"):
            yield card(title, caption, drawn(_fleet_figure(analysed, curves, axis)))


def _exact_cards(analysed: Analysed) -> Iterator[str]:
    scored, count = analysed.scored, len(analysed.run.nodes)
    sample = f" Scored at {len(scored)} of {count:,} nodes." * (len(scored) < count)
    kept = [each for each in scored if not each.node.is_lost] or scored
    optimum = "optimum", statistics.fmean(each.optimum for each in kept)
    values = {each.node: (each.steps, each.values) for each in scored}
    figure = _fleet_figure(analysed, values, VALUE, optimum)
    yield card("Learning", f"The exact value of each node's policy.{sample}", drawn(figure))
    if gaps := {each.node: (each.steps, each.gaps) for each in scored if each.optimum}:
        caption = f"How far each policy is from its own task's optimum.{sample}"
        yield card("Gap", caption, drawn(_fleet_figure(analysed, gaps, GAP)))


def _return_card(analysed: Analysed) -> str:
    name, every = analysed.return_name, analysed.return_curves
    curves = {k: v for k, v in every.items() if k.last.return_per == analysed.return_per} or every
    known = [k.last.baseline_return for k in analysed.returns if k.last.baseline_return is not None]
    baseline = ("baseline", statistics.fmean(known)) if known else None
    caption = (
        "A running mean over about the last fifth of the steps."
        if analysed.return_per == "step"
        else "An undiscounted running mean over about a hundred episodes, so it lags."
    )
    acts = all(node.acts for node in curves)
    caption += " It includes exploration." if acts else " The learnt policy did not earn it."
    caption += " Judge by Learning." * bool(analysed.scored)
    figure = _fleet_figure(analysed, curves, Axis(name), baseline)
    return card(name.capitalize(), caption, drawn(figure))


def _takeover_card(analysed: Analysed) -> str:
    histories = [node.progress() for node in analysed.survivors if node.last.takeovers]
    lines = []
    for colour, cause in enumerate(histories[0][-1].takeovers if histories else ()):
        tables = ([(row.steps, row.takeovers.get(cause, 0)) for row in rows] for rows in histories)
        curves = [(steps, counts) for steps, counts in (np.array(t, float).T for t in tables)]
        lines.append(Line(cause, points(*mean_curve(curves)), colour))
    caption = "The steps so far for which the baseline had to take charge, by cause, per node."
    figure = LineChart(steps_axis(False), Axis("steps taken over"), lines)
    return card("Take-overs", caption, drawn(figure))


def _fleet_figure(
    analysed: Analysed,
    curves: Mapping[NodeRun, Curve],
    axis: Axis,
    reference: tuple[str, float] | None = None,
) -> LineChart:
    """A node that was lost ends in a mark, and is no part of the mean."""
    counted = {node: curve for node, curve in curves.items() if not node.is_lost} or curves
    lost = [node for node in curves if node.is_lost][:_LINES_UP_TO]
    steps, rows = on_one_grid(list(counted.values()))
    many = len(curves) > _LINES_UP_TO
    own = {
        node: Line(f"node {node.name}", points(*mean_curve([curves[node]])), style="faint")
        for node in (lost if many else curves)
    }
    lines = list(own.values()) if len(curves) > 1 else []
    if many:
        lines.append(banded("mean and range", (steps, rows.mean(0)), rows.min(0), rows.max(0)))
    else:
        label = "mean over nodes" if lines else f"node {next(iter(curves)).name}"
        lines.append(Line(label, points(steps, rows.mean(0))))
    if reference is not None:
        lines.append(horizontal_line(*reference, lines))
    marks = [Mark(f"node {k.name} {k.state}", own[k].points[-1], "down") for k in lost]
    return LineChart(steps_axis(bool(analysed.scored)), axis, lines, marks)
