"""`kind: python`: the user's own sensor and actuator, as a class with `reset` and `step`."""

import inspect
import weakref
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from dacnode.basics import digest
from dacnode.errors import InputError, RunError, SettingError, describe_failure
from dacnode.learning.agent import Agent
from dacnode.learning.names import Names
from dacnode.settings.plants import Python
from dacnode.settings.tasks import Observed
from dacnode.tasks.declared import declared_names, declared_space
from dacnode.tasks.readings import PlantAgent, Reading, plain
from dacnode.tasks.task import Task, import_object, signature_of

_FORMS = "states", "size", "low", "high", "features"


class PlantClass:
    """Checked without making one, since that may open real hardware."""

    def __init__(self, settings: Python, folder: Path) -> None:
        self.settings = settings
        try:
            self.found = found = import_object(settings.class_path, folder)
        except SettingError as error:
            raise error.under("class") from None
        for method in "reset", "step":
            if not inspect.isclass(found) or not callable(getattr(found, method, None)):
                raise SettingError(f"must be a class with a `{method}` method", "class")
        methods = (getattr(found, name, None) for name in ("reset", "step", "close"))
        self.is_async = any(map(inspect.iscoroutinefunction, methods))
        signature = signature_of(found)
        self._seeded = "seed" in signature.parameters
        try:
            signature.bind(**self._options(0))
        except TypeError as error:
            raise SettingError(f"{found.__name__}: {error}", "options") from None

    def make(self, seed: int) -> Any:
        return self.found(**self._options(seed))

    def declared(self) -> Observed:
        """What the file leaves out may be attributes of the class."""
        settings = self.settings
        owners = dict.fromkeys(
            _FORMS, settings if any(getattr(settings, key) for key in _FORMS) else self.found
        )
        owners["actions"] = settings if settings.actions else self.found
        try:
            values = {key: getattr(owner, key, None) for key, owner in owners.items()}
            return msgspec.convert(_builtins(values | {"inputs": self._inputs(values)}), Observed)
        except (msgspec.ValidationError, TypeError) as error:
            raise SettingError(f"an attribute is wrong: {error}", "class") from None

    def _inputs(self, forms: dict[str, Any]) -> object:
        """A class may have `inputs` of another meaning, such as its pins."""
        own = getattr(self.found, "inputs", None)
        if not (isinstance(own, list | tuple) and all(isinstance(each, str) for each in own)):
            return self.settings.inputs
        size = forms["size"] or len(own if forms["low"] is None else forms["low"])
        fits = size == len(own) and not (forms["states"] or forms["features"])
        return self.settings.inputs or (own if fits else None)

    def _options(self, seed: int) -> dict[str, Any]:
        return ({"seed": seed % 2**32} if self._seeded else {}) | self.settings.options


def class_task(settings: Python, folder: Path) -> Task:
    device = PlantClass(settings, folder)
    declared = device.declared()
    space, names = declared_space(declared), declared_names(declared.inputs, declared.actions)

    def source(agent: Agent, seed: int) -> _Simulated:
        return _Simulated(device, names, agent, seed)

    fingerprint = digest(settings.class_path, space)
    simulated = None if device.is_async else source
    return Task(space, fingerprint, source=simulated, may_block=True, names=names)


class ClassSteps:
    """Between a class and an agent: call what `next_call` gives, and `take` its result."""

    def __init__(self, device: Any, plant_agent: PlantAgent, names: Names) -> None:
        self._device, self._plant_agent, self._names = device, plant_agent, names
        self._agent = plant_agent.agent

    def next_call(self) -> Callable[[], Any]:
        """`reset`, or `step` with an action that is chosen now."""
        if self._agent.in_episode:
            return partial(self._device.step, self._plant_agent.act())
        return self._device.reset  # type: ignore[no-any-return]

    def take(self, returned: Any) -> None:
        if self._agent.in_episode:
            self._plant_agent.observe(_next_reading(returned, self._names))
        else:
            self._plant_agent.begin(_first_reading(returned, self._names))
            if not self._agent.in_episode:
                raise InputError("reset returned an episode that has already ended")


def _first_reading(returned: Any, names: Names) -> Reading:
    """A state, Gymnasium's (state, info), or a dict of a reading's fields, which has `state`."""
    match returned:
        case {"state": _}:
            return _from_fields("reset", returned, names)
        case (state, Mapping() as info):
            return Reading(state=names.observation(state), mask=info.get("action_mask"))
        case _:
            return Reading(state=names.observation(returned))


def _next_reading(returned: Any, names: Names) -> Reading:
    """(state, reward), Gymnasium's five values or their first few, or a dict.

    The agent checks the state, the reward and the mask.
    """
    match returned:
        case (state, reward):
            return Reading(state=names.observation(state), reward=reward)
        case (state, reward, terminated, truncated, Mapping() as info):
            flags, mask = [terminated, truncated], info.get("action_mask")
        case (state, reward, *flags) if len(flags) <= 2:
            mask = None
        case Mapping():
            return _from_fields("step", returned, names)
        case _:
            wanted = "(state, reward), (state, reward, terminated, truncated) or a dict"
            raise InputError(f"step must return {wanted}, not {returned!r:.60}")
    return Reading(
        state=names.observation(state),
        reward=reward,
        mask=mask,
        terminated=_flag(flags[0]),
        truncated=len(flags) > 1 and _flag(flags[1]),
    )


def _flag(value: Any) -> bool:
    if value not in (False, True):
        raise InputError(
            f"step's `terminated` and `truncated` are true or false, not {value!r:.60}"
        )
    return bool(value)


def _builtins(value: Any) -> Any:
    return msgspec.to_builtins(value, enc_hook=plain)


def _from_fields(method: str, fields: Mapping[str, Any], names: Names) -> Reading:
    try:
        given = _builtins(
            {k: names.observation(v) if k == "state" else v for k, v in fields.items()}
        )
        if isinstance(given.get("reward"), list) and len(given["reward"]) == 1:
            given["reward"] = given["reward"][0]
        if given.get("reward") != given.get("reward"):  # NaN, which a missing reading leads to
            given["reward"] = None
        return msgspec.convert(given, Reading, strict=False)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"{method} returned something wrong: {error}") from None


class _Simulated:
    """On a virtual clock there is no waiting for a sensor to recover, so a failure ends the run."""

    def __init__(self, device: PlantClass, names: Names, agent: Agent, seed: int) -> None:
        self._progress = agent.progress
        made = self._guarded(device.make, seed)
        self._steps = ClassSteps(made, PlantAgent(agent, device.settings.mode), names)
        if hasattr(made, "close"):
            weakref.finalize(self, made.close)

    def run(self, count: int) -> bool:
        self._guarded(self._step_until, self._progress.steps + count)
        return True

    def _step_until(self, end: int) -> None:
        steps, progress = self._steps, self._progress
        while progress.steps < end:
            steps.take(steps.next_call()())

    def _guarded(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:  # the class is the user's own code
            step = self._progress.steps
            raise RunError(f"the task failed at step {step}: {describe_failure(error)}") from error
