"""`dacnode check-plant`: stands in for the nodes, and tells what their plants get wrong."""

import asyncio
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from dacnode.cli.options import add_topology, read_topology
from dacnode.cli.serve import seconds, show
from dacnode.errors import InputError, RunError
from dacnode.plant.access import broker_of, directions, mqtt_nodes
from dacnode.plant.inspection import Inspection
from dacnode.testbed.broker import broker_for
from dacnode.topology.topology import Topology

_FEWEST_STEPS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It answers with random actions. Point it at a simulator, not at a live plant."
    add_topology(parser)
    parser.add_argument("--id", action="append", help="check only this node's; may be repeated")
    parser.add_argument(
        "--steps", type=int, default=200, metavar="N", help="observations to read (default: 200)"
    )
    parser.add_argument(
        "--patience",
        type=seconds,
        default=30,
        metavar="SECONDS",
        help="how long to wait for each (default: 30)",
    )


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    names = list(dict.fromkeys(arguments.id or mqtt_nodes(topology)))
    if arguments.steps < _FEWEST_STEPS:
        raise InputError(f"--steps must be at least {_FEWEST_STEPS}")
    if not names:
        raise InputError(f"{topology.source} has no node with env.kind: mqtt")
    for name in names:
        topology.plan(name)
        if name not in mqtt_nodes(topology):
            raise InputError(f"{topology.source}: node {name}'s env.kind is not mqtt")
    errors = 0
    for inspection in asyncio.run(_inspect(topology, names, arguments)):
        findings = inspection.inspector.findings
        verdict = "" if findings else ", nothing wrong"
        print(f"node {inspection.name}: {inspection.inspector.heard} observations{verdict}")
        for (level, text), count in sorted(findings.items()):
            print(f"  {level}: {text}" + f" ({count} times)" * (count > 1))
            errors += level == "error"
    if errors:
        raise RunError(f"found {errors} error{'s' * (errors > 1)}")


async def _inspect(topology: Topology, names: list[str], arguments: Namespace) -> list[Inspection]:
    envs = mqtt_nodes(topology)
    with tempfile.TemporaryDirectory() as folder:
        async with broker_for(topology, Path(folder)) as overlay:
            print(directions(topology, overlay, names), flush=True)
            broker = broker_of(topology, overlay)
            inspections = [
                Inspection(
                    name,
                    envs[name],
                    topology.plan(name).task.space,
                    broker,
                    arguments.steps,
                    _warnings,
                    topology.nodes[name].baseline is not None,
                )
                for name in names
            ]
            await asyncio.gather(*(each.run(arguments.patience) for each in inspections))
    return inspections


def _warnings(level: str, event: str, message: str, **fields: object) -> None:
    if level != "info":
        show(level, event, message)
