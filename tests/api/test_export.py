"""Exported policies, run by onnxruntime and compiled by cc, against `Policy.act`."""

import ctypes
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from dacnode import InputError, export_policy, simulate
from dacnode.learning.space import Continuous
from environments import Meters, Offers
from support import command, needs


def node(actions=3, name="Meters", **more):
    env = {"kind": "python", "class": f"environments:{name}", "actions": actions}
    return {"env": env | more.pop("env", {"size": 3}), **more}


BOUNDS = {"low": [14, 0, -0.03], "high": [26, 6000, 0.03]}
NODES = {
    "network": node(),
    "continuous": node({"low": [0, -5], "high": [2, 1]}),
    "several choices": node([3, 2]),
    "tiles": node(env=BOUNDS, actor={"features": {"kind": "tiles"}}),
    "hashed tiles": node(env=BOUNDS, actor={"features": {"kind": "tiles", "size": 256}}),
    "unbounded tiles": node(actor={"features": {"kind": "tiles"}}),
    "bumps": node(env=BOUNDS, actor={"features": {"kind": "rbf"}}),
    "linear": node(actor={"features": {"kind": "linear"}}),
    "rows": node(name="Offers", env={"features": ["gain", "loss"]}),
    "table": {"env": {"kind": "gymnasium", "id": "Taxi-v4"}},
    "network on states": {"env": {"kind": "highway"}, "neural": {}},
}


@pytest.fixture(scope="module", params=NODES)
def case(request):
    """A policy, observations, and what it does at each."""
    policy = simulate({"steps": 1500, "nodes": {1: NODES[request.param]}}).policy(1)
    if policy.space.states:
        seen = np.arange(policy.space.states)
    else:
        plant = (Offers if policy.space.features else Meters)(1)
        seen = np.array([plant.reset() for _ in range(1000)], np.float32)
        seen[::20] *= 50  # far from anything that it has seen
    actions = np.array([policy.act(each, greedy=True) for each in seen])
    assert len(np.unique(actions)) > 1 or request.param in ("linear", "network on states")
    return policy, seen.reshape(len(seen), -1) if seen.ndim > 1 else seen, actions


def test_onnxruntime_chooses_as_the_policy_does(case):
    policy, seen, actions = case
    export_policy(policy, "policy.onnx")
    (found,) = onnxruntime.InferenceSession("policy.onnx").run(["action"], {"observation": seen})
    np.testing.assert_allclose(found, actions, atol=1e-4)


@needs("cc")
def test_the_c_file_needs_nothing_and_chooses_as_the_policy_does(case):
    policy, seen, actions = case
    export_policy(policy, "policy.c", name="heater")
    strict = "-std=c99 -Wall -Wextra -pedantic -Werror -O2 -nostdinc -shared -fPIC"
    subprocess.run(["cc", *strict.split(), "policy.c", "-o", "policy.so"], check=True)
    act = ctypes.CDLL(str(Path("policy.so").absolute())).heater_act
    continuous = isinstance(policy.space.actions, Continuous)
    found = np.zeros(actions.shape, np.float32 if continuous else np.intc)
    for row, each in enumerate(seen):
        given = ctypes.c_long(each) if policy.space.states else each.ctypes
        if found.ndim == 1:
            found[row] = act(given)
        else:
            act(given, found[row].ctypes)
    np.testing.assert_allclose(found, actions, atol=1e-4)


def test_the_command_takes_a_nodes_folder_and_names_what_is_wrong():
    simulate({"steps": 100, "nodes": {1: {"env": {"kind": "highway"}}}}, out="run")
    command("export", "run/node-1", "--out", "firmware/policy.c")
    assert "int dacnode_act(long state)" in Path("firmware/policy.c").read_text()
    assert ".c or .onnx" in command("export", "run/node-1", "--out", "policy.h", status=2).stderr
    with pytest.raises(InputError, match="cannot begin a name in C"):
        export_policy("run/node-1", "policy.c", name="a(); int b")
