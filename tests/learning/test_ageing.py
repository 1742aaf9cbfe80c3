"""An old node follows a changed task as a young one does, and a restart loses nothing."""

import numpy as np
import pytest

from benchmark import meters
from benchmark.meters import Oven, Sorter
from benchmark.scenarios import EXPERIMENT_2, bandit
from dacnode import load, simulate
from dacnode.node.node import Node
from dacnode.simulator.simulation import Simulation
from dacnode.storage import checkpoint


def steps_to_follow(plant, change_at, nodes):
    simulation = meters.fleet(plant, 1, nodes, change_at)
    steps = meters.steps_to_follow(simulation, plant, change_at)
    assert meters.events(simulation, "changed")
    return steps


@pytest.mark.parametrize(
    ("plant", "age", "nodes"), [(Sorter, 150_000, 3), (Sorter, 300_000, 1), (Oven, 25_000, 1)]
)
def test_age_does_not_slow_the_answer_to_a_change(plant, age, nodes):
    assert steps_to_follow(plant, age, nodes) < 1.5 * steps_to_follow(plant, 3000, nodes) < 3000


def test_a_task_that_stays_the_same_is_not_taken_for_a_new_one():
    result = simulate(EXPERIMENT_2, {"steps": 100_000})
    assert {(node["changes"], node["outliers"]) for node in result.nodes.values()} == {(0, 0)}


@pytest.mark.parametrize("behavior", [None, [0.5, 0.5]])
def test_nor_is_a_policy_that_the_neighbours_have_changed(behavior):
    nodes = {1: {"env": bandit(0, 1)}, 2: {}, 3: {}}
    fleet = {"seconds": 40, "graph": {"kind": "ring"}, "nodes": nodes}
    fleet["defaults"] = {"env": bandit(1, 0), "rate": 500, "behavior": behavior}
    fleet["faults"] = {"partitions": [{"nodes": [1], "at": 0, "until": 25}]}
    simulation = Simulation(load(fleet), history=False)
    simulation.run()
    assert simulation.hosts["1"].node.learner.policy_table()[0, 0] > 0.9
    assert not meters.events(simulation, "changed")


@pytest.mark.parametrize(
    ("plant", "steps", "settings"),
    [
        (Sorter, 40_000, {}),
        (Oven, 2000, {}),
        (Oven, 2000, {"defaults.actor.features": {"kind": "linear"}}),
    ],
    ids=["a table", "a network", "features"],
)
def test_a_restart_keeps_every_array_and_the_whole_memory(plant, steps, settings):
    simulation = meters.fleet(plant, 1, nodes=1, settings=settings)
    meters.run_to(simulation, steps)
    topology, node = simulation.topology, simulation.hosts["1"].node
    saved = checkpoint.decode(checkpoint.encode(node.snapshot(0)))
    resumed = Node(topology.plan("1"), topology.membership("1"), 2, 0, lambda *_: None, saved)
    assert resumed.snapshot(0).copy().arrays == saved.copy().arrays
    before, after = (remembered_rewards(each.learner) for each in (node, resumed))
    assert np.count_nonzero(after) > min(steps, 32_000) * 0.99
    np.testing.assert_array_equal(after, before)


def remembered_rewards(learner):
    if hasattr(learner, "memory"):
        return np.asarray(learner.memory.rewards)
    return np.asarray(learner.experience.outcomes)[:, 1]
