"""How far `evaluate` can be trusted on logs: 50 of each kind in logs.py, with default settings.

A policy is clearly better if it gains over a fifth of the size of the controller's score, or for
the tables, whose scores are near zero, over 0.2 a step. It must also be well covered.
"""

import statistics
import time

from benchmark.logs import KINDS
from benchmark.processes import scratch
from dacnode import evaluate
from dacnode.api.sweep import local_cores

SEEDS = range(1, 51)


def judged(kind, seed):
    case = KINDS[kind](seed)
    with scratch() as folder:
        topology = case.topology(folder / "log.jsonl")
        began = time.process_time()
        score = evaluate(topology, case.policy)["1"]
        took = time.process_time() - began
    clear = 0.2 * ((case.horizon or 1) if case.space.states else abs(case.logged_truth))
    gain = (case.truth - case.logged_truth) / clear
    return score, case.truth, gain if case.covered else min(gain, 1), took


def summary(label, results):
    covered = [score.low <= truth <= score.high for score, truth, _, _ in results]
    fooled = [score.verdict == "better" for score, _, gain, _ in results if gain < 0]
    found = [score.verdict == "better" for score, _, gain, _ in results if gain > 1]
    print(
        f"{label}: covered {sum(covered)} of {len(covered)}; called better: {sum(fooled)} of "
        f"{len(fooled)} worse, {sum(found)} of {len(found)} clearly better; "
        f"{statistics.median(each[3] for each in results):.2f} CPU-s"
    )


def run():
    everything = []
    with local_cores() as pool:
        for kind in KINDS:
            results = list(pool.map(judged, [kind] * len(SEEDS), SEEDS))
            summary(kind, results)
            everything += results
    summary("all", everything)
