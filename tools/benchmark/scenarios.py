"""Topologies with known answers, for the tests and the benchmarks."""

from pathlib import Path

import numpy as np
import yaml

from dacnode import load, simulate
from dacnode.simulator.simulation import Simulation

TOPOLOGIES = Path(__file__).parents[2] / "topologies"
EXPERIMENT_1, EXPERIMENT_2 = TOPOLOGIES / "experiment-1.yaml", TOPOLOGIES / "experiment-2.yaml"
TEN_NODES = {"nodes": 10, "graph": yaml.safe_load(EXPERIMENT_2.read_bytes())["graph"]}
FINAL_STATES = {"defaults.actor.shared_states": [11, 12, 13, 14, 15]}


def table(transitions, terminal=(), start=0):
    return {"kind": "table", "transitions": transitions, "terminal": list(terminal), "start": start}


def gymnasium(name, steps, fleet=TEN_NODES, **env):
    defaults = {"env": {"kind": "gymnasium", "id": name, **env}}
    return fleet | {"steps": steps, "defaults": defaults}


def greedy_return(policy, env, episodes=100):
    total = 0
    for seed in range(episodes):
        seen, over = env.reset(seed=seed)[0], False
        while not over:
            seen, reward, terminated, truncated, _ = env.step(policy.act(seen, greedy=True))
            total, over = total + reward, terminated or truncated
    return total / episodes


def bandit(*rewards):
    return table([[0, action, 1, 1, reward] for action, reward in enumerate(rewards)], [1])


def outvoted(weight=1, seconds=30):
    """A fast, central node prefers action 1 by 2. Three slow ones each prefer action 0 by 1."""
    return {
        "seconds": seconds,
        "graph": {"edges": [[1, 2], [1, 3], [1, 4], [2, 3], [3, 4], [4, 1]]},
        "faults": {"loss": 0.3},
        "count": 4,
        "defaults": {"rate": 1000, "behavior": [0.5, 0.5], "env": bandit(1, 0)},
        "nodes": {1: {"rate": 10_000, "weight": weight, "env": bandit(0, 2)}},
    }


def aliased():
    """Imani, Graves and White (2018). Without the follow-on trace it ends on action 1."""
    moves = [[0, 0, 1, 1, 0], [0, 1, 2, 1, 0]]
    moves += [[1, 0, 3, 1, 2], [1, 1, 3, 1, 0], [2, 0, 3, 1, 0], [2, 1, 3, 1, 1]]
    features = {"kind": "matrix", "rows": [[1, 0], [0, 1], [0, 1], [0, 0]]}
    node = {
        "discount": 1,
        "behavior": [0.25, 0.75],
        "env": table(moves, [3]),
        "actor": {"features": features},
    }
    return {
        "steps": 20_000,
        "nodes": 4,
        "graph": {"kind": "ring", "directed": True},
        "defaults": node,
    }


def short_corridor():
    """Sutton and Barto's. Action 0 is right, and the best chance of it is 2 − √2."""
    ahead = {(0, 0): 1, (0, 1): 0, (1, 0): 0, (1, 1): 2, (2, 0): 3, (2, 1): 1}
    moves = [[state, action, to, 1, -1] for (state, action), to in ahead.items()]
    features = {"kind": "matrix", "rows": [[1], [1], [1], [0]]}
    node = {"discount": 1, "env": table(moves, [3]), "actor": {"features": features}}
    return TEN_NODES | {"objective": "start", "steps": 200_000, "defaults": node}


def random_table(states, actions, seed, scale=1.0, constant=0.0):
    """A task that never ends, with three outcomes for each action."""
    draw = np.random.default_rng(seed)
    transitions = []
    for state in range(states):
        for action in range(actions):
            reward = constant + scale * draw.random()
            outcomes = zip(draw.integers(states, size=3), draw.dirichlet(np.ones(3)), strict=True)
            transitions += [[state, action, int(to), float(p), reward] for to, p in outcomes]
    return table(transitions)


def voter(node, questions):
    """A node's task in a ballot."""
    moves, others = [], len(dict(questions)) - 1
    for state, (proposer, margin) in enumerate(questions):
        rewards = (0, others * (1 + margin)) if proposer == node else (1, 0)
        moves += [[state, a, (state + 1) % len(questions), 1, r] for a, r in enumerate(rewards)]
    return table(moves)


def weights_from(drifts, margin):
    """Each voter's, from the drifts of its two questions: at minus and plus `margin`."""
    losing, winning = drifts.reshape(-1, 2).T
    return 1 / (1 + margin * (winning + losing) / np.mean(losing - winning))


