"""`dacnode examples`: the example topologies, from wherever dacnode is installed."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("topologies"), help="default: topologies"
    )


def run(arguments: Namespace) -> None:
    installed = _PACKAGE / "examples"  # a wheel carries a copy; a checkout has the originals
    examples = installed if installed.is_dir() else _PACKAGE.parent / "topologies"
    for source in sorted(examples.rglob("*")):
        if source.is_file() and "__pycache__" not in source.parts:
            target = arguments.folder / source.relative_to(examples)
            if target.exists():
                print(f"kept  {target}")
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                print(f"wrote {shutil.copy(source, target)}")
