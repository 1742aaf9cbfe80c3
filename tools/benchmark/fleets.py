"""What a ring of eight neural learners gains, with nothing set but the task. Seeds 1 to 10.

A policy passes if its greedy return over 100 episodes is above the level, at two marks in a row.
The steps are each node's, at the first of the two. Where the nodes have one task, node 1 is scored.
"""

import statistics
from functools import partial

import gymnasium as gym

from benchmark import pendulums
from benchmark.curves import first_to_hold, passes, policies_at
from benchmark.processes import DACNODE, scratch, whole_command, written
from benchmark.scenarios import greedy_return, gymnasium, neural_weights
from dacnode import Policy, simulate
from dacnode.api.sweep import local_cores

SEEDS = range(1, 11)
RING = {"nodes": 8, "graph": {"kind": "ring"}}
LEVELS = {"Acrobot-v1": (-85, 500), "LunarLander-v3": (200, 1000)}  # and the steps between marks
WEIGHTS = [((1, 1), None), ((3, 1), None), ((1, 2), (1000, 200))]  # and the nodes' rates


def steps_to_pass(name, fleet, spacing, seed):
    marks, env = range(spacing, 100 * spacing, spacing), gym.make(name)
    curve = zip(marks, policies_at(gymnasium(name, 1, fleet), seed, marks), strict=True)
    return first_to_hold((mark, passes(all_[1], env, LEVELS[name][0])) for mark, all_ in curve)


def steps_until_all_pass(graph, seed):
    fleet = {"nodes": pendulums.unlike_pendulums(), "graph": {"kind": graph}}
    marks, nodes = range(100, 6000, 100), list(fleet["nodes"])

    def all_pass(policies):
        for node in nodes:
            if not passes(policies[node], pendulums.make(node), -200):
                nodes.sort(key=lambda each: each != node)  # it is the likeliest to fail next time
                return False
        return True

    return first_to_hold(zip(marks, map(all_pass, policies_at(fleet, seed, marks)), strict=True))


def worst_pendulum(driver, seed):
    """After 500 steps each."""
    topology = gymnasium("Pendulum-v1", 500, RING | {"seed": seed})
    if driver == "simulate":
        policies = list(map(simulate(topology, history=False).policy, range(1, 9)))
    else:
        with scratch() as folder:
            whole_command(*DACNODE, "up", written(folder, topology), "--out", folder / "run")
            policies = list(map(Policy.load, folder.glob("run/node-*")))
    return min(greedy_return(policy, gym.make("Pendulum-v1")) for policy in policies)


def run():
    with local_cores() as pool:

        def median(measure, *arguments):
            return statistics.median(pool.map(partial(measure, *arguments), SEEDS))

        def compare(label, together, alone):
            print(f"{label}: {together:,.0f} steps, {alone:,.0f} alone: {together / alone:.2f}×")

        for driver in "simulate", "up":
            scores = list(pool.map(partial(worst_pendulum, driver), SEEDS))
            median_score, worst = statistics.median(scores), min(scores)
            print(f"the worst of eight pendulums, {driver}: {median_score:.0f}, worst {worst:.0f}")
        both = (median(steps_until_all_pass, graph) for graph in ("ring", "none"))
        compare("unlike pendulums all pass −200", *both)
        for name, (level, spacing) in LEVELS.items():
            together = median(steps_to_pass, name, RING, spacing // 2)
            alone = median(steps_to_pass, name, {"nodes": 1}, spacing)
            compare(f"{name} passes {level}", together, alone)
        for weights, rates in WEIGHTS:
            share = median(neural_weights, weights, rates) * weights[1] / weights[0]
            print(f"weights {weights} at rates {rates}: {share:.3f} of the declared ratio")
