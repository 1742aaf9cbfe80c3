"""`dacnode keygen`: a key pair for each node that has none. An open fleet's are signed too."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from dacnode.basics import listed
from dacnode.cli.options import add_topology, read_topology
from dacnode.errors import InputError
from dacnode.storage.files import write_whole
from dacnode.topology.certificates import FLEET_PUBLIC, FLEET_SECRET, REVOCATIONS, FleetKey
from dacnode.topology.keys import key_path, make_keys
from dacnode.topology.topology import Topology


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    parser.add_argument("--id", action="append", help="only this node's; may be repeated")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: security.keys, or keys/ beside FILE"
    )
    fleet = parser.add_argument_group("in an open fleet")
    text = "the weight to sign for each --id; default: the file's"
    fleet.add_argument("--weight", type=float, metavar="C", help=text)
    text = "shut this node's key out for good; may be repeated"
    fleet.add_argument("--revoke", action="append", metavar="ID", help=text)


def run(arguments: Namespace) -> None:
    topology = read_topology(arguments)
    named = topology.fleet.security.keys
    folder = arguments.out or (Path(named) if named else topology.folder / "keys")
    if not topology.fleet.graph.is_open:
        if arguments.revoke or arguments.weight is not None:
            raise InputError("--weight and --revoke are for an open fleet: `graph: {kind: open}`")
        for name in arguments.id or ():
            topology.require(name)
        _make(folder, arguments.id or list(topology.nodes))
        print("Give every device all the .public files, and only its own .secret.")
    elif arguments.revoke:
        _revoke(folder, arguments.revoke)
    else:
        _admit(topology, folder, arguments.id, arguments.weight)
    if named is None:
        from_file = os.path.relpath(folder, topology.folder)
        print(f"Then add to the topology:  security: {{keys: {from_file}}}")


def _make(folder: Path, names: list[str]) -> None:
    made = make_keys(folder, names)
    print(
        f"made keys in {folder} for node {listed(made)}"
        if made
        else f"{folder} already has every key"
    )


def _admit(topology: Topology, folder: Path, names: list[str] | None, weight: float | None) -> None:
    if names:
        own = {} if weight is None else {"weight": weight}
        topology = topology.with_nodes(dict.fromkeys(names, own))
    elif weight is not None:
        raise InputError("--weight needs --id")
    names = names or list(topology.nodes)
    if (folder / FLEET_PUBLIC).exists() and not (folder / FLEET_SECRET).exists():
        _make(folder, names)
        print(f"Take the .public file to where {FLEET_SECRET} is, and run this command there.")
        return
    fleet_key = FleetKey(folder)
    if names:
        _make(folder, names)
    for name in names:
        signed = fleet_key.certify(folder, name, topology.nodes[name].weight)
        write_whole(key_path(folder, name, "certificate"), signed)
    print(f"signed the key of node {listed(names)}" if names else f"the fleet key is in {folder}")
    print(f"Give each device {FLEET_PUBLIC}, and its own .secret and .certificate.")
    print(f"Keep {FLEET_SECRET} off the devices: it admits any node.")


def _revoke(folder: Path, names: list[str]) -> None:
    if not (folder / FLEET_SECRET).exists():
        raise InputError(f"{folder / FLEET_SECRET} is missing, and only that key can revoke")
    write_whole(folder / REVOCATIONS, FleetKey(folder).revoke(names))
    print(f"revoked node {listed(names)}. Copy {folder / REVOCATIONS} among the keys of any")
    print("one running node, and send it SIGHUP. It tells the rest.")
