"""What `compose` and `kubernetes` share."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from dacnode.cli.options import add_out, add_topology, read_topology
from dacnode.testbed.bundle import Bundle

LONGEST_NAME = 16  # with a node's label it must fit in a StatefulSet's 52 characters


def add_container_options(parser: ArgumentParser) -> None:
    add_topology(parser)
    add_out(parser)
    parser.add_argument("--name", type=_name, help="of this deployment; default: from FILE's name")
    parser.add_argument(
        "--with",
        dest="also",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a file or folder that your own code opens; may be repeated",
    )
    parser.add_argument(
        "--pip",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="a package that your own code imports; may be repeated",
    )


def read_bundle(arguments: Namespace, host: Callable[[str], str]) -> Bundle:
    bundle = Bundle(read_topology(arguments), host, arguments.also, arguments.pip)
    for warning in bundle.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return bundle


def name_of_file(arguments: Namespace) -> str:
    plain = re.sub("[^a-z0-9]+", "-", Path(arguments.config).stem.lower()).strip("-")
    return (plain if plain[:1].isalpha() else f"fleet-{plain}")[:LONGEST_NAME].rstrip("-")


def _name(text: str) -> str:
    if len(text) > LONGEST_NAME or not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", text):
        raise ArgumentTypeError(
            f"must be up to {LONGEST_NAME} small letters, digits and dashes, a letter first"
        )
    return text
