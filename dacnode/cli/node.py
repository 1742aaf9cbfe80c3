"""`dacnode --id ID --config FILE`: one node."""

import contextlib
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

import msgspec

from dacnode.cli.console import event_line
from dacnode.cli.options import add_overrides, read_topology
from dacnode.node.journal import Record
from dacnode.storage.files import RUNS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--id", required=True, help="which node of the topology this is")
    parser.add_argument("--config", required=True, metavar="FILE", help="the topology")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: runs/ and the file's name"
    )
    parser.add_argument(
        "--log-format", choices=("text", "json"), default="text", help="of standard error"
    )
    parser.add_argument("--launcher", type=int, help=SUPPRESS)
    add_overrides(parser)


def run(arguments: Namespace) -> None:
    def show(record: Record) -> None:
        as_json = arguments.log_format == "json"
        line = (
            msgspec.json.encode(record).decode()
            if as_json
            else f"{time.strftime('%X')} {event_line(record)}"
        )
        with contextlib.suppress(OSError):  # a closed terminal or a full disk must not stop control
            print(line, file=sys.stderr, flush=True)

    topology = read_topology(arguments).as_seen_by(arguments.id)
    from dacnode.daemon.process import run_node

    out = arguments.out or RUNS / Path(arguments.config).stem
    run_node(
        topology, arguments.id, out, lambda: read_topology(arguments), show, arguments.launcher
    )
