"""`dacnode sweep`: seeds and settings, on every core or on a Dask cluster."""

import contextlib
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

from dacnode.api.sweep import MAX_RUNS, local_cores, sweep
from dacnode.cli.options import add_out, add_topology, out_folder, read_topology
from dacnode.errors import InputError, RunError
from dacnode.topology.merge import assignment


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    add_out(parser)
    parser.add_argument(
        "--seeds", metavar="LIST", help="a count (20), a range (5-9) or a list (1,4,9); default 10"
    )
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=A,B",
        help="values to try; may be repeated",
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="processes; default: one per core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on")


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    vary = dict(map(_values, arguments.vary))
    alone = arguments.seeds is None and arguments.seed is not None
    seeds = [arguments.seed] if alone else _seeds(arguments.seeds or "10")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError("--jobs must be at least 1")

    def progress(done: int, total: int) -> None:
        if sys.stderr.isatty():
            print(
                f"\r{done} of {total} runs", end="\n" * (done == total), file=sys.stderr, flush=True
            )

    with (
        _dask(arguments.scheduler)
        if arguments.scheduler
        else local_cores(arguments.jobs) as executor
    ):
        out = out_folder(arguments)
        print(f"saving to {out}; repeat the command with --out {out} to resume", flush=True)
        result = sweep(topology, vary, seeds, out=out, executor=executor, progress=progress)
    print(result)
    for trial in [trial for trial in result.trials if trial.error][:1]:
        print(f"first failure, seed {trial.seed}: {trial.error}")


def _values(text: str) -> tuple[str, list[Any]]:
    key, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--vary {text}: write it as path.to.key=A,B")
    return assignment(f"{key}=[{values}]")


def _seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in (f"1-{text}" if text.isdecimal() else text).rstrip(",").split(","):
        if not (found := re.fullmatch(r"\s*(\d{1,15})(?:-(\d{1,15}))?\s*", part)):
            raise InputError(f"--seeds {text}: write a count (20), a range (5-9) or a list (1,4,9)")
        seeds += range(int(found[1]), int(found[2] or found[1]) + 1)[: MAX_RUNS + 1]
    return seeds


@contextlib.contextmanager
def _dask(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise RunError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
