"""The options that every command with a topology shares."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from dacnode.storage.files import new_run_folder
from dacnode.topology.merge import assignment
from dacnode.topology.topology import Topology, load


def add_topology(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="FILE", help="the topology")
    add_overrides(parser)


def add_overrides(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="replace the file's seed")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="replace path.to.key; may be repeated",
    )
    parser.add_argument(
        "--overlay",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="merge a second file over the topology",
    )


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")


def read_topology(arguments: Namespace) -> Topology:
    settings: dict[str, Any] = dict(map(assignment, arguments.set))
    if arguments.seed is not None:
        settings["seed"] = arguments.seed
    return load(arguments.config, settings, arguments.overlay)


def override_words(arguments: Namespace) -> list[str]:
    """The same overrides, for a child's command line."""
    seed = [] if arguments.seed is None else [f"--seed={arguments.seed}"]
    return [
        *seed,
        *(f"--set={text}" for text in arguments.set),
        *(f"--overlay={path}" for path in arguments.overlay),
    ]


def out_folder(arguments: Namespace) -> Path:
    out: Path = arguments.out or new_run_folder(Path(arguments.config).stem)
    return out
