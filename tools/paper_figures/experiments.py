"""The paper's two experiments and their baselines, as simulated runs."""

import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import dacnode
from dacnode.analysis.curves import Curve, Scored, Scorer, mean_curve, score_run
from dacnode.analysis.runs import read_run
from dacnode.basics import Floats

TOPOLOGIES = Path(__file__).parents[2] / "topologies"
EXPERIMENTS = {
    "middle": ("experiment-1.yaml", {}),
    "final": ("experiment-1.yaml", {"defaults.actor.shared_states": [11, 12, 13, 14, 15]}),
    "single": ("experiment-2.yaml", {}),
}
PRINTED, RETUNED, DEFAULTS = "as printed", "as printed, with α = 0.0005", "dacnode's defaults"
SETTINGS = {
    PRINTED: {"algorithm": "paper"},
    RETUNED: {"algorithm": "paper", "defaults.critic.step": 0.0005},
    DEFAULTS: {},
}
SPARSE, COMPLETE, ISOLATED, EMPHATIC = "sparse graph", "all-to-all", "isolated", "Emphatic-AC"
BASELINES: dict[str, dict[str, Any]] = {
    SPARSE: {},
    COMPLETE: {"graph.edges": None, "graph.kind": "complete"},
    ISOLATED: {"graph.edges": None, "graph.kind": "none"},
    EMPHATIC: {"algorithm": "emphatic"},
}
# Emphatic-AC has no stabilised form, so beside the defaults it gets the stabilisers that are keys.
_STABILISERS = {
    "defaults.critic.implicit": True,
    "defaults.traces": {"ratio_cut": 1, "follow_on_cap": 30},
    "defaults.actor.bound": 0.25,
}


@dataclass(frozen=True)
class Outcome:
    scored: list[Scored]
    diverged: bool
    """Its parameters overflowed. Its curve ends with the last policy recorded before."""

    @property
    def curve(self) -> Curve:
        return mean_curve([(each.steps, each.values) for each in self.scored])

    @property
    def gap(self) -> float:
        return float(np.mean([each.gaps[-1] for each in self.scored]))

    @property
    def policies(self) -> list[Floats]:
        nodes = (each.node for each in self.scored)
        return [node.table([row for row in node.progress() if row.policy][-1]) for node in nodes]


def topology_of(experiment: str, settings: str, baseline: str) -> dacnode.Topology:
    file, changes = EXPERIMENTS[experiment]
    changes = changes | SETTINGS[settings] | BASELINES[baseline]
    if (settings, baseline) == (DEFAULTS, EMPHATIC):
        changes |= _STABILISERS
    elif settings != DEFAULTS and baseline == ISOLATED:
        changes |= {"network.round_steps": 20}  # with no one to hear, rounds only cost time
    return dacnode.load(TOPOLOGIES / file, changes)


def outcomes(
    runs: Path, experiment: str, settings: str, baseline: str, steps: int, seeds: int
) -> list[Outcome]:
    """A finished run that is already under `runs` is read, and not repeated."""
    found = []
    for seed in range(1, seeds + 1):
        name = f"{list(SETTINGS).index(settings)}-{baseline.split()[0].lower()}-{steps}-{seed}"
        folder = runs / experiment / name
        if not folder.exists():
            print(f"running {experiment}, {settings}, {baseline}, seed {seed}", file=sys.stderr)
            topology = topology_of(experiment, settings, baseline)
            with contextlib.suppress(dacnode.RunError):
                dacnode.simulate(topology, {"steps": steps}, seed=seed, out=folder)
        run = read_run(folder)
        diverged = any(event.event == "failed" for event in run.events())
        if not (diverged or (folder / "result.json").exists()):
            raise SystemExit(f"{folder} was interrupted; remove it")
        found.append(Outcome(score_run(run, Scorer(), complete=True), diverged))
    return found
