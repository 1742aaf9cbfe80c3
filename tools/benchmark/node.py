"""One daemon of Experiment 2: its memory, and its CPU until it is first heard and at rest.

Then the memory of two neural nodes on MQTT, once their replay memories are full.
"""

import asyncio
import contextlib
import statistics
import subprocess

import numpy as np
import zmq

from benchmark.processes import DACNODE, cpu_seconds, daemons, megabytes, pids, scratch
from benchmark.scenarios import EXPERIMENT_2
from dacnode import Broker, Plant
from dacnode.testbed.ports import reserve_port


def first_publish():
    with contextlib.ExitStack() as stack, scratch() as out, zmq.Context() as context:
        address = f"tcp://{reserve_port(stack)}"
        with context.socket(zmq.SUB) as subscriber:
            subscriber.reconnect_ivl = 1
            subscriber.subscribe(b"")
            subscriber.connect(address)
            words = (
                "--id=1",
                f"--config={EXPERIMENT_2}",
                f"--out={out}",
                f"--set=nodes.1.address={address}",
            )
            with subprocess.Popen([*DACNODE, *words], stderr=subprocess.DEVNULL) as process:
                subscriber.recv()
                spent = cpu_seconds(process.pid)
                process.terminate()
    return spent


async def running(settings, seconds):
    async with daemons(EXPERIMENT_2, {"steps": None} | settings) as (fleet, _):
        await asyncio.sleep(3)
        before = list(map(cpu_seconds, pids(fleet)))
        await asyncio.sleep(seconds)
        spent = [
            cpu_seconds(pid) - earlier for pid, earlier in zip(pids(fleet), before, strict=True)
        ]
        return max(spent) / seconds, max(megabytes(pid, "VmHWM") for pid in pids(fleet))


async def neural_peak(readings=60, steps=25_000):
    env = {"kind": "mqtt", "size": readings, "actions": {"low": 0, "high": 1}}
    topology = {"nodes": 2, "graph": {"kind": "ring"}, "defaults": {"env": env}}
    random = np.random.default_rng(0)
    async with daemons(topology) as (fleet, _):
        broker = Broker(host="127.0.0.1", port=fleet.overlay["mqtt"]["port"])
        async with Plant(["1", "2"], broker) as plant:
            for step in range(steps):
                seen, reward = random.random(readings), random.random() if step else None
                await asyncio.gather(*(plant.observe(node, seen, reward) for node in "12"))
        return max(megabytes(pid, "VmHWM") for pid in pids(fleet))


def run():
    print(f"peak RSS while learning flat out: {asyncio.run(running({}, 10))[1]:.1f} MB")
    print(f"first publish: {statistics.median(first_publish() for _ in range(5)):.2f} CPU-seconds")
    print(f"idle: {100 * asyncio.run(running({'defaults.rate': 1e-9}, 20))[0]:.2f}% of a core")
    print(f"peak RSS with a network and MQTT: {asyncio.run(neural_peak()):.1f} MB")
