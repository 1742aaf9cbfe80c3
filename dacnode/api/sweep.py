"""Many simulations: every combination of some settings, over several seeds."""

import concurrent.futures
import contextlib
import itertools
import json
import multiprocessing
import os
import statistics
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from dacnode.analysis.intervals import mean_and_interval
from dacnode.analysis.summary import aligned
from dacnode.api.simulate import TopologyLike, as_topology, simulate
from dacnode.basics import digest
from dacnode.errors import InputError, RunError
from dacnode.learning.policy import Policy
from dacnode.simulator.simulation import check_simulable
from dacnode.storage.files import append_lines, drop_torn_line, locked, write_json
from dacnode.storage.folder import FORMAT
from dacnode.topology.topology import Topology
from dacnode.version import VERSION

MAX_RUNS = 1_000_000
_MOST_IN_FLIGHT = 1000
_MEASURES = "gap", "value", "return", "reward_per_step"


class Trial(msgspec.Struct):
    """A line of `trials.jsonl`. `key` covers all that the outcome depends on, but the seed."""

    version: int
    key: int
    seed: int
    settings: dict[str, Any]
    measures: dict[str, float] = {}
    error: str | None = None


@dataclass(frozen=True, repr=False)
class Sweep:
    """What `sweep` returns. Print it for a table of the combinations."""

    rows: list[dict[str, Any]]
    """One per combination: `settings`, `runs`, `failed`, and each measure's statistics."""
    trials: list[Trial]
    """One per run."""

    def __repr__(self) -> str:
        measure = next((m for m in _MEASURES if any(m in row for row in self.rows)), "gap")
        head = [
            *self.rows[0]["settings"],
            "runs",
            "failed",
            f"mean {measure.replace('_', ' ')}",
            "95% interval",
            "median",
        ]
        table = [head]
        for row in self.rows:
            figures = row.get(measure, {})
            mean, low, high, middle = (
                "-" if figures.get(k) is None else f"{figures[k]:.4g}"
                for k in ("mean", "low", "high", "median")
            )
            values = [v if isinstance(v, str) else json.dumps(v) for v in row["settings"].values()]
            table.append(
                [*values, str(row["runs"]), str(row["failed"]), mean, f"{low} to {high}", middle]
            )
        return aligned(table)


