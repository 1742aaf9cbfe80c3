"""`dacnode serve`: the plants that a topology's MQTT nodes name, over one connection."""

import asyncio
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from dacnode.cli.options import add_topology, read_topology
from dacnode.errors import InputError
from dacnode.plant.access import broker_of, endpoint_of, mqtt_nodes
from dacnode.plant.client import Plant
from dacnode.plant.serving import ServedTask
from dacnode.settings.plants import Broker


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    parser.add_argument(
        "--id",
        action="append",
        help="serve only this node; may be repeated. Default: all that have an `env.plant`",
    )
    parser.add_argument(
        "--patience",
        type=seconds,
        metavar="SECONDS",
        help="fail when a node is silent for this long (default: wait)",
    )


def seconds(text: str) -> float:
    if not 0 < float(text) <= 1e9:
        raise ArgumentTypeError("must be above 0")
    return float(text)


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    names = arguments.id or [name for name, env in mqtt_nodes(topology).items() if env.plant]
    if not names:
        raise InputError(
            f"{topology.source} has nothing to serve. A node needs an `env` such as "
            "{kind: mqtt, plant: {kind: highway}}"
        )
    tasks = [ServedTask(topology, name) for name in dict.fromkeys(names)]
    broker = broker_of(topology)
    print(f"serving {len(tasks)} plants through {endpoint_of(broker)}", flush=True)
    asyncio.run(_serve(tasks, broker, arguments.patience))


def show(level: str, event: str, message: str, **fields: object) -> None:
    print(message if level == "info" else f"{level}: {message}", file=sys.stderr, flush=True)


async def _serve(tasks: list[ServedTask], broker: Broker, patience: float | None) -> None:
    async def serve_one(task: ServedTask) -> None:
        await task.run(plant)
        print(f"node {task.name} is done, after {task.steps:,} steps from here", flush=True)

    async with Plant([task.name for task in tasks], broker, patience=patience, log=show) as plant:
        await asyncio.gather(*map(serve_one, tasks))
