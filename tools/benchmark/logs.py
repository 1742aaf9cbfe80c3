"""Logs of exploring controllers, each with a policy whose true score is known.

A table's truth is by dynamic programming, and any other's is from long runs of the plant itself.
"""

import json
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dacnode import Policy
from dacnode.learning.neural.cloning import clone
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Continuous, Space


class Case(NamedTuple):
    """`truth` and `logged_truth` are the policy's and the controller's expected scores."""

    space: Space
    rows: list[dict]
    policy: Policy
    truth: float
    logged_truth: float
    horizon: int | None
    covered: bool = True
    """Whether nine in ten of the policy's states lie within the middle 98% of the log's."""

    def topology(self, path):
        path.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        actions = self.space.actions
        declared = actions if isinstance(actions, int) else {"low": -1, "high": 1}
        return {"nodes": {1: {"env": {"kind": "log", "file": str(path), "actions": declared}}}}


def table(seed, horizon):
    """A random MDP. With no `horizon` it never ends."""
    random = np.random.default_rng(seed)
    states, actions = int(random.integers(5, 25)), int(random.integers(2, 5))
    moves = random.dirichlet(np.full(states, 0.2), (states, actions)) * 0.98 + 0.02 / states
    pay = random.normal(size=(states, actions))
    exploring = random.choice([0.1, 0.3, 1.0])
    habit = np.where(
        random.random(states) < 0.5, pay.argmax(1), random.integers(actions, size=states)
    )
    behavior = np.eye(actions)[habit] * (1 - exploring) + exploring / actions
    other = pay.argmax(1) if random.random() < 0.5 else random.integers(actions, size=states)
    chosen = np.eye(actions)[np.where(random.random(states) < random.random(), other, habit)]

    def exact(policy):
        where, rewards = np.eye(states)[0], []
        for _ in range(horizon or 500):
            rewards.append(where @ (policy * pay).sum(1))
            where = where @ np.einsum("sa,sat->st", policy, moves)
        return sum(rewards) if horizon else rewards[-1]

    rows, state = [], 0
    ladders, action_ladders = moves.cumsum(2), behavior.cumsum(1)
    for step in range(int(random.choice([3000, 10_000]))):
        action = int(action_ladders[state, :-1].searchsorted(random.random()))
        following = int(ladders[state, action, :-1].searchsorted(random.random()))
        cut = bool(horizon) and step % horizon == horizon - 1
        rows.append(_row(state, action, pay[state, action] + random.normal(), following, cut))
        state = 0 if cut else following
    space = Space(actions, states)
    policy = Policy(PolicyFile(space=space, shared=(20.0 * chosen).ravel().tolist(), private=[]))
    return Case(space, rows, policy, exact(chosen), exact(behavior), horizon)


class Plant(NamedTuple):
    """Its functions work on a batch of states. `rule` makes a controller from a share."""

    space: Space
    start: Callable
    step: Callable
    rule: Callable
    horizon: int | None


def _room(state, action, random):
    inside, outside = state.T
    inside = inside + 0.05 * (outside - inside) + 1.5 * action + random.normal(0, 0.1, len(state))
    outside = 5 + 0.9 * (outside - 5) + random.normal(0, 1, len(state))
    return np.column_stack([inside, outside]), -np.abs(inside - 20) - 0.3 * action


def _cart(state, action, random):
    place, speed = state.T
    speed = (
        0.95 * speed + 0.3 * action[:, 0] - 0.1 * np.sin(place) + random.normal(0, 0.03, len(state))
    )
    return np.column_stack([place + 0.3 * speed, speed]), -(place**2) - 0.1 * action[:, 0] ** 2


PLANTS = {
    "room": Plant(
        Space(2, size=2),
        lambda count, random: random.normal([20, 5], 1, (count, 2)),
        _room,
        lambda tuning: lambda state: (state[:, 0] < 17.5 + 4 * tuning).astype(int),
        None,
    ),
    "cart": Plant(
        Space(Continuous((-1.0,), (1.0,)), size=2),
        lambda count, random: random.normal(0, [1, 0.3], (count, 2)),
        _cart,
        lambda tuning: lambda state: np.clip(state @ [[-0.1 - tuning], [-0.2 - tuning]], -1, 1),
        25,
    ),
}


def readings(seed, name):
    random, plant = np.random.default_rng(seed), PLANTS[name]
    habit, exploring = plant.rule(random.random()), random.choice([0.2, 0.5])

    def behave(state):
        action, count = habit(state), len(state)
        if name == "room":
            return np.where(
                random.random(count) < exploring, random.integers(2, size=count), action
            )
        return np.clip(action + random.normal(0, exploring, action.shape), -1, 1)

    rows, state = [], plant.start(1, random)
    for step in range(int(random.choice([3000, 10_000]))):
        action = behave(state)
        following, reward = plant.step(state, action, random)
        cut = bool(plant.horizon) and step % plant.horizon == plant.horizon - 1
        rows.append(
            _row(state[0].tolist(), action[0].tolist(), reward[0], following[0].tolist(), cut)
        )
        state = plant.start(1, random) if cut else following
    seen = np.array([row["state"] for row in rows])
    seen = seen.mean(0) + 2 * (seen - seen.mean(0))
    masks = np.zeros((len(seen), 2 * (name == "room")), np.uint8)
    policy = Policy(clone(plant.space, seen, plant.rule(random.random())(seen), masks, seed))

    def act(states):
        return np.array([policy.act(state, greedy=True) for state in states])

    truth, visited = _run(plant, act, seed)
    low, high = np.quantile([row["state"] for row in rows], [0.01, 0.99], 0)
    covered = ((low <= visited) & (visited <= high)).all(1).mean() >= 0.9
    return Case(
        plant.space, rows, policy, truth, _run(plant, behave, seed)[0], plant.horizon, covered
    )


def _run(plant, act, seed):
    random = np.random.default_rng(seed)
    state = plant.start(1000 if plant.horizon else 100, random)
    if plant.horizon:  # starts with exactly the right mean and spread spare many episodes
        many = plant.start(200_000, random)
        state = many[np.argsort(many[:, 0])[100::200]]
    rewards, visited = [], []
    for _ in range(plant.horizon or 330):
        state, reward = plant.step(state, act(state), random)
        rewards.append(reward.mean())
        visited.append(state)
    score = math.fsum(rewards) if plant.horizon else float(np.mean(rewards[30:]))
    return score, np.vstack(visited)


def _row(state, action, reward, following, cut):
    fields = state, action, float(reward), following, cut
    return dict(zip(("state", "action", "reward", "next_state", "truncated"), fields, strict=True))


KINDS = {
    "table, episodes": lambda seed: table(seed, 20),
    "table, endless": lambda seed: table(seed, None),
    "readings, endless, on or off": lambda seed: readings(seed, "room"),
    "readings, episodes, continuous action": lambda seed: readings(seed, "cart"),
}
