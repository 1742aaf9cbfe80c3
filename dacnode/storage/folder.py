"""One node's folder in a run. docs/files.md describes each file."""

import contextlib
import platform
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np

from dacnode.basics import Logger, listed
from dacnode.data.header import LogHeader
from dacnode.errors import InputError
from dacnode.learning.learner import COMPILED
from dacnode.learning.names import Names
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Space
from dacnode.node.journal import Journal, Record
from dacnode.node.snapshot import Snapshot, describe_run
from dacnode.settings.fleet import NodeSettings
from dacnode.settings.plants import Python
from dacnode.storage import checkpoint
from dacnode.storage.files import (
    append_lines,
    commit_draft,
    drop_torn_line,
    read_json,
    size_of,
    thin_lines,
    write_draft,
    write_json,
)
from dacnode.storage.recording import Recording
from dacnode.storage.versions import PolicyVersions
from dacnode.tasks.task import Task
from dacnode.topology.addresses import Endpoints
from dacnode.topology.keys import file_name
from dacnode.topology.topology import Topology
from dacnode.version import VERSION

FORMAT = 1
MAX_LOG_BYTES = 4_000_000  # then it moves aside, over the one before
MAX_HISTORY_BYTES = 8_000_000  # then every second row goes
_SLACK_BYTES = 250_000  # for logs and results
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
        self.versions = PolicyVersions(path)
        self.recording = Recording(path)
        self._record_limit, self._reserve = 0, _SLACK_BYTES

    def task(self) -> tuple[Space, Names]:
        try:
            stored = read_json(self.settings)
            return msgspec.convert((stored["space"], stored.get("names", {})), tuple[Space, Names])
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
            if other := run.differences(snapshot.run):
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

    def changed_options(self, settings: NodeSettings) -> list[str]:
        """The names of the class's `options` that differ from those in settings.json."""
        if isinstance(settings.env, Python) and self.checkpoint.exists():
            with contextlib.suppress(InputError, LookupError, TypeError):
                old = dict(read_json(self.settings)["settings"]["env"]["options"])
                new = msgspec.json.decode(_JSON.encode(settings.env.options))
                return sorted(k for k in old | new if old.get(k, ...) != new.get(k, ...))
        return []

    def open(self, topology: Topology, driver: str, bound: Endpoints | None = None) -> None:
        """`bound` is where the node listens, if the topology leaves that open."""
        self._record_limit = int(topology.nodes[self.name].record_megabytes * 1e6)
        self.path.mkdir(parents=True, exist_ok=True)
        for path in self.log, self.history, self.recording.newer:
            drop_torn_line(path)
        self.recording.set_aside_if_over(self._record_limit)
        write_json(self.settings, _describe(topology, self.name, driver, bound))

    def make_room(self, snapshot: Snapshot, policy: PolicyFile) -> int:
        """Has the recording give way to a `save` of these. Returns about how much that writes."""
        size = sum(memoryview(array).nbytes for array in snapshot.arrays.values())
        size += size_of(self.policy) or len(_JSON.encode(policy))
        drafts = size
        if self.recording.newer.exists() or self.recording.older.exists():
            others = (each for each in self.path.parent.glob("node-*/") if each != self.path)
            with contextlib.suppress(PermissionError):
                drafts += sum(size_of(each / self.checkpoint.name) for each in others)
        # It stops well before it has to shrink, so that a growing checkpoint seldom cuts it.
        self._reserve = 3 * drafts + _SLACK_BYTES
        self.recording.give_way(2 * drafts + _SLACK_BYTES // 2)
        return size

    def draft(self, snapshot: Snapshot) -> None:
        write_draft(self.checkpoint, checkpoint.pieces(snapshot))

    def save(self, policy: PolicyFile) -> None:
        """Makes the draft the checkpoint, which can take seconds."""
        commit_draft(self.checkpoint, durable=True, keep_as=self.previous)
        write_json(self.policy, policy)

    def write_result(self, result: Record) -> None:
        """The entry is also under `nodes`, so that the file reads as a run of one node."""
        write_json(self.result, {"version": FORMAT, **result, "nodes": {self.name: result}})

    def drain(self, journal: Journal, task: Task) -> None:
        """Moves the journal's records to disk. What a full disk refuses is dropped, not hoarded."""
        events, history, transitions = journal.take()
        if events:
            if size_of(self.log) > MAX_LOG_BYTES:
                self.log.replace(self.path / "node.log.1")
            append_lines(self.log, _JSON.encode_lines(events))
        if history:
            if size_of(self.history) > MAX_HISTORY_BYTES:
                thin_lines(self.history)
            append_lines(self.history, _JSON.encode_lines(history))
        if transitions:
            header = _JSON.encode(LogHeader("dacnode-log", 1, task.space, task.names)) + b"\n"
            lines = _JSON.encode_lines(transitions)
            self.recording.append(header, lines, self._record_limit, self._reserve)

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


def _describe(
    topology: Topology, name: str, driver: str, bound: Endpoints | None
) -> dict[str, Any]:
    """The graph is left to `senders`, so that a run's folders grow no faster than its nodes."""
    fleet, plan = topology.fleet, topology.plan(name)
    replace = msgspec.structs.replace
    graph, mixing = (
        replace(fleet.graph, edges=None, schedule=None),
        replace(fleet.mixing, matrix=None),
    )
    endpoints = bound or topology.endpoints[name]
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
        "names": plan.task.names,
        "rule": plan.rule,
        "versions": {
            "dacnode": VERSION,
            "compiled": COMPILED,
            "python": platform.python_version(),
            "numpy": np.__version__,
        },
    }
