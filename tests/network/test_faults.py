"""The right answer under loss, delay, idleness and crashes, on the virtual clock."""

import filecmp
from pathlib import Path

import numpy as np
import pytest

from benchmark import scenarios, schedules
from benchmark.scenarios import EXPERIMENT_2
from dacnode import load, simulate
from dacnode.consensus.faults import FaultyLink
from dacnode.settings.fleet import Faults, LinkFault, Partition
from dacnode.simulator.simulation import Simulation
from support import command

PACED = {"steps": None, "defaults.rate": 400}


def events(result, kind):
    return [event for event in result.events if event["event"] == kind]


def test_the_same_seed_gives_the_same_bytes():
    faults = "faults={loss: 0.2, jitter: 0.01, duplicate: 0.1, reorder: 0.1}"
    for out, seed in ("a", 1), ("b", 1), ("c", 2):
        command(
            "simulate",
            EXPERIMENT_2,
            "--set",
            "steps=500",
            "--set",
            faults,
            "--seed",
            seed,
            "--out",
            out,
        )
    files = [path.relative_to("a") for path in Path("a").rglob("*.*")]
    assert filecmp.cmpfiles("a", "b", files, shallow=False)[0] == files
    assert not filecmp.cmp("a/result.json", "c/result.json", shallow=False)
    assert "already holds a run" in command("simulate", EXPERIMENT_2, "--out", "a", status=2).stderr


def test_link_faults_have_their_stated_rates():
    links = [LinkFault(sender="a", loss=0.3, burst=5), LinkFault(receiver="c", delay=9)]
    cut = Partition(nodes=["a"], at=1, until=2)
    link = FaultyLink(
        Faults(delay=0.1, jitter=0.05, duplicate=0.2, links=links, partitions=[cut]), "a", "b", 1
    )
    copies = [link.delays(0) for _ in range(50_000)]
    counts, delays = np.array(list(map(len, copies))), np.concatenate(copies)
    assert (counts == 0).mean() == pytest.approx(0.3, abs=0.02)
    assert (counts == 0).sum() / (np.diff(1 * (counts == 0)) == 1).sum() == pytest.approx(
        5, rel=0.05
    )
    assert counts[counts > 0].mean() == pytest.approx(1.2, abs=0.01)
    assert (delays.min(), delays.max()) == pytest.approx((0.05, 0.15), abs=1e-3)
    assert not any(link.delays(1.5) for _ in range(100))


@pytest.mark.parametrize(("weight", "action"), [(1, 0), (2, 1)])
def test_speed_position_and_loss_do_not_change_a_nodes_say(weight, action):
    result = simulate(scenarios.outvoted(weight))
    assert all(result.table(node)[0, action] > 0.95 for node in result.nodes)


def test_the_last_node_to_finish_does_not_get_the_last_word():
    nodes = {1: {"env": scenarios.bandit(0, 1), "rate": 100}, 2: {}, 3: {}}
    defaults = {"env": scenarios.bandit(1, 0), "rate": 10_000}
    result = simulate(
        {"steps": 3000, "graph": {"kind": "ring"}, "defaults": defaults, "nodes": nodes}
    )
    assert result.table(1)[0, 0] > 0.95


@pytest.mark.parametrize("dead", [None, 1])
def test_effective_weights_are_within_5_percent_of_those_declared(dead):
    weights = scenarios.effective_weights(dead, seed=1)
    np.testing.assert_allclose(weights, 1, 0.05)


@pytest.mark.parametrize("rate", [4, 1e-9], ids=["100 times slower", "idle"])
def test_a_slow_or_idle_node_leaves_at_least_half_the_speed(rate):
    def gap(seconds, own_rate):
        settings = PACED | {"seconds": seconds, "nodes.2.rate": own_rate}
        return np.mean([simulate(EXPERIMENT_2, settings, seed=seed).gap for seed in range(4)])

    assert gap(1.2, rate) < gap(0.6, 400) < 30


def test_an_idle_node_says_so_and_the_fleet_goes_quiet():
    result = simulate(EXPERIMENT_2, PACED | {"seconds": 60, "defaults.rate": 1e-9})
    assert len(events(result, "idle")) == 10
    assert result.nodes["1"]["rounds"] < 60 * 5


def test_a_death_is_named_and_a_split_is_reported_by_everyone():
    result = simulate(
        EXPERIMENT_2, PACED | {"seconds": 15, "faults.crashes": [{"node": 6, "at": 1}]}
    )
    assert {(e["node"], e["neighbour"]) for e in events(result, "silent")} == {
        (k, "6") for k in "247"
    }
    reachable = {name: node["reachable"] for name, node in result.nodes.items() if name != "6"}
    assert reachable == dict.fromkeys(["1", "2", "3", "4", "5", "9", "10"], 7) | {"7": 1, "8": 1}
    assert {event["node"] for event in events(result, "split")} == set(reachable)


def test_a_wiped_node_adopts_the_policy_and_drags_no_one_back():
    crash = {"node": 3, "at": 10, "restart": 11, "wipe": True}
    simulation = Simulation(load(EXPERIMENT_2, PACED | {"seconds": 20, "faults.crashes": [crash]}))
    simulation.run(until=10.9)
    for until in np.arange(11.1, 12, 0.05):
        simulation.run(until)
        assert all(
            host.node.learner.policy_table()[2, 0] > 0.99 for host in simulation.hosts.values()
        )
    assert "adopted" in [event["event"] for event in simulation.hosts["3"].journal.events]


def test_both_sides_of_a_partition_learn_and_agree_after_it_heals():
    nodes = {
        k: {"env": scenarios.bandit(*rewards)}
        for k, rewards in enumerate([(3, 0), (3, 0), (0, 1), (0, 1)])
    }
    fleet = {
        "seconds": 30,
        "graph": {"kind": "complete"},
        "defaults": {"rate": 200},
        "nodes": nodes,
    }
    simulation = Simulation(
        load(fleet, {"faults.partitions": [{"nodes": [0, 1], "at": 1, "until": 20}]})
    )
    for until, actions in (19, [0, 0, 1, 1]), (29, [0, 0, 0, 0]):
        simulation.run(until)
        assert [
            host.node.learner.policy_table()[0].argmax() for host in simulation.hosts.values()
        ] == actions


def test_lock_step_survives_a_crash_and_a_restart():
    crashes = [{"node": 1, "at": 0.01, "restart": 0.5}, {"node": 3, "at": 0.52}]
    result = simulate(EXPERIMENT_2, {"algorithm": "paper", "steps": 600, "faults.crashes": crashes})
    assert {node["steps"] for name, node in result.nodes.items() if name != "3"} == {600}
    assert result.nodes["2"]["final_disagreement"] < 0.001


def test_a_float32_wire_learns_as_well():
    result = simulate(EXPERIMENT_2, {"network.wire": "float32"})
    assert result.gap < 3 and result.summary["final_disagreement"] == 0


@pytest.mark.parametrize("seed", range(20))
def test_random_faults_leave_the_fleet_finished_agreed_and_right(seed):
    done, spread, quality = schedules.outcome(seed)
    assert done and spread < 0.001 and quality > 0.95
