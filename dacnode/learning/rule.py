"""The update rule's constants: what the user set, and otherwise what the algorithm and layout ask."""

import math
from dataclasses import dataclass
from typing import Literal, TypeVar

from dacnode.learning.layout import Layout
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.learning import Learning, Taper

UNBOUNDED = 1e30  # what counts as finite; it fits a float32
Value = TypeVar("Value")


@dataclass(frozen=True)
class Rule:
    batched: bool
    """The actor moves once a round, by its mean gradient over the running RMS."""
    natural: bool
    implicit: bool
    start_objective: bool
    critic_step: float
    critic_taper: Taper | None
    critic_decay: float
    actor_step: float
    actor_taper: Taper | None
    actor_decay: float
    emphasis_decay: float
    ratio_cut: float
    follow_on_cap: float
    temperature: float
    bound: float
    replay: float
    negligible: float


def resolve(settings: Learning, fleet: FleetSettings, layout: Layout) -> Rule:
    critic, actor, traces = settings.critic, settings.actor, settings.traces
    stable = fleet.algorithm == "stabilized"
    emphasis = _given(critic.decay, 0.5) if fleet.algorithm == "emphatic" else 1.0
    # Traces make up for what the critic cannot represent. An exact one needs none.
    decay = (0.0 if layout.exact_critic else 0.9) if stable else emphasis
    temperature = _given(actor.temperature, 1.0 if stable else 1 / 20)
    discount = settings.discount if isinstance(settings.discount, float | int) else 1
    horizon = 1 / max(1 - discount, 0.003)
    return Rule(
        batched=stable,
        natural=stable and layout.one_hot_actor,
        implicit=_given(critic.implicit, stable),
        start_objective=fleet.objective == "start",
        critic_step=_given(critic.step, (0.1 if layout.exact_critic else 0.05) if stable else 0.02),
        critic_taper=_unless_off(critic.taper, None, None),
        critic_decay=_given(critic.decay, decay),
        actor_step=0
        if actor.frozen
        else _given(actor.step, 0.25 * temperature if stable else 2e-4),
        actor_taper=_unless_off(
            actor.taper, Taper(after=5000, floor=0.1) if stable else None, None
        ),
        actor_decay=_given(actor.decay, decay),
        emphasis_decay=emphasis,
        ratio_cut=_unless_off(traces.ratio_cut, 1 if stable else math.inf, math.inf),
        follow_on_cap=_unless_off(
            traces.follow_on_cap, 3 * horizon if stable else math.inf, math.inf
        ),
        temperature=temperature,
        bound=_unless_off(actor.bound, 5 * temperature if stable else UNBOUNDED, UNBOUNDED),
        replay=_given(settings.replay, 8 if stable else 0),
        negligible=1e-3 if stable else 1e-20,
    )


def tapered(step: float, taper: Taper | None, steps: float) -> float:
    if taper is None:
        return step
    return step * max(taper.floor, math.pow(1 + steps / taper.after, -taper.power))


def _given(value: Value | None, default: Value) -> Value:
    return default if value is None else value


def _unless_off(value: Value | Literal["off"] | None, default: Value, off: Value) -> Value:
    return off if isinstance(value, str) else _given(value, default)
