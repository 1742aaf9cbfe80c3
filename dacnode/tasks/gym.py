"""Gymnasium environments."""

from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.learning.encoding import Encoding
from dacnode.learning.observations import Mask
from dacnode.learning.space import Action, Observation, Space
from dacnode.settings.tasks import Gymnasium, Wrapper
from dacnode.tasks.model import Model
from dacnode.tasks.task import EpisodeRunner, Task, allow_imports_from, finite_task, import_object

# Their published table is all there is to them, so it is sampled in compiled code.
_WHOLLY_TABULAR = "frozen_lake.FrozenLakeEnv", "cliffwalking.CliffWalkingEnv", "taxi.TaxiEnv"


def gymnasium_task(settings: Gymnasium, folder: Path, fleet_seed: int) -> Task:
    env = _make(settings, folder, fleet_seed)
    from dacnode.tasks.gym_spaces import read_spaces  # only now is Gymnasium known to be there

    space, encoding = read_spaces(env, settings)
    model = _model(env, space, settings)
    env.close()
    if model is not None:
        return finite_task(model, encoding)

    def environment(seed: int) -> _Adapter:
        masks = settings.masks and isinstance(space.actions, int)
        return _Adapter(_make(settings, folder, fleet_seed), encoding, masks, seed)

    return Task(
        space,
        digest(settings.id, sorted(settings.options.items()), *settings.wrappers),
        environment,
        lambda agent, seed: EpisodeRunner(environment(seed), agent),
        encoding=encoding,
    )


class _Adapter:
    def __init__(self, env: Any, encoding: Encoding, masks: bool, seed: int) -> None:
        self._env, self._encoding, self._masks = env, encoding, masks
        self._seed: int | None = seed % 2**32
        own = "action_masks"
        self._ask_mask = env.get_wrapper_attr(own) if env.has_wrapper_attr(own) else None

    def reset(self) -> tuple[Observation, Mask]:
        seen, info = self._env.reset(seed=self._seed)
        self._seed = None
        return self._encoding.observation(seen), self._mask(info)

    def step(self, action: Action) -> tuple[Observation, Mask, float, bool, bool]:
        seen, reward, ends, cut, info = self._env.step(self._encoding.own_action(action))
        return self._encoding.observation(seen), self._mask(info), reward, ends, cut

    def _mask(self, info: dict[str, Any]) -> Mask:
        if not self._masks:
            return None
        mask: Mask = self._ask_mask() if self._ask_mask else info.get("action_mask")
        return mask


def _make(settings: Gymnasium, folder: Path, fleet_seed: int) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise SettingError('needs Gymnasium: pip install ".[gym]"', "kind") from None
    allow_imports_from(folder)
    name, options = settings.id.rpartition(":")[2], settings.options
    try:
        if name.startswith("FrozenLake") and options.get("map_name", "") is None:
            from gymnasium.envs.toy_text.frozen_lake import generate_random_map

            # Its own random map takes no seed, and so would be another at every start.
            options = options | {
                "desc": options.get("desc") or generate_random_map(seed=fleet_seed)
            }
        if ":" in settings.id and name.isidentifier() and name not in gymnasium.registry:
            entry = import_object(settings.id, folder)
            env = gymnasium.make(gymnasium.envs.registration.EnvSpec(name, entry), **options)
        else:
            env = gymnasium.make(settings.id, **options)
    except Exception as error:  # the environment may be the user's own code
        raise _explained(error).under("id") from error
    for number, named in enumerate(settings.wrappers):
        wrapper = named if isinstance(named, Wrapper) else Wrapper(named)
        path = "gymnasium.wrappers:" * (":" not in wrapper.class_path) + wrapper.class_path
        try:
            env = import_object(path, folder)(env, **wrapper.options)
            if not isinstance(env, gymnasium.Env):
                raise SettingError("it does not return a Gymnasium environment")
        except Exception as error:
            raise _explained(error).under("wrappers", number) from error
    return env


def _explained(error: Exception) -> SettingError:
    if isinstance(error, SettingError):
        return error
    return SettingError(f"{type(error).__name__}: {error}")


def _model(env: Any, space: Space, settings: Gymnasium) -> Model | None:
    toy = env.unwrapped
    name = f"{type(toy).__module__}.{type(toy).__name__}".removeprefix("gymnasium.envs.toy_text.")
    if name not in _WHOLLY_TABULAR or settings.wrappers:
        return None
    altered = env.spec.additional_wrappers or getattr(toy, "fickle_passenger", False)
    if altered or toy.render_mode or space.states is None:
        return None
    outcomes = [
        (state, action, int(to), float(chance), float(reward), bool(ends))
        for state, choices in toy.P.items()
        for action, results in choices.items()
        for chance, to, reward, ends in results
    ]
    allowed = np.ones((space.states, space.action_count), bool)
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
