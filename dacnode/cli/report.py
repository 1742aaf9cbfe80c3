"""`dacnode report`: a run as one HTML page, or several side by side."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dacnode.analysis.report.write import write_report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="a run, or a folder of runs to compare"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: DIR/report.html, or comparison.html for several folders",
    )


def run(arguments: Namespace) -> None:
    print(f"report: {write_report(*arguments.folders, out=arguments.out)}")