def ballot(margins, seconds, dead=None):
    """Ten nodes whose speeds differ 10× and whose messages are lost 0 to 60% of the time.

    In state (k, margin), node k prefers action 1 by 1 + margin times what the others together
    prefer action 0 by. Which margin it needs to win is its effective weight. Returns the topology
    and each state's (node, margin). Node `dead` crashes early, for good.
    """
    voters = [node for node in range(1, 11) if node != dead]
    questions = [(node, margin) for node in voters for margin in margins]
    nodes = {
        node: {"env": voter(node, questions), "rate": 1000 * (1 + node * 3 % 10)}
        for node in range(1, 11)
    }
    faults = {"links": [{"from": node, "loss": 0.6 * (node * 7 % 10) / 9} for node in nodes]}
    if dead is not None:
        faults["crashes"] = [{"node": dead, "at": 20}]
    defaults = {"discount": 0, "behavior": [0.5, 0.5]}
    return TEN_NODES | {
        "seconds": seconds,
        "faults": faults,
        "defaults": defaults,
        "nodes": nodes,
    }, questions


def effective_weights(dead, seed):
    """Each voter's weight: where its logit's drift crosses zero, between the two margins.

    The drift is taken from second 40 to 120, once even the slowest node has sampled its task.
    The box is wide and the step small, so that no probability comes too near 0 to drift.
    """
    topology, _ = ballot([-0.05, 0.05], 200, dead)
    settings = {"defaults.actor": {"bound": 300, "step": 0.25}, "seed": seed}
    simulation = Simulation(load(topology, settings), False)
    learner = simulation.hosts["2"].node.learner

    def logits(until):
        simulation.run(until)
        total = 0
        for tick in range(20):  # a node's own copy wobbles about the fleet's
            simulation.run(until + tick / 4)
            total += np.diff(np.log(learner.policy_table())) / 20
        return total

    return weights_from(-logits(40) + logits(120), 0.05)


class Preference:
    """One step, which pays more the nearer the action is to `best`."""

    size, actions = 1, {"low": -2, "high": 2}

    def __init__(self, best):
        self.best = best

    def reset(self):
        return [1.0]

    def step(self, action):
        return [1.0], -((action[0] - self.best) ** 2), True


def neural_weights(weights, rates, seed, steps=10_000):
    """The ratio of two nodes' weights, from where their one policy settles between +1 and −1."""
    env = {"kind": "python", "class": "benchmark.scenarios:Preference"}
    nodes = {
        node: {"env": env | {"options": {"best": best}}, "weight": weight, "rate": rate}
        for node, best, weight, rate in zip(
            (1, 2), (1, -1), weights, rates or [None] * 2, strict=True
        )
    }
    length = {"seconds": steps / max(rates)} if rates else {"steps": steps}
    fleet = {"graph": {"kind": "ring"}, "defaults": {"neural": {"private": False}}, "nodes": nodes}
    policy = simulate(fleet | length, seed=seed, history=False).policy(1)
    (action,) = policy.act([1], greedy=True)
    return (1 + action) / (1 - action)


def neural_camps(nodes, steps, seed, **neural):
    """The actions of a ring with one policy. Its first sixth want +1, and outweigh those that want
    −1 by two to one, so 1/3 is right."""
    env, few = {"kind": "python", "class": "benchmark.scenarios:Preference"}, nodes // 6
    members = {
        k: {
            "env": env | {"options": {"best": 1 if k < few else -1}},
            "weight": 10 if k < few else 1,
        }
        for k in range(nodes)
    }
    defaults = {"neural": {"private": False} | neural}
    fleet = {"steps": steps, "graph": {"kind": "ring"}, "defaults": defaults, "nodes": members}
    result = simulate(fleet, seed=seed, history=False)
    return [result.policy(k).act([1], greedy=True)[0] for k in members]


def camps(shape, nodes, margins, steps, loss=0.3):
    """The first sixth of the nodes prefer action 1, and the rest action 0.

    There is a state per margin, where the few outweigh the many by 1 + margin.
    """
    few = nodes // 6
    graph = {"kind": shape}
    if shape == "line":
        graph = {"edges": [edge for k in range(1, nodes) for edge in ([k, k + 1], [k + 1, k])]}
    elif shape == "directed ring":
        graph = {"kind": "ring", "directed": True}

    def task(rewards):
        return table(
            [
                [state, action, (state + 1) % len(margins), 1, reward]
                for state, margin in enumerate(margins)
                for action, reward in enumerate(rewards(margin))
            ]
        )

    heavy = {"weight": (nodes - few) / few, "env": task(lambda margin: (0, 1 + margin))}
    return {
        "steps": steps,
        "count": nodes,
        "graph": graph,
        "faults": {"loss": loss},
        "defaults": {"discount": 0, "behavior": [0.5, 0.5], "env": task(lambda margin: (1, 0))},
        "nodes": dict.fromkeys(range(1, few + 1), heavy),
    }
