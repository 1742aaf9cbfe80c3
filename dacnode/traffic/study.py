"""Trains a scenario's signals, and compares the frozen policy with its rivals on unseen seeds."""

import asyncio
import itertools
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from dacnode.basics import digest
from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.storage.files import write_json
from dacnode.storage.folder import NodeFolder
from dacnode.testbed.local import LocalFleet
from dacnode.topology.keys import file_name
from dacnode.topology.topology import Topology, load
from dacnode.traffic.comparison import compare
from dacnode.traffic.engine import sumo
from dacnode.traffic.experiment import Experiment
from dacnode.traffic.launching import HOUR, Files
from dacnode.traffic.run_folder import INITIAL, claimed, written
from dacnode.traffic.scenario import Scenario
from dacnode.traffic.scoring import BASELINES, Contender, Delays, evaluate
from dacnode.traffic.sensing.loop_layout import LOOPS_FILE, loop_elements
from dacnode.traffic.setup import SETUP_FILE, Setup
from dacnode.traffic.topology import topology_of, untrained_folders
from dacnode.traffic.town_map import write_map
from dacnode.traffic.trained import Trained
from dacnode.traffic.training import train
from dacnode.traffic.workers import workers
from dacnode.traffic.xml_files import write_elements


@dataclass(frozen=True)
class Study(Experiment):
    """One run of `dacnode sumo`."""

    scenario: Scenario
    shadow: bool
    initial: Trained | None

    async def run(self) -> dict[str, Any]:
        """Returns what it writes to `result.json`."""
        topology = self._checked_topology()
        with claimed(self.out), workers() as pool:
            runs = {
                name: self._evaluate(pool, name, name) for name in BASELINES if name in self.rivals
            }
            try:
                summary, policies = await self._train("training", topology, self.out)
                runs = {"learned": self._evaluate(pool, "learned", policies)} | runs
                if "isolated" in self.rivals and self.hours:
                    apart = topology.changed({"graph": {"kind": "none"}})
                    _, policies = await self._train("isolated", apart, self.out / "isolated")
                    runs["isolated"] = self._evaluate(pool, "isolated", policies)
                waiting = list(itertools.chain(*runs.values()))
                for done, run in enumerate(waiting):
                    self.progress("evaluating", done / len(waiting))
                    await asyncio.shield(run)
            finally:
                for run in itertools.chain(*runs.values()):
                    run.add_done_callback(asyncio.Future.exception)  # one failure tells enough
        scores = {name: [run.result() for run in each] for name, each in runs.items()}
        result = compare(scores) | {"traffic": self._describe()} | summary
        write_json(self.out / "result.json", result)
        write_map(self.out, self.scenario.configuration.net, self.scenario.layout.signals)
        return result

    def _checked_topology(self) -> Topology:
        document = topology_of(self.scenario.layout, self.seed, self.shadow)
        topology = load(document, self.settings).changed({"steps": None, "seconds": None})
        topology.check()
        if topology.nodes.keys() != document["nodes"].keys():
            raise InputError("--set: the nodes must be the scenario's signals, by their ids")
        return topology

    async def _train(
        self, stage: str, topology: Topology, out: Path
    ) -> tuple[dict[str, Any], dict[str, PolicyFile]]:
        topology = self._written(topology, out)
        if self.hours:
            fleet, seconds = LocalFleet(topology, out, show=self.show), self.hours * HOUR
            seeds = self.training_seeds()
            self.progress(stage, 0)
            await train(
                fleet,
                self.scenario,
                seconds,
                seeds,
                self.shadow,
                lambda done: self.progress(stage, done / seconds),
            )
            summary = fleet.summary()
        else:
            summary = untrained_folders(topology, out)
        folders = (NodeFolder(out, name) for name in topology.nodes)
        return summary, {each.name: Policy.load(each.policy).stored for each in folders}

    def _written(self, topology: Topology, out: Path) -> Topology:
        """As a file in the run's folder, which the daemons read, beside all that it relies on."""
        layout = self.scenario.layout
        out.mkdir(exist_ok=True)
        greens = {signal.node: signal.plan.greens for signal in layout.signals}
        write_json(out / SETUP_FILE, Setup(layout.timing, layout.sensing, greens))
        if layout.loops:
            write_elements(out / LOOPS_FILE, "additional", loop_elements(layout.loops))
        if self.initial is not None:
            (out / INITIAL).mkdir()
            nodes = {}
            for name, policy in self.initial.policies_for(layout.signals).items():
                write_json(out / (file := f"{INITIAL}/{file_name(name)}.json"), policy)
                nodes[name] = {"actor": {"initial": file}}
            topology = topology.changed({"nodes": nodes})
        return written(topology, out)

    def _evaluate(
        self, pool: Executor, name: str, contender: Contender
    ) -> list[asyncio.Future[Delays]]:
        run = asyncio.get_running_loop().run_in_executor
        return [
            run(pool, evaluate, self.scenario, contender, seed, Files(self.out, f"{name}-{seed}"))
            for seed in self.evaluation_seeds
        ]

    def _describe(self) -> dict[str, Any]:
        scenario, layout = self.scenario, self.scenario.layout
        return scenario.configuration.describe() | {
            "initial": self.initial and f"{digest(self.initial.policies):x}",
            "begin": scenario.begin,
            "end": scenario.end,
            "signals": len(layout.signals),
            "hours": self.hours,
            "shadow": self.shadow,
            "transferred": self.initial is not None and not self.initial.fits(layout.signals),
            "timing": msgspec.to_builtins(layout.timing),
            "sensing": msgspec.to_builtins(layout.sensing),
            "seeds": list(self.evaluation_seeds),
            "sumo": sumo.getVersion()[1],
        }
