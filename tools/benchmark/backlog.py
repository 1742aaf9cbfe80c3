"""A backlog of MQTT messages at a real daemon, and at a `Plant` in a process of its own.

The process is stopped for the second or two in which the broker queues the messages. That counts
towards the timeouts of the broker and of the daemon's neighbour, which are the defaults.
"""

import asyncio
import contextlib
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
import urllib.request
from typing import NamedTuple

import msgspec

from dacnode.plant.client import Plant
from dacnode.settings.plants import Broker

HOST = "127.0.0.1"
CONNECT = b"\x10\x0c\x00\x04MQTT\x04\x02\x00\x00\x00\x00"
GIVING_UP = {"silent": "the neighbour", "broker_lost": "the broker"}
COUNTS = 10_000, 100_000
LEARNERS = {"linear": ({"states": 10}, 3), "neural": ({"size": 2}, [0.5, 1.5])}


class Outcome(NamedTuple):
    cpu: float
    idle_megabytes: float
    peak_megabytes: float
    slowest_status: float
    events: set[str]
    """What the node and its neighbour warned of."""


@contextlib.contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def packets(topic, messages):
    """Short ones, at QoS 1. A client library would take longer than a node may stay stopped."""
    heading, made = struct.pack(">H", len(topic)) + topic.encode(), []
    for number, message in enumerate(messages):
        body = heading + struct.pack(">H", number % 65_535 + 1) + msgspec.json.encode(message)
        assert len(body) < 128
        made.append(bytes([0x32, len(body)]) + body)
    return made


def publish(port, made):
    """Returns once the broker has confirmed them all."""
    with socket.create_connection((HOST, port)) as line, line.makefile("rb") as answers:
        line.sendall(CONNECT + b"".join(made))
        assert len(answers.read(4 + 4 * len(made))) == 4 + 4 * len(made)


def status_of(endpoint):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{endpoint}/status", timeout=120) as answer:
        return json.load(answer)


async def at_a_node(count, learner="linear", patience=300):
    """Returns once the node has learnt every step."""
    from benchmark.processes import cpu_seconds, daemons, megabytes, pids

    declared, state = LEARNERS[learner]
    document = {
        "nodes": 2,
        "graph": {"kind": "ring"},
        "defaults": {"env": {"kind": "mqtt", "actions": 2, **declared}},
    }
    step = {"version": 1, "session": "s", "episode": 0, "state": state, "reward": -1}
    made = packets("dacnode/1/observation", (step | {"step": k} for k in range(count + 1)))
    async with daemons(document) as (fleet, stop), asyncio.timeout(patience):
        port, (pid, _) = fleet.overlay["mqtt"]["port"], pids(fleet)
        async with Plant(["1", "2"], Broker(host=HOST, port=port)) as plant:
            await plant.ready()
        own, neighbour = (fleet.overlay["nodes"][name]["metrics"] for name in "12")
        while not all(
            status_of(each)["neighbours"][other]["received"]
            for each, other in ((own, "2"), (neighbour, "1"))
        ):
            await asyncio.sleep(0.05)
        with stopped(pid):
            publish(port, made)
            cpu, idle = cpu_seconds(pid), megabytes(pid)
        slowest = steps = 0
        while steps < count:
            began = time.monotonic()
            steps = status_of(own)["steps"]
            slowest = max(slowest, time.monotonic() - began)
            await asyncio.sleep(0.05)
        cpu, peak = cpu_seconds(pid) - cpu, megabytes(pid, "VmHWM")
        await stop()
        logs = "".join(path.read_text() for path in fleet.out.glob("*/node.log")).splitlines()
    events = {each["event"] for each in map(json.loads, logs) if each["level"] != "info"}
    return Outcome(cpu, idle, peak, slowest, events)


async def at_a_plant(count):
    """Each status makes the plant send its observation again. The reply comes last."""
    from benchmark.processes import cpu_seconds, megabytes, scratch
    from dacnode.testbed.broker import LocalBroker
    from dacnode.testbed.ports import reserve_port

    online = {"version": 1, "state": "online", "mode": "lockstep", "space": {"actions": 2}}
    with scratch() as folder, contextlib.ExitStack() as stack:
        broker = LocalBroker(reserve_port(stack).port, folder)
        stack.callback(broker.stop)
        await broker.start()
        words = [sys.executable, __file__, str(broker.port)]
        plant = stack.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        stack.callback(plant.kill)
        reply = {"version": 1, "session": plant.stdout.readline().strip(), "episode": 0, "step": 0}
        made = packets("dacnode/1/status", [online] * (count - 1))
        made += packets("dacnode/1/action", [reply | {"action": 1, "probability": 1}])
        with stopped(plant.pid):
            publish(broker.port, made)
            cpu, idle = cpu_seconds(plant.pid), megabytes(plant.pid)
        slowest, events = json.loads(plant.stdout.readline())
        cpu, peak = cpu_seconds(plant.pid) - cpu, megabytes(plant.pid, "VmHWM")
    return Outcome(cpu, idle, peak, slowest, set(events))


async def wait_for_a_reply(port):
    """Prints its session once it listens. Then the most CPU time that one turn of its loop took."""
    events, longest = [], 0.0

    def log(level, event, message):
        if event == "broker_joined" and not events:
            print(plant.session, flush=True)
        elif level != "info":
            events.append(event)

    async with Plant(["1"], Broker(host=HOST, port=port), patience=120, log=log) as plant:
        reply = plant.observe("1", 0)
        while not reply.done():
            began = time.process_time()
            await asyncio.sleep(0)
            longest = max(longest, time.process_time() - began)
        assert reply.result().action == 1
        print(json.dumps([longest, events]), flush=True)
        await asyncio.sleep(60)


def show(label, count, outcome, wait):
    quitters = [who for event, who in GIVING_UP.items() if event in outcome.events]
    print(
        f"{label}, {count:,} messages: CPU {outcome.cpu:.2f} s, RSS {outcome.idle_megabytes:.1f} "
        f"MB before and {outcome.peak_megabytes:.1f} at its peak, {wait} "
        f"{1000 * outcome.slowest_status:.0f} ms, "
        f"given up by: {' and '.join(quitters) or 'nobody'}",
        flush=True,
    )


def run():
    for learner in LEARNERS:
        for count in COUNTS:
            show(
                f"{learner} node", count, asyncio.run(at_a_node(count, learner)), "slowest /status"
            )
    for count in COUNTS:
        show("Plant", count, asyncio.run(at_a_plant(count)), "longest turn of the loop")


if __name__ == "__main__":
    asyncio.run(wait_for_a_reply(int(sys.argv[1])))
