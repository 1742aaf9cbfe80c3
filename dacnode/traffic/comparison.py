"""The controllers' scores over the seeds, and whether their differences are more than chance."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dacnode.analysis.intervals import mean_and_interval
from dacnode.traffic.scoring import BASELINES, Delays

_AVERAGED = "delay", "p95_delay", "people", "vehicles", "unfinished", "uninserted"
_Totals = tuple[float, float]  # seconds lost, and people


def compare(scores: Mapping[str, Sequence[Delays]]) -> dict[str, Any]:
    """The figures of `result.json`. Every controller has run the same seeds, in one order."""
    by_seed = {name: [score.delay for score in runs] for name, runs in scores.items()}
    figures = means(scores, _AVERAGED)
    ranked = sorted(scores, key=figures["delay"].get)
    rivals = [name for name in ranked if name in BASELINES]
    # The winner against the next, and then the two questions that a run is there to answer.
    pairs = [ranked[:2], ["learned", *rivals[:1]], ["learned", "isolated"]]
    present = [[name for name in ranked if name in pair] for pair in pairs]
    return figures | {
        "delay_per": "person",
        "longest_red": {k: max(score.longest_red for score in runs) for k, runs in scores.items()},
        "gridlocked": {k: sum(score.gridlocked for score in runs) for k, runs in scores.items()},
        "delay_by_seed": by_seed,
        "delay_interval": {name: estimate(delays) for name, delays in by_seed.items()},
        "margins": [
            margin(by_seed, *pair) for pair in dict.fromkeys(map(tuple, present)) if len(pair) == 2
        ],
        **_breakdowns(scores),
    }


def means(scores: Mapping[str, Sequence[object]], figures: Iterable[str]) -> dict[str, Any]:
    """Over the seeds: by figure, and then by contender."""
    return {
        figure: {
            name: statistics.fmean(getattr(score, figure) for score in runs)
            for name, runs in scores.items()
        }
        for figure in figures
    }


def estimate(samples: Sequence[float]) -> dict[str, float | None]:
    return dict(zip(("mean", "low", "high"), mean_and_interval(samples), strict=True))


def margin(by_seed: Mapping[str, list[float]], ahead: str, behind: str) -> dict[str, Any]:
    """Paired by seed, since both met the same traffic."""
    gap = estimate([b - a for a, b in zip(by_seed[ahead], by_seed[behind], strict=True)])
    return {"ahead": ahead, "behind": behind, **gap, "real": (gap["low"] or 0) > 0}


def _breakdowns(scores: Mapping[str, Sequence[Delays]]) -> dict[str, Any]:
    """Each ends in a controller's delay per person, with its interval, and the people counted."""
    groups: dict[tuple[str, ...], list[_Totals]] = defaultdict(list)
    for name, runs in scores.items():
        for score in runs:
            junctions: dict[str, list[_Totals]] = defaultdict(list)
            for mode, totals in score.by_mode.items():
                groups["by_mode", mode, name].append(totals)
            for (signal, road), totals in sorted(score.by_approach.items()):
                groups["by_approach", signal, road, name].append(totals)
                junctions[signal].append(totals)
            for signal, parts in junctions.items():
                groups["by_junction", signal, name].append(_summed(parts))
    tree: dict[str, Any] = {"by_mode": {}, "by_junction": {}, "by_approach": {}}
    for (*path, name), samples in groups.items():
        branch = tree
        for key in path:
            branch = branch.setdefault(key, {})
        branch[name] = estimate([lost / people for lost, people in samples])
        branch[name]["people"] = _summed(samples)[1] / len(scores[name])
    return tree


def _summed(parts: Iterable[_Totals]) -> _Totals:
    lost, people = zip(*parts, strict=True)
    return sum(lost), sum(people)
