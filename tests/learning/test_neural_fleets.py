"""Neural learners that agree with each other."""

import gymnasium as gym
import numpy as np
import pytest

from benchmark import pendulums
from benchmark.scenarios import greedy_return, gymnasium, neural_camps, neural_weights
from dacnode import Policy, load, simulate
from dacnode.simulator.simulation import Simulation
from support import ROOT, command, write_topology

RING = {"nodes": 8, "graph": {"kind": "ring"}, "seed": 1}


def test_eight_pendulums_learn_in_a_few_swings_and_end_with_the_same_weights():
    result = simulate(gymnasium("Pendulum-v1", 500, RING), history=False)
    assert greedy_return(result.policy(5), gym.make("Pendulum-v1"), 30) > -220
    assert all(
        result.policy(k).stored.shared == result.policy(1).stored.shared for k in result.nodes
    )


def test_real_processes_agree_on_a_network(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    write_topology(gymnasium("environments:Tank", 1000, RING | {"nodes": 3}))
    command("up", "fleet.yaml", "--out", "run")
    first, *others = (Policy.load(f"run/node-{k}") for k in "123")
    assert all(other.stored.shared == first.stored.shared for other in others)
    assert [first.act([level], greedy=True) for level in (900, 1100)] == [1, 0]


def test_motors_wired_backwards_are_found_and_only_those():
    result = simulate(RING | {"steps": 600, "nodes": pendulums.unlike_pendulums()}, history=False)
    found = [node for node in range(1, 9) if result.policy(node).stored.private[-1]]
    assert found == list(pendulums.BACKWARDS)
    assert greedy_return(result.policy(3), pendulums.make(3), 20) > -250


def test_private_inputs_let_opposed_tasks_each_have_their_way():
    nodes = {
        node: {"env": {"kind": "python", "class": "environments:Vote", "options": {"rewards": r}}}
        for node, r in ((1, [1, 0]), (2, [0, 1]), (3, [1, 0]))
    }
    result = simulate(RING | {"steps": 2000, "nodes": nodes}, history=False)
    assert [result.policy(node).act([1], greedy=True) for node in nodes] == [0, 1, 0]


@pytest.mark.parametrize(("weights", "rates"), [((3, 1), None), ((1, 2), (1000, 200))])
def test_one_shared_policy_keeps_the_declared_weights(weights, rates):
    ratio = neural_weights(weights, rates, seed=1, steps=5000)
    assert ratio == pytest.approx(weights[0] / weights[1], rel=0.1)


def test_two_heavy_nodes_outweigh_ten_on_a_ring():
    assert min(neural_camps(12, 700, seed=1, updates=4)) > 0.1


@pytest.mark.parametrize(("weight", "action"), [(2.7, 1), (3.3, 0)])
def test_a_discrete_choice_follows_weights_times_rewards_and_not_votes(weight, action):
    def node(weight, *rewards):
        env = {"kind": "python", "class": "environments:Vote", "options": {"rewards": rewards}}
        return {"env": env, "weight": weight, "neural": {"private": False}}

    nodes = {1: node(weight, 1, 0), 2: node(1, 0, 3)}
    result = simulate(RING | {"steps": 5000, "nodes": nodes}, history=False)
    assert result.policy(1).act([1], greedy=True) == action


@pytest.mark.parametrize("shared", [True, False])
def test_mixing_nodes_whose_values_have_other_scales_changes_no_value(shared):
    env = {"kind": "mqtt", "size": 1, "actions": 2}
    topology = load({"nodes": {1: {"env": env, "critic": {"shared": shared}}}})
    first, second = (topology.plan("1").learner(topology.fleet, 1) for _ in "12")

    def values(learner):
        mean, spread = learner.parameters[learner.layout.value_scale.span]
        learner.trainer.critic.forward()
        return spread * learner.trainer.critic.output[:3, 0] + [mean, 0, 0]

    for learner, targets in (first, [-3.0, -2.0]), (second, [40.0, 90.0]):
        learner.parameters[learner.layout.value_scale.span] = 5, 2
        learner.trainer.critic.layers[-1][:] = np.random.default_rng(0).normal(size=(65, 4))
        before = values(learner)
        learner.trainer.value_scale.follow(np.array(targets), 0.5)
        learner.end_round(0, 0, 2, 0.0)
    first.shared.mix([(second.shared.values, 0.5)], 1.0)
    first.end_round(1, 0, 2, 0.0)
    assert first.parameters[first.layout.value_scale.span][1] > 10
    assert values(first) == pytest.approx(before, abs=1e-3)


def test_sensors_that_report_in_turn_and_a_slow_one_all_learn_at_the_fastest_ones_pace():
    nodes = {node: {"rate": rate} for node, rate in enumerate([5, 4.9, 4.8, 2], 1)}
    fleet = gymnasium("environments:Tank", None, RING | {"nodes": nodes, "seconds": 100})
    simulation = Simulation(load(fleet, {"defaults.neural.updates": 2}), history=False)
    counts = []
    for until in 50, 90:
        simulation.run(until)
        counts.append([host.node.learner.trainer.updates for host in simulation.hosts.values()])
    assert np.diff(counts, axis=0)[0] == pytest.approx([40 * 5 * 2] * 4, rel=0.05)


def test_a_wiped_node_takes_up_the_fleets_skill_through_lossy_links():
    faults = {"loss": 0.3, "crashes": [{"node": 2, "at": 14, "restart": 15, "wipe": True}]}
    fleet = gymnasium(
        "environments:Tank", None, RING | {"nodes": 3, "seconds": 16, "faults": faults}
    )
    result = simulate(fleet, {"defaults.rate": 100}, history=False)
    assert any(event["event"] == "adopted" for event in result.events)
    levels = np.array([850, 950, 1050, 1150])
    assert [result.policy(2).act([level], greedy=True) for level in levels] == [1, 1, 0, 0]
