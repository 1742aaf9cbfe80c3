"""Policies, and nodes inside a caller's loop."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import dacnode
from benchmark.scenarios import EXPERIMENT_1, bandit
from dacnode import InputError, Policy
from support import TOPOLOGIES, background, read_json, write_topology

STARTER = TOPOLOGIES / "starter.yaml"


def test_a_saved_policy_is_the_nodes_own():
    result = dacnode.simulate(
        EXPERIMENT_1, {"steps": 2000, "defaults.actor.correction": True}, out="run"
    )
    result.policy(4).save("policy.json")
    for policy in Policy.load("policy.json"), Policy.load("run/node-4"):
        np.testing.assert_array_equal(policy.table(), result.table(4))
    random = np.random.default_rng(0)
    mixed = int(result.table(4).min(1).argmax())
    draws = [policy.act(mixed, random=random) for _ in range(2000)]
    assert np.mean(draws) == pytest.approx(result.table(4)[mixed, 1], abs=0.04)
    assert policy.act(0, [0, 1], greedy=True) == 1


@pytest.mark.parametrize(
    "actor", [{}, {"correction": True}, {"shared_states": [3]}, {"temperature": 0.1}]
)
def test_a_run_can_start_from_a_policy_however_it_shares(actor):
    first = dacnode.simulate(STARTER)
    first.policy(1).save("policy.json")
    frozen = actor | {"initial": Path("policy.json").absolute(), "frozen": True}
    np.testing.assert_allclose(
        dacnode.simulate(STARTER, {"defaults.actor": frozen}).table(2), first.table(1), 1e-9
    )


def test_a_policy_of_another_task_or_a_broken_file_is_refused():
    dacnode.simulate({"steps": 1, "nodes": {1: {"env": bandit(1, 0)}}}).policy(1).save(
        "policy.json"
    )
    with pytest.raises(InputError, match="other observations, actions or features"):
        dacnode.simulate(STARTER, {"defaults.actor.initial": Path("policy.json").absolute()})
    Path("policy.json").write_text("[]")
    with pytest.raises(InputError, match="not a dacnode policy of version 1 or 2"):
        Policy.load("policy.json")


def test_an_embedded_node_learns_and_agrees_with_a_daemon(tmp_path):
    nodes = {"mine": {"env": bandit(0, 0)}, "theirs": {"env": bandit(0, 1), "rate": 1000}}
    path = write_topology(
        {"fleet": tmp_path.as_posix(), "steps": 1500, "graph": {"kind": "ring"}, "nodes": nodes}
    )
    with background("--id=theirs", "--config", path, "--out=run") as daemon:
        with dacnode.embed(path, "mine", out="run") as node:
            with pytest.raises(InputError, match="state 7 is outside"):
                node.begin(7)
            while not node.status()["neighbours"]["theirs"]["received"]:
                assert daemon.poll() is None
            while not node.finished:
                node.begin(0)
                node.learn(3.0 * (node.act() == 0), 1, terminated=True)
        assert daemon.wait(60) == 0
    assert (
        node.policy().table().tolist()
        == read_json("run/node-theirs/result.json")["nodes"]["theirs"]["policy"]
    )
    assert node.policy().probabilities(0)[0] > 0.9


def test_an_embedded_network_keeps_up_with_a_loop_that_never_pauses():
    fleet = {"nodes": {1: {"env": {"kind": "mqtt", "size": 1, "actions": 2}}}}
    with dacnode.embed(fleet, 1, out="run") as node:
        node.begin([0])
        for step in range(600):
            node.learn(node.act() == step % 2, [(step + 1) % 2])
        assert [node.policy().act([seen], greedy=True) for seen in (0, 1)] == [0, 1]


INTERRUPTED = """
import random, signal, dacnode
signal.signal(signal.SIGALRM, signal.default_int_handler)
fleet = {"nodes": {1: {"env": {"kind": "mqtt", "states": 1, "actions": 2}, "metrics": "off"}}}
for delay in random.Random(0).sample(range(1, 3000), 25):
    try:
        with dacnode.embed(fleet, 1, out="run") as node:
            node.begin(0)
            signal.setitimer(signal.ITIMER_REAL, delay / 1e6)
            while True:
                node.learn(node.act(), 0)
    except KeyboardInterrupt:
        print(node.status()["steps"])
"""


def test_ctrl_c_at_any_moment_stops_an_embedded_node_and_keeps_its_steps():
    words = sys.executable, "-c", INTERRUPTED
    steps = list(map(int, subprocess.check_output(words, timeout=100).split()))
    assert len(steps) == 25 and steps == sorted(steps)
    assert read_json("run/node-1/result.json")["steps"] == steps[-1] > 0


def test_an_embedded_node_raises_its_refusals_in_the_caller():
    with pytest.raises(InputError, match="has no node 9"), dacnode.embed(STARTER, 9):
        pass
    dacnode.simulate(STARTER, {"steps": 20}, out="run")
    with (
        pytest.raises(InputError, match="holds the result of another run"),
        dacnode.embed(STARTER, 1, out="run"),
    ):
        pass
