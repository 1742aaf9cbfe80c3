"""`dacnode --id ID --config FILE`: one node."""

import asyncio
import contextlib
import signal
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

import msgspec

from dacnode.cli.console import event_line
from dacnode.cli.options import add_overrides, read_topology
from dacnode.daemon.daemon import Daemon
from dacnode.daemon.supervised import Supervisor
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
    parser.add_argument("--supervisor", type=int, help=SUPPRESS)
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

    supervisor = None if arguments.supervisor is None else Supervisor(arguments.supervisor)
    out = arguments.out or RUNS / Path(arguments.config).stem
    daemon = Daemon(
        read_topology(arguments), arguments.id, out, supervisor.tell if supervisor else show
    )

    async def serve() -> None:
        async with daemon.opened():
            for number in signal.SIGTERM, signal.SIGINT:
                daemon.loop.add_signal_handler(number, daemon.stop)
            daemon.loop.add_signal_handler(
                signal.SIGHUP, daemon.reload, lambda: read_topology(arguments)
            )
            try:
                await daemon.run(supervisor.start_signal(daemon) if supervisor else None)
            finally:  # the state is saved, and a late signal must not change the exit status
                signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP))
                for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
                    daemon.loop.remove_signal_handler(number)
                    signal.signal(number, signal.SIG_IGN)

    asyncio.run(serve())
