"""A real daemon, a real broker and the client."""

import asyncio
import itertools
import json
import signal
import subprocess
from pathlib import Path

import aiomqtt
import numpy as np
import pytest
from msgspec.structs import replace

from dacnode import InputError, Policy, RunError
from dacnode.plant import client
from dacnode.plant.access import credentials
from dacnode.plant.client import Plant
from dacnode.settings.plants import Broker
from dacnode.testbed import broker as brokers
from environments import Switches, Valve
from support import needs, read_lines

HOST = "127.0.0.1"


def fleet(broker, name="a", mqtt=None, steps=None, **env):
    env = {"kind": "mqtt", "states": 1000, "actions": 2} | env
    return {
        "steps": steps,
        "mqtt": {"host": HOST, "port": broker.port} | (mqtt or {}),
        "nodes": {name: {"env": env, "record": True}},
    }


def plant_for(broker, name="a", **settings):
    return Plant([name], Broker(host=HOST, port=broker.port, **settings), patience=30)


def learnt():
    (path,) = Path("out").glob("*/transitions*")
    return [row for row in read_lines(path) if "state" in row]


async def count_up(plant, states, name="a"):
    """Every state is seen once, so a transition learnt twice would show."""
    return [await plant.observe(name, state, -1.0 if state else None) for state in states]


@pytest.fixture(autouse=True)
def quick_resends(monkeypatch):
    monkeypatch.setattr(client, "_RESEND_SECONDS", 0.1)


async def test_killing_the_broker_learns_each_transition_exactly_once(broker, running, until):
    async with running(fleet(broker, steps=400)) as daemon, plant_for(broker) as plant:
        counting = asyncio.create_task(count_up(plant, range(401)))
        for steps in 50, 150, 250:
            await until(lambda steps=steps: daemon.node.steps >= steps)
            broker.stop()
            await broker.start()
        replies = await counting
        await daemon.task
    assert daemon.seen("broker_lost")
    assert [(row["state"], row["next_state"], row["action"]) for row in learnt()] == [
        (state, state + 1, replies[state].action) for state in range(400)
    ]
    assert replies[-1].done and not replies[-2].done


@pytest.mark.parametrize(
    "order", [*itertools.permutations(["broker", "node", "plant"])], ids="-".join
)
async def test_all_three_restart_mid_episode_in_any_order(broker, running, order):
    async with running(fleet(broker)), plant_for(broker) as plant:
        await count_up(plant, range(6))
        broker.stop()

    async def run_node():
        async with running(fleet(broker, steps=10)) as daemon:
            await daemon.task

    async def run_plant():
        async with plant_for(broker) as plant:
            await plant.observe("a", 100)
            return await count_up(plant, range(101, 106))

    parts = {"broker": broker.start, "node": run_node, "plant": run_plant}
    tasks = []
    for part in order:
        tasks.append(asyncio.create_task(parts[part]()))
        await asyncio.sleep(0.05)
    await asyncio.gather(*tasks)
    assert [row["state"] for row in learnt()] == [*range(5), *range(100, 105)]


async def test_a_restarted_node_picks_the_episode_up(broker, running):
    async with plant_for(broker) as plant:
        async with running(fleet(broker)):
            await count_up(plant, range(4))
        rest = asyncio.create_task(count_up(plant, range(4, 8)))
        async with running(fleet(broker)) as daemon:
            await rest
    assert [row["state"] for row in learnt()] == [0, 1, 2, 4, 5, 6]
    assert daemon.seen("plant_gap")


async def test_a_missed_deadline_falls_back_and_is_not_credited(broker, running):
    name = "<a>/+#$"
    document = fleet(broker, name, mode="deadline", deadline=30)
    async with running(document, name), plant_for(broker, name) as plant:
        await plant.ready()
        assert plant.status(name).deadline == 30
        mask = np.array([True, False])
        assert (await plant.observe(name, np.int64(0), mask=mask, deadline=0)).action is None
        with pytest.raises(InputError, match="pass the `action`"):
            plant.observe(name, 1, 0.0)
        await plant.observe(name, 1, np.float32(0), action=0)
        await plant.observe(name, 2, 0.0)
    assert [row.get("forced", False) for row in learnt()] == [True, False]


