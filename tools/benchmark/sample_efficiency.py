"""Steps per node until Experiment 2's gap first falls to 3%: the default, and the paper's best.

The gap is that of the nodes' own policies, averaged. The paper's step sizes are chosen on five
seeds from a grid, and both are then measured on twenty others. Medians.
"""

import functools
import itertools
import math
import statistics

import dacnode
from benchmark.scenarios import EXPERIMENT_2
from dacnode.analysis.exact import Exact, gap
from dacnode.api.sweep import local_cores
from dacnode.simulator.simulation import Simulation

CRITIC_STEPS = 0.0001, 0.0005, 0.002, 0.008, 0.02
ACTOR_STEPS = 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01


def steps_to_target(settings, most, seed):
    topology = dacnode.load(EXPERIMENT_2, settings | {"seed": seed, "steps": most})
    simulation, exact = (
        Simulation(topology, history=False),
        Exact(topology.plan("3").task.model, 0.9),
    )
    nodes = [host.node for host in simulation.hosts.values()]
    try:
        while not simulation.run(simulation.now + 0.002):
            value = statistics.fmean(exact.score(node.learner.policy_table()) for node in nodes)
            if gap(value, exact.optimum()) <= 3:
                return nodes[0].progress.steps
    except dacnode.RunError:
        pass
    return math.inf


def paper(alpha, beta):
    return {"algorithm": "paper", "defaults.critic.step": alpha, "defaults.actor.step": beta}


def run():
    with local_cores() as pool:

        def median(settings, most, seeds):
            return statistics.median(
                pool.map(functools.partial(steps_to_target, settings, most), seeds)
            )

        grid = {
            pair: median(paper(*pair), 4000, range(21, 26))
            for pair in itertools.product(CRITIC_STEPS, ACTOR_STEPS)
        }
        alpha, beta = min(grid, key=grid.get)
        theirs, ours = (
            median(settings, 20_000, range(1, 21)) for settings in (paper(alpha, beta), {})
        )
    print(
        f"paper, α {alpha}, β {beta}: {theirs:.0f} steps; default {ours:.0f}; {ours / theirs:.2f}×"
    )
