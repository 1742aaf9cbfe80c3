"""The folder of a run of `dacnode sumo`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from dacnode.errors import InputError
from dacnode.storage.files import locked
from dacnode.topology.topology import Topology, load

INITIAL = "initial"


@contextlib.contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Refuses one that holds a run. The folder's own lock is left for the fleet to take."""
    with locked(out):
        signs = "result.json", "topology.json", INITIAL
        if any(out.glob("node-*")) or any((out / name).exists() for name in signs):
            raise InputError(f"{out} already holds a run; choose another --out")
        (out / "trips").mkdir(exist_ok=True)
    with locked(out / "trips"):
        yield


def written(topology: Topology, out: Path) -> Topology:
    """As a file in the folder, for daemons to read."""
    path = out / "topology.json"
    path.write_bytes(msgspec.json.format(msgspec.json.encode(topology.document)) + b"\n")
    return load(path)