async def test_retained_stale_and_malformed_are_refused_on_the_error_topic(broker, running):
    def message(step):
        fields = {"session": "s", "episode": 0, "step": step, "state": step, "reward": 0}
        return json.dumps({"version": 1, **fields})

    topic = "dacnode/a/observation"
    async with aiomqtt.Client(HOST, broker.port) as raw:
        await raw.subscribe("dacnode/a/error")
        await raw.publish(topic, message(2), qos=1, retain=True)
        async with running(fleet(broker)):
            errors = [await anext(raw.messages)]
            for payload in message(3), message(4), message(3), "{":
                await raw.publish(topic, payload)
            errors += [await anext(raw.messages) for _ in range(2)]
    told = [(error["code"], error.get("step")) for error in (json.loads(e.payload) for e in errors)]
    assert told == [("retained", 2), ("stale", 3), ("malformed", None)]
    assert [row["state"] for row in learnt()] == [3]


async def test_the_client_raises_a_refusal(broker, running):
    async with running(fleet(broker)), plant_for(broker) as plant:
        with pytest.raises(InputError, match="state 1000 is outside"):
            await plant.observe("a", 1000)


async def test_done_from_an_earlier_run_does_not_end_a_new_plant(broker, running, until):
    async with running(fleet(broker, steps=2)) as daemon, plant_for(broker) as plant:
        await count_up(plant, range(3))
        await daemon.task
    async with plant_for(broker) as plant:
        await until(lambda: plant.status("a"))
        assert plant.status("a").state == "done"
        first = plant.observe("a", 0)
        async with running(fleet(broker, steps=9)):
            assert (await first).action is not None


async def test_a_node_that_runs_out_of_time_tells_its_plant(broker, running):
    async with plant_for(broker) as plant, running(fleet(broker)) as daemon:
        await plant.observe("a", 0)
        daemon.node.pacing.limit(replace(daemon.topology.fleet, seconds=0.001))
        await daemon.task
        assert (await plant.observe("a", 1, 0.0)).done


async def test_patience_ends_the_wait(broker):
    async with Plant(["a"], Broker(host=HOST, port=broker.port), patience=0.05) as plant:
        with pytest.raises(RunError, match="no word from node a"):
            await plant.observe("a", 0)


async def test_amqtt_serves_where_mosquitto_is_missing(monkeypatch, free_port, running):
    monkeypatch.setattr(brokers, "find_mosquitto", lambda: None)
    broker = brokers.LocalBroker(free_port(), Path("broker"))
    try:
        await broker.start()
        async with running(fleet(broker, steps=20)), plant_for(broker) as plant:
            assert (await count_up(plant, range(21)))[-1].done
    finally:
        broker.stop()
    assert len(learnt()) == 20


async def test_a_taken_port_and_a_missing_broker_are_plain_errors(broker, monkeypatch):
    with pytest.raises(InputError, match=r"set mqtt\.host"):
        await brokers.LocalBroker(broker.port, Path("second")).start()
    monkeypatch.setattr(brokers, "find_mosquitto", lambda: None)
    monkeypatch.setattr(brokers.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\.\[broker\]"):
        brokers.LocalBroker(broker.port, Path("third"))


@needs("mosquitto_passwd", "openssl")
async def test_tls_a_client_certificate_and_a_password(
    idle_broker, broker_folder, running, monkeypatch
):
    broker = idle_broker
    cert, key, users = (str(broker_folder / name) for name in ("cert", "key", "users"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", cert]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    subprocess.run(["mosquitto_passwd", "-b", "-c", users, "me", "open sesame"], check=True)
    for path in key, users:
        Path(path).chmod(0o644)
    (broker_folder / "mosquitto.conf").write_text(
        f"listener {broker.port} {HOST}\ncafile {cert}\ncertfile {cert}\nkeyfile {key}\n"
        f"require_certificate true\npassword_file {users}\n"
    )
    await broker.start()
    Path("secret").write_bytes(b"open sesame\r\n")
    monkeypatch.setenv("RIGHT", "open sesame")
    monkeypatch.setenv("WRONG", "barley")
    access = {"ca_file": cert, "cert_file": cert, "key_file": key, "username": "me"}
    async with (
        running(fleet(broker, mqtt=access | {"password_file": "secret"})),
        plant_for(broker, **access, password_env="RIGHT") as plant,
    ):
        await count_up(plant, range(3))
    assert len(learnt()) == 2
    assert not any(b"sesame" in p.read_bytes() for p in Path("out").rglob("*") if p.is_file())
    with pytest.raises(RunError, match="refused the username or password"):
        async with running(fleet(broker, mqtt=access | {"password_env": "WRONG"})) as daemon:
            await daemon.task
    async with plant_for(broker, tls=True) as plant:
        with pytest.raises(RunError, match="not trusted"):
            await plant.ready()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"host": "broker.invalid", "username": "me", "password_env": "PATH"}, "unencrypted"),
        ({"username": "me", "password_env": "NO_SUCH_VARIABLE"}, "no variable"),
        ({"username": "me", "password_file": "absent"}, "cannot read absent"),
        ({"password_env": "PATH"}, "needs a `username`"),
        ({"host": "localhost:1883"}, "mqtt.port"),
        ({"host": "a..invalid"}, "not a host"),
        ({"ca_file": "absent"}, "cannot load absent"),
    ],
)
def test_bad_credentials_are_refused_before_connecting(settings, cause):
    with pytest.raises(InputError, match=cause):
        credentials(Broker(**settings))


