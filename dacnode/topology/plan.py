"""One node's settings, checked against its task and resolved."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from dacnode.basics import Floats
from dacnode.errors import InputError, SettingError
from dacnode.learning import fairness
from dacnode.learning.linear.layout import Layout
from dacnode.learning.linear.rule import Rule, resolve
from dacnode.learning.policy import Policy
from dacnode.learning.space import Space
from dacnode.settings.base import SUM_TOLERANCE
from dacnode.settings.fleet import FleetSettings, NodeSettings
from dacnode.settings.tasks import Log
from dacnode.tasks.catalogue import build_task
from dacnode.tasks.task import Task, import_object


@dataclass(frozen=True, eq=False)
class Plan:
    settings: NodeSettings
    task: Task
    layout: Layout
    rule: Rule
    initial: Floats | None


class Planner:
    """Nodes with equal settings share one task and one layout."""

    def __init__(self, fleet: FleetSettings, folder: Path) -> None:
        self._fleet, self._folder = fleet, folder
        self._tasks: dict[bytes, Task] = {}
        self._by_object: dict[int, Task] = {}
        self._layouts: dict[tuple[Space, int, int], Layout] = {}

    def plan(self, settings: NodeSettings) -> Plan:
        fleet, task = self._fleet, self._task(settings)
        key = task.space, id(settings.actor), id(settings.critic)
        if key not in self._layouts:
            scaled = fleet.algorithm == "stabilized"
            averages = fairness.AVERAGES if fleet.fairness else 0
            self._layouts[key] = Layout(
                task.space, settings.actor, settings.critic, scaled, averages
            )
        layout = self._layouts[key]
        _check_discount(settings, task.space)
        _check_behavior(settings, task, fleet)
        rule = resolve(settings, fleet, layout)
        return Plan(settings, task, layout, rule, _initial(settings, layout, rule))

    def weighting(self) -> fairness.Weighting | None:
        asked = self._fleet.fairness
        if asked is None:
            return None
        if asked.weighting is None:
            return fairness.favour_worst(asked.strength)
        try:
            weighting: fairness.Weighting = import_object(asked.weighting, self._folder)
        except SettingError as error:
            raise error.under("fairness", "weighting") from None
        if not callable(weighting):
            raise SettingError("must be a function of one number", "fairness", "weighting")
        return weighting

    def _task(self, settings: NodeSettings) -> Task:
        env = settings.env
        if id(env) not in self._by_object:
            key = msgspec.json.encode(env)
            if key not in self._tasks:
                bounded = bool(self._fleet.steps or self._fleet.seconds)
                try:
                    self._tasks[key] = build_task(env, self._folder, bounded)
                except SettingError as error:
                    raise error.under("env") from None
                except InputError as error:
                    raise SettingError(str(error), "env", "file") from None
            self._by_object[id(env)] = self._tasks[key]
        return self._by_object[id(env)]


def _check_discount(settings: NodeSettings, space: Space) -> None:
    if isinstance(settings.discount, list) and len(settings.discount) != space.states:
        raise SettingError(_per_state(len(settings.discount), space), "discount")


def _per_state(given: int, space: Space) -> str:
    have = f"has {space.states}" if space.states else "has no numbered states"
    return f"there are entries for {given} states, and the task {have}"


def _check_behavior(settings: NodeSettings, task: Task, fleet: FleetSettings) -> None:
    space, behavior = task.space, settings.behavior
    if behavior is None:
        if fleet.algorithm != "stabilized" and not isinstance(settings.env, Log):
            cause = f"algorithm: {fleet.algorithm} needs a fixed `behavior`: its theory assumes one"
            raise SettingError(cause, "behavior")
        return
    per_state = bool(behavior) and isinstance(behavior[0], list)
    if per_state and len(behavior) != space.states:
        raise SettingError(_per_state(len(behavior), space), "behavior")
    rows = behavior if per_state else [behavior]
    for state, row in enumerate(map(np.atleast_1d, rows)):
        key = ("behavior", state) if per_state else ("behavior",)
        if len(row) != space.action_count:
            raise SettingError(
                f"has {len(row)} probabilities for {space.action_count} actions", *key
            )
        if abs(row.sum() - 1) > SUM_TOLERANCE:
            raise SettingError(f"sums to {row.sum():g}, not 1", *key)
        never = row == 0
        if per_state and task.model is not None and never.any():
            never &= task.model.allowed[state] & (state in task.model.state)
        if never.any():
            where = f" in state {state + space.first_state}" if per_state else ""
            raise SettingError(
                f"never takes action {never.argmax()}{where}, so nothing could be learnt about it: "
                "off-policy learning needs every action to have a probability above 0",
                *key,
            )


def _initial(settings: NodeSettings, layout: Layout, rule: Rule) -> Floats | None:
    if settings.actor.initial is None:
        return None
    try:
        policy = Policy.load(settings.actor.initial)
        weights = policy.weights_for(layout, settings.actor, rule.temperature)
    except InputError as error:
        raise SettingError(str(error), "actor", "initial") from None
    return np.asarray(np.clip(weights, -rule.bound, rule.bound))
