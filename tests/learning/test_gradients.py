"""The neural learner's gradients, against finite differences of losses written out in NumPy."""

import numpy as np
import pytest

from dacnode import load
from dacnode.learning.agent import Agent
from dacnode.learning.neural.perceptron import layers_of
from dacnode.learning.randomness import RandomNumbers

INPUTS, TEMPERATURE, TYPICAL, SEED = 3, 0.3, 0.1, 7
ACTIONS = {"discrete": 3, "heads": [9, 8, 2], "continuous": {"low": [-1, 0], "high": [1, 5]}}


def forward(weights, shapes, inputs):
    """A column per sample, in float64."""
    *hidden, last = layers_of(weights, shapes)
    for layer in hidden:
        sums = layer[:-1].T @ inputs + layer[-1][:, None]
        inputs = np.maximum((sums - sums.mean(0)) / np.sqrt(sums.var(0) + 1e-5), 0)
    return last[:-1].T @ inputs + last[-1][:, None]


def slopes(loss, weights):
    nudges = 1e-6 * np.eye(len(weights))
    return np.array([loss(weights + nudge) - loss(weights - nudge) for nudge in nudges]) / 2e-6


def assert_matches(gradient, expected):
    assert np.abs(expected).max() > 1e-3
    assert gradient == pytest.approx(expected, abs=1e-4 * np.abs(expected).max())


class Batch:
    """A learner with random weights, and one batch of random steps."""

    def __init__(self, actions):
        env = {"kind": "mqtt", "size": INPUTS, "actions": actions}
        topology = load({"nodes": {1: {"env": env, "neural": {"width": 8}}}})
        self.learner = learner = topology.plan("1").learner(topology.fleet, SEED)
        self.layout, self.trainer, draw = learner.layout, learner.trainer, np.random.default_rng(1)
        agent = Agent(learner)

        def mask():
            return draw.permutation([1, 1, draw.integers(2)]) if actions == 3 else None

        agent.begin(draw.normal(size=INPUTS), mask())
        for _ in range(50):
            agent.act()
            agent.observe(draw.normal(), draw.normal(size=INPUTS), mask())
        for block in self.layout.actor, self.layout.critic, self.layout.private_inputs:
            learner.parameters[block.span] = draw.normal(0, 0.5, block.size)
        learner.parameters[self.layout.spreads.span] = 1
        self.trainer.take_up_private()
        self.trainer.draw()
        self.actor, self.critic, self.private = (
            learner.parameters[block.span].astype(float)
            for block in (self.layout.actor, self.layout.critic, self.layout.private_inputs)
        )
        slots = np.asarray(learner.memory.slots)
        self.seen = self.trainer.critic.input[:INPUTS].astype(float)
        self.taken = np.asarray(learner.memory.actions)[slots].T.astype(float)
        self.forbidden = np.asarray(learner.memory.forbidden)[slots].T.astype(bool)
        self.targets = draw.normal(size=len(slots))
        self.heads = np.cumsum(self.layout.code.heads)[:-1]

    def inputs(self, private, *more):
        return np.vstack([self.seen, np.tile(private[:, None], len(self.targets)), *more])

    def errors_and_sizes(self, weights, private):
        more = [] if self.layout.code.heads else [self.taken]
        values, *options, sizes = forward(
            weights, self.layout.critic_shapes, self.inputs(private, *more)
        )
        if options:
            heads = np.split(np.array(options), self.heads)
            for head, taken in zip(heads, self.taken.astype(int), strict=True):
                values = values + head[taken, range(len(taken))] - head.mean(0)
        return values - self.targets, TYPICAL * np.exp(sizes)

    def critic_loss(self, weights, private):
        """Squared errors weighted by their expected sizes, and those sizes' Laplace log loss."""
        errors, sizes = self.errors_and_sizes(weights, private)
        held_errors, held_sizes = self.errors_and_sizes(self.critic, self.private)
        trust = np.minimum(1, TYPICAL / held_sizes)
        surprise = np.minimum(abs(held_errors), 21 * held_sizes)
        return np.mean(trust * errors**2 / 2 + TYPICAL / 5 * (np.log(sizes) + surprise / sizes))

    def discrete_actor_loss(self, weights):
        logits = forward(weights, self.layout.actor_shapes, self.inputs(self.private))
        values = forward(self.critic, self.layout.critic_shapes, self.inputs(self.private))[1:-1]
        allowed = ~self.forbidden if self.forbidden.size else np.ones(logits.shape, bool)
        loss = 0
        for own, worth, open_ in zip(
            *(np.split(each, self.heads) for each in (logits, values, allowed)), strict=True
        ):
            logs = own - np.log((np.exp(own) * open_).sum(0))
            loss -= (np.exp(logs) * worth * open_).sum(0)
            loss -= TEMPERATURE * (logs * open_).sum(0) / open_.sum(0)
        return loss.mean()

    def continuous_actor_loss(self, weights, noise):
        outputs = forward(weights, self.layout.actor_shapes, self.inputs(self.private))
        means, spreads = outputs[:2], 2 / (1 + np.exp(-outputs[2:]))
        actions = np.tanh(means + spreads * noise)
        values, _ = forward(
            self.critic, self.layout.critic_shapes, self.inputs(self.private, actions)
        )
        return np.mean(-values - TEMPERATURE * np.log(spreads * (1 - actions**2)).sum(0))


@pytest.mark.parametrize("kind", ACTIONS)
def test_the_critics_gradient_and_that_of_the_private_inputs(kind):
    batch = Batch(ACTIONS[kind])
    squared_error = batch.trainer.losses.differentiate_critic(batch.targets)
    batch.trainer.differentiate_private()
    errors, _ = batch.errors_and_sizes(batch.critic, batch.private)
    assert squared_error == pytest.approx(np.mean(errors**2), 1e-4)
    assert_matches(
        batch.trainer.critic.gradient,
        slopes(lambda weights: batch.critic_loss(weights, batch.private), batch.critic),
    )
    assert_matches(
        batch.trainer.private_gradient,
        slopes(lambda private: batch.critic_loss(batch.critic, private), batch.private),
    )


@pytest.mark.parametrize("kind", ["discrete", "heads"])
def test_the_discrete_actors_gradient(kind):
    batch = Batch(ACTIONS[kind])
    batch.trainer.losses.differentiate_critic(batch.targets)
    batch.trainer.losses.differentiate_actor(TEMPERATURE)
    assert_matches(batch.trainer.actor.gradient, slopes(batch.discrete_actor_loss, batch.actor))


def test_the_continuous_actors_gradient():
    batch = Batch(ACTIONS["continuous"])
    same = RandomNumbers(batch.trainer.random.state)
    noise = np.array([[same.normal(), same.normal()] for _ in batch.targets]).T
    batch.trainer.losses.differentiate_actor(TEMPERATURE)
    assert_matches(
        batch.trainer.actor.gradient,
        slopes(lambda weights: batch.continuous_actor_loss(weights, noise), batch.actor),
    )
