"""From each kind of policy to its program."""

import math

import numpy as np

from dacnode.export.program import Program, Vector, concatenate, constant
from dacnode.learning.linear.actor import LinearActor
from dacnode.learning.linear.features import HASH_PRIME, Gaussians, Tilings, UnitBox
from dacnode.learning.neural.actor import NeuralActor
from dacnode.learning.neural.layout import PRIVATE_INPUTS
from dacnode.learning.neural.perceptron import EPSILON
from dacnode.learning.neural.scales import LINEAR
from dacnode.learning.policy import Policy
from dacnode.learning.space import Continuous


def translate(policy: Policy) -> Program:
    space, actor, encoding = policy.space, policy.actor, policy.stored.encoding
    size = space.action_count * len(space.features) if space.features else space.size or 1
    seen, scores = Vector("Input", size), None
    if space.states is not None:
        first = encoding.parts[0].first if encoding and len(encoding.parts) == 1 else 0
        state = (seen - (first or 0)).clip(0, space.states - 1)
        greedy = [np.ravel(policy.choose(each, None)) for each in range(space.states)]
        action = state.rows_of(np.array(greedy, float))
        scores = state.rows_of(policy.table()) if isinstance(space.actions, int) else None
    elif isinstance(actor, LinearActor):
        scores = _logits(actor, seen)
        action = scores.argmax()
    else:
        outputs = _network(actor, seen)
        scores = outputs if isinstance(space.actions, int) else None
        action = _choices(actor, outputs) if actor.code.heads else _numbers(actor, outputs)
    if encoding is not None and any(encoding.first_actions):
        action = action + encoding.first_actions
    discrete, numbered = not isinstance(space.actions, Continuous), space.states is not None
    double = isinstance(actor, LinearActor) and not numbered
    return Program(seen, action, scores, numbered, discrete, double)


def _network(actor: NeuralActor, seen: Vector) -> Vector:
    standard = (seen - actor.scale.centres) * actor.scale.gains()
    nearness = constant(LINEAR) / standard.apply("Abs").combine("Max", LINEAR)
    values = standard * nearness * (constant(2) - nearness)
    first, *later = actor.layers
    # The private inputs never change, so they join the bias.
    values = values @ first[: seen.size] + [*actor.private[:PRIVATE_INPUTS], 1] @ first[seen.size :]
    for layer in later:
        centred = values - values.mean()
        normal = centred / ((centred * centred).mean() + EPSILON).apply("Sqrt")
        values = normal.combine("Max", 0) @ layer[:-1] + layer[-1]
    return values


def _choices(actor: NeuralActor, outputs: Vector) -> Vector:
    choices, first = [], 0
    for group in actor.code.groups:
        count = math.prod(group)
        best = outputs if count == outputs.size else outputs.part(first, count)
        options = np.transpose(np.unravel_index(np.arange(count), group))
        choices.append(best.argmax() if len(group) == 1 else best.argmax().rows_of(options))
        first += count
    return concatenate(choices)


def _numbers(actor: NeuralActor, outputs: Vector) -> Vector:
    code = actor.code
    grown = (outputs.part(0, code.size) * 2).clip(-60, 60).apply("Exp")
    squashed = constant(1) - constant(2) / (grown + 1)
    action: Vector = squashed * (code.reach * actor.polarity) + code.middle
    return action.clip(code.low, code.high)


def _logits(actor: LinearActor, seen: Vector) -> Vector:
    weights, features = actor.weights(), actor.features
    if features is None:  # a row of features per action, and one weight for each column
        return seen @ np.kron(np.eye(seen.size // len(weights)), weights)
    match features.encode:
        case Tilings() as tiles:
            count = len(tiles.offsets)
            copies = _in_box(tiles.box, seen) @ np.tile(np.eye(seen.size), count)
            cells = (copies * tiles.per_dimension + tiles.offsets).apply("Floor")
            keys: Vector = cells @ np.kron(np.eye(count), tiles.strides[:, None]) % HASH_PRIME
            return (keys % tiles.per_tiling + tiles.firsts).rows_of(weights * count**-0.5)
        case Gaussians() as bumps:
            point = seen if bumps.box is None else _in_box(bumps.box, seen)
            squares: Vector = point @ (-2 * bumps.centres.T) + (bumps.centres**2).sum(1)
            squares = squares + (point * point) @ np.ones((seen.size, 1))
            heights = (squares / (-2 * bumps.variance)).clip(-700, 0).apply("Exp")
            return heights @ weights
    product: Vector = seen @ weights[:-1]
    return product.combine("Add", weights[-1])


def _in_box(box: UnitBox, seen: Vector) -> Vector:
    bounded: Vector = seen / (seen.apply("Abs") * box.squashed + 1)
    scaled: Vector = (bounded - box.low) * box.scale
    return scaled.clip(0, 1)
