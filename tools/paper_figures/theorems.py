"""Theorem 3 and eq. 50, measured on runs of Algorithm 1.

The task is a puzzle of two steps that look alike, where reward comes only from changing one's
action. Episodes are that short, so the traces are bounded, and the best policy is mixed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

import dacnode
from dacnode.analysis.theory.analyze import analyze
from dacnode.analysis.theory.findings import Analysis
from dacnode.analysis.theory.graph import analyze_network
from dacnode.analysis.theory.ode import LimitOde
from dacnode.analysis.theory.system import Fleet, group_nodes
from dacnode.basics import Floats
from dacnode.simulator.simulation import NOMINAL_RATE, Simulation

CONFIDENCE = 0.99
HORIZON = 10.0
_BATCHES = 25


def puzzles(*rewards: tuple[float, float]) -> dict[str, Any]:
    """A table that starts in one of several puzzles, each with a reward for either change."""
    end, rows = 3 * len(rewards), []
    for first, (upward, downward) in zip(range(0, end, 3), rewards, strict=True):
        rows += [[first, 0, first + 1, 1, 0], [first + 1, 0, end, 1, 0]]
        rows += [[first, 1, first + 2, 1, 0], [first + 2, 1, end, 1, 0]]
        rows += [[first + 1, 1, end, 1, upward], [first + 2, 0, end, 1, downward]]
    start = dict.fromkeys(range(0, end, 3), 1 / len(rewards))
    return {"kind": "table", "transitions": rows, "start": start, "terminal": [end]}


def equal_fleet(nodes: int, step: float, **changes: Any) -> dict[str, Any]:
    features = {"kind": "matrix", "rows": [[1]] * 3 + [[0]]}
    actor = {"features": features, "temperature": 1, "step": step}
    node = {
        "env": puzzles((1, 9)),
        "behavior": [0.5, 0.5],
        "actor": actor,
        "critic": {"step": 0.01},
    }
    return {
        "algorithm": "paper",
        "graph": {"kind": "ring"},
        "defaults": node,
        "nodes": nodes,
    } | changes


def unequal_fleet(step: float, overlap: float = 0.5, **changes: Any) -> dict[str, Any]:
    """Three tasks, with unequal c and ȳ. The second puzzle adds a private weight to the shared."""
    fleet = equal_fleet(3, step, mixing={"influence": {1: 3}}, **changes)
    rows = [[1, 0]] * 3 + [[overlap, 1]] * 3 + [[0, 0]]
    fleet["defaults"]["actor"] |= {
        "features": {"kind": "matrix", "rows": rows},
        "shared_features": [0],
    }
    fleet["nodes"] = {
        1: {"env": puzzles((1, 9), (8, 2))},
        2: {"env": puzzles((6, 3), (1, 9)), "weight": 2, "behavior": [0.3, 0.7]},
        3: {"env": puzzles((0, 12), (5, 5)), "behavior": [0.6, 0.4]},
    }
    return fleet


def limit_ode(topology: dacnode.Topology) -> LimitOde:
    return LimitOde(Fleet(group_nodes(topology, analyze_network(topology, Analysis()))))


def sampled(topology: dacnode.Topology, every: float) -> Iterator[tuple[int, Floats]]:
    """The steps so far and each node's actor weights, about every so many steps."""
    simulation, until = Simulation(topology, history=False), 0.0
    while not simulation.run(until := until + every / NOMINAL_RATE):
        learners = [host.node.learner for host in simulation.hosts.values()]
        if (steps := learners[0].progress.steps) >= (topology.fleet.steps or 0):
            return
        layout = learners[0].layout
        actor = np.r_[layout.shared_actor.span, layout.private_actor.span]
        yield steps, np.array([learner.parameters[actor] for learner in learners])


@dataclass(frozen=True)
class Paths:
    times: Floats
    run: Floats
    ode: Floats
    """Both by time, node and weight."""

    @property
    def distance(self) -> float:
        return float(np.sqrt(np.mean((self.run - self.ode) ** 2)))


def paths(step: float, seed: int, round_steps: int = 1) -> Paths:
    steps = round(HORIZON / step)
    network = {"round_steps": round_steps}
    topology = dacnode.load(unequal_fleet(step, steps=steps, seed=seed, network=network))
    ode = limit_ode(topology)
    path, places = ode.follow(HORIZON), np.array([group.place for group in ode.fleet.groups])
    counts, weights = zip(*sampled(topology, steps / 100), strict=True)
    times = step * np.array(counts)
    return Paths(times, np.array(weights), np.array([path.at(time)[places] for time in times]))


@dataclass(frozen=True)
class Variance:
    factor: float
    """Σȳ²."""
    predicted: float
    measured: float
    error: float
    """Half the confidence interval, from the variances of consecutive batches."""


def variance(
    influence: Sequence[float], step: float, steps: int, round_steps: int, seed: int = 1
) -> Variance:
    """Of one shared weight's ȳ-weighted mean, once it has settled, in units of β."""
    fleet = equal_fleet(len(influence), step, steps=steps, seed=seed)
    fleet |= {"mixing": {"influence": dict(enumerate(influence, 1))}}
    topology = dacnode.load(fleet | {"network": {"round_steps": round_steps}})
    figures = analyze(topology).figures
    y = np.array(list(figures["network"]["influence"].values()))
    means = [
        y @ weights[:, 0] for n, weights in sampled(topology, 0.25 / step) if n * step > HORIZON
    ]
    squares = (np.array(means) - np.mean(means)) ** 2 / step
    batches = [batch.mean() for batch in np.array_split(squares, _BATCHES)]
    error = stats.t.ppf((1 + CONFIDENCE) / 2, _BATCHES - 1) * stats.sem(batches)
    return Variance(
        figures["network"]["parts"][0]["variance_factor"],
        figures["dynamics"]["covariance"][0][0],
        float(np.mean(batches)),
        float(error),
    )
