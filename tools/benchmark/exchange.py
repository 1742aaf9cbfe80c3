"""CPU per node per round, for ten processes in a two-way ring, against a bare loop and DISROPT.

The size is the number of shared parameters. Our figure is whole daemons that take one step a
round: it includes that step, every check, and its share of the actor's moves and of the
potentials. The bare loop only publishes, blocks on its two neighbours and averages. Its libzmq
thread has batch scheduling, as ours has. Three alternating repeats; the medians.
"""

import asyncio
import contextlib
import importlib.util
import os
import shutil
import statistics
import subprocess
import sys

from benchmark.processes import cpu_seconds, daemons, pids
from benchmark.scenarios import random_table
from dacnode.testbed.ports import reserve_port

NODES, SECONDS, ROUNDS = 10, 8, 3000

BARE = """
import sys, time, numpy as np, zmq
from dacnode.daemon.sockets import batch_scheduling
size, rounds, own, *others = map(int, sys.argv[1:])
context = zmq.Context()
with batch_scheduling():
    publisher = context.socket(zmq.XPUB)
publisher.setsockopt(zmq.XPUB_VERBOSE, 1)
publisher.bind(f"tcp://127.0.0.1:{own}")
subscribers = [context.socket(zmq.SUB) for _ in others]
for subscriber, port in zip(subscribers, others):
    subscriber.subscribe(b"")
    subscriber.connect(f"tcp://127.0.0.1:{port}")
for _ in others:
    publisher.recv()
x = np.random.rand(size)
for turn in range(rounds + 100):
    if turn == 100:
        began = time.process_time()
    publisher.send(x.tobytes())
    x = (x + np.frombuffer(subscribers[0].recv()) + np.frombuffer(subscribers[1].recv())) / 3
print((time.process_time() - began) / rounds)
context.destroy(linger=1000)
"""

DISROPT = """
import sys, time, numpy as np
from mpi4py import MPI
from disropt.agents import Agent
from disropt.algorithms import Consensus
size, rounds = map(int, sys.argv[1:])
rank, count = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
others = [(rank - 1) % count, (rank + 1) % count]
weights = [(k in (rank, *others)) / 3 for k in range(count)]
agent = Agent(in_neighbors=others, out_neighbors=others, in_weights=weights)
algorithm = Consensus(agent, np.random.rand(size, 1))
algorithm.run(iterations=20)
began = time.process_time()
algorithm.run(iterations=rounds)
spent = MPI.COMM_WORLD.reduce((time.process_time() - began) / rounds / count)
if rank == 0:
    print(spent)
"""


def bare(size):
    with contextlib.ExitStack() as stack:
        ports = [reserve_port(stack).port for _ in range(NODES)]
        rings = [(size, ROUNDS, ports[k - 1], ports[k - 2], ports[k]) for k in range(NODES)]
        commands = [[sys.executable, "-c", BARE, *map(str, ring)] for ring in rings]
        processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
        return statistics.fmean(float(process.communicate()[0]) for process in processes)


def disropt(size):
    command = ["mpirun", "--oversubscribe", "-np", str(NODES), "--mca", "pml", "ob1"]
    command += ["--mca", "btl", "tcp,self", "--mca", "btl_tcp_if_include", "lo"]
    command += ["--mca", "oob_tcp_if_include", "lo"] + ["--allow-run-as-root"] * (os.geteuid() == 0)
    command += [sys.executable, "-c", DISROPT, str(size), str(ROUNDS // 2)]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


async def ours(size, wire="float64"):
    topology = {
        "nodes": NODES,
        "graph": {"kind": "ring"},
        "network": {"round_steps": 1, "wire": wire},
    }
    async with daemons(topology, {"defaults.env": random_table(size // 2, 2, 0)}) as (fleet, stop):
        before = sum(map(cpu_seconds, pids(fleet)))
        await asyncio.sleep(SECONDS)
        spent = sum(map(cpu_seconds, pids(fleet))) - before
        await stop()
        return spent / sum(node["rounds"] for node in fleet.summary()["nodes"].values())


def run():
    contenders = {
        "bare": bare,
        "dacnode": lambda size: asyncio.run(ours(size)),
        "float32": lambda size: asyncio.run(ours(size, "float32")),
    }
    if shutil.which("mpirun") and importlib.util.find_spec("disropt"):
        contenders["DISROPT"] = disropt
    else:
        print('DISROPT is left out: it needs Open MPI and pip install ".[peers]"')
    for size in 30, 10_000:
        repeats = [{name: measure(size) for name, measure in contenders.items()} for _ in range(3)]
        cost = {name: statistics.median(each[name] for each in repeats) for name in contenders}
        print(f"{size} floats: " + ", ".join(f"{k} {1e6 * v:.0f} µs" for k, v in cost.items()))
        for rival in [name for name in ("bare", "DISROPT") if name in cost]:
            ratios = (cost[name] / cost[rival] for name in ("dacnode", "float32"))
            print("  {:.2f}× {rival} ({:.2f}× with a float32 wire)".format(*ratios, rival=rival))
