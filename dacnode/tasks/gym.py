"""Gymnasium environments with discrete actions."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.learning.observations import Mask
from dacnode.learning.space import Observation, Space
from dacnode.settings.base import MAX_STATES
from dacnode.settings.tasks import Gymnasium
from dacnode.tasks.model import Model
from dacnode.tasks.task import (
    Episodes,
    Task,
    allow_imports_from,
    bounds,
    finite_task,
    import_object,
)

# Their published table is all there is to them, so it is sampled in compiled code.
_WHOLLY_TABULAR = "frozen_lake.FrozenLakeEnv", "cliffwalking.CliffWalkingEnv", "taxi.TaxiEnv"
_NO_BOUND = 1e9  # many environments write the largest float32 for infinity


def gymnasium_task(settings: Gymnasium, folder: Path) -> Task:
    env = _make(settings, folder)
    space, observe = _space(env, settings)
    model = _model(env, space, settings)
    env.close()
    if model is not None:
        return finite_task(model)

    def environment(seed: int) -> _Adapter:
        return _Adapter(_make(settings, folder), observe, settings.masks, seed)

    fingerprint = digest(settings.id, sorted(settings.options.items()))
    return Task(
        space, fingerprint, environment, lambda agent, seed: Episodes(environment(seed), agent)
    )


class _Adapter:
    def __init__(
        self, env: Any, observe: Callable[[Any], Observation], masks: bool, seed: int
    ) -> None:
        self._env, self._observe, self._masks = env, observe, masks
        self._seed: int | None = seed % 2**32
        self._first_action = int(env.action_space.start)
        own = "action_masks"
        self._ask_mask = env.get_wrapper_attr(own) if env.has_wrapper_attr(own) else None

    def reset(self) -> tuple[Observation, Mask]:
        seen, info = self._env.reset(seed=self._seed)
        self._seed = None
        return self._observe(seen), self._mask(info)

    def step(self, action: int) -> tuple[Observation, Mask, float, bool, bool]:
        seen, reward, terminated, truncated, info = self._env.step(action + self._first_action)
        return self._observe(seen), self._mask(info), float(reward), terminated, truncated

    def _mask(self, info: dict[str, Any]) -> Mask:
        if not self._masks:
            return None
        mask: Mask = self._ask_mask() if self._ask_mask else info.get("action_mask")
        return mask


def _make(settings: Gymnasium, folder: Path) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise SettingError('needs Gymnasium: pip install ".[gym]"', "kind") from None
    allow_imports_from(folder)
    name = settings.id.rpartition(":")[2]
    try:
        if ":" in settings.id and name.isidentifier() and name not in gymnasium.registry:
            entry = import_object(settings.id, folder)
            return gymnasium.make(
                gymnasium.envs.registration.EnvSpec(name, entry), **settings.options
            )
        return gymnasium.make(settings.id, **settings.options)
    except SettingError as error:
        raise error.under("id") from None
    except Exception as error:  # the environment may be the user's own code
        raise SettingError(f"{type(error).__name__}: {error}", "id") from error


def _space(env: Any, settings: Gymnasium) -> tuple[Space, Callable[[Any], Observation]]:
    from gymnasium import spaces

    if not isinstance(env.action_space, spaces.Discrete):
        raise SettingError(f"the actions must be Discrete, not {env.action_space}", "id")
    actions, seen = int(env.action_space.n), env.observation_space
    if isinstance(seen, spaces.Discrete):
        first = int(seen.start)
        return Space(actions, int(seen.n)), lambda state: int(state) - first
    several = isinstance(seen, spaces.Tuple | spaces.MultiDiscrete)
    parts = [seen[k] for k in range(len(seen))] if several else [None]
    if all(isinstance(part, spaces.Discrete) for part in parts):
        sizes, firsts = np.array([(part.n, part.start) for part in parts]).T  # type: ignore[union-attr]
        if (states := math.prod(sizes.tolist())) <= MAX_STATES:
            return Space(actions, states), lambda x: int(np.ravel_multi_index(x - firsts, sizes))
    if not seen.is_np_flattenable:
        raise SettingError(f"the observations cannot be made a vector: {seen}", "id")
    box: Any = spaces.flatten_space(seen)
    size = int(box.shape[0])
    given = bounds(size, settings.low, settings.high)
    bounded = (np.abs(box.low) < _NO_BOUND) & (np.abs(box.high) < _NO_BOUND)
    low, high = (
        own or tuple(float(x) if has else None for x, has in zip(side, bounded, strict=True))
        for own, side in zip(given, (box.low, box.high), strict=True)
    )
    flatten = np.ravel if isinstance(seen, spaces.Box) else lambda x: spaces.flatten(seen, x)
    return Space(actions, size=size, low=low, high=high), flatten


def _model(env: Any, space: Space, settings: Gymnasium) -> Model | None:
    toy = env.unwrapped
    name = f"{type(toy).__module__}.{type(toy).__name__}".removeprefix("gymnasium.envs.toy_text.")
    altered = env.spec.additional_wrappers or getattr(toy, "fickle_passenger", False)
    if name not in _WHOLLY_TABULAR or altered or toy.render_mode or space.states is None:
        return None
    outcomes = [
        (state, action, int(to), float(chance), float(reward), bool(ends))
        for state, choices in toy.P.items()
        for action, results in choices.items()
        for chance, to, reward, ends in results
    ]
    allowed = np.ones((space.states, space.actions), bool)
    if settings.masks and hasattr(toy, "action_mask"):
        allowed[:] = [toy.action_mask(state) for state in range(space.states)]
    start = np.asarray(toy.initial_state_distrib, float)
    state, action, next_state, probability, reward, terminates = map(
        np.array, zip(*outcomes, strict=True)
    )
    stops = np.zeros(space.states, bool)
    limit = env.spec.max_episode_steps
    return Model(
        state,
        action,
        next_state,
        probability,
        reward,
        terminates,
        space,
        start,
        allowed,
        stops,
        start,
        limit,
    )
