"""The first answers on a page: whether the fleet learnt, and whether it beats its baseline."""

import statistics
from collections.abc import Sequence

import numpy as np

from dacnode.analysis.evaluation.score import Score
from dacnode.analysis.intervals import mean_and_interval
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import VERDICTS, Answer, Tone
from dacnode.analysis.report.wording import number, share_of, with_reach
from dacnode.analysis.runs import NodeRun

NEAR_OPTIMUM = 10.0  # percent
_EARLY = 0.1  # of a node's steps
_FEWEST_FOR_A_VERDICT = 3  # nodes
_LEARNT, _BETTER = "Did it learn?", "Is it better than its baseline?"
_HOW_TO_EVALUATE = "“dacnode evaluate FILE --policy RUN --report”"


def did_it_learn(analysed: Analysed) -> Answer:
    if not any(node.last.steps for node in analysed.run.nodes):
        return Answer(_LEARNT, "plain", ["No node has taken a step."])
    if all(map(_is_fixed, analysed.survivors)):
        return Answer(_LEARNT, "plain", ["A pinned policy is in charge, and does not change."])
    return _by_gap(analysed) if analysed.gaps else _by_return(analysed)


def _is_fixed(node: NodeRun) -> bool:
    return all(row.pinned for row in (node.last, *node.history))


def _by_gap(analysed: Analysed) -> Answer:
    gaps = analysed.gaps
    last = statistics.fmean(gaps.values())
    firsts = [float(each.gaps[0]) for each in analysed.scored if each.node in gaps]
    first = statistics.fmean(firsts) if firsts else None
    tone: Tone
    if first is None:
        tone, words = "plain", f"The mean gap to the optimum is {last:.2f}%."
    else:
        change = f"The mean gap to the optimum went from {first:.2f}% to {last:.2f}%."
        if last >= 0.9 * first:
            tone, words = "bad" if last > NEAR_OPTIMUM else "plain", f"No. {change}"
        elif last > NEAR_OPTIMUM:
            tone, words = "plain", f"Partly. {change}"
        else:
            tone, words = "good", f"Yes. {change}"
    worst = max(gaps, key=gaps.__getitem__)
    furthest = [f"The furthest is node {worst.name}, at {gaps[worst]:.2f}%."] * (
        gaps[worst] > last + 1
    )
    return Answer(_LEARNT, tone, [words, *furthest])


def _by_return(analysed: Analysed) -> Answer:
    """The nodes stand in for repeated runs, so one or two get figures and no verdict."""
    own = {node: last for node, last in analysed.returns.items() if node.acts}
    if not own:
        cause = "The rewards are those of the controller that it watched"
        cause = cause if analysed.returns else "There is no return yet"
        return Answer(_LEARNT, "plain", [f"{cause}. {_HOW_TO_EVALUATE} scores the policy."])
    early = [
        float(np.interp(_EARLY * node.last.steps, *analysed.return_curves[node])) for node in own
    ]
    changes = [last - first for first, last in zip(early, own.values(), strict=True)]
    first, last = statistics.fmean(early), statistics.fmean(own.values())
    verb = "rose" if last > first else "fell" if last < first else "went"
    words = f"The {analysed.return_name} {verb} from {number(first)}, a tenth of the way in, "
    words += f"to {number(last)}."
    if analysed.return_per == "step":  # and all nodes may have had the same weather
        return Answer(_LEARNT, "plain", [words, "That follows the plant's conditions too."])
    if len(own) < _FEWEST_FOR_A_VERDICT:
        return Answer(_LEARNT, "plain", [words])
    tone = _tone(*mean_and_interval(changes)[1:])
    rose = f"It rose at {sum(change > 0 for change in changes):,} of {len(own):,} nodes."
    return Answer(_LEARNT, tone, [f"{VERDICTS[tone]}. {words}", rose])


def is_it_better(analysed: Analysed) -> Answer | None:
    """None if there is nothing to compare it with."""
    return _by_evaluation(analysed) or _in_service(analysed)


def _by_evaluation(analysed: Analysed) -> Answer | None:
    """Running a policy is better evidence than a log, so nodes with a baseline answer first."""
    scores = list(analysed.evaluation.nodes.values()) if analysed.evaluation else []
    return _against_baseline(scores) or _against_log(scores)


def _against_baseline(scores: Sequence[Score]) -> Answer | None:
    figures = [(each.mean, each.baseline) for each in scores if each.baseline is not None]
    if not figures:
        return None
    # The mean of the nodes' intervals holds even if they all had the same weather.
    low, high = np.mean([each.lead for each in scores if each.lead], 0).tolist()
    tone, per = _tone(low, high), next(each.per for each in scores if each.lead)
    method = f"Both were run from the same seeds. The lead is {with_reach((low + high) / 2, high)}."
    return Answer(_BETTER, tone, [_compared(figures, tone, per, "the baseline's"), method])


def _against_log(scores: Sequence[Score]) -> Answer | None:
    figures = [(each.mean, each.logged) for each in scores if each.logged is not None]
    if not figures:
        return None
    logs = [each for each in scores if each.logged is not None]
    verdicts, question = [each.verdict for each in logs], "Is it better than the logged controller?"
    if set(verdicts) in ({"better"}, {"worse"}):
        tone: Tone = "good" if verdicts[0] == "better" else "bad"
        return Answer(question, tone, [_compared(figures, tone, logs[0].per, "the log's")])
    counts = [f"{verdicts.count(k)} {k}" for k in ("better", "worse", "unknown")]
    reasons = dict.fromkeys(f"The log cannot tell: {each.reason}." for each in logs if each.reason)
    tally = [f"By node: {', '.join(counts)}."] * (len(logs) > 1)
    return Answer(question, "plain", [*tally, *list(reasons)[:2]])


def _in_service(analysed: Analysed) -> Answer | None:
    """The two figures are from different times, so this is never more than a sign."""
    figures = [
        (last, node.last.baseline_return)
        for node, last in analysed.returns.items()
        if node.last.baseline_return is not None
    ]
    advice = f"{_HOW_TO_EVALUATE} compares them on equal terms."
    if figures:
        words = _compared(figures, None, analysed.return_per, "the baseline's")
        caveat = "That includes its trials, and the baseline's figure is from other times."
        return Answer(_BETTER, "plain", [words, f"{caveat} {advice}"])
    if any(node.described.settings.get("baseline") for node in analysed.run.nodes):
        return Answer(_BETTER, "plain", [f"The run has no figure for the baseline. {advice}"])
    return None


def _compared(
    figures: Sequence[tuple[float, float]], tone: Tone | None, per: str, whose: str
) -> str:
    own, rival = np.mean(figures, 0).tolist()
    opening = f"{VERDICTS[tone]}. It" if tone else "It"
    side = "more" if own >= rival else "less"
    return (
        f"{opening} earns {number(own)} per {per} against {whose} {number(rival)}: "
        f"{number(abs(own - rival))} {side}{share_of(own - rival, rival)}."
    )


def _tone(low: float | None, high: float | None) -> Tone:
    return "good" if (low or 0) > 0 else "bad" if (high or 0) < 0 else "plain"