async def test_the_automatic_broker_is_restarted(broker, running):
    watching = asyncio.create_task(broker.keep_alive())
    async with running(fleet(broker)), plant_for(broker) as plant:
        await count_up(plant, range(3))
        broker.process.kill()
        await count_up(plant, range(3, 6))
    watching.cancel()
    assert [row["state"] for row in learnt()] == [*range(5)]


async def test_a_line_that_goes_silent_is_noticed(broker, running, until):
    async with running(fleet(broker, mqtt={"keepalive": 1})) as daemon, plant_for(broker) as plant:
        await count_up(plant, range(3))
        broker.process.send_signal(signal.SIGSTOP)
        await until(lambda: daemon.seen("broker_lost"))
        broker.process.send_signal(signal.SIGCONT)
        await count_up(plant, range(3, 6))
    assert [row["state"] for row in learnt()] == [*range(5)]


@pytest.mark.parametrize("plant_class", [Valve, Switches])
async def test_a_plant_with_continuous_or_several_actions_is_learnt(broker, running, plant_class):
    device, limit = plant_class(), 2500
    document = fleet(broker, steps=limit, states=None, size=1, actions=plant_class.actions)
    document["nodes"]["a"]["discount"] = 0  # true of both; later rewards would only add noise
    async with running(document) as daemon, plant_for(broker) as plant:
        await plant.observe("a", device.reset())
        with pytest.raises(InputError, match="the action must be"):
            await plant.observe("a", [300.0], -1.0, action=[1, 1, 1])
        reply = await plant.observe("a", device.reset())
        while not reply.done:
            assert (reply.probability is None) == (plant_class is Valve)
            reply = await plant.observe("a", *device.step(reply.action))
        await daemon.task
    assert len(learnt()) == limit and not any("forced" in row for row in learnt())
    best = [350] if plant_class is Valve else [1, 1]
    assert Policy.load("out/node-a").act([700], greedy=True) == pytest.approx(best, rel=0.03)


async def test_a_position_comes_with_an_observation_or_by_itself(broker, running, until):
    moving = fleet(broker) | {"graph": {"kind": "open", "range": 100}}
    async with running(moving) as daemon, plant_for(broker) as plant:
        await plant.ready()
        plant.locate("a", np.array([3.0, 4.0]))
        await until(lambda: daemon.node.agent.position == (3, 4, 0))
        with pytest.raises(InputError, match="up to three numbers"):
            plant.locate("a", [1, 2, 3, 4])
        seen = {"version": 1, "session": "s", "episode": 0, "step": 0, "state": 0, "position": [7]}
        async with aiomqtt.Client(HOST, broker.port) as bare:
            await bare.publish("dacnode/a/position", "north")
            await bare.publish("dacnode/a/observation", json.dumps(seen))
            await until(lambda: daemon.node.agent.position == (7, 0, 0))
        assert daemon.seen("plant_refused")
