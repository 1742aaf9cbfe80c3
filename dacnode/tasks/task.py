"""What every kind of task gives a node."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from dacnode.basics import digest
from dacnode.errors import InputError, RunError, SettingError
from dacnode.learning.agent import Agent
from dacnode.learning.observations import Mask
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Bounds, Observation, Space
from dacnode.settings.tasks import Observed
from dacnode.tasks.model import Model
from dacnode.tasks.sampler import Sampler


class Source(Protocol):
    def run(self, count: int) -> bool:
        """Feeds its agent `count` steps. False once it has no more."""


class Environment(Protocol):
    def reset(self) -> tuple[Observation, Mask]: ...

    def step(self, action: int) -> tuple[Observation, Mask, float, bool, bool]:
        """Returns the observation, its mask, the reward, terminated and truncated."""


@dataclass(frozen=True, eq=False)
class Task:
    space: Space
    fingerprint: int
    """Changes when the task does, so that a checkpoint of another is refused."""
    environment: Callable[[int], Environment] | None = None
    """Makes one from a seed."""
    source: Callable[[Agent, int], Source] | None = None
    """None for a plant, which steps the agent from outside."""
    model: Model | None = None
    warnings: tuple[str, ...] = ()
    may_block: bool = False
    """A daemon steps it from outside, as a plant. Only the simulator uses its `source`."""


class Episodes:
    """Steps an environment, one episode after another."""

    def __init__(self, environment: Environment, agent: Agent) -> None:
        self._environment, self._agent = environment, agent

    def run(self, count: int) -> bool:
        agent = self._agent
        try:
            for _ in range(count):
                if not agent.in_episode:
                    agent.begin(*self._environment.reset())
                action, chance = agent.choose()
                seen, mask, reward, ends, cut = self._environment.step(action)
                agent.observe(action, chance, reward, seen, mask, terminated=ends, truncated=cut)
        except Exception as error:  # the environment is the user's own code
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise RunError(f"the task failed at step {agent.experience.steps}: {cause}") from error
        return True


class _Sampled:
    def __init__(self, model: Model, seed: int) -> None:
        self.sampler = Sampler(model, RandomNumbers(seed))
        self._masks = None if model.allowed.all() else model.allowed

    def reset(self) -> tuple[Observation, Mask]:
        self.sampler.reset()
        return self._seen()

    def step(self, action: int) -> tuple[Observation, Mask, float, bool, bool]:
        sampler = self.sampler
        sampler.step(action)
        ends = bool(sampler.terminated)
        return *self._seen(), sampler.reward, ends, bool(sampler.over) and not ends

    def _seen(self) -> tuple[Observation, Mask]:
        state = int(self.sampler.state)
        return state, None if self._masks is None else self._masks[state]


class _Compiled:
    def __init__(self, sampler: Sampler, agent: Agent) -> None:
        self._sampler, self._experience = sampler, agent.experience

    def run(self, count: int) -> bool:
        self._sampler.run(self._experience, count)
        return True


def finite_task(model: Model) -> Task:
    def source(agent: Agent, seed: int) -> Source:
        sampled = _Sampled(model, seed)
        return Episodes(sampled, agent) if agent.record else _Compiled(sampled.sampler, agent)

    arrays = model.state, model.action, model.next_state, model.probability, model.reward
    arrays_of_states = model.terminates, model.start, model.stops
    content = (np.asarray(each, "<f8").tobytes() for each in (*arrays, *arrays_of_states))
    fingerprint = digest(*content, model.time_limit)
    return Task(model.space, fingerprint, lambda seed: _Sampled(model, seed), source, model)


def declared_space(settings: Observed) -> Space:
    size = settings.size or len(settings.low or settings.high or ()) or None
    forms = settings.states, size, settings.features or None
    if sum(form is not None for form in forms) != 1:
        raise SettingError(
            "declare the observation by exactly one of `states` (a number), `size` or `low` and "
            "`high` (a vector), and `features` (a row of named numbers per action)"
        )
    if settings.actions is None:
        raise SettingError("`actions` is missing: how many the node can choose from")
    if settings.features and len(set(settings.features)) < len(settings.features):
        raise SettingError("a name appears twice", "features")
    low, high = bounds(size or 0, settings.low, settings.high)
    return Space(
        settings.actions, settings.states, size, low, high, tuple(settings.features or ()) or None
    )


def bounds(size: int, low: list[float] | None, high: list[float] | None) -> tuple[Bounds, Bounds]:
    if low is None and high is None:
        return None, None
    if low is None or high is None or not len(low) == len(high) == size:
        raise SettingError(f"`low` and `high` need {size} numbers each", "low" if low else "high")
    for number, (lowest, highest) in enumerate(zip(low, high, strict=True)):
        if lowest >= highest:
            raise SettingError(f"must be above low, which is {lowest}", "high", number)
    return tuple(low), tuple(high)


def import_object(path: str, folder: Path) -> Any:
    """Imports `module:name`. Modules beside the topology file and in the working folder count."""
    module, _, name = path.rpartition(":")
    try:
        allow_imports_from(folder)
        found: Any = importlib.import_module(module.removesuffix(".py").replace("/", "."))
        for part in name.split("."):
            found = getattr(found, part)
    except Exception as error:  # importing runs the user's own code
        raise SettingError(f"cannot import {path}: {type(error).__name__}: {error}") from error
    return found


def allow_imports_from(folder: Path) -> None:
    sys.path += [each for each in (str(folder), str(Path.cwd())) if each not in sys.path]