def sweep(
    topology: TopologyLike,
    vary: Mapping[str, Sequence[Any]] | None = None,
    seeds: Iterable[int] = range(1, 11),
    *,
    out: str | os.PathLike[str] | None = None,
    executor: concurrent.futures.Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Sweep:
    """Simulates every combination of settings with every seed.

    `vary` maps dotted paths to the values to try. The default executor uses every core.

    With `out`, each run is saved as it ends, and a later call does only those that are missing.
    """
    seeds = list(dict.fromkeys(itertools.islice(seeds, MAX_RUNS + 1)))
    variants = _variants(as_topology(topology), vary or {}, len(seeds))
    with contextlib.ExitStack() as stack:
        ledger = None
        if out is not None:
            stack.enter_context(locked(Path(out)))
            ledger = Path(out, "trials.jsonl")
        done = _read_ledger(ledger)
        wanted = [(variant, seed) for variant in variants for seed in seeds]
        missing = [(variant, seed) for variant, seed in wanted if (variant.key, seed) not in done]
        for count, trial in enumerate(
            _run_all(missing, executor or stack.enter_context(local_cores())), 1
        ):
            done[trial.key, trial.seed] = trial
            if ledger is not None:
                append_lines(ledger, msgspec.json.encode(trial) + b"\n")
            if progress is not None:
                progress(len(wanted) - len(missing) + count, len(wanted))
        rows = [_row(variant, [done[variant.key, seed] for seed in seeds]) for variant in variants]
        if out is not None:
            write_json(Path(out, "sweep.json"), {"version": FORMAT, "seeds": seeds, "rows": rows})
    return Sweep(rows, [done[variant.key, seed] for variant, seed in wanted])


@contextlib.contextmanager
def local_cores(jobs: int | None = None) -> Iterator[concurrent.futures.Executor]:
    # Any other way would run the user's script again in each worker.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    pool = concurrent.futures.ProcessPoolExecutor(jobs, context, _end_with_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class _Variant:
    settings: dict[str, Any]
    topology: Topology
    key: int


def _variants(base: Topology, vary: Mapping[str, Sequence[Any]], seeds: int) -> list[_Variant]:
    if "seed" in vary:
        raise InputError("seeds are varied by themselves: use --seeds")
    runs = seeds
    for values in vary.values():
        runs *= len(values)
    if not 0 < runs <= MAX_RUNS:
        raise InputError(f"a sweep has 1 to {MAX_RUNS:,} runs, and this one has {runs:,}")
    variants = []
    for values in itertools.product(*vary.values()):
        topology = base.changed(dict(zip(vary, values, strict=True)) | {"seed": 0})
        check_simulable(topology)
        plans = [topology.plan(name) for name in topology.nodes]
        inputs = [(plan.task.fingerprint, _content(plan.settings.actor.initial)) for plan in plans]
        key = digest(VERSION, msgspec.json.encode(topology.document), *inputs)
        settings = msgspec.json.decode(msgspec.json.encode(values, enc_hook=_builtin))
        variants.append(_Variant(dict(zip(vary, settings, strict=True)), topology, key))
    return variants


def _content(path: str | None) -> bytes | None:
    return None if path is None else msgspec.json.encode(Policy.load(path).stored)


def _builtin(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _read_ledger(ledger: Path | None) -> dict[tuple[int, int], Trial]:
    if ledger is None or not ledger.exists():
        return {}
    drop_torn_line(ledger)
    try:
        trials = msgspec.json.Decoder(Trial).decode_lines(ledger.read_bytes())
    except ValueError as error:
        raise InputError(f"{ledger}: {error}") from None
    return {(trial.key, trial.seed): trial for trial in trials}


def _run_all(
    runs: list[tuple[_Variant, int]], executor: concurrent.futures.Executor
) -> Iterator[Trial]:
    waiting, flying = iter(runs), set[concurrent.futures.Future[Trial]]()
    try:
        while True:
            room = itertools.islice(waiting, _MOST_IN_FLIGHT - len(flying))
            flying |= {executor.submit(_run_one, variant, seed) for variant, seed in room}
            if not flying:
                return
            ended, flying = concurrent.futures.wait(
                flying, return_when=concurrent.futures.FIRST_COMPLETED
            )
            yield from (future.result() for future in ended)
    except concurrent.futures.BrokenExecutor as error:
        raise RunError(f"a worker died: {error}") from error
    finally:
        for future in flying:
            future.cancel()


def _run_one(variant: _Variant, seed: int) -> Trial:
    trial = Trial(FORMAT, variant.key, seed, variant.settings)
    try:
        nodes = simulate(variant.topology, seed=seed, history=False).nodes.values()
    except RunError as error:  # divergence is an outcome, and the table counts it
        trial.error = str(error)
        return trial
    outcomes = [_named(node) for node in nodes if node["state"] != "crashed"]
    for measure in _MEASURES:
        if figures := [node[measure] for node in outcomes if measure in node]:
            trial.measures[measure] = sum(figures) / len(figures)
    return trial


def _named(node: dict[str, Any]) -> dict[str, Any]:
    """A reward per step must not be averaged with returns per episode."""
    name = "reward_per_step" if node["return_per"] == "step" else "return"
    return {name if key == "return" else key: value for key, value in node.items()}


def _row(variant: _Variant, trials: list[Trial]) -> dict[str, Any]:
    row = {
        "settings": variant.settings,
        "runs": len(trials),
        "failed": sum(bool(t.error) for t in trials),
    }
    for measure in _MEASURES:
        if figures := [trial.measures[measure] for trial in trials if measure in trial.measures]:
            mean, low, high = mean_and_interval(figures)
            row[measure] = {
                "mean": mean,
                "low": low,
                "high": high,
                "median": statistics.median(figures),
            }
    return row
