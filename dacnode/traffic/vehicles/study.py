"""Trains a scenario's vehicles, and compares the frozen policy with its rivals on unseen seeds."""

import asyncio
import contextlib
import itertools
import shutil
import statistics
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import digest
from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.node import status
from dacnode.node.journal import Record
from dacnode.storage.files import write_json
from dacnode.storage.folder import FORMAT, NodeFolder, node_folders
from dacnode.testbed.local import LocalFleet
from dacnode.topology.topology import Topology, load
from dacnode.traffic.comparison import estimate, margin, means
from dacnode.traffic.engine import sumo
from dacnode.traffic.experiment import Experiment
from dacnode.traffic.launching import HOUR, Files
from dacnode.traffic.run_folder import claimed, written
from dacnode.traffic.topology import write_folder
from dacnode.traffic.town_map import write_map
from dacnode.traffic.training import connected, require_success
from dacnode.traffic.vehicles.daemons import RemoteDriver
from dacnode.traffic.vehicles.journey import FEATURES
from dacnode.traffic.vehicles.nodes import DEPOT, VehicleNodes, topology_of
from dacnode.traffic.vehicles.roadway import Roadway
from dacnode.traffic.vehicles.scoring import Policies, Rerouting, TripTimes, evaluate
from dacnode.traffic.vehicles.training import train
from dacnode.traffic.workers import workers

_SHARES, _PERIODS = (0.25, 0.5, 0.75, 1.0), (10, 30, 90)  # of the equipped vehicles; seconds
_MAPPED = "learned", "shortest"
_AVERAGED = "trip_time", "p95_trip_time", "vehicles", "unfinished"


def read_route_policy(source: Path) -> PolicyFile:
    """From a run, a node's folder or a policy file."""
    folders = {each.name: each.path for each in node_folders(source)} if source.is_dir() else {}
    policy = Policy.load(folders.get(DEPOT) or next(iter(folders.values()), source)).stored
    if policy.space.features != FEATURES:
        raise InputError(f"{source} is not a policy from `dacnode sumo --learners vehicles`")
    return policy


