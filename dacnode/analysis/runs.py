"""Reads a run's folder, whether the run has ended or is still writing to it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Raw, Struct, field

from dacnode.analysis.evaluation.saved import EVALUATION_FILE, Evaluation
from dacnode.analysis.traffic import MAP_FILE, Comparison, TownMap
from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.names import Names
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import policy_in
from dacnode.learning.space import Space

ENDINGS = "done", "stopped", "failed", "crashed"


class LinkRow(Struct, gc=False):
    """One link, as its listener saw it at one moment."""

    alive: bool
    weight: float
    received: int
    missed: int
    drops: dict[str, int] = {}
    age: float | None = None
    """Seconds since its last message."""


class Row(Struct, gc=False, kw_only=True):
    """A line of history.jsonl, or a node's result. A number that was not finite is None."""

    state: str
    steps: int
    time: float = 0.0
    seconds: float = 0.0
    rounds: int = 0
    episodes: int = 0
    td_error: float | None = None
    mean_return: float | None = field(default=None, name="return")
    return_per: Literal["episode", "step"] = "episode"
    value_estimate: float | None = None
    disagreement: float | None = None
    reachable: int = 1
    baseline_return: float | None = None
    takeovers: dict[str, int] = {}
    pinned: bool = False
    outliers: int = 0
    opposed: list[str] = []
    left_out: list[str] = []
    neighbours: dict[str, LinkRow] = {}
    policy: Raw = Raw()
    """Most of a history's bytes, so it is decoded only where it is needed."""

    @property
    def has_return(self) -> bool:
        """Version 0.1 wrote a return of 0 until an episode had ended."""
        return bool(self.steps if self.return_per == "step" else self.episodes)


class Event(Struct, gc=False):
    """A line of node.log."""

    time: float
    level: str
    node: str
    event: str
    message: str
    neighbour: str | None = None


class Description(Struct):
    """settings.json."""

    version: Literal[1]
    node: str
    position: int
    driver: str
    topology: str
    senders: list[str]
    fleet: dict[str, Any]
    settings: dict[str, Any]
    space: Space
    rule: dict[str, Any]
    versions: dict[str, Any]
    task: int | None = None
    """The task's fingerprint."""
    names: Names = Names()


class Verdict(Struct):
    """What the run's result.json adds to a node's own."""

    state: str = ""
    steps: int = -1
    value: float | None = None
    optimum: float | None = None
    disagreement: float | None = None


class _Summary(Comparison):
    nodes: dict[str, Verdict] = {}


class _OwnResult(Struct):
    nodes: dict[str, Row]


@dataclass(frozen=True, eq=False)
class NodeRun:
    """All that one node's folder holds. `last` is its latest state."""

    folder: Path
    described: Description
    history: list[Row]
    events: list[Event]
    last: Row
    verdict: Verdict

    @property
    def name(self) -> str:
        return self.described.node

    @property
    def state(self) -> str:
        return self.verdict.state or self.last.state

    @property
    def is_lost(self) -> bool:
        return self.state in ("crashed", "failed")

    @property
    def acts(self) -> bool:
        """If not, its rewards are those of a log, a fixed `behavior` or another controller."""
        settings = self.described.settings
        env = settings.get("env") or {}
        return not (
            settings.get("behavior") or env.get("kind") == "log" or env.get("mode") == "shadow"
        )

    @property
    def disagreement(self) -> float:
        exact = self.verdict.disagreement
        return (self.last.disagreement or 0.0) if exact is None else exact

    @property
    def ended_at(self) -> float:
        """The time of its last sign of life."""
        ends = (each.time for each in self.events if each.event in ("crashed", "failed"))
        return max([self.last.time, *(ends if self.is_lost else ())])

    def policy(self) -> Policy | None:
        """The one that is in charge."""
        return Policy.load(self.folder) if policy_in(self.folder).exists() else None

    def progress(self) -> list[Row]:
        """Rows by rising steps. Those that a restart from a checkpoint undid are left out."""
        kept: list[Row] = []
        for row in reversed([*self.history, self.last]):
            if not kept or row.steps < kept[-1].steps:
                kept.append(row)
            elif row.steps == kept[-1].steps and row.policy and not kept[-1].policy:
                kept[-1] = row
        return kept[::-1]

    def table(self, row: Row) -> Floats:
        space = self.described.space
        try:
            table = np.array(msgspec.json.decode(row.policy), float)
            table = table.reshape(space.states or 0, space.action_count)
        except (ValueError, TypeError) as error:
            cause = f"the policy at step {row.steps} is damaged: {error}"
            raise InputError(f"{self.folder}: {cause}") from None
        return np.asarray(table / table.sum(1, keepdims=True))  # histories are rounded


