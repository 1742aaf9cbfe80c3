"""What a tenth of the bytes costs a ring of eight neural learners.

Each run is made twice. The second has a `network.budget` of a tenth of the bytes that the first's
rounds took, without its heartbeats and repeats. Pendulum's nodes step 20 times a second, as the
pendulum does. It passes as in the `fleets` topic, and the houses as in `live`.
"""

import statistics

import gymnasium as gym

from benchmark import live
from benchmark.curves import first_to_hold, passes, policies_at
from benchmark.scenarios import gymnasium
from dacnode import load, simulate
from dacnode.api.sweep import local_cores

PENDULUM = gymnasium("Pendulum-v1", 500, {"nodes": 8, "graph": {"kind": "ring"}})
PENDULUM["defaults"]["rate"] = 20


def tenth(topology, node):
    """In bytes a second, from a node's result."""
    name = next(iter(topology.nodes))
    message = 4 * topology.plan(name).layout.shared_size
    return 0.1 * node["rounds"] * message * len(topology.graph.receivers[name]) / node["seconds"]


def pendulum(seed, budget):
    marks, env = range(25, 3000, 25), gym.make("Pendulum-v1")
    curve = policies_at(PENDULUM | {"network": {"budget": budget}}, seed, marks)
    return first_to_hold(
        (at, passes(all_[1], env, -200)) for at, all_ in zip(marks, curve, strict=True)
    )


def houses(seed, budget):
    settings = {"network.budget": budget, "steps": 21 * live.HOUSES.day}
    return live.in_simulator(live.HOUSES, seed, settings)[f"days until below {live.HOUSES.level}"]


def compare(pool, label, measure, topology, seeds):
    """The budget is for the stretch in which the fleet learns, which is `topology`'s run."""
    budget = tenth(topology, next(iter(simulate(topology, history=False).nodes.values())))
    free, held = (list(pool.map(measure, seeds, [each] * len(seeds))) for each in (None, budget))
    ratio = statistics.fmean(held) / statistics.fmean(free)
    print(
        f"{label} at {budget:,.0f} bytes a second: {held}, against {free}: {ratio:.2f}×", flush=True
    )


def run():
    with local_cores() as pool:
        compare(pool, "Pendulum's steps", pendulum, load(PENDULUM), range(1, 11))
        compare(
            pool,
            "the houses' days",
            houses,
            live.HOUSES.topology({"steps": 5 * live.HOUSES.day}),
            range(1, 5),
        )
