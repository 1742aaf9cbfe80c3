"""Simulating a topology, and reading what came of it."""

import contextlib
import gc
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.analysis.summary import closing_table, summarise
from dacnode.basics import Floats
from dacnode.errors import InputError, RunError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.node import status
from dacnode.node.journal import Record
from dacnode.simulator.simulation import Simulation
from dacnode.storage.files import locked, write_json
from dacnode.storage.folder import NodeFolder
from dacnode.topology.topology import Topology, load

TopologyLike = Topology | str | os.PathLike[str] | Mapping[str, Any]
_EVENTS_AT_ONCE = 200
_SECONDS_BETWEEN_WRITES = 2


@dataclass(frozen=True, repr=False)
class Result:
    """What `simulate` returns. Print it for the table that ends a run."""

    summary: dict[str, Any]
    """What `result.json` holds."""
    history: list[Record]
    """A row per node and moment, ready for `pandas.DataFrame`."""
    events: list[Record]
    """The nodes' logs, in order of time."""
    _policies: dict[str, PolicyFile]

    @property
    def nodes(self) -> dict[str, Record]:
        """Each node's final figures, by its id."""
        nodes: dict[str, Record] = self.summary["nodes"]
        return nodes

    @property
    def gap(self) -> float | None:
        """The mean shortfall from each task's optimum, in percent, where it can be computed."""
        gap: float | None = self.summary["gap"]
        return gap

    def policy(self, node: str | int) -> Policy:
        """That node's final policy."""
        return Policy(self._policies[str(node)])

    def table(self, node: str | int) -> Floats:
        """A finite task's action probabilities, a row per state."""
        return np.array(self.nodes[str(node)]["policy"])

    def __repr__(self) -> str:
        return closing_table(self.summary)


def as_topology(
    topology: TopologyLike, settings: Mapping[str, Any] | None = None, seed: int | None = None
) -> Topology:
    if seed is not None:
        settings = {**(settings or {}), "seed": seed}
    if isinstance(topology, Topology):
        return topology.changed(settings) if settings else topology
    return load(topology, settings)


def simulate(
    topology: TopologyLike,
    settings: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    history: bool = True,
    watch: Callable[[Simulation], bool] | None = None,
) -> Result:
    """Runs a topology on a virtual clock. Files are written only if `out` is given.

    `settings` maps dotted paths to values, as `--set` does. `watch` is called now and then, and
    stops the run early by returning True.
    """
    topology = as_topology(topology, settings, seed)
    with contextlib.suppress(MemoryError):
        return _run(Simulation(topology, history), None if out is None else Path(out), watch)
    gc.collect()  # frees the nodes, so that there is room to say so
    raise RunError(f"{topology.source}: ran out of memory with {len(topology.nodes):,} nodes")


def _run(
    simulation: Simulation, out: Path | None, watch: Callable[[Simulation], bool] | None
) -> Result:
    with contextlib.nullcontext() if out is None else locked(out):
        recorder = _Recorder(simulation, out)
        try:
            while not simulation.run(most_events=_EVENTS_AT_ONCE) and not (
                watch and watch(simulation)
            ):
                recorder.drain(when_due=True)
        finally:
            recorder.drain()
        return recorder.finish()


class _Recorder:
    def __init__(self, simulation: Simulation, out: Path | None) -> None:
        self._simulation, self._out = simulation, out
        self._history: list[Record] = []
        self._events: list[Record] = []
        self._folders: dict[str, NodeFolder] = {}
        if out is not None:
            if (out / "result.json").exists() or any(out.glob("node-*")):
                raise InputError(f"{out} already holds a run; choose another --out")
            self._folders = {name: NodeFolder(out, name) for name in simulation.hosts}
            for folder in self._folders.values():
                folder.open(simulation.topology, "simulator")
        self._drained_at = time.monotonic()

    def drain(self, when_due: bool = False) -> None:
        if when_due and time.monotonic() < self._drained_at + _SECONDS_BETWEEN_WRITES:
            return
        for name, host in self._simulation.hosts.items():
            self._history += ({"node": name} | row for row in host.journal.history)
            self._events += host.journal.events
            if self._folders:
                self._folders[name].drain(host.journal, host.node.plan.task)
            else:
                host.journal.take()
        self._drained_at = time.monotonic()

    def finish(self) -> Result:
        simulation, results, policies = self._simulation, {}, {}
        for name, host in simulation.hosts.items():
            state = "stopped" if host.up else "done" if host.node.done else "crashed"
            ended_at = simulation.now if host.up else host.stopped_at
            results[name] = status.result(host.node, ended_at) | {"state": state}
            policies[name] = status.policy(host.node)
        summary = summarise(simulation.topology, results, policies)
        for name, folder in self._folders.items():
            folder.write_result(results[name])
            write_json(folder.policy, policies[name])
        if self._out is not None:
            write_json(self._out / "result.json", summary)
        place = simulation.topology.graph.index
        for records in self._history, self._events:
            records.sort(key=lambda record: (record["time"], place[record["node"]]))
        return Result(summary, self._history, self._events, policies)
