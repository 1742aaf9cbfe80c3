"""The update rule's constants: what the user set, or else what the algorithm and layout ask."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacnode.learning.linear.layout import LinearLayout
from dacnode.learning.shared import UNBOUNDED
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.learning import Learning, Taper

_LONGEST_HORIZON = 333
_STRIDES = {  # by edition: a tabular actor's step and its taper
    1: (0.5, Taper(after=5000, power=0.25, floor=0.25)),
    2: (1.0, Taper(after=20_000, power=1, floor=0.1)),
}


@dataclass(frozen=True)
class Rule:
    """The defaults are Algorithm 1 as printed, with the constants of the paper's experiments."""

    batched: bool = False
    """The actor moves once a round, by its mean gradient over that gradient's usual size."""
    natural: bool = False
    implicit: bool = False
    start_objective: bool = False
    critic_step: float = 0.02
    critic_taper: Taper | None = None
    critic_decay: float = 1.0
    actor_step: float = 2e-4
    actor_taper: Taper | None = None
    actor_decay: float = 1.0
    emphasis_decay: float = 1.0
    ratio_cut: float = math.inf
    follow_on_cap: float = math.inf
    temperature: float = 1 / 20
    bound: float = UNBOUNDED
    replay: float = 0.0
    negligible: float = 1e-20


def resolve(settings: Learning, fleet: FleetSettings, layout: LinearLayout) -> Rule:
    critic, actor, traces = settings.critic, settings.actor, settings.traces
    if fleet.algorithm == "stabilized":
        rule = _stabilized(settings, layout, fleet)
    elif fleet.algorithm == "emphatic":
        decay = 0.5 if critic.decay is None else critic.decay
        rule = Rule(critic_decay=decay, actor_decay=decay, emphasis_decay=decay)
    else:
        rule = Rule()
    given: dict[str, Any] = {
        "start_objective": fleet.objective == "start",
        "implicit": critic.implicit,
        "critic_step": critic.step,
        "critic_taper": critic.taper,
        "critic_decay": critic.decay,
        "actor_step": 0.0 if actor.frozen else actor.step,
        "actor_taper": actor.taper,
        "actor_decay": actor.decay,
        "temperature": actor.temperature,
        "bound": actor.bound,
        "ratio_cut": traces.ratio_cut,
        "follow_on_cap": traces.follow_on_cap,
        "replay": settings.replay,
    }
    off = Rule()
    return replace(
        rule, **{k: getattr(off, k) if v == "off" else v for k, v in given.items() if v is not None}
    )


def _stabilized(settings: Learning, layout: LinearLayout, fleet: FleetSettings) -> Rule:
    temperature = settings.actor.temperature or 1.0
    discount = float(np.max(settings.discount or 0))
    # Traces make up for what the critic cannot represent. An exact one needs none.
    decay, replay = (0.0, 16) if layout.exact_critic else (0.9, 8)
    # An actor that tells all states apart has no wrong basin to fall into, and no mixed optimum
    # to hold still at, so it may stride. Fair weights make the optimum a mixed one.
    settling = Taper(after=5000, floor=0.1)
    strides = layout.exact_actor and fleet.fairness is None
    actor_step, actor_taper = _STRIDES[fleet.edition] if strides else (0.1, settling)
    critic_step = 0.3 if layout.exact_actor and layout.exact_critic else 0.05
    return Rule(
        batched=True,
        # It needs the nodes to have one policy in a shared state, which a correction undoes.
        natural=layout.one_hot_actor and not layout.correction,
        implicit=True,
        critic_step=critic_step,
        # Without traces, a constant step's noise would shift a mixed optimum.
        critic_taper=settling if layout.exact_critic and not layout.exact_actor else None,
        critic_decay=decay,
        actor_step=actor_step * temperature,
        actor_taper=actor_taper,
        actor_decay=decay,
        ratio_cut=1.0,
        follow_on_cap=3 / max(1 - discount, 1 / _LONGEST_HORIZON),
        temperature=temperature,
        bound=5 * temperature,
        replay=replay,
        negligible=1e-3,
    )