@dataclass(frozen=True)
class VehicleStudy(Experiment):
    """One run of `dacnode sumo --learners vehicles`."""

    roadway: Roadway
    daemons: int
    initial: PolicyFile | None

    async def run(self) -> dict[str, Any]:
        """Returns what it writes to `result.json`."""
        topology = load(topology_of(self.seed), self.settings)
        topology.check()
        if not topology.fleet.graph.is_open or list(topology.nodes) != [DEPOT]:
            raise InputError("--set: vehicles are an open fleet, and their settings are `defaults`")
        with claimed(self.out), workers() as pool:
            if self.initial is not None:
                write_json(path := self.out.absolute() / "initial.json", self.initial)
                topology = topology.changed({"defaults.actor.initial": str(path)})
            rivals = {
                "isolated": self._isolated(pool, topology),
                "shortest": self._scores(pool, "shortest", None),
                "rerouting": self._best_rerouting(pool, tried := dict[Rerouting, float]()),
            }
            runs = {}
            for name, work in rivals.items():
                if name in self.rivals and (self.hours or name != "isolated"):
                    runs[name] = asyncio.create_task(work)
                else:
                    work.close()
            try:
                policy, fleet = await self._train(topology)
                scores = {"learned": await self._scores(pool, "learned", Policies(policy, {}))}
                for done, (name, run) in enumerate(runs.items()):
                    self.progress("evaluating", done / len(runs))
                    scores[name] = await run
            finally:
                for run in runs.values():
                    run.cancel()
                await asyncio.gather(*runs.values(), return_exceptions=True)
        result = _compare(scores, tried) | {"traffic": self._describe()} | fleet
        write_json(self.out / "result.json", result)
        write_map(self.out, self.roadway.configuration.net)
        return result

    async def _train(self, topology: Topology) -> tuple[PolicyFile, dict[str, Any]]:
        """If it is stopped, the depot still keeps what the fleet has learnt."""
        nodes = VehicleNodes(topology, self.roadway.reach, linked=True)
        results: dict[str, Record] = {}
        try:
            async with self._daemons(topology, nodes, results) as daemons:
                days = train(nodes, self.roadway, self.hours * HOUR, self.training_seeds(), daemons)
                async with contextlib.aclosing(days):
                    async for done in days:
                        self.progress("training", done / (self.hours * HOUR))
                        await asyncio.sleep(0)
        finally:
            nodes.end_day()
            depot = nodes.make(DEPOT, 0.0)
            results[DEPOT] = write_folder(depot, topology, NodeFolder(self.out, DEPOT))
        fleet = {"version": FORMAT, "seed": self.seed, "nodes": results}
        return status.policy(depot), fleet | {"trained": nodes.tally()}

    @contextlib.asynccontextmanager
    async def _daemons(
        self, topology: Topology, nodes: VehicleNodes, results: dict[str, Record]
    ) -> AsyncIterator[list[RemoteDriver]]:
        if not (self.daemons and self.hours):
            yield []
            return
        names = [f"daemon-{number}" for number in range(1, self.daemons + 1)]
        document = topology.document | {"nodes": names}
        fleet = LocalFleet(written(load(document), self.out), self.out, show=self.show)
        async with connected(fleet) as plant:
            with contextlib.ExitStack() as stack:
                drivers = (RemoteDriver(name, fleet, plant, nodes) for name in names)
                yield [stack.enter_context(contextlib.closing(each)) for each in drivers]
        require_success(fleet)
        results |= fleet.summary()["nodes"]

    async def _isolated(self, pool: Executor, topology: Topology) -> list[TripTimes]:
        work = partial(
            _train_apart, topology, self.roadway, self.hours * HOUR, next(self.training_seeds())
        )
        policies = await asyncio.get_running_loop().run_in_executor(pool, work)
        return await self._scores(pool, "isolated", policies)

    async def _best_rerouting(
        self, pool: Executor, tried: dict[Rerouting, float]
    ) -> list[TripTimes]:
        """Chosen with hindsight, on the very seeds that it is scored on."""
        best: list[TripTimes] = []
        for share, period in itertools.product(_SHARES, _PERIODS):
            device = Rerouting(share * self.roadway.equipped, period)
            with tempfile.TemporaryDirectory() as folder:
                scores = await self._scores(pool, "rerouting", device, Path(folder))
                tried[device] = statistics.fmean(score.trip_time for score in scores)
                if device == min(tried, key=tried.__getitem__):
                    best = scores
                    for kind in Path(folder).iterdir():
                        shutil.copytree(kind, self.out / kind.name, dirs_exist_ok=True)
        return best

    async def _scores(
        self,
        pool: Executor,
        name: str,
        routing: Policies | Rerouting | None,
        folder: Path | None = None,
    ) -> list[TripTimes]:
        run, folder = asyncio.get_running_loop().run_in_executor, folder or self.out
        runs = []
        for seed in self.evaluation_seeds:
            files = Files(folder, f"{name}-{seed}", by_road=name in _MAPPED)
            runs.append(run(pool, evaluate, self.roadway, routing, seed, files))
        return await asyncio.gather(*runs)

    def _describe(self) -> dict[str, Any]:
        roadway = self.roadway
        return roadway.configuration.describe() | {
            "learners": "vehicles",
            "initial": self.initial and f"{digest(self.initial):x}",
            "begin": roadway.window.begin,
            "end": roadway.window.end,
            "equipped": roadway.equipped,
            "range": roadway.reach,
            "daemons": self.daemons,
            "hours": self.hours,
            "seeds": list(self.evaluation_seeds),
            "sumo": sumo.getVersion()[1],
        }


def _train_apart(topology: Topology, roadway: Roadway, seconds: float, seed: int) -> Policies:
    """`seed` is the first day's, since a worker cannot be handed an iterator."""
    nodes = VehicleNodes(topology, roadway.reach, linked=False)

    async def drive() -> None:
        async for _ in train(nodes, roadway, seconds, itertools.count(seed)):
            pass

    asyncio.run(drive())
    return Policies(nodes.make(DEPOT, 0.0).learner.policy(), nodes.own_policies())


def _compare(
    scores: Mapping[str, Sequence[TripTimes]], tried: Mapping[Rerouting, float]
) -> dict[str, Any]:
    figures = means(scores, _AVERAGED)
    by_seed = {name: [score.trip_time for score in runs] for name, runs in scores.items()}
    pairs = (
        sorted(("learned", name), key=figures["trip_time"].__getitem__) for name in list(scores)[1:]
    )
    return figures | {
        "trip_time_by_seed": by_seed,
        "trip_time_interval": {name: estimate(times) for name, times in by_seed.items()},
        "margins": [margin(by_seed, *pair) for pair in pairs],
        "by_road": _by_road(scores),
        "rerouting": [
            each._asdict() | {"trip_time": tried[each]}
            for each in sorted(tried, key=tried.__getitem__)
        ],
    }


def _by_road(scores: Mapping[str, Sequence[TripTimes]]) -> dict[str, dict[str, Any]]:
    """By road and routing: the seconds that a vehicle loses there, and how many use it."""
    roads: dict[str, dict[str, Any]] = {}
    for name, runs in scores.items():
        for road in dict.fromkeys(road for score in runs for road in score.by_road):
            lost, vehicles = np.mean(
                [score.by_road.get(road, (0, 0)) for score in runs], 0
            ).tolist()
            roads.setdefault(road, {})[name] = {"mean": lost / vehicles, "people": vehicles}
    return roads
