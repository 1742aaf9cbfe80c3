"""What a plant reports after an action, and how an agent learns from it."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from dacnode.errors import InputError
from dacnode.learning.agent import Agent, check_outcome
from dacnode.learning.observations import checked_mask, checked_observation
from dacnode.learning.space import Action, Space, checked_action
from dacnode.settings.base import ActionNumber, Probability, Reward
from dacnode.settings.plants import Mode
from dacnode.settings.position import Point, Position, point_of

Chance = Annotated[float, Meta(gt=0, le=1)]
PlainAction = ActionNumber | float | list[int | float]
Warn = Callable[[str], None]
_STEPS_TO_JUDGE = 1000  # whether a watched controller explores


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An observation, and all that a plant says about the step that led to it."""

    state: int | list[float | list[float | None] | None]
    mask: list[bool | Annotated[int, Meta(ge=0, le=1)]] | None = None
    reward: Reward | None = None
    terminated: bool = False
    truncated: bool = False
    discount: Probability | None = None
    action: PlainAction | None = None
    probability: Chance | None = None
    forced: bool = False
    position: Position | None = None

    @property
    def ends(self) -> bool:
        return self.terminated or self.truncated


def plain(value: Any) -> Any:
    """An array or a scalar of numpy's, as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} is not a number or a list of numbers")
    return value.tolist()


def checked_position(position: Any) -> Point:
    try:
        return point_of(msgspec.convert(msgspec.to_builtins(position, enc_hook=plain), Position))
    except (msgspec.ValidationError, TypeError) as error:
        wanted = "up to three numbers in metres, or `latitude` and `longitude`"
        raise InputError(f"a position must be {wanted}: {error}") from None


def check_follows(seen: Reading, mode: Mode, may_lack: bool = False) -> None:
    """What a reading needs if it follows an action."""
    if seen.reward is None and not may_lack:
        raise InputError("every step after an episode's start needs a finite `reward`")
    if seen.action is None and (mode != "lockstep" or seen.forced):
        when = "with `forced`" if mode == "lockstep" else f"in {mode} mode"
        raise InputError(f"{when}, a step needs `action`: the one that was applied")


def check_values(seen: Reading, space: Space, may_lack: bool = False) -> None:
    checked_observation(space, seen.state, may_lack)
    if not seen.terminated:
        checked_mask(space, seen.mask, may_be_empty=seen.truncated)
    if seen.action is not None:
        checked_action(space, seen.action)
    check_outcome(seen.probability, seen.reward or 0, seen.discount)


class PlantAgent:
    """Hands a plant's readings to an `Agent`. In shadow mode it only watches."""

    def __init__(self, agent: Agent, mode: Mode, warn: Warn = lambda text: None) -> None:
        self.agent, self.mode, self._warn = agent, mode, warn
        self._state: int | None = None
        self._watched_steps = 0
        self._first_actions: dict[int | None, PlainAction | None] = {}
        self._varies = False

    def begin(self, seen: Reading, first: bool = True) -> None:
        check_values(seen, self.agent.space, self.agent.may_lack)
        if seen.ends:
            self.agent.in_episode = False
        else:
            self.agent.begin(
                seen.state, seen.mask, first=first, applied=None if first else seen.action
            )
        self._note(seen)

    def act(self) -> Action:
        """None when the plant is to act by itself, or not at all."""
        return self.agent.act() if self.agent.in_episode and self.mode != "shadow" else None

    def observe(self, seen: Reading) -> None:
        check_follows(seen, self.mode, self.agent.may_lack)
        self.agent.observe(
            seen.reward,
            seen.state,
            seen.mask,
            terminated=seen.terminated,
            truncated=seen.truncated,
            discount=seen.discount,
            action=seen.action,
            probability=seen.probability,
            forced=seen.forced,
        )
        if self.mode == "shadow" and seen.probability is None and not seen.forced:
            self._watch(seen.action)
        self._note(seen)

    def _note(self, seen: Reading) -> None:
        state = self.agent.observation
        self._state = state if isinstance(state, int) else None
        if seen.position is not None:
            self.agent.position = point_of(seen.position)

    def _watch(self, action: PlainAction | None) -> None:
        self._watched_steps += 1
        if self._watched_steps == 1 and self.agent.learner.needs_probabilities:
            self._warn("the watched controller reports no probabilities, so they are estimated")
        if self._watched_steps <= _STEPS_TO_JUDGE:
            self._varies |= self._first_actions.setdefault(self._state, action) != action
        if self._watched_steps == _STEPS_TO_JUDGE and not self._varies:
            self._warn(
                f"too little exploration to learn from: in {_STEPS_TO_JUDGE} steps, the watched "
                "controller never took two different actions in one state. The policy stays with it"
            )
