"""`kind: python`, in a real daemon and in the simulator."""

import importlib
import sys
from pathlib import Path

import pytest

from dacnode import InputError, RunError, load, simulate
from support import TOPOLOGIES

DEVICES = """
import asyncio, sys, threading, time
import numpy as np

calls, release = [], threading.Event()

class Bandit:
    states, actions = 1, 2
    def reset(self):
        calls.append(("reset", threading.get_ident()))
        return 0
    def step(self, action):
        return np.int64(0), np.float64(action)
    def close(self):
        calls.append(("close", threading.get_ident()))

class Async(Bandit):
    async def step(self, action):
        await asyncio.sleep(0)
        return {"state": 0, "reward": action}

class GymStyle(Bandit):
    def reset(self):
        return super().reset(), {}
    def step(self, action):
        return 0, action, np.True_, False, {"action_mask": np.ones(2, np.int8)}

class Stuck(Bandit):
    def step(self, action):
        release.wait()
        return 0, 0

class AsyncStuck(Bandit):
    async def step(self, action):
        release.wait()
        return 0, 0

class Broken(Bandit):
    def __init__(self):
        raise OSError("no such port")

class Flaky(Bandit):
    count = 0
    def step(self, action):
        self.count += 1
        if self.count == 5:
            raise OSError("unplugged")
        if self.count == 10:
            sys.exit(3)
        return {15: (0, float("nan")), 20: (7, 0), 25: None}.get(self.count, (0, action))

class OldGym(Bandit):
    def step(self, action):
        return 0, action, False, {}

class Over(Bandit):
    def reset(self):
        return {"state": 0, "terminated": True}

class Freezes(Bandit):
    count = 0
    def step(self, action):
        self.count += 1
        if self.count > 100:
            release.wait()
        return 0.0, action

class Watched(Bandit):
    count = 0
    def step(self, action):
        assert action is None
        self.count += 1
        own = int(self.count % 4 == 0)
        return {"state": 0, "reward": own, "action": own}
"""


@pytest.fixture(autouse=True)
def devices(in_empty_folder, monkeypatch):
    Path("devices.py").write_text(DEVICES)
    monkeypatch.syspath_prepend(Path.cwd())
    module = importlib.import_module("devices")
    yield module
    module.release.set()
    del sys.modules["devices"]


def node(name, **env):
    return {"env": {"kind": "python", "class": f"devices:{name}", **env}}


@pytest.mark.parametrize("name", ["Bandit", "Async", "GymStyle"])
async def test_a_class_learns_on_one_thread_and_is_closed(name, running, devices):
    async with running({"steps": 800, "nodes": {"a": node(name)}}) as daemon:
        await daemon.task
    assert daemon.node.steps == 800
    assert daemon.node.learner.policy_table()[0, 1] > 0.7
    assert devices.calls[-1][0] == "close"
    assert len({thread for _, thread in devices.calls}) == 1


@pytest.mark.parametrize("name", ["Stuck", "AsyncStuck", "Broken"])
async def test_a_dead_sensor_does_not_stop_the_exchange(name, running, until, monkeypatch):
    monkeypatch.setattr("dacnode.daemon.plant_class._CLOSE_SECONDS", 0.05)
    document = {"graph": {"kind": "ring"}, "nodes": {"a": node(name), "b": node("Bandit")}}
    async with running(document) as dead, running(document, "b"):
        await until(lambda: dead.node.learner.policy_table()[0, 1] > 0.7)
    assert dead.node.steps == 0


async def test_nor_does_one_that_freezes_after_quick_steps(running, until, monkeypatch):
    monkeypatch.setattr("dacnode.daemon.plant_class._CLOSE_SECONDS", 0.05)
    document = {"graph": {"kind": "ring"}, "nodes": {"a": node("Freezes"), "b": node("Bandit")}}
    async with running(document) as frozen, running(document, "b"):
        await until(lambda: frozen.node.steps == 100)
        rounds = frozen.node.rounds.count
        await until(lambda: frozen.node.rounds.count > rounds + 20)
    assert frozen.node.steps == 100


@pytest.mark.parametrize(
    ("name", "cause"), [("OldGym", "true or false"), ("Over", "already ended")]
)
def test_what_a_class_cannot_mean_is_refused(name, cause):
    with pytest.raises(RunError, match=cause):
        simulate({"steps": 30, "nodes": {"a": node(name)}})


async def test_a_failure_or_a_bad_reading_is_logged_and_reset(running, devices):
    async with running({"steps": 30, "nodes": {"a": node("Flaky")}}) as daemon:
        await daemon.task
    assert daemon.node.steps == 30 and daemon.node.learner.finite()
    assert [call for call, _ in devices.calls] == ["reset"] * 6 + ["close"]
    assert "OSError: unplugged" in daemon.seen("device_failed")[0]["message"]


def test_the_simulator_runs_a_watched_class():
    result = simulate({"steps": 3000, "nodes": {"a": node("Watched", mode="shadow")}})
    assert result.table("a")[0, 1] > 0.8


def test_the_simulator_reports_a_failure_and_refuses_an_async_class():
    with pytest.raises(RunError, match="step 4: OSError: unplugged"):
        simulate({"steps": 30, "nodes": {"a": node("Flaky")}})
    with pytest.raises(InputError, match="dacnode up"):
        simulate({"steps": 30, "nodes": {"a": node("Async")}})


def test_the_thermostat_example_heats_only_a_cold_room():
    policy = simulate(TOPOLOGIES / "thermostat.yaml", {"steps": 700}).policy("kitchen")
    assert policy.probabilities([18.0])[1] > 0.7 > 0.3 > policy.probabilities([22.0])[1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (node("Absent"), "env.class: cannot import"),
        (node("calls"), "must be a class"),
        (node("Bandit", options={"port": 1}), "env.options: Bandit"),
        ({"env": {"kind": "mqtt", "actions": 2}}, "exactly one of"),
        ({"env": {"kind": "mqtt", "states": 2, "actions": 2, "mode": "deadline"}}, "go together"),
    ],
)
def test_wrong_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        load({"nodes": {"a": settings}}).check()
