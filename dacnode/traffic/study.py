"""Trains a scenario's signals, and compares the frozen policy with its rivals on unseen seeds."""

import asyncio
import itertools
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.node.journal import Record
from dacnode.storage.files import locked, write_json
from dacnode.storage.folder import FORMAT, NodeFolder
from dacnode.testbed.local import LocalFleet
from dacnode.topology.topology import Topology, load
from dacnode.traffic.engine import sumo
from dacnode.traffic.fleet import topology_of
from dacnode.traffic.lights import Timing
from dacnode.traffic.scenario import HOUR, Scenario
from dacnode.traffic.scoring import BASELINES, Contender, Score, compare, evaluate
from dacnode.traffic.training import train
from dacnode.traffic.workers import workers

MAX_SEEDS = 100
_SEED_BLOCKS, _BLOCK = 2000, 1_000_000  # SUMO's seed is a 32-bit integer
_INITIAL = "initial.json"


@dataclass(frozen=True)
class Study:
    scenario: Scenario
    out: Path
    hours: float = 5
    timing: Timing = field(default_factory=Timing)
    seed: int = 0
    seeds: int = 5
    shadow: bool = False
    rivals: Sequence[str] = BASELINES
    initial: Policy | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Over the topology, as `--set` gives them."""
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
    show: Callable[[Record], None] | None = None

    @property
    def steps(self) -> int:
        return max(self.hours > 0, round(self.hours * HOUR / self.timing.interval))

    @property
    def evaluation_seeds(self) -> range:
        """The training seeds start after the last of these that there can be."""
        first = self.seed % _SEED_BLOCKS * _BLOCK + 1
        return range(first, first + self.seeds)

    async def run(self) -> dict[str, Any]:
        """Returns what it writes to `result.json`."""
        topology = self._checked_topology()
        trips = self.out / "trips"
        with locked(self.out):
            if any(self.out.glob("node-*")) or any(
                (self.out / name).exists() for name in ("result.json", "topology.json", _INITIAL)
            ):
                raise InputError(f"{self.out} already holds a run; choose another --out")
            trips.mkdir(exist_ok=True)
        with locked(trips), workers() as pool:
            runs = {
                name: self._evaluate(pool, name, name) for name in BASELINES if name in self.rivals
            }
            try:
                summary, policies = await self._train("training", topology, self.out)
                runs = {"learned": self._evaluate(pool, "learned", policies)} | runs
                if "isolated" in self.rivals and self.steps:
                    apart = topology.changed({"graph": {"kind": "none"}})
                    _, policies = await self._train("isolated", apart, self.out / "isolated")
                    runs["isolated"] = self._evaluate(pool, "isolated", policies)
                waiting = list(itertools.chain(*runs.values()))
                for done, run in enumerate(waiting):
                    self.progress("evaluating", done, len(waiting))
                    await asyncio.shield(run)
            finally:
                for run in itertools.chain(*runs.values()):
                    run.add_done_callback(asyncio.Future.exception)  # one failure tells enough
        scores = {name: [run.result() for run in each] for name, each in runs.items()}
        result = compare(scores) | {"traffic": self._describe()} | summary
        write_json(self.out / "result.json", result)
        return result

    def _checked_topology(self) -> Topology:
        document = topology_of(self.scenario, self.seed, self.shadow)
        topology = load(document, self.settings).changed({"steps": self.steps or 1})
        topology.check()
        if topology.nodes.keys() != document["nodes"].keys():
            raise InputError("--set: the nodes must be the scenario's signals, by their ids")
        return topology

    async def _train(
        self, stage: str, topology: Topology, out: Path
    ) -> tuple[dict[str, Any], dict[str, PolicyFile]]:
        topology = self._written(topology, out)
        if not self.steps:
            return {"version": FORMAT, "seed": self.seed, "nodes": {}}, _untrained(topology)
        fleet = LocalFleet(topology, out, show=self.show)
        seeds = itertools.count(self.evaluation_seeds.start + MAX_SEEDS)
        self.progress(stage, 0, self.steps)
        await train(
            fleet,
            self.scenario,
            self.timing,
            seeds,
            self.shadow,
            lambda done: self.progress(stage, done, self.steps),
        )
        folders = (NodeFolder(out, name) for name in topology.nodes)
        return fleet.summary(), {each.name: Policy.load(each.policy).stored for each in folders}

    def _written(self, topology: Topology, out: Path) -> Topology:
        """As a file in the run's folder, which the daemons read."""
        out.mkdir(exist_ok=True)
        if self.initial is not None:
            self.initial.save(out / _INITIAL)
            topology = topology.changed({"defaults.actor.initial": _INITIAL})
        path = out / "topology.json"
        path.write_bytes(msgspec.json.format(msgspec.json.encode(topology.document)) + b"\n")
        return load(path)

    def _evaluate(
        self, pool: Executor, name: str, contender: Contender
    ) -> list[asyncio.Future[Score]]:
        run = asyncio.get_running_loop().run_in_executor
        trips = {seed: self.out / "trips" / f"{name}-{seed}.xml" for seed in self.evaluation_seeds}
        return [
            run(pool, evaluate, self.scenario, self.timing, contender, seed, path)
            for seed, path in trips.items()
        ]

    def _describe(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.path.name,
            "begin": self.scenario.begin,
            "end": self.scenario.end,
            "signals": len(self.scenario.signals),
            "hours": self.hours,
            "shadow": self.shadow,
            "transferred": self.initial is not None,
            "timing": asdict(self.timing),
            "seeds": list(self.evaluation_seeds),
            "sumo": sumo.getVersion()[1],
        }


def _untrained(topology: Topology) -> dict[str, PolicyFile]:
    """What each node would start from."""
    return {
        name: topology.plan(name).learner(topology.fleet, 0, None).policy()
        for name in topology.nodes
    }
