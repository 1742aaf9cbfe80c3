"""`dacnode up`: every node as a local process."""

import asyncio
import contextlib
import signal
import time
from argparse import ArgumentParser, Namespace

from dacnode.cli.closing import show_results
from dacnode.cli.console import Console
from dacnode.cli.options import add_out, add_topology, out_folder, override_words, read_topology
from dacnode.errors import RunError
from dacnode.plant.access import directions
from dacnode.storage.files import write_json
from dacnode.storage.resuming import as_begun
from dacnode.testbed.local import LocalFleet


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    add_out(parser)


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    if arguments.out is not None:
        topology = as_begun(topology, arguments.out, topology.nodes)
    topology.check()
    out = out_folder(arguments)
    console = Console(topology.fleet.steps, topology.fleet.seconds)
    fleet = LocalFleet(topology, out, override_words(arguments), console.event)
    print(f"starting the fleet; each node logs under {out}", flush=True)
    began = asyncio.run(_watch(fleet, console))
    console.clear()
    if began:
        summary = fleet.summary()
        write_json(out / "result.json", summary)
        show_results(summary, out, topology)
        if failures := fleet.failures():
            endings = (
                f"node {k} {'was killed' if status < 0 else 'failed'}"
                for k, status in failures.items()
            )
            raise RunError(", ".join(endings))


async def _watch(fleet: LocalFleet, console: Console) -> bool:
    """Returns whether the nodes ever began."""
    stopped = asyncio.Event()
    began = None

    async def follow() -> None:
        nonlocal began
        async with fleet.running():
            began = time.monotonic()
            if where := directions(fleet.topology, fleet.overlay):
                print(where, flush=True)
            waiting = {asyncio.create_task(fleet.wait()), asyncio.create_task(stopped.wait())}
            while not (
                await asyncio.wait(waiting, timeout=0.25, return_when=asyncio.FIRST_COMPLETED)
            )[0]:
                if console.due:
                    console.progress(fleet.steps.values(), time.monotonic() - began)

    def stop() -> None:
        if began is None and not stopped.is_set():
            task.cancel()
        stopped.set()

    task = asyncio.create_task(follow())
    for number in signal.SIGINT, signal.SIGTERM:
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with contextlib.suppress(asyncio.CancelledError):
        await task
    return began is not None
