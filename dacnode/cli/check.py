"""`dacnode check`: every check that a run would make."""

import sys
from argparse import ArgumentParser, Namespace

from dacnode.cli.options import add_topology, read_topology
from dacnode.plant.access import check_access


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    parser.add_argument(
        "--id", help="check as this node's own device would: only its task and secret"
    )


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    is_template = arguments.id is None and not topology.nodes
    if is_template:  # `defaults` are checked as any node would have them
        topology = topology.changed({"nodes": 1})
    if arguments.id is None:
        warnings = topology.check()
    else:
        topology = topology.as_seen_by(arguments.id)
        warnings, _ = list(topology.plan(arguments.id).warnings), topology.weighting
    names = list(topology.nodes) if arguments.id is None else [arguments.id]
    if not (is_template and topology.fleet.security.keys):  # each device has only its own
        for name in names:
            topology.check_keys(name)
    check_access(topology, names)
    for account in dict.fromkeys(topology.plan(name).task.account for name in names):
        for line in account:
            print(line)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    plan = topology.plan(names[0])
    graph = topology.fleet.graph
    fleet = f"{len(topology.nodes)} nodes, {len(topology.graph.edges)} links"
    if graph.is_open:
        fleet = f"an open fleet with up to {graph.links} links a node"
    print(
        f"{topology.source} is valid: {fleet}, "
        f"a {'neural' if plan.settings.neural else 'linear'} policy with "
        f"{plan.layout.shared_policy_size} shared weights"
    )
