"""Reads a Gymnasium environment's spaces."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from dacnode.errors import SettingError
from dacnode.learning.encoding import Component, Encoding
from dacnode.learning.space import Space
from dacnode.settings.base import MAX_STATES
from dacnode.settings.tasks import Gymnasium, Range
from dacnode.tasks.declared import bounds, declared_actions

_NO_BOUND = 1e9  # many environments write the largest float32 for infinity


def read_spaces(env: Any, settings: Gymnasium) -> tuple[Space, Encoding]:
    seen, acts = env.observation_space, env.action_space
    try:
        actions = declared_actions(_actions(acts))
    except SettingError as error:
        raise SettingError(f"its actions, {acts}: {error.cause}", "id") from None
    parts = tuple(_parts(seen, ()))
    if not parts:
        raise SettingError("its observations are empty", "id")
    flat = not isinstance(seen, spaces.Dict) and all(len(part.path) <= 1 for part in parts)
    categories = flat and all(part.first is not None for part in parts)
    states = math.prod(part.size for part in parts) if categories else math.inf
    numbered = states <= MAX_STATES or isinstance(seen, spaces.Discrete)
    firsts = (
        ()
        if isinstance(acts, spaces.Box)
        else np.ravel(getattr(acts, "start", [0] * np.prod(acts.shape, dtype=int))).tolist()
    )
    encoding = Encoding(parts, numbered, acts.shape, acts.dtype.name, tuple(firsts))
    if numbered:
        return Space(actions, int(states)), encoding

    box: Any = spaces.flatten_space(seen)
    size = int(box.shape[0])
    given = bounds(size, settings.low, settings.high)
    bounded = (np.abs(box.low) < _NO_BOUND) & (np.abs(box.high) < _NO_BOUND)
    low, high = (
        own or tuple(float(x) if has else None for x, has in zip(side, bounded, strict=True))
        for own, side in zip(given, (box.low, box.high), strict=True)
    )
    return Space(actions, size=size, low=low, high=high), encoding


def _actions(space: Any) -> int | list[int] | Range:
    match space:
        case spaces.Discrete():
            return int(space.n)
        case spaces.MultiDiscrete():
            return list(map(int, space.nvec.ravel()))
        case spaces.MultiBinary():
            return [2] * math.prod(space.shape)
        case spaces.Box() if space.dtype is not None and space.dtype.kind == "f":
            return Range(space.low.ravel().tolist(), space.high.ravel().tolist())
    raise SettingError("they must be Discrete, MultiDiscrete, MultiBinary or a Box of floats")


def _parts(space: Any, path: tuple[str | int, ...]) -> Iterator[Component]:
    """In the order in which Gymnasium flattens them."""
    match space:
        case spaces.Discrete():
            yield Component(path, int(space.n), int(space.start))
        case spaces.MultiDiscrete():
            for index in np.ndindex(space.shape):
                yield Component((*path, *index), int(space.nvec[index]), int(space.start[index]))
        case spaces.Box() | spaces.MultiBinary():
            yield Component(path, math.prod(space.shape))
        case spaces.Dict():
            for key, inner in space.items():
                yield from _parts(inner, (*path, key))
        case spaces.Tuple():
            for number, inner in enumerate(space):
                yield from _parts(inner, (*path, number))
        case _:
            where = "observation" + "".join(f"[{key!r}]" for key in path)
            raise SettingError(
                f"{where} is a {type(space).__name__}, which is not made of numbers. "
                "Name a wrapper under `wrappers` that drops or converts it",
                "id",
            )
