"""What every kind of task gives a node."""

import annotationlib
import importlib
import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from dacnode.basics import digest
from dacnode.errors import RunError, SettingError, describe_failure
from dacnode.learning.agent import Agent
from dacnode.learning.encoding import Encoding
from dacnode.learning.names import Names
from dacnode.learning.observations import Mask
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Action, Observation, Space
from dacnode.tasks.model import Model
from dacnode.tasks.sampler import Sampler


class Source(Protocol):
    """Where a node's own steps come from."""

    def run(self, count: int) -> bool:
        """Feeds its agent `count` steps. False once it has no more."""


class Environment(Protocol):
    """A task that can be stepped, with plain observations and actions."""

    def reset(self) -> tuple[Observation, Mask]: ...

    def step(self, action: Action) -> tuple[Observation, Mask, float, bool, bool]:
        """Returns the observation, its mask, the reward, terminated and truncated."""


@dataclass(frozen=True, eq=False)
class Task:
    """A node's `env`, checked and ready to run."""

    space: Space
    fingerprint: int
    """Changes when the task does, so that a checkpoint of another is refused."""
    environment: Callable[[int], Environment] | None = None
    """Makes one from a seed."""
    source: Callable[[Agent, int], Source] | None = None
    """None for a plant, which steps the agent from outside."""
    model: Model | None = None
    warnings: tuple[str, ...] = ()
    linear_warnings: tuple[str, ...] = ()
    """Those that only concern the linear learner."""
    may_block: bool = False
    """A daemon steps it from outside, as a plant. Only the simulator uses its `source`."""
    encoding: Encoding | None = None
    """From and to the values of an environment that has its own."""
    names: Names = Names()  # noqa: RUF009 - it is frozen
    account: tuple[str, ...] = ()
    """How its file or its devices are read, a line at a time."""
    logged: Callable[[], Iterator[dict[str, np.ndarray]]] | None = None
    """A log's steps."""
    ends_itself: bool = False


class EpisodeRunner:
    """Steps an environment, one episode after another."""

    def __init__(self, environment: Environment, agent: Agent) -> None:
        self._environment, self._agent = environment, agent

    def run(self, count: int) -> bool:
        agent = self._agent
        try:
            for _ in range(count):
                if not agent.in_episode:
                    agent.begin(*self._environment.reset())
                seen, mask, reward, ends, cut = self._environment.step(agent.act())
                agent.observe(reward, seen, mask, terminated=ends, truncated=cut)
        except Exception as error:  # the environment is the user's own code
            cause = describe_failure(error)
            raise RunError(f"the task failed at step {agent.progress.steps}: {cause}") from error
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
    """Stays in compiled code while no step has to be recorded or supervised."""

    def __init__(self, sampled: _Sampled, agent: Agent) -> None:
        self._sampler, self._agent, self._learner = sampled.sampler, agent, agent.learner
        self._episodes = EpisodeRunner(sampled, agent)

    def run(self, count: int) -> bool:
        if self._agent.wants_every_step:
            return self._episodes.run(count)
        self._agent.in_episode = False
        self._sampler.run(self._learner, count)
        return True


def finite_task(model: Model, encoding: Encoding | None = None) -> Task:
    def source(agent: Agent, seed: int) -> Source:
        return _Compiled(_Sampled(model, seed), agent)

    arrays = model.state, model.action, model.next_state, model.probability, model.reward
    arrays_of_states = model.terminates, model.start, model.stops
    content = (np.asarray(each, "<f8").tobytes() for each in (*arrays, *arrays_of_states))
    fingerprint = digest(*content, model.time_limit)
    return Task(
        model.space,
        fingerprint,
        lambda seed: _Sampled(model, seed),
        source,
        model,
        encoding=encoding,
    )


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


def signature_of(function: Any) -> inspect.Signature:
    """A user's annotations may name what only a type checker imports, so they are not evaluated."""
    return inspect.signature(function, annotation_format=annotationlib.Format.STRING)


def import_reward(path: str, folder: Path) -> Callable[[Any, Any, Any], Any]:
    function = import_object(path, folder)
    try:
        signature_of(function).bind("state", "action", "next_state")
    except (TypeError, ValueError) as error:
        raise SettingError(f"must be a function of state, action and next_state: {error}") from None
    return function  # type: ignore[no-any-return]


def allow_imports_from(folder: Path) -> None:
    sys.path += [each for each in (str(folder), str(Path.cwd())) if each not in sys.path]
