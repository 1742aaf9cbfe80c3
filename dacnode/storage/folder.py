"""One node's folder in a run. docs/files.md describes each file."""

import contextlib
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np

from dacnode.basics import Logger
from dacnode.consensus.graph import listed
from dacnode.errors import InputError
from dacnode.learning.learner import COMPILED
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Space
from dacnode.node.journal import Journal, Record
from dacnode.node.snapshot import RunIdentity, Snapshot, describe_run
from dacnode.storage import checkpoint
from dacnode.storage.files import append_lines, drop_torn_line, read_json, write_json, write_whole
from dacnode.storage.versions import PolicyVersions
from dacnode.topology.keys import file_name
from dacnode.topology.topology import Topology
from dacnode.version import VERSION

FORMAT = 1
MAX_LOG_BYTES = 4_000_000  # then it moves aside, over the one before
_JSON = msgspec.json.Encoder()


class NodeFolder:
    """The paths in it, and every read and write of them."""

    def __init__(self, run: Path, name: str) -> None:
        self.name = name
        self.path = path = run / file_name(name)
        self.checkpoint = path / "checkpoint"
        self.previous = path / "checkpoint.previous"
        self.result = path / "result.json"
        self.policy = path / "policy.json"
        self.settings = path / "settings.json"
        self.log = path / "node.log"
        self.history = path / "history.jsonl"
        self.transitions = path / "transitions.jsonl"
        self.versions = PolicyVersions(path)

    def space(self) -> Space:
        try:
            return msgspec.convert(read_json(self.settings)["space"], Space)
        except (msgspec.ValidationError, LookupError, TypeError) as error:
            raise InputError(f"{self.settings} does not say what the task is: {error}") from None

    def edition(self) -> int | None:
        """That of the defaults which the stored run began with. `resume` reports any damage."""
        for path in self.checkpoint, self.previous:
            with contextlib.suppress(OSError, ValueError, InputError):
                return checkpoint.decode(path.read_bytes()).edition
        return None

    def resume(self, topology: Topology, log: Logger) -> Snapshot | None:
        """The newest whole checkpoint. One that is another run's is refused, and left alone."""
        run = describe_run(self.name, topology.plan(self.name), topology.fleet)
        damaged = []
        for path in filter(Path.exists, (self.checkpoint, self.previous)):
            try:
                snapshot = checkpoint.decode(path.read_bytes())
            except checkpoint.Damaged as error:
                damaged.append(f"{path} is damaged: {error}")
                continue
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
            if other := [
                k
                for k in RunIdentity.__struct_fields__
                if getattr(run, k) != getattr(snapshot.run, k)
            ]:
                what = " and ".join(other).replace("_", " ")
                raise InputError(
                    f"{path} is from a run with another {what}, and is left as it is. "
                    "Choose another --out"
                )
            if damaged:
                self.checkpoint.replace(self.path / "checkpoint.damaged")
                log("warning", "damaged", f"{damaged[0]}; resuming from the one before")
            return snapshot
        if damaged:
            raise InputError(f"{'; '.join(damaged)}. Move the folder away to start afresh")
        if self.result.exists():
            raise InputError(f"{self.path} holds the result of another run; choose another --out")
        return None

    def open(self, topology: Topology, driver: str) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        for path in self.log, self.history, self.transitions:
            drop_torn_line(path)
        write_json(self.settings, _describe(topology, self.name, driver))

    def save(self, snapshot: Snapshot, policy: PolicyFile) -> None:
        write_whole(
            self.checkpoint, checkpoint.encode(snapshot), durable=True, keep_as=self.previous
        )
        write_json(self.policy, policy)

    def write_result(self, result: Record) -> None:
        """The entry is also under `nodes`, so that the file reads as a run of one node."""
        write_json(self.result, {"version": FORMAT, **result, "nodes": {self.name: result}})

    def drain(self, journal: Journal, space: Space) -> None:
        """Moves the journal's records to disk. What a full disk refuses is dropped, not hoarded."""
        events, history, transitions = journal.take()
        if events:
            if self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES:
                self.log.replace(self.path / "node.log.1")
            append_lines(self.log, _JSON.encode_lines(events))
        if history:
            append_lines(self.history, _JSON.encode_lines(history))
        if transitions:
            from dacnode.tasks.log_format import header_line

            begun = self.transitions.exists() and self.transitions.stat().st_size
            append_lines(
                self.transitions,
                (b"" if begun else header_line(space)) + _JSON.encode_lines(transitions),
            )

    def wipe(self) -> None:
        for path in self.checkpoint, self.previous, self.result:
            path.unlink(missing_ok=True)


def node_folders(path: Path, only: list[str] | None = None) -> list[NodeFolder]:
    """Those of a run, or the one that `path` is itself."""
    paths = [path.resolve()] if (path / "settings.json").exists() else path.glob("node-*/")
    folders = {name: NodeFolder(each.parent, name) for each in paths if (name := node_of(each))}
    if not folders:
        raise InputError(f"{path} is not the folder of a run, or of a node")
    for name in sorted(set(only or ()) - folders.keys()):
        raise InputError(f"{path} has no node {name}; it has {listed(list(folders))}")
    return [folders[name] for name in only or sorted(folders, key=lambda name: (len(name), name))]


def node_of(folder: Path) -> str | None:
    return unquote(folder.name.removeprefix("node-")) if folder.name.startswith("node-") else None


def as_begun(topology: Topology, run: Path, names: Iterable[str]) -> Topology:
    """The topology with the defaults that these nodes' stored run began with, if they have one."""
    stored = (NodeFolder(run, name).edition() for name in names)
    edition = next(filter(None, stored), topology.fleet.edition)
    return topology if edition == topology.fleet.edition else topology.changed({"edition": edition})


def _describe(topology: Topology, name: str, driver: str) -> dict[str, Any]:
    """The graph is left to `senders`, so that a run's folders grow no faster than its nodes."""
    fleet, plan = topology.fleet, topology.plan(name)
    replace = msgspec.structs.replace
    graph, mixing = (
        replace(fleet.graph, edges=None, schedule=None),
        replace(fleet.mixing, matrix=None),
    )
    endpoints = topology.endpoints[name]
    return {
        "version": FORMAT,
        "node": name,
        "position": topology.graph.index[name],
        "driver": driver,
        "topology": Path(topology.source).name,
        "senders": topology.graph.senders[name],
        "endpoints": {key: value and str(value) for key, value in endpoints._asdict().items()},
        "fleet": replace(fleet, graph=graph, mixing=mixing),
        "settings": plan.settings,
        "task": plan.task.fingerprint,
        "space": plan.task.space,
        "rule": plan.rule,
        "versions": {
            "dacnode": VERSION,
            "compiled": COMPILED,
            "python": platform.python_version(),
            "numpy": np.__version__,
        },
    }
