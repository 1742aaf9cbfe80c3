"""Fits an actor to recorded actions alone (behaviour cloning)."""

import numpy as np

from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.neural.caution import imitate
from dacnode.learning.neural.layout import PRIVATE_INPUTS
from dacnode.learning.neural.optimiser import Adam
from dacnode.learning.neural.perceptron import Perceptron, layer_shapes, randomise
from dacnode.learning.neural.scales import InputScale
from dacnode.learning.outliers import without_outliers
from dacnode.learning.policy_file import PolicyFile, StoredNetwork
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Space

_WIDTH, _BATCH, _UPDATES, _FIRST_STEP = 64, 128, 6000, 0.005
_MOST_ROWS = 200_000


def clone(
    space: Space, states: np.ndarray, actions: np.ndarray, masks: np.ndarray, seed: int
) -> PolicyFile:
    """The arrays have a row per step."""
    random, code = np.random.default_rng(seed), ActionCode(space)
    rows = random.permutation(len(states))[:_MOST_ROWS]
    states, masks = states[rows], masks[rows]
    readings = np.asarray(states[:, None] == np.arange(space.states) if space.states else states)
    readings = readings.astype(np.float32)
    exact_codes = np.zeros((len(rows), code.size))
    for action, row in zip(actions[rows], exact_codes, strict=True):
        code.encode(action, row)
    codes = exact_codes.astype(np.float32)
    inputs = readings.shape[1]
    scale = InputScale(np.zeros(inputs, np.float32), np.zeros(inputs, np.float32))
    scale.follow(readings, 1.0)

    shapes = layer_shapes(inputs + PRIVATE_INPUTS, _WIDTH, code.outputs)
    weights = np.zeros(sum(rows * columns for rows, columns in shapes), np.float32)
    randomise(weights, shapes, RandomNumbers(seed))
    actor = Perceptron(weights, shapes, _BATCH)
    actor.input[inputs:-1] = 0
    adam = Adam(weights, actor.gradient)
    for update, batch in enumerate(random.integers(len(rows), size=(_UPDATES, _BATCH), dtype="i4")):
        scale.standardise(readings, batch, actor.input)
        actor.forward()
        slopes, _ = imitate(code.heads, actor.output, codes[batch].T, masks[batch].T)
        actor.output_slope[:] = slopes / _BATCH
        actor.differentiate()
        adam.step(_FIRST_STEP * (1 - update / _UPDATES), 1.0)
    return PolicyFile(
        space=space,
        shared=weights.tolist(),
        private=[0.0] * (PRIVATE_INPUTS + (0 if code.heads else code.size)),
        network=StoredNetwork(_WIDTH, scale.centres.tolist(), scale.spreads.tolist()),
        familiar=None if space.states else without_outliers(readings)[[0, -1]].tolist(),
    )
