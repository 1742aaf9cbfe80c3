"""`dacnode analyze`: what theory predicts for a topology."""

from argparse import ArgumentParser, Namespace

from dacnode.analysis.theory.analyze import analyze
from dacnode.cli.options import add_topology, read_topology


def add_arguments(parser: ArgumentParser) -> None:
    add_topology(parser)
    parser.add_argument("--json", action="store_true", help="print the findings and all figures")


def run(arguments: Namespace) -> None:
    analysis = analyze(read_topology(arguments))
    print(analysis.json() if arguments.json else analysis)
