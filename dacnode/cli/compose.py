"""`dacnode compose`: a Docker Compose testbed for a topology."""

import hashlib
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from dacnode.cli.containers import add_container_options, name_of_file, read_bundle
from dacnode.cli.options import out_folder
from dacnode.errors import InputError
from dacnode.testbed.compose import write_compose


def add_arguments(parser: ArgumentParser) -> None:
    add_container_options(parser)
    parser.add_argument(
        "--checkout",
        type=Path,
        metavar="DIR",
        help="build the image from this clone of dacnode, not from a copy of the installed one",
    )


def run(arguments: Namespace) -> None:
    checkout = arguments.checkout
    if checkout is not None and not (checkout / "docker" / "Dockerfile").is_file():
        raise InputError(f"--checkout {checkout}: it has no docker/Dockerfile")
    bundle = read_bundle(arguments, host=str)
    out = out_folder(arguments)
    # Two testbeds of one file must not take over each other's containers and keys.
    place = hashlib.sha256(bytes(out.resolve())).hexdigest()[:6]
    name = arguments.name or f"{name_of_file(arguments)}-{place}"
    write_compose(bundle, out, f"dacnode-{name}", checkout)
    print(
        f"wrote a testbed of {len(bundle.services)} nodes. Run it, watch it and read its results:"
    )
    print(f"  docker compose -f {shlex.quote(str(out / 'compose.yaml'))} up")
    for command in "status", "report":
        print(f"  dacnode {command} {shlex.quote(str(out))}")
