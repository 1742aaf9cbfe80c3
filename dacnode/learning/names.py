"""The names of a task's inputs and actions."""

import functools
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.space import Action, Observation


@functools.lru_cache(maxsize=16_384)  # a plant gives the same names at every step
def name_key(name: str) -> str:
    """Names are the same if their keys are: `Next State`, `nextState` and `next_state`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name.strip()).lower()
    return re.sub(r"[\W_]+", "_", spaced).strip("_")


def action_key(name: object) -> str | float:
    """The same for actions, whose names may be numbers such as -1 and 0.5."""
    try:
        return float(str(name))
    except ValueError:
        return str(name).strip().casefold()


def as_yaml(names: Iterable[str]) -> str:
    """A list that reads back as these names."""
    plain = re.compile(r"(?!(true|false|null)\Z)[^\W\d]\w*", re.IGNORECASE).fullmatch
    return f"[{', '.join(k if plain(k) else json.dumps(k, ensure_ascii=False) for k in names)}]"


class Readings(np.ndarray):
    """An observation that can also be read by name, as `readings["indoor"]`."""

    places: Mapping[str, int] = {}
    values: Any = ()
    """The inputs, and then any readings that only a reward function gets."""

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return np.asarray(self)[key]
        place = self.places.get(key)
        if place is None and (place := self.places.get(name_key(key))) is None:
            raise InputError(f"there is no reading `{key}`; there are {', '.join(self.places)}")
        return self.values[place]

    def __array_ufunc__(self, ufunc: Any, method: Any, /, *inputs: Any, **options: Any) -> Any:
        """What is computed from it is a plain array."""
        arrays = (np.asarray(each) if isinstance(each, Readings) else each for each in inputs)
        if "out" in options:
            options["out"] = tuple(map(np.asarray, options["out"]))
        return getattr(ufunc, method)(*arrays, **options)


def places_of(names: Iterable[str]) -> dict[str, int]:
    return {name_key(name): place for place, name in enumerate(names)}


def named(inputs: Floats, places: Mapping[str, int], values: Any = None) -> Readings:
    readings = inputs.view(Readings)
    readings.places, readings.values = places, inputs.tolist() if values is None else values
    return readings


class Names(Struct, frozen=True, omit_defaults=True):
    """Either may be absent. Only a task with one discrete action names its actions."""

    inputs: tuple[str, ...] | None = None
    actions: tuple[str, ...] | None = None
    by_name: bool = False
    """Whether the task's own actions are these names, as in a log of words, and not numbers."""

    def keys(self) -> tuple[list[str | float], list[str | float]]:
        return list(map(name_key, self.inputs or ())), list(map(action_key, self.actions or ()))

    def agrees_with(self, other: Names) -> bool:
        """Whether all that both name is the same, and in the same order."""
        return all(a == b or not (a and b) for a, b in zip(self.keys(), other.keys(), strict=True))

    def observation(self, own: Observation) -> Observation:
        """A map from names to readings becomes a vector. It may have other readings too."""
        if self.inputs is None or not isinstance(own, Mapping):
            return own
        given = {name_key(str(name)): value for name, value in own.items()}
        for name in self.inputs:
            if name_key(name) not in given:
                raise InputError(f"the observation lacks `{name}`")
        return [given[name_key(name)] for name in self.inputs]

    def own_action(self, action: Action) -> Action:
        return own_form(self.actions[action]) if self.by_name and self.actions else action

    def action(self, own: Action) -> Action:
        """A name always counts. A number is a name only where the task's own actions are."""
        if self.actions is None or not (self.by_name or isinstance(own, str)):
            return own
        keys = self.keys()[1]
        if (key := action_key(own)) in keys:
            return keys.index(key)
        if isinstance(own, str) or any(isinstance(each, float) for each in keys):
            raise InputError(f"action {own!r:.60} is none of {', '.join(self.actions)}")
        return own


def own_form(name: str) -> str | int | float:
    """A name that is a number stands for that number."""
    key = action_key(name)
    return name if isinstance(key, str) else int(key) if key.is_integer() else key
