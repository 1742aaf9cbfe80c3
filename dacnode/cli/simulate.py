"""`dacnode simulate`: the fleet on a virtual clock."""

import gc
import signal
import threading
from argparse import ArgumentParser, Namespace

from dacnode.api.simulate import simulate
from dacnode.cli.closing import show_results
from dacnode.cli.console import Console
from dacnode.cli.options import add_out, add_topology, out_folder, read_topology
from dacnode.simulator.simulation import Simulation, check_simulable


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    add_out(parser)


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    check_simulable(topology)
    out = out_folder(arguments)
    console = Console(topology.fleet.steps, topology.fleet.seconds)
    gc.set_threshold(100_000)  # a large fleet's objects live on, and scanning them finds nothing
    stopped = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stopped.set())

    def watch(simulation: Simulation) -> bool:
        if console.due:
            console.progress(
                [host.node.steps for host in simulation.hosts.values()], simulation.now
            )
        return stopped.is_set()

    try:
        result = simulate(topology, out=out, watch=watch)
    finally:
        console.clear()
    for event in result.events:
        console.event(event)
    show_results(result.summary, out, topology)
