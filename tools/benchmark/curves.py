"""Learning curves: the policies of a simulated fleet as it goes, for scoring outside it."""

import math

from benchmark.scenarios import greedy_return
from dacnode import Policy, load
from dacnode.simulator.simulation import Simulation


def policies_at(topology, seed, marks):
    """Yields every node's policy once all nodes have taken each number of steps in `marks`."""
    simulation = Simulation(load(topology, {"seed": seed, "steps": marks[-1]}), history=False)
    nodes = {int(name): host.node for name, host in simulation.hosts.items()}
    for mark in marks:
        while min(node.steps for node in nodes.values()) < mark:
            simulation.run(most_events=1)
        if mark == marks[-1]:
            simulation.run()
        yield {name: Policy(node.learner.policy()) for name, node in nodes.items()}


def passes(policy, env, level):
    """Over 100 episodes. Ten are enough to tell that a policy is still far off."""
    near = greedy_return(policy, env, 10) > level - abs(level) / 2
    return near and greedy_return(policy, env) > level


def first_to_hold(outcomes):
    """Of pairs of a cost and whether it passed: the first of two in a row, so none is a fluke."""
    first = None
    for cost, passed in outcomes:
        if passed and first is not None:
            return first
        first = cost if passed else None
    return math.inf
