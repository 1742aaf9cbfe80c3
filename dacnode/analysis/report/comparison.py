"""The page of several runs. Those that differ only in their seed make one band."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from dacnode.analysis.curves import Curve, median_and_band
from dacnode.analysis.intervals import mean_and_interval
from dacnode.analysis.report.document import Answer, card, document, drawn, keyed_table, table
from dacnode.analysis.report.figures import (
    Axis,
    Bar,
    BarChart,
    Line,
    LineChart,
    banded,
    horizontal_line,
    points,
)
from dacnode.analysis.report.groups import Outcome, grouped
from dacnode.analysis.report.learning import ERRORS, GAP, VALUE, steps_axis
from dacnode.analysis.report.wording import number, shown, varied_keys, with_reach
from dacnode.analysis.runs import Run
from dacnode.basics import counted

Groups = Mapping[str, Sequence[Outcome]]
_RETURNS = "return", "reward per step"  # more is better in these, and less in all others
_CHARTS = {
    "value": ("Learning", "The exact value of the nodes' policies.", VALUE),
    "gap": ("Gap", "How far the policies are from each task's optimum.", GAP),
    **{k: (k.capitalize(), "A running mean, with exploration.", Axis(k)) for k in _RETURNS},
    **ERRORS,
}
_MOST_CONCERNS = 5


def comparison_page(runs: Iterable[Run]) -> str:
    groups = grouped(runs)
    outcomes = [each for group in groups.values() for each in group]
    # Each run lists its most telling figure first.
    measure = next((k for k in outcomes[0].finals if all(k in o.finals for o in outcomes)), None)
    blocks = [_finals(groups, measure) if measure else "", *_curves(groups), _results(groups)]
    settings = [group[0].settings for group in groups.values()]
    if varied := varied_keys(settings):
        rows = ([key, *(shown(each.get(key)) for each in settings)] for key in varied)
        body = table(["key", *map(str, range(1, len(groups) + 1))], rows, False)
        blocks.append(card("Where the settings differ", "By group.", body, wide=True))
    subtitle = (
        "A line is the median over seeds of the mean over nodes. "
        "Its band spans all seeds, or the middle half of eight or more."
    )
    answers = _which_is_best(groups, measure), _attention(outcomes)
    tiles = {"runs": str(len(outcomes)), "groups of equal settings": str(len(groups))}
    return document(f"{counted(len(outcomes), 'run')} compared", subtitle, answers, tiles, blocks)


def _which_is_best(groups: Groups, measure: str | None) -> Answer:
    question = "Which is best?"
    if measure is None:
        return Answer(question, "plain", ["The runs have no figure in common."])
    sign = 1 if measure in _RETURNS else -1
    means = {k: statistics.fmean(o.finals[measure] for o in group) for k, group in groups.items()}
    best, *others = sorted(groups, key=lambda label: -sign * means[label])
    figure = f"{measure}, {number(means[best])}{_unit(measure)}"
    if not others:
        return Answer(question, "plain", [f"All have the same settings. Their mean {figure}."])
    lead = f"Next is group {others[0]}, with {number(means[others[0]])}{_unit(measure)}"
    real = _is_ahead(
        *([(o.seed, sign * o.finals[measure]) for o in groups[k]] for k in (best, others[0]))
    )
    finding = {
        True: "The margin is real",
        False: "The margin may be chance",
        None: "One seed cannot tell whether the margin is real",
    }
    sentences = [f"Group {best} has the best mean {figure}.", f"{lead}. {finding[real]}."]
    return Answer(question, "good" if real else "plain", sentences)


def _is_ahead(first: list[tuple[int, float]], second: list[tuple[int, float]]) -> bool | None:
    """Each has seeds and their figures. With other seeds, the two intervals must not overlap."""
    if min(len(dict(first)), len(dict(second))) < 2:
        return None
    (seeds, ours), (their_seeds, theirs) = (
        zip(*sorted(each), strict=True) for each in (first, second)
    )
    if seeds == their_seeds:
        return (mean_and_interval(np.subtract(ours, theirs).tolist())[1] or 0) > 0
    return (mean_and_interval(ours)[1] or 0) > (mean_and_interval(theirs)[2] or 0)


def _attention(outcomes: list[Outcome]) -> Answer:
    found = [f"{each.folder}: {each.concern}" for each in outcomes if each.concern]
    found += [f"{each.folder} has not ended." for each in outcomes if not each.ended]
    more = [f"And {len(found) - _MOST_CONCERNS} more."] * (len(found) > _MOST_CONCERNS)
    sentences = found[:_MOST_CONCERNS] + more or ["Nothing."]
    return Answer("What needs attention?", "bad" if found else "good", sentences)


def _unit(measure: str) -> str:
    return "" if measure in _RETURNS else "%" if measure == "gap" else " s"


def _finals(groups: Groups, measure: str) -> str:
    bars = []
    for place, (label, group) in enumerate(groups.items()):
        bars.append(Bar(label, *mean_and_interval([o.finals[measure] for o in group]), place))
        for rival in dict.fromkeys(name for each in group for name in each.rivals):
            figures = [each.rivals[rival] for each in group if rival in each.rivals]
            bars.append(Bar(f"{place + 1}: {rival}", *mean_and_interval(figures), "unheard"))
    caption = "The mean over each group's runs, with its 95% interval."
    return card("At the end", caption, drawn(BarChart(Axis(measure, unit=_unit(measure)), bars)))


def _curves(groups: Groups) -> Iterator[str]:
    optima = {round(o.optimum, 9) for g in groups.values() for o in g if o.optimum is not None}
    for name, (title, caption, axis) in _CHARTS.items():
        lines = [
            _over_seeds(label, curves, place)
            for place, (label, group) in enumerate(groups.items())
            if (curves := [each.curves[name] for each in group if name in each.curves])
        ]
        if lines:
            if name == "value" and len(optima) == 1:
                lines.append(horizontal_line("optimum", min(optima), lines))
            yield card(title, caption, drawn(LineChart(steps_axis(bool(optima)), axis, lines)))


def _over_seeds(label: str, curves: Sequence[Curve], colour: int) -> Line:
    steps, low, median, high = median_and_band(curves)
    if len(curves) == 1:
        return Line(label, points(steps, median), colour)
    return banded(label, (steps, median), low, high, colour)


def _results(groups: Groups) -> str:
    rows = []
    for label, group in groups.items():
        row = {"group": label}
        for name in dict.fromkeys(name for each in group for name in each.finals):
            mean, _, high = mean_and_interval([o.finals[name] for o in group if name in o.finals])
            row[f"{name}, {_unit(name).strip()}".rstrip(", ")] = with_reach(mean, high)
        seeds = (f"{each.seed}{' (unfinished)' * (not each.ended)}" for each in group)
        folders = shown(", ".join(each.folder for each in group))
        rows.append(row | {"seeds": ", ".join(seeds), "folders": folders})
    caption = "At the end: the mean over seeds, with its 95% interval."
    return card("Results", caption, keyed_table(rows), wide=True)
