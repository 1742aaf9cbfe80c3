"""What a plant reports after an action, and how an agent learns from it."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from dacnode.errors import InputError
from dacnode.learning.agent import Agent, check_step
from dacnode.learning.observations import (
    MASKED,
    UNTRIED,
    checked_mask,
    checked_numbers,
    checked_state,
)
from dacnode.learning.space import Space
from dacnode.settings.base import Action, Probability, Reward
from dacnode.settings.plants import Mode

Chance = Annotated[float, Meta(gt=0, le=1)]
Warn = Callable[[str], None]
_STEPS_TO_JUDGE = 1000  # whether a watched controller explores


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    state: int | list[float | list[float]]
    mask: list[bool | Annotated[int, Meta(ge=0, le=1)]] | None = None
    reward: Reward | None = None
    terminated: bool = False
    truncated: bool = False
    discount: Probability | None = None
    action: Action | None = None
    probability: Chance | None = None
    forced: bool = False

    @property
    def ends(self) -> bool:
        return self.terminated or self.truncated


def plain(value: Any) -> Any:
    """An array or a scalar of numpy's, as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} is not a number or a list of numbers")
    return value.tolist()


def check_outcome(seen: Reading, mode: Mode) -> None:
    """What a reading needs if it follows an action."""
    if seen.reward is None:
        raise InputError("every step after an episode's start needs a finite `reward`")
    if seen.action is None and (mode != "lockstep" or seen.forced):
        when = "with `forced`" if mode == "lockstep" else f"in {mode} mode"
        raise InputError(f"{when}, a step needs `action`: the one that was applied")


def check_values(seen: Reading, space: Space) -> None:
    (checked_state if space.states else checked_numbers)(space, seen.state)
    if seen.mask is not None and not seen.terminated:
        checked_mask(space, seen.mask)
    check_step(
        space.action_count, seen.action or 0, seen.probability, seen.reward or 0, seen.discount
    )


class Controller:
    """Call `begin`, then `choose` and `learn` in turn. A bad reading raises and changes nothing."""

    def __init__(self, agent: Agent, mode: Mode, warn: Warn = lambda text: None) -> None:
        self.agent, self.mode, self._warn = agent, mode, warn
        self.forced_steps = 0
        self._last: Reading
        self._chosen: tuple[int | None, float | None] = None, None
        self._estimated_steps = 0
        self._tried = np.zeros((0, 0), bool)

    def begin(self, seen: Reading, first: bool = True) -> None:
        check_values(seen, self.agent.space)
        if seen.ends:
            self.agent.in_episode = False
        else:
            self.agent.begin(seen.state, seen.mask, first=first)
        self._last = seen

    def choose(self) -> tuple[int | None, float | None]:
        acts = self.agent.in_episode and self.mode != "shadow"
        self._chosen = self.agent.choose() if acts else (None, None)
        return self._chosen

    def learn(self, seen: Reading) -> None:
        chosen, probability = self._chosen
        action, forced = chosen if seen.action is None else seen.action, seen.forced
        assert action is not None and seen.reward is not None
        if self.mode != "shadow":
            forced = forced or action != chosen
        elif (probability := seen.probability) is None and not forced:
            check_values(seen, self.agent.space)
            self._note_tried(action)
        self.agent.observe(
            action,
            None if forced else probability,
            seen.reward,
            seen.state,
            seen.mask,
            terminated=seen.terminated,
            truncated=seen.truncated,
            discount=seen.discount,
            forced=forced,
        )
        self._last = seen
        self.forced_steps += forced

    def _note_tried(self, action: int) -> None:
        """As in a log, an action that was never tried in a state is hidden from learning there."""
        space, state = self.agent.space, self._last.state
        if not self._estimated_steps:
            self._warn("the watched controller reports no probabilities, so they are estimated")
            self._tried = np.zeros((space.states or 1, space.action_count), bool)
        self._estimated_steps += 1
        tried = self._tried[state if isinstance(state, int) else 0]
        forbidden = self.agent.learner.rows.forbidden
        if isinstance(state, int) and not forbidden[state, action] & MASKED:
            tried[action] = True
            forbidden[state] = forbidden[state] & MASKED | UNTRIED * ~tried
        elif space.states is None:
            tried[action] = True
        if self._estimated_steps == _STEPS_TO_JUDGE and self._tried.sum(1).max() <= 1:
            self._warn(
                f"too little exploration to learn from: in {_STEPS_TO_JUDGE} steps, the watched "
                "controller never took two different actions in one state"
            )
