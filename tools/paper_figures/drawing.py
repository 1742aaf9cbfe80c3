"""The figures, from the runs' outcomes."""

from collections.abc import Mapping, Sequence

import numpy as np

from dacnode.analysis.exact import Exact
from dacnode.analysis.report import svg
from dacnode.analysis.report.charts import STEPS, Series, level, line_chart, over_seeds
from dacnode.settings.tasks import Highway
from dacnode.tasks.highway import STATES, highway_model
from paper_figures import theorems
from paper_figures.experiments import (
    BASELINES,
    DEFAULTS,
    ISOLATED,
    PRINTED,
    SPARSE,
    Outcome,
    topology_of,
)

Results = Mapping[str, Mapping[str, Sequence[Outcome]]]
"""By settings and baseline."""
_PANEL = 440, 360
_COLOURS = dict(zip(BASELINES, (svg.BLUE, svg.GREEN, "#8a94a3", svg.ORANGE), strict=True))
_VALUE = svg.Axis("mean value over nodes and states")


def beside(panels: Sequence[str], description: str) -> str:
    width, height = _PANEL
    moved = (
        svg.element("g", panel, transform=f"translate({place * width})")
        for place, panel in enumerate(panels)
    )
    return svg.picture(width * len(panels), height, moved, description)


def average_task() -> Exact:
    """Experiment 1's ten tasks averaged. The highway is linear in what differs among them."""
    topology = topology_of("middle", DEFAULTS, SPARSE)
    nodes = topology.nodes.values()
    stuck, reward = np.mean([(node.env.exit_stuck, node.env.exit_reward) for node in nodes], 0)
    model = highway_model(Highway(exit_stuck=stuck, exit_reward=reward))
    return Exact(model, topology.plan("1").settings.discount)


def final_values(results: Results) -> str:
    """Figures 3 and 4: the average task's values under the final policies."""
    exact, states, panels = average_task(), np.arange(1.0, STATES + 1), []
    for settings, baselines in results.items():
        agents = baselines[SPARSE][0].policies
        series = [Series("", states, exact.values(policy), style="faint") for policy in agents]
        for baseline, outcomes in reversed(list(baselines.items())):
            values = [np.mean([exact.values(p) for p in each.policies], 0) for each in outcomes]
            style = "bold" if baseline == SPARSE else "thin"
            series.append(Series(baseline, states, np.median(values, 0), _COLOURS[baseline], style))
        series.append(Series("optimum", states, exact.optimal_values(), svg.INK, "dashed"))
        value = svg.Axis("value in the average task")
        panels.append(line_chart(series, svg.Axis("state"), value, settings, _PANEL))
    return beside(panels, "values by state under the final policies")


def _with_optimum(series: list[Series], results: Results) -> list[Series]:
    return [*series, level("optimum", results[DEFAULTS][SPARSE][0].scored[0].optimum, series)]


def learning(results: Results) -> str:
    """Figure 5."""
    every = [each.curve[1] for row in results.values() for cell in row.values() for each in cell]
    axis = svg.Axis(_VALUE.label, includes=(float(np.concatenate(every).min()),))
    panels = []
    for settings, baselines in results.items():
        series = [
            over_seeds(baseline, [each.curve for each in outcomes], _COLOURS[baseline])
            for baseline, outcomes in reversed(list(baselines.items()))
        ]
        panels.append(line_chart(_with_optimum(series, results), STEPS, axis, settings, _PANEL))
    return beside(panels, "learning curves")


def cover(results: Results) -> str:
    shown = (
        ("dacnode", DEFAULTS, SPARSE, svg.BLUE),
        ("dacnode with no links", DEFAULTS, ISOLATED, _COLOURS[ISOLATED]),
        ("the paper's algorithm as printed", PRINTED, SPARSE, svg.ORANGE),
    )
    series = [
        over_seeds(label, [each.curve for each in results[settings][baseline]], colour)
        for label, settings, baseline, colour in shown
    ]
    title = "Ten vehicles, none of which sees the whole road, learn one policy"
    return line_chart(_with_optimum(series, results), STEPS, _VALUE, title, (820, 400))


def predictions(
    paths: Mapping[float, theorems.Paths], variances: Sequence[theorems.Variance]
) -> str:
    series = [
        Series(f"β = {step:g}", found.times, found.run[:, 0, 0], colour, "thin")
        for (step, found), colour in zip(
            paths.items(), ("#b9c2ce", svg.ORANGE, svg.BLUE), strict=True
        )
    ]
    finest = paths[min(paths)]
    series.append(Series("ODE", finest.times, finest.ode[:, 0, 0], svg.INK, "dashed"))
    axes = svg.Axis("τ = β × steps"), svg.Axis("a shared weight")
    first = line_chart(series, *axes, "Theorem 3", _PANEL)
    factor, predicted, measured, error = np.array(
        sorted((each.factor, each.predicted, each.measured, each.error) for each in variances)
    ).T
    band = measured - error, measured + error
    series = [
        Series(f"measured, {theorems.CONFIDENCE:.0%} interval", factor, measured, band=band),
        Series("eq. 49", factor, predicted, svg.INK, "dashed"),
    ]
    axes = svg.Axis("Σȳ²", log=True), svg.Axis("variance / β", log=True)
    second = line_chart(series, *axes, "Variance reduction", _PANEL)
    return beside([first, second], "runs against the theory")
