"""`evaluate` against d3rlpy's fitted Q evaluation, on the logs of logs.py that have episodes.

Both run on one thread, and are timed from the log to the figure, without imports. d3rlpy has its
defaults but for a discount of 1. It is given the steps left as a reading, a numbered state as
one-hot, and standardised readings. Its estimate is noted at several numbers of updates, since it
has no rule for when to stop.

Both average over the log's own starts, and so share their luck. A second error leaves that out.
Where dacnode finds that a log cannot tell, its rough guess counts as it is.
"""

import functools
import logging
import time
from types import SimpleNamespace

import numpy as np

from benchmark.logs import KINDS, PLANTS
from benchmark.processes import scratch
from dacnode import evaluate

SEEDS, UPDATES = range(1, 7), (1000, 3000, 10_000)


def ours(case):
    with scratch() as folder:
        topology = case.topology(folder / "log.jsonl")
        began = time.process_time()
        return evaluate(topology, case.policy)["1"].mean, time.process_time() - began


def theirs(case, seed):
    """Yields the estimate and the time so far, after each of `UPDATES`."""
    import d3rlpy
    import structlog
    import torch

    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    torch.set_num_threads(1)
    d3rlpy.seed(seed)
    began, space = time.process_time(), case.space
    rows = case.rows[: len(case.rows) // case.horizon * case.horizon]
    states = np.array([row["state"] for row in rows])
    left = 1 - np.arange(len(rows)) % case.horizon / case.horizon
    centre, spread = states.mean(0), states.std(0)
    seen = np.eye(space.states)[states] if space.states else (states - centre) / spread
    seen = np.column_stack([seen, left]).astype(np.float32)

    def chosen(batch):
        batch = np.asarray(batch)[:, :-1]
        if space.states:
            return torch.tensor(case.policy.table().argmax(1)[batch.argmax(1)])
        return torch.tensor(np.array([known(row.tobytes()) for row in batch]), dtype=torch.float32)

    @functools.cache
    def known(row):
        return case.policy.act(np.frombuffer(row, np.float32) * spread + centre, greedy=True)

    columns = (np.array([row[key] for row in rows]) for key in ("action", "reward", "truncated"))
    dataset = d3rlpy.dataset.MDPDataset(seen, *columns)
    policy = SimpleNamespace(impl=SimpleNamespace(predict_best_action=chosen))
    policy.predict = lambda batch: chosen(batch).numpy()
    kind = d3rlpy.ope.DiscreteFQE if space.states else d3rlpy.ope.FQE
    fqe = kind(policy, d3rlpy.ope.FQEConfig(gamma=1.0))
    fqe.build_with_dataset(dataset)
    starts = seen[:: case.horizon]
    for update in range(1, UPDATES[-1] + 1):
        fqe.update(dataset.sample_transition_batch(fqe.batch_size))
        if update in UPDATES:
            value = fqe.predict_value(starts, policy.predict(starts)).mean()
            yield float(value), time.process_time() - began


def truth_from_its_starts(case):
    if case.space.states:  # every episode has the same start
        return case.truth
    random, total = np.random.default_rng(0), 0.0
    states = np.array([row["state"] for row in case.rows[:: case.horizon]] * 4)
    for _ in range(case.horizon):
        actions = np.array([case.policy.act(state, greedy=True) for state in states])
        states, rewards = PLANTS["cart"].step(states, actions, random)
        total += rewards.mean()
    return total


def run():
    for kind in (kind for kind in KINDS if "episodes" in kind):
        cases = {seed: KINDS[kind](seed) for seed in SEEDS}
        truths = np.array([case.truth for case in cases.values()])
        found = np.array([[ours(case), *theirs(case, seed)] for seed, case in cases.items()])
        both = np.array([truths, list(map(truth_from_its_starts, cases.values()))])
        errors = np.abs(found[:, :, 0] - both[:, :, None]).T
        seconds = np.median(found[:, :, 1], 0)
        labels = "dacnode", *(f"d3rlpy, {count:,} updates" for count in UPDATES)
        print(f"{kind}, truths from {truths.min():.1f} to {truths.max():.1f}")
        for label, by_log, took in zip(labels, errors, seconds, strict=True):
            error, own = by_log.mean(0)
            print(
                f"  {label}: mean error {error:.3f}; from the log's starts {own:.3f}, by log "
                f"{by_log[:, 1].round(2)}; {took:.2f} CPU-s ({took / seconds[0]:.0f}×)"
            )
