"""Between an environment's own observations and actions, and the plain ones that a learner has.

It is data, so that a saved policy can carry it, and work where Gymnasium is not installed.
"""

from typing import Any

import numpy as np
from msgspec import Struct

from dacnode.errors import InputError
from dacnode.learning.space import Action, Observation


class Component(Struct, frozen=True, omit_defaults=True):
    """The piece of an observation at `path`: `size` numbers, or one of `size` categories."""

    path: tuple[str | int, ...]
    size: int
    first: int | None = None
    """The value of the first category. None for numbers."""


class Encoding(Struct, frozen=True):
    """Parts that are all categories may make one state number. Otherwise they make a vector."""

    parts: tuple[Component, ...]
    numbered: bool
    action_shape: tuple[int, ...]
    action_type: str
    first_actions: tuple[int, ...]
    """For discrete actions, the value of each one's first option."""

    def observation(self, own: Observation) -> Observation:
        """One that is already a state number or a flat vector passes unchanged."""
        try:
            if self.parts[0].path and self._is_plain(own):
                return own
            return self._state(own) if self.numbered else self._vector(own)
        except (LookupError, TypeError, ValueError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(f"the observation is not of the task's form ({cause})") from None

    def own_observation(self, seen: Observation) -> Observation:
        """Back again, as tuples and dicts. A part's numbers come as one flat array."""
        pieces: list[Any]
        if self.numbered:
            pieces = list(np.unravel_index(seen, [part.size for part in self.parts]))
        else:
            pieces = np.split(seen, np.cumsum([part.size for part in self.parts])[:-1])
        values = {}
        for part, piece in zip(self.parts, pieces, strict=True):
            category = piece if self.numbered else piece.argmax()
            values[part.path] = piece if part.first is None else int(category) + part.first
        return _nested(values)

    def own_action(self, action: Action) -> Action:
        if isinstance(action, int):
            return action + self.first_actions[0]
        shifted = action + self.first_actions if self.first_actions else action
        return shifted.astype(self.action_type).reshape(self.action_shape)

    def action(self, own: Action) -> Action:
        if self.first_actions and not self.action_shape:
            return own - self.first_actions[0]
        return np.ravel(own) - (self.first_actions or 0)

    def _is_plain(self, own: Observation) -> bool:
        if self.numbered:
            return isinstance(own, int | np.integer)
        size = sum(part.size for part in self.parts)
        return isinstance(own, list | np.ndarray) and len(own) == size and np.isscalar(own[0])

    def _state(self, own: Observation) -> int:
        state = 0
        for part in self.parts:
            state = state * part.size + _category(own, part)
        return state

    def _vector(self, own: Observation) -> np.ndarray:
        if len(self.parts) == 1:
            return _numbers(own, self.parts[0])
        return np.concatenate([_numbers(own, part) for part in self.parts])


def _nested(values: dict[tuple[str | int, ...], Observation]) -> Observation:
    if () in values:
        return values[()]
    inner = {
        key: _nested({path[1:]: value for path, value in values.items() if path[0] == key})
        for key in dict.fromkeys(path[0] for path in values)
    }
    return tuple(inner.values()) if isinstance(next(iter(inner)), int) else inner


def _at(own: Observation, part: Component) -> Observation:
    for key in part.path:
        own = own[key]
    return own


def _numbers(own: Observation, part: Component) -> np.ndarray:
    if part.first is None:
        return np.asarray(_at(own, part)).ravel()
    return np.asarray(np.arange(part.size) == _category(own, part))


def _category(own: Observation, part: Component) -> int:
    value, first = _at(own, part), part.first or 0
    category = int(value) - first
    if not 0 <= category < part.size or category + first != value:
        where = "".join(f"[{key!r}]" for key in part.path)
        raise InputError(f"observation{where} is {value}, not {first} to {first + part.size - 1}")
    return category
