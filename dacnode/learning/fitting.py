"""Fits a saved policy to a task that has the same names in another order."""

import numpy as np
from msgspec.structs import replace

from dacnode.errors import InputError
from dacnode.learning.names import Names, as_yaml
from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.neural.layout import PRIVATE_INPUTS
from dacnode.learning.neural.perceptron import layer_shapes, layers_of
from dacnode.learning.policy_file import PolicyFile

_BEHIND = 10.0  # logits, for an action that the policy never had


def rearranged(stored: PolicyFile, names: Names) -> PolicyFile:
    """Where either side has no names, places count. The task may have further actions."""
    own, (own_inputs, own_actions), (inputs, actions) = (
        stored.names,
        stored.names.keys(),
        names.keys(),
    )
    if own.inputs and names.inputs and own_inputs != inputs:
        if sorted(own_inputs) != sorted(inputs):
            raise _misfit("inputs", own.inputs, names.inputs)
        if stored.network is None:
            cure = f"a linear one needs the same order: `inputs: {as_yaml(names.inputs)}`"
            raise InputError(f"{_misfit('inputs', own.inputs, names.inputs)}, and {cure}")
        stored = _with_inputs(stored, [own_inputs.index(key) for key in inputs])
    if own.actions and names.actions and own_actions != actions:
        if not set(own_actions) <= set(actions) or stored.space.features:
            raise _misfit("actions", own.actions, names.actions)
        sources = [own_actions.index(key) if key in own_actions else -1 for key in actions]
        stored = _with_actions(stored, np.array(sources))
    spoken = names.by_name if names.actions else own.by_name
    return replace(
        stored, names=Names(names.inputs or own.inputs, names.actions or own.actions, spoken)
    )


def _misfit(what: str, own: tuple[str, ...], wanted: tuple[str, ...]) -> InputError:
    return InputError(
        f"the policy's {what} are {as_yaml(own)}, and the task's are {as_yaml(wanted)}"
    )


def _layers(stored: PolicyFile) -> list[np.ndarray]:
    assert stored.network is not None
    inputs, outputs = len(stored.network.centres), ActionCode(stored.space).outputs
    shapes = layer_shapes(inputs + PRIVATE_INPUTS, stored.network.width, outputs)
    return layers_of(np.array(stored.shared, np.float32), shapes)


def _flat(layers: list[np.ndarray]) -> list[float]:
    return [weight for layer in layers for weight in layer.ravel().tolist()]


def _with_inputs(stored: PolicyFile, order: list[int]) -> PolicyFile:
    def moved(values: object) -> list[float]:
        return np.take(np.asarray(values), order).tolist()  # type: ignore[no-any-return]

    network, space, layers = stored.network, stored.space, _layers(stored)
    assert network is not None
    layers[0][: len(order)] = layers[0][order]
    if space.low is not None and space.high is not None:
        space = replace(space, low=tuple(moved(space.low)), high=tuple(moved(space.high)))
    return replace(
        stored,
        space=space,
        shared=_flat(layers),
        network=replace(network, centres=moved(network.centres), spreads=moved(network.spreads)),
        familiar=stored.familiar and list(map(moved, stored.familiar)),
    )


def _with_actions(stored: PolicyFile, sources: np.ndarray) -> PolicyFile:
    """`sources` has each new action's old number, or -1."""
    count, new = stored.space.action_count, sources < 0
    masked = np.zeros((stored.space.states or 0, count), bool)
    masked.flat[stored.masked] = True
    changed = replace(
        stored,
        space=replace(stored.space, actions=len(sources)),
        masked=np.flatnonzero(masked[:, sources] & ~new).tolist(),
    )
    if stored.network is not None:
        *hidden, last = _layers(stored)
        last = last[:, sources]  # a new action follows the last old one, far behind
        last[-1, new] -= _BEHIND
        return replace(changed, shared=_flat([*hidden, last]))
    if new.any() and not (stored.space.states and stored.actor.features is None):
        raise InputError(f"the policy has {count} of the task's {len(sources)} actions")

    def moved(weights: list[float]) -> list[float]:
        table = np.reshape(weights, (-1, count))
        behind = table.min(1, keepdims=True) - _BEHIND * (stored.actor.temperature or 1)
        return _flat([np.where(new, behind, table[:, sources])])

    return replace(changed, shared=moved(stored.shared), private=moved(stored.private))
