"""What a node adds to one step of a task, in CPU time, through each way of running it.

The figure is a long run less a short one, less the task's own steps, as the best of three. A
network's updates are turned off, by `neural.updates: 1e-6` and `network.round_steps: 1000`. The
linear learner, which the corridor gets, has all its learning included.
"""

import asyncio
import time
from functools import partial

import gymnasium as gym
import numpy as np

import dacnode
from benchmark.processes import scratch
from benchmark.scenarios import TOPOLOGIES
from dacnode.daemon.daemon import Daemon
from dacnode.tasks.task import import_object

SHORT, LONG = 2000, 22_000
NO_UPDATES = {"defaults.neural.updates": 1e-6, "network.round_steps": 1000}
House = import_object("heating:House", TOPOLOGIES / "houses")


class Corridor:
    states, actions = 20, 2

    def reset(self):
        self.at = 0
        return self.at

    def step(self, action):
        self.at = (self.at + 2 * action - 1) % self.states
        return self.at, float(self.at == 0)


def as_class(path):
    return {"env": {"kind": "python", "class": path}}


def as_gymnasium(name):
    return {"env": {"kind": "gymnasium", "id": name}}, partial(gym.make, name), NO_UPDATES


SAFEGUARDS = {"baseline": "heating:thermostat", "safe": {"low": {"indoor": 19.5}}, "hold": 15}
TASKS = {
    "corridor": (as_class("benchmark.overhead:Corridor"), Corridor, {}),
    "house": (as_class("heating:House"), House, NO_UPDATES),
    "house with safeguards": (as_class("heating:House") | SAFEGUARDS, House, NO_UPDATES),
    "CartPole-v1": as_gymnasium("CartPole-v1"),
    "Pendulum-v1": as_gymnasium("Pendulum-v1"),
}


def loop(task, steps, begin, act, learn):
    is_gymnasium, over = isinstance(task, gym.Env), True
    for _ in range(steps):
        if over:
            begin(task.reset()[0] if is_gymnasium else task.reset())
        if is_gymnasium:
            seen, reward, terminated, truncated, _ = task.step(act())
        else:
            (seen, reward), terminated, truncated = task.step(act()), False, False
        learn(reward, seen, terminated=terminated, truncated=truncated)
        over = terminated or truncated


def bare(topology, make, steps):
    task = make()
    space = getattr(task, "action_space", gym.spaces.Discrete(2))
    choices = [0, 1] if isinstance(space, gym.spaces.Discrete) else [space.low, space.high]
    actions = iter([choices[k] for k in np.random.default_rng(0).integers(2, size=steps).tolist()])
    loop(task, steps, lambda seen: None, actions.__next__, lambda *_, **flags: None)


def simulate(topology, make, steps):
    dacnode.simulate(topology, {"steps": steps})


def daemon(topology, make, steps):
    async def serve(out):
        node = Daemon(topology.changed({"steps": steps}), "1", out)
        async with node.opened():
            await node.run()

    with scratch() as out:
        asyncio.run(serve(out))


def embed(topology, make, steps):
    with scratch() as out, dacnode.embed(topology, 1, {"steps": steps}, out=out) as node:
        loop(make(), steps, node.begin, node.act, node.learn)


def microseconds(work):
    def spent(steps):
        began = time.process_time()
        work(steps)
        return time.process_time() - began

    short, long = (min(spent(steps) for _ in range(3)) for steps in (SHORT, LONG))
    return 1e6 * (long - short) / (LONG - SHORT)


def run(drivers=(simulate, daemon, embed)):
    for name, (node, make, settings) in TASKS.items():
        topology = dacnode.load({"seed": 1, "nodes": 1, "defaults": node}, settings)
        own = microseconds(partial(bare, topology, make))
        added = [
            f"{driver.__name__} {microseconds(partial(driver, topology, make)) - own:.1f}"
            for driver in drivers
        ]
        print(f"{name}: {own:.1f} µs by itself; a node adds, in {', '.join(added)}", flush=True)
