"""Checks each node's settings against its task, and makes its plan."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from dacnode.errors import InputError, SettingError
from dacnode.learning import fairness
from dacnode.learning.linear.actor import LinearActor
from dacnode.learning.linear.layout import LinearLayout
from dacnode.learning.linear.rule import resolve
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Space
from dacnode.learning.supervision.safeguards import Safeguards
from dacnode.settings.base import SUM_TOLERANCE
from dacnode.settings.devices import Devices
from dacnode.settings.fleet import Env, FleetSettings, NodeSettings
from dacnode.settings.tasks import Log
from dacnode.tasks.catalogue import build_task
from dacnode.tasks.task import Task, import_object
from dacnode.topology.defaults import with_defaults
from dacnode.topology.plan import LinearPlan, NeuralPlan, Plan
from dacnode.topology.safeguards import SafeguardMaker


class Planner:
    """Nodes with equal settings share one task and one layout."""

    def __init__(self, fleet: FleetSettings, folder: Path) -> None:
        self._fleet, self._folder = fleet, folder
        self._guards = SafeguardMaker(fleet, folder)
        self._averages = fairness.AVERAGES if fleet.fairness else 0
        self._tasks: dict[bytes, Task] = {}
        self._by_object: dict[int, Task] = {}
        self._layouts: dict[tuple[Space, int, int], LinearLayout] = {}

    def plan(self, written: NodeSettings, initial: PolicyFile | None = None) -> Plan:
        """`initial` stands in for the file that `actor.initial` names."""
        task = self._task(written)
        initial = _initial(written, task, initial)
        _check_discount(written, task.space)
        linear_initial = initial is not None and initial.network is None
        if initial is not None and linear_initial and task.space.size == initial.space.size:
            # Its tiles lie where they were learnt, as over the range of a log.
            span = {"low": initial.space.low, "high": initial.space.high}
            task = replace(task, space=msgspec.structs.replace(task.space, **span))
        settings, warnings = with_defaults(written, self._fleet, task.space, linear_initial)
        _check_behavior(settings, task, self._fleet)
        make = self._linear if settings.neural is None else self._neural
        safeguards = self._guards.build(settings, task, initial)
        return make(settings, task, task.warnings + warnings, safeguards, initial)

    def _linear(
        self,
        settings: NodeSettings,
        task: Task,
        warnings: tuple[str, ...],
        safeguards: Safeguards,
        initial: PolicyFile | None,
    ) -> Plan:
        warnings = task.linear_warnings + warnings
        key = task.space, id(settings.actor), id(settings.critic)
        if key not in self._layouts:
            scaled = self._fleet.algorithm == "stabilized"
            self._layouts[key] = LinearLayout(
                task.space, settings.actor, settings.critic, scaled, self._averages
            )
        layout = self._layouts[key]
        rule = resolve(settings, self._fleet, layout)
        if initial is None:
            return LinearPlan(settings, task, layout, rule, warnings, safeguards, None)
        try:
            if initial.network is not None:
                raise InputError("the policy is a network, and this node's learner is linear")
            weights = LinearActor(initial).weights_for(layout, settings.actor, rule.temperature)
        except InputError as error:
            raise SettingError(str(error), "actor", "initial") from None
        return LinearPlan(
            settings,
            task,
            layout,
            rule,
            warnings,
            safeguards,
            weights.clip(-rule.bound, rule.bound),
        )

    def _neural(
        self,
        settings: NodeSettings,
        task: Task,
        warnings: tuple[str, ...],
        safeguards: Safeguards,
        initial: PolicyFile | None,
    ) -> Plan:
        from dacnode.learning.neural.layout import NeuralLayout

        neural, space = settings.neural, task.space
        assert neural is not None
        sharing = settings.actor.shared_states is None, bool(settings.critic.shared)
        layout = NeuralLayout(space, neural, *sharing, self._averages)
        if initial is not None and initial.network is not None:
            own = initial.space.actions, initial.space.states, initial.space.size
            if (*own, initial.network.width) != (
                space.actions,
                space.states,
                space.size,
                neural.width,
            ):
                cause = "the policy has other observations, actions or width than this node"
                raise SettingError(cause, "actor", "initial")
        return NeuralPlan(settings, task, layout, neural, warnings, safeguards, initial)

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
                try:
                    self._tasks[key] = self._build(env)
                except SettingError as error:
                    raise error.under("env") from None
                except InputError as error:
                    raise SettingError(str(error), "env", "file") from None
            self._by_object[id(env)] = self._tasks[key]
        return self._by_object[id(env)]

    def _build(self, env: Env) -> Task:
        if isinstance(env, Devices):
            from dacnode.devices.task import devices_task

            return devices_task(env, self._folder)
        return build_task(env, self._folder, self._fleet)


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
    if not isinstance(space.actions, int):
        raise SettingError("only a task with one discrete action can have one", "behavior")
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


def _initial(settings: NodeSettings, task: Task, given: PolicyFile | None) -> PolicyFile | None:
    if given is None and settings.actor.initial is None:
        return None
    from dacnode.learning.fitting import rearranged
    from dacnode.learning.policy import Policy

    try:
        return rearranged(given or Policy.load(settings.actor.initial or "").stored, task.names)
    except InputError as error:
        raise SettingError(str(error), "actor", "initial") from None
