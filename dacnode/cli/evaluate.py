"""`dacnode evaluate`: how good a policy is on a topology's tasks or logs."""

import contextlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

import msgspec

from dacnode.analysis.evaluation.saved import EVALUATION_FILE, Evaluation, policies_checksum
from dacnode.analysis.evaluation.score import Score
from dacnode.analysis.summary import aligned
from dacnode.api.evaluate import EPISODES, STEPS, evaluate
from dacnode.cli.closing import name_report
from dacnode.cli.options import add_topology, read_topology
from dacnode.errors import InputError
from dacnode.storage.files import write_json
from dacnode.storage.folder import FORMAT

_COLUMNS = "mean", "low", "high", "per", "baseline", "logged", "verdict"


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    parser.add_argument(
        "--policy", required=True, type=Path, metavar="PATH", help="a policy, node folder or run"
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    parser.add_argument(
        "--report", action="store_true", help="keep the scores with the run, and in its report"
    )
    parser.add_argument("--sample", action="store_true", help="draw actions at random from it")
    parser.add_argument(
        "--episodes", type=int, default=EPISODES, metavar="N", help=f"default: {EPISODES}"
    )
    parser.add_argument(
        "--steps",
        type=int,
        default=STEPS,
        metavar="N",
        help=f"of a task that never ends, and at most in one episode; default: {STEPS:,}",
    )


def run(arguments: Namespace) -> None:
    options = {key: getattr(arguments, key) for key in ("episodes", "steps", "sample")}
    topology, folder = read_topology(arguments), arguments.policy
    if arguments.report and not any(folder.glob("node-*/settings.json")):
        raise InputError(f"--report needs a run's folder as --policy, and {folder} is not one")
    checksum = policies_checksum(folder) if arguments.report else 0
    scores = evaluate(topology, folder, **options)
    if arguments.json:
        print(msgspec.json.encode({"version": FORMAT, "nodes": scores}).decode())
    else:
        _show(scores)
    if arguments.report:
        kept = Evaluation(topology=Path(topology.source).name, nodes=scores, policies=checksum)
        write_json(folder / EVALUATION_FILE, kept)
        with contextlib.redirect_stdout(sys.stderr if arguments.json else sys.stdout):
            name_report(folder)


def _show(scores: Mapping[str, Score]) -> None:
    shown = [k for k in _COLUMNS if any(getattr(each, k) is not None for each in scores.values())]
    rows = [[name, *(_cell(getattr(score, k)) for k in shown)] for name, score in scores.items()]
    print(aligned([["node", *shown], *rows]))
    for name, score in scores.items():
        if score.reason is not None:
            print(f"node {name}: the log cannot tell: {score.reason}")


def _cell(value: float | str | None) -> str:
    return f"{value:.4g}" if isinstance(value, float) else value or "-"
