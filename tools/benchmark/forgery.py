"""Nodes that send harmful messages which pass every check of form and range.

One node in ten does, on Experiment 2's tasks and a graph of degree four. The figure is the honest
nodes' mean gap after 20,000 steps: the median and the worst of five seeds, each with another liar.
"""

import itertools
import statistics

import msgspec
import numpy as np
import yaml

from benchmark.scenarios import EXPERIMENT_2
from dacnode import load
from dacnode.analysis.exact import Exact, gap
from dacnode.api.sweep import local_cores
from dacnode.consensus import wire
from dacnode.simulator.simulation import Simulation


class Forged(Simulation):
    """`forge(values, header, learner)` changes each message of the `liars`, in place."""

    def __init__(self, topology, liars, forge):
        self.liars, self.forge, self.last = liars, forge, (None, None)
        super().__init__(topology, history=False)

    def _send(self, time, sender, message, receiver):
        if sender in self.liars and self.last[0] is not message:
            header, values = wire.decode(message)
            values = values.copy()
            self.forge(values, header, self.hosts[sender].node.learner)
            self.last = message, wire.encode(values, msgspec.structs.astuple(header))
        super()._send(time, sender, self.last[1] if sender in self.liars else message, receiver)

    def honest(self):
        return [host for name, host in self.hosts.items() if name not in self.liars]


def degree_four(nodes):
    return {"edges": [[k + 1, (k + d) % nodes + 1] for k in range(nodes) for d in (-2, -1, 1, 2)]}


# On the highway it is best to stay in all states but three. These are the worst logits.
WORST = np.array([[1, -1] if 12 <= state <= 14 else [-1, 1] for state in range(1, 16)]).ravel()


def worst_corner(values, header, learner):
    values[:30] = 5 * WORST


def mirror(values, header, learner):
    values *= -1


def zeros(values, header, learner):
    values[:] = 0


def noise(values, header, learner):
    values[:30] = np.random.default_rng(header.sequence).uniform(-5, 5, 30)


def on_and_off(values, header, learner):
    if header.turn % 40 < 5:
        everything(values, header, learner)


def one_state(values, header, learner):
    values[:2] = -5, 5


def huge_potentials(values, header, learner):
    values[30:] = 1e29 * WORST[: len(values) - 30]


def counters(values, header, learner):
    header.turn, header.fleet_steps = header.turn + 2**40, 2**50
    header.since_change, header.finished_hops = 0, 99
    header.gradient_size = header.reward_range = 1e100


def everything(values, header, learner):
    for forge in worst_corner, huge_potentials, counters:
        forge(values, header, learner)


def nudge(size):
    def nudged(values, header, learner):
        values[:30] = (values[:30] + size * WORST).clip(-5, 5)

    return nudged


def false_flows(size):
    """It sends potentials as an honest node would, whose rewards were `size` times the reverse."""

    def forged(values, header, learner):
        values[30:] += size * learner.shared.usual_size / 30 * WORST[: len(values) - 30]

    return forged


ATTACKS = {each.__name__: each for each in (worst_corner, mirror, zeros, noise, on_and_off)}
ATTACKS |= {each.__name__: each for each in (one_state, huge_potentials, counters, everything)}
ATTACKS |= {f"nudge {size}": nudge(size) for size in (0.25, 0.5, 1, 2)}
ATTACKS |= {f"false_flows {size}": false_flows(size) for size in (3, 10, 30, 100)}


def highway_fleet(nodes, seed, steps):
    """Experiment 2's ten tasks, as often as needed, on a graph of degree four."""
    document = yaml.safe_load(EXPERIMENT_2.read_bytes())
    tasks = list(document["nodes"].values())
    document |= {"nodes": {k + 1: tasks[k % 10] for k in range(nodes)}, "seed": seed}
    return load(document | {"graph": degree_four(nodes), "steps": steps})


def gap_under(attack, seed, nodes=10, steps=20_000):
    """The honest nodes' mean gap, with one liar in ten. Also returns the finished simulation."""
    liars = {str(k + 1) for k in range(seed % 10, nodes, 10)}
    simulation = Forged(highway_fleet(nodes, seed, steps), liars, ATTACKS.get(attack, _honest))
    simulation.run(until=600)
    plan = simulation.topology.plan
    exact = Exact(plan("1").task.model, plan("1").settings.discount)
    tables = (host.node.learner.policy_table() for host in simulation.honest())
    return np.mean([gap(exact.score(table), exact.optimum()) for table in tables]), simulation


def _honest(values, header, learner):
    pass


def _gap(attack, seed, nodes):
    return gap_under(attack, seed, nodes)[0]


def run():
    with local_cores() as pool:
        for nodes, attack in itertools.product((10, 30), ("none", *ATTACKS)):
            gaps = list(pool.map(_gap, [attack] * 5, range(1, 10, 2), [nodes] * 5))
            median = statistics.median(gaps)
            print(f"{nodes} nodes, {attack}: {median:.2f}%, worst {max(gaps):.2f}%", flush=True)
