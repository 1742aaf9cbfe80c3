"""Observation to action, against a bare aiomqtt echo, at QoS 1 with eight processes of each.

One bare client drives both fleets in alternating blocks, so that other load falls on both alike.
The nodes are a ring, and learn and exchange as they answer. Each block starts once the nodes have
nothing left to learn, so that their work never slows the echoes.
"""

import asyncio
import contextlib
import json
import socket
import sys
import tempfile
import time
from pathlib import Path

import aiomqtt
import numpy as np

NODES, BLOCKS, BLOCK_STEPS, WARM_UP = 8, 30, 20, 2
ACTIONS, FEATURES = 4, 8
LEARNERS = {  # what the nodes declare, and the shape of a state
    "linear": ({"features": [f"f{k}" for k in range(FEATURES)]}, (ACTIONS, FEATURES)),
    "neural": ({"size": FEATURES}, (FEATURES,)),
}
HOST = "127.0.0.1"


def connect(port: int) -> aiomqtt.Client:
    return aiomqtt.Client(HOST, port, socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)])


async def echo(port: int, name: str) -> None:
    async with connect(port) as client:
        await client.subscribe(f"echo/{name}/observation", qos=1)
        await client.publish(f"echo/{name}/status", "online", qos=1, retain=True)
        async for message in client.messages:
            await client.publish(f"echo/{name}/action", message.payload, qos=1)


class Driver:
    def __init__(self, client: aiomqtt.Client, prefix: str, shape: tuple[int, ...]) -> None:
        self.client, self.prefix, self.shape, self.step = client, prefix, shape, 0
        self.random = np.random.default_rng(0)

    async def block(self, together: bool) -> list[float]:
        names = [str(number + 1) for number in range(NODES)]
        seconds = []
        for _ in range(BLOCK_STEPS):
            rows = self.random.random(self.shape).round(4)
            place = {"version": 1, "session": "s", "episode": 0, "step": self.step}
            payload = json.dumps(place | {"state": rows.tolist(), "reward": -rows.sum()})
            self.step += 1
            for batch in [names] if together else [[name] for name in names]:
                seconds += await self.exchange(batch, payload)
        return seconds

    async def exchange(self, names: list[str], payload: str) -> list[float]:
        topics = [f"{self.prefix}/{name}/observation" for name in names]
        began, seconds = time.perf_counter(), []
        sent = asyncio.gather(*(self.client.publish(topic, payload, qos=1) for topic in topics))
        for _ in names:
            await anext(self.client.messages)
            seconds.append(time.perf_counter() - began)
        await sent
        return seconds


async def measure(folder: Path, learner: str) -> None:
    from benchmark.processes import megabytes, pids, until_idle
    from dacnode import load  # here, so that an echo process stays bare
    from dacnode.testbed.local import LocalFleet

    declared, shape = LEARNERS[learner]
    env = {"kind": "mqtt", "actions": ACTIONS, **declared}
    path = folder / "fleet.yaml"
    path.write_text(
        json.dumps({"nodes": NODES, "graph": {"kind": "ring"}, "defaults": {"env": env}})
    )
    fleet = LocalFleet(load(path), folder / "run")
    async with contextlib.AsyncExitStack() as stack:
        await stack.enter_async_context(fleet.running())
        port = fleet.overlay["mqtt"]["port"]
        for name in fleet.topology.nodes:
            process = await asyncio.create_subprocess_exec(
                sys.executable, __file__, str(port), name
            )
            stack.push_async_callback(process.wait)
            stack.callback(process.kill)
        client = await stack.enter_async_context(connect(port))
        await client.subscribe([("+/+/status", 1), ("+/+/action", 1)])
        online = set()
        while len(online) < 2 * NODES:
            online.add((await anext(client.messages)).topic.value)
        drivers = Driver(client, "dacnode", shape), Driver(client, "echo", shape)

        async def block(driver: Driver, together: bool) -> list[float]:
            await until_idle(pids(fleet))
            return await driver.block(together)

        for label, together in ("one at a time", False), ("all eight at once", True):
            blocks = [[await block(each, together) for each in drivers] for _ in range(BLOCKS)]
            milliseconds = 1000 * np.concatenate(blocks[WARM_UP:], axis=1)
            (node, bare), (node_99, bare_99) = np.percentile(milliseconds, [50, 99], axis=1)
            print(
                f"{learner}, {label}: median {node:.2f} ms against {bare:.2f}, {node / bare:.2f}×; "
                f"p99 {node_99:.2f} ms against {bare_99:.2f}, {node_99 / bare_99:.2f}×"
            )
        peak = max(megabytes(pid, "VmHWM") for pid in pids(fleet))
        print(f"{learner}: peak RSS {peak:.1f} MB")
    learnt = {node["steps"] for node in fleet.summary()["nodes"].values()}
    assert learnt == {drivers[0].step - 1}, f"the nodes learnt {learnt} steps"


def run() -> None:
    for learner in LEARNERS:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(Path(folder), learner))


if __name__ == "__main__":
    asyncio.run(echo(int(sys.argv[1]), sys.argv[2]))
