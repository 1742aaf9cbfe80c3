"""`dacnode export`: a policy as ONNX, or as one C file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dacnode.export.write import export_policy


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("policy", metavar="PATH", type=Path, help="a policy, or a node's folder")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE", help="a .onnx or .c file"
    )
    parser.add_argument("--name", default="dacnode", help="begins the C functions' names")


def run(arguments: Namespace) -> None:
    export_policy(arguments.policy, arguments.out, arguments.name)
    print(f"wrote {arguments.out}")
