"""The figures, from the runs' outcomes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dacnode.analysis.curves import median_and_band
from dacnode.analysis.exact import Exact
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
_PANEL = 4.4, 3.6  # inches
_BLUE, _GREEN, _GREY, _ORANGE = "#2166c4", "#1a9367", "#8a94a3", "#e8731a"
_COLOURS = dict(zip(BASELINES, (_BLUE, _GREEN, _GREY, _ORANGE), strict=True))
_THEORY = {"color": "#1b2430", "linestyle": "dashed", "linewidth": 1.2}
matplotlib.rcParams.update(
    {
        "svg.fonttype": "none",
        "svg.hashsalt": "dacnode",  # so that the same runs give the same file
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "font.size": 9,
    }
)


def save(figure: Figure, path: Path) -> None:
    for panel in figure.axes:
        panel.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def _panels(
    count: int, width: float = _PANEL[0], sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    figure = Figure((width * count, _PANEL[1]), layout="constrained")
    return figure, list(figure.subplots(1, count, sharey=sharey, squeeze=False)[0])


def average_task() -> Exact:
    """Experiment 1's ten tasks averaged. The highway is linear in what differs among them."""
    topology = topology_of("middle", DEFAULTS, SPARSE)
    nodes = topology.nodes.values()
    stuck, reward = np.mean([(node.env.exit_stuck, node.env.exit_reward) for node in nodes], 0)
    model = highway_model(Highway(exit_stuck=stuck, exit_reward=reward))
    return Exact(model, topology.plan("1").settings.discount)


def final_values(results: Results) -> Figure:
    """Figures 3 and 4: the average task's values under the final policies."""
    exact, states = average_task(), np.arange(1, STATES + 1)
    figure, panels = _panels(len(results))
    for panel, (settings, baselines) in zip(panels, results.items(), strict=True):
        for policy in baselines[SPARSE][0].policies:
            panel.plot(states, exact.values(policy), color=_BLUE, alpha=0.3, linewidth=0.8)
        for baseline, outcomes in reversed(list(baselines.items())):
            values = [np.mean([exact.values(p) for p in each.policies], 0) for each in outcomes]
            style = {"color": _COLOURS[baseline], "linewidth": 2 if baseline == SPARSE else 1.2}
            panel.plot(states, np.median(values, 0), label=baseline, **style)
        panel.plot(states, exact.optimal_values(), label="optimum", **_THEORY)
        panel.set(title=settings, xlabel="state", ylabel="value in the average task")
    return figure


def _curve(panel: Axes, label: str, outcomes: Sequence[Outcome], colour: str) -> None:
    steps, low, median, high = median_and_band([each.curve for each in outcomes])
    panel.fill_between(steps, low, high, color=colour, alpha=0.14, linewidth=0)
    panel.plot(steps, median, color=colour, label=label)


def _frame(panel: Axes, title: str, results: Results) -> None:
    panel.axhline(results[DEFAULTS][SPARSE][0].scored[0].optimum, label="optimum", **_THEORY)
    value = "mean value over nodes and states"
    panel.set(title=title, xscale="log", xlabel="steps per node", ylabel=value)


def learning(results: Results) -> Figure:
    """Figure 5."""
    figure, panels = _panels(len(results), sharey=True)
    for panel, (settings, baselines) in zip(panels, results.items(), strict=True):
        for baseline, outcomes in reversed(list(baselines.items())):
            _curve(panel, baseline, outcomes, _COLOURS[baseline])
        _frame(panel, settings, results)
    return figure


def cover(results: Results) -> Figure:
    figure, (panel,) = _panels(1, width=8.2)
    _curve(panel, "dacnode", results[DEFAULTS][SPARSE], _BLUE)
    _curve(panel, "dacnode with no links", results[DEFAULTS][ISOLATED], _COLOURS[ISOLATED])
    _curve(panel, "the paper's algorithm as printed", results[PRINTED][SPARSE], _ORANGE)
    _frame(panel, "Ten vehicles, none of which sees the whole road, learn one policy", results)
    return figure


def houses(paid: Sequence[float], thermostat: float) -> Figure:
    figure, (panel,) = _panels(1, width=8.2)
    panel.plot(range(1, len(paid) + 1), paid, color=_BLUE, label="dacnode, trials included")
    panel.axhline(thermostat, label="the thermostat alone", **_THEORY)
    title = "Eight simulated houses start from their thermostat, and learn to heat for less"
    panel.set(title=title, xlabel="day", ylabel="euros a day, for the mean house")
    return figure


def predictions(
    paths: Mapping[float, theorems.Paths], variances: Sequence[theorems.Variance]
) -> Figure:
    figure, (first, second) = _panels(2)
    for (step, found), colour in zip(paths.items(), (_GREY, _ORANGE, _BLUE), strict=True):
        first.plot(found.times, found.run[:, 0, 0], color=colour, label=f"β = {step:g}")
    finest = paths[min(paths)]
    first.plot(finest.times, finest.ode[:, 0, 0], label="ODE", **_THEORY)
    first.set(title="Theorem 3", xlabel="τ = β × steps", ylabel="a shared weight")
    factor, predicted, measured, error = np.array(
        sorted((each.factor, each.predicted, each.measured, each.error) for each in variances)
    ).T
    label = f"measured, {theorems.CONFIDENCE:.0%} interval"
    second.errorbar(factor, measured, error, color=_BLUE, label=label)
    second.loglog(factor, predicted, label="eq. 49", **_THEORY)
    second.set(title="Variance reduction", xlabel="Σȳ²", ylabel="variance / β")
    return figure
