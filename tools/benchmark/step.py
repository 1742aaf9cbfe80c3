"""CPU per step (act, sample, critic, actor), best of five, with no exchange."""

import time

import dacnode
from benchmark.scenarios import EXPERIMENT_2, random_table
from benchmark.transcription import run_highway
from dacnode.node.node import Node

ONE_AGENT = dacnode.load(EXPERIMENT_2).document["defaults"] | {"behavior": [0.5, 0.5]}


def best(work, steps):
    def once():
        began = time.process_time()
        work(steps)
        return (time.process_time() - began) / steps

    return min(once() for _ in range(5))


def compiled(topology):
    node = Node(topology.plan("1"), topology.membership("1"), 0, 0, lambda *_: None)
    return best(node.pacing.source.run, 500_000)


def run():
    # Small steps, so that neither diverges within the measurement. The arithmetic is the same.
    paper = dacnode.load(
        {"algorithm": "paper", "nodes": {1: ONE_AGENT}},
        {"nodes.1.critic.step": 1e-4, "nodes.1.actor.step": 1e-7},
    )
    numpy = best(lambda steps: run_highway(paper, steps, alpha=1e-4, beta=1e-7), 10_000)
    print(f"NumPy transcription {1e6 * numpy:.1f} µs")
    for name, topology in ("paper", paper), ("default", dacnode.load({"nodes": {1: ONE_AGENT}})):
        cost = compiled(topology)
        print(f"compiled, {name}: {1e6 * cost:.3f} µs, {numpy / cost:.0f}× faster")
    small, large = (
        compiled(dacnode.load({"nodes": {1: {"env": random_table(n, 4, 0)}}}))
        for n in (100, 10_000)
    )
    print(
        f"100 states {1e6 * small:.3f} µs, 10,000 states {1e6 * large:.3f} µs: {large / small:.2f}×"
    )
