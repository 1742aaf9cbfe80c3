"""Policy versions, pins and frozen policies, on real daemons."""

import itertools
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from dacnode import Policy, embed, simulate
from dacnode.learning.policy_file import Origin, PolicyFile
from dacnode.learning.space import Space
from dacnode.storage.versions import MOST_VERSIONS, PolicyVersions
from support import command, eventually, logged, read_json, read_lines

STATES = 15


def always(action):
    """It only just prefers `action`, so sampling would soon show."""
    logits = np.tile(0.1 * np.eye(2)[action], STATES).tolist()
    Policy(PolicyFile(space=Space(2, STATES), shared=logits, private=[])).save(f"{action}.json")
    return f"{action}.json"


def listed(folder="run"):
    return json.loads(command("policy", "list", folder, "--json").stdout)["nodes"]


def test_a_pin_holds_from_the_very_next_action_until_it_is_lifted(fleet):
    fleet.write(["a"], defaults={"env": {"kind": "mqtt", "actions": 2, "states": STATES}})

    def actions(node, count):
        for _ in range(count):
            yield (action := node.act())
            node.learn(float(action), 0)

    with embed("fleet.yaml", "a", out="run") as node:
        node.begin(0)
        assert np.mean(list(actions(node, 2000))[-200:]) > 0.7
        for action in 0, 1, 0:
            command("policy", "pin", "run", "--policy", always(action))
            assert set(actions(node, 300)) == {action} and node.status()["pinned"]
        command("policy", "pin", "run", "--policy", always(0), "--sample")
        assert set(actions(node, 100)) == {0, 1}
        command("policy", "unpin", "run")
        assert np.mean(list(actions(node, 200))) > 0.7 and not node.status()["pinned"]


def test_a_rollback_outlasts_learning_neighbours_and_a_restart(fleet):
    fleet.topology["defaults"]["record"] = True
    fleet.write(["a", "b"])
    first, _ = fleet.start("a"), fleet.start("b")
    eventually(lambda: len(list(Path("run/node-a/policies").glob("*.json"))) >= 4)
    command("policy", "rollback", "run", "--id", "a")
    newer = listed()["a"]["pinned_version"]
    command("policy", "rollback", "run/node-a")
    nodes = listed()
    assert nodes["a"]["pinned_version"] == newer - 1 and not nodes["b"]["pinned"]
    wanted = Policy.load(f"run/node-a/policies/{newer - 1}.json").table()

    first.kill()
    first.wait()
    before = len(read_lines("run/node-a/transitions.jsonl"))
    again = fleet.start("a")
    eventually(lambda: len(read_lines("run/node-a/transitions.jsonl")) > before + 500)
    again.terminate()
    again.wait()
    for row in read_lines("run/node-a/transitions.jsonl")[before:]:
        assert row["action"] == wanted[row["state"]].argmax()
    np.testing.assert_allclose(read_json("run/node-a/result.json")["policy"], wanted)
    np.testing.assert_allclose(Policy.load("run/node-a").table(), wanted)


def test_a_fleet_is_pinned_whole_or_not_at_all(fleet):
    fleet.write(["a", "b"], steps=300)
    command("up", "fleet.yaml", "--out", "run")
    Path("run/node-b/policies/1.json").unlink()
    assert "no version 1" in command("policy", "pin", "run", "--version", 1, status=2).stderr
    assert "that old" in command("policy", "rollback", "run", "--at", "9d", status=2).stderr
    assert not any(node["pinned"] for node in listed().values())
    command("policy", "pin", "run")
    assert all(node["pinned"] for node in listed().values())


def test_a_kill_while_pinning_leaves_the_old_policy_or_the_new():
    Path("node").mkdir()
    tables = [Policy.load(always(action)).table() for action in (0, 1)]
    script = """
from pathlib import Path
from dacnode import Policy
from dacnode.storage.versions import PolicyVersions
versions, both = PolicyVersions(Path("node")), [Policy.load(f"{k}.json").stored for k in (0, 1)]
versions.pin(both[0], False)
print(flush=True)
while True:
    for each in both:
        versions.pin(each, False)
"""
    for pause in random.Random(0).sample(range(200), 8):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(pause / 10_000)
            process.kill()
        assert any((Policy.load("node").table() == table).all() for table in tables)


def test_a_node_killed_as_it_takes_up_a_pin_comes_back_with_that_pin(fleet):
    fleet.write(["a"])
    policies = [Policy.load(always(action)) for action in (0, 1)]
    node, draw = fleet.start("a"), random.Random(0)
    eventually(Path("run/node-a/policy.json").exists)
    for count in range(1, 5):
        policy = policies[count % 2]
        PolicyVersions(Path("run/node-a")).pin(policy.stored, False)
        time.sleep(draw.uniform(0, 0.5))  # it saves within that time
        node.kill()
        node.wait()
        before = len(logged("run/node-a", "resumed"))
        node = fleet.start("a")
        eventually(lambda before=before: len(logged("run/node-a", "resumed")) > before)
        np.testing.assert_allclose(Policy.load("run/node-a").table(), policy.table())
    node.terminate()
    assert node.wait() == 0 and not logged("run/node-a", "damaged")
    np.testing.assert_allclose(read_json("run/node-a/result.json")["policy"], policy.table())


def test_a_damaged_pin_changes_nothing_and_stops_a_start(fleet):
    fleet.write(["a"])
    node = fleet.start("a")
    eventually(Path("run/node-a/policy.json").exists)
    Path("run/node-a/pinned.json").write_text("{")
    eventually(lambda: logged("run/node-a", "pin_refused"))
    node.terminate()
    assert node.wait() == 0
    assert "pinned.json" in command(*fleet.words("a"), status=2).stderr


def test_the_history_is_bounded_and_keeps_both_recent_and_old_versions():
    versions, policy = PolicyVersions(Path()), Policy.load(always(0)).stored
    for hour in range(1, 501):
        versions.add_if_due(policy, Origin(0, 3600.0 * hour, hour, 0.0, "step"), False)
    ages = [500 - origin.steps for origin in PolicyVersions(Path()).origins()]
    assert len(ages) == MOST_VERSIONS and ages[-4:] == [3, 2, 1, 0]
    assert all(older < 1.5 * newer + 3 for older, newer in itertools.pairwise(ages))


@pytest.mark.parametrize("action", [0, 1])
def test_a_frozen_policy_acts_greedily_and_no_neighbour_changes_it(action):
    frozen = {"actor": {"initial": always(action), "frozen": True}, "record": True}
    fleet = {"steps": 3000, "graph": {"kind": "ring"}, "defaults": {"env": {"kind": "highway"}}}
    result = simulate(fleet | {"nodes": {"a": frozen, "b": {}}}, out="run")
    np.testing.assert_allclose(result.table("a"), Policy.load(always(action)).table())
    assert {row["action"] for row in read_lines("run/node-a/transitions.jsonl")[1:]} == {action}
    assert result.nodes["b"]["gap"] < 3


def test_a_restart_with_another_frozen_policy_takes_it(fleet):
    fleet.write(["a"], steps=200)
    command(*fleet.words("a"))
    for steps, action in (400, 0), (600, 1):
        frozen = f"nodes.a.actor={{initial: {always(action)}, frozen: true}}"
        command(*fleet.words("a"), "--set", frozen, "--set", f"steps={steps}")
        assert (np.argmax(read_json("run/node-a/result.json")["policy"], 1) == action).all()
