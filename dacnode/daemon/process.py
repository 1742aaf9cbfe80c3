"""A daemon as a whole process: it owns the event loop and the signals."""

import asyncio
import signal
from collections.abc import Callable
from pathlib import Path

from dacnode.daemon.daemon import Daemon
from dacnode.daemon.launcher import Launcher
from dacnode.node.journal import Record
from dacnode.topology.topology import Topology

_SIGNALS = signal.SIGTERM, signal.SIGINT, signal.SIGHUP


def _release_hangups() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])


def run_node(
    topology: Topology,
    name: str,
    out: Path,
    reread: Callable[[], Topology],
    show: Callable[[Record], None],
    launcher_line: int | None,
) -> None:
    launcher = None if launcher_line is None else Launcher(launcher_line)
    daemon = Daemon(topology, name, out, launcher.tell if launcher else show)

    async def serve() -> None:
        async with daemon.opened():
            daemon.loop.add_signal_handler(signal.SIGTERM, daemon.stop)
            daemon.loop.add_signal_handler(signal.SIGINT, daemon.stop)
            daemon.loop.add_signal_handler(signal.SIGHUP, daemon.reload, reread)
            # The command line has held SIGHUP back, and one that is pending now arrives.
            daemon.on_start = _release_hangups
            try:
                await daemon.run(launcher.start_signal(daemon) if launcher else None)
            finally:  # the state is saved, and a late signal must not change the exit status
                signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
                for number in _SIGNALS:
                    daemon.loop.remove_signal_handler(number)
                    signal.signal(number, signal.SIG_IGN)

    asyncio.run(serve())