@dataclass(frozen=True, eq=False)
class Run:
    """A run's nodes, in the topology's order."""

    folder: Path
    nodes: list[NodeRun]
    traffic: Comparison | None
    """Of a run of `dacnode sumo`."""

    @property
    def fleet(self) -> dict[str, Any]:
        return self.nodes[0].described.fleet

    @property
    def began(self) -> float:
        firsts = [node.history[0].time for node in self.nodes if node.history]
        return min(firsts or [event.time for event in self.events()], default=0.0)

    @property
    def is_open(self) -> bool:
        return bool(self.fleet.get("graph", {}).get("kind") == "open")

    def town_map(self) -> TownMap | None:
        return _decode(self.folder / MAP_FILE, TownMap)

    def evaluation(self) -> Evaluation | None:
        return _decode(self.folder / EVALUATION_FILE, Evaluation)

    def events(self) -> list[Event]:
        return sorted((e for node in self.nodes for e in node.events), key=lambda e: e.time)


def find_runs(folder: Path) -> list[Path]:
    """`folder` itself, or else the runs in the folders under it."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    for depth in range(3):
        found = {path.parents[1] for path in folder.glob("*/" * depth + "node-*/settings.json")}
        if found:
            return sorted(found)
    hint = "; give the folder above it" if (folder / "settings.json").exists() else ""
    raise InputError(f"{folder} holds no run: there is no node-*/settings.json in it{hint}")


def read_run(folder: Path) -> Run:
    summary = _decode(folder / "result.json", _Summary) or _Summary()
    nodes = [_read_node(path.parent, summary) for path in folder.glob("node-*/settings.json")]
    nodes.sort(key=lambda node: (node.described.position, node.name))
    return Run(folder, nodes, summary if summary.scores else None)


def _read_node(folder: Path, summary: _Summary) -> NodeRun:
    described = _decode(folder / "settings.json", Description)
    if described is None:
        raise InputError(f"{folder / 'settings.json'} is missing")
    history = _decode_lines(folder / "history.jsonl", Row)
    events = _decode_lines(folder / "node.log.1", Event) + _decode_lines(folder / "node.log", Event)
    last = history[-1] if history else Row(state="starting", steps=0)
    # A resumed run leaves its earlier results in place until it ends.
    own = (_decode(folder / "result.json", _OwnResult) or _OwnResult({})).nodes.get(described.node)
    if own is not None and own.steps >= last.steps:
        own.time, last = last.time, own
    verdict = summary.nodes.get(described.node, Verdict())
    if verdict.steps < last.steps and verdict.state != "crashed":
        verdict = Verdict()
    return NodeRun(folder, described, history, events, last, verdict)


def _decode[Shape](path: Path, shape: type[Shape]) -> Shape | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not what this version of dacnode writes: {error}") from None


def _decode_lines[Shape](path: Path, shape: type[Shape]) -> list[Shape]:
    """The whole lines. A running node may be in the middle of the last."""
    try:
        lines = path.read_bytes().split(b"\n")[:-1]
    except FileNotFoundError:
        return []
    decode, records = msgspec.json.Decoder(shape).decode, []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                records.append(decode(line))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{number}: {error}") from None
    return records
