"""The one way in for steps from outside: it checks them, settles the action, and records them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.learner import FORCED, UNKNOWN, USUAL, Learner
from dacnode.learning.observations import Mask, checked_mask, checked_observation
from dacnode.learning.space import Action, Observation, checked_action, same_action
from dacnode.settings.base import MAX_REWARD

Recorder = Callable[[dict[str, Any]], None]


class Agent:
    """Call `begin`, then `act` and `observe` in turn. Bad input raises and changes nothing."""

    def __init__(self, learner: Learner, record: Recorder | None = None) -> None:
        self.learner, self.space, self.progress = learner, learner.space, learner.progress
        self.record = record
        self.in_episode = False
        self.forced_steps = 0
        self.probability: float | None = None
        """That of the last action from `act`. A continuous one has none."""
        self._chosen: Action = None
        self._observation: Observation = None
        self._forbidden: bytes | None = None

    def begin(self, observation: Observation, mask: Mask = None, *, first: bool = True) -> None:
        """Starts an episode. After a gap within one, pass `first=False`."""
        seen = checked_observation(self.space, observation), checked_mask(self.space, mask)
        self._observation, self._forbidden = seen
        if first:
            self.progress.begin_episode()
        self.learner.begin(*seen, first)
        self.in_episode, self._chosen = True, None

    def act(self) -> Action:
        """Returns an action for the latest observation."""
        self._require_episode()
        chosen = self._chosen = self.learner.act()
        probability = self.learner.probability
        self.probability = None if probability == UNKNOWN else probability
        return chosen if isinstance(chosen, int) else chosen.copy()  # the caller may write to it

    def observe(
        self,
        reward: float,
        observation: Observation,
        mask: Mask = None,
        *,
        terminated: bool = False,
        truncated: bool = False,
        discount: float | None = None,
        action: Action = None,
        probability: float | None = None,
        forced: bool = False,
    ) -> None:
        """Learns from what followed the last action.

        `action` is the one applied, if that may not be the one from `act`. One that replaces the
        agent's own, or that the mask forbade, is forced: it counts as the task's doing. If the
        agent did not act, `probability` is that of `action` under the controller that did.
        """
        self._require_episode()
        space, chosen = self.space, self._chosen
        if action is None and chosen is None:
            raise InputError("call act() first, or say which action was taken")
        applied = chosen if action is None else checked_action(space, action)
        if chosen is not None:
            probability = self.probability
            forced = forced or not (action is None or same_action(space, applied, chosen))
        forced = forced or bool(self._forbidden and self._forbidden[applied])
        reward = _number(reward)
        check_outcome(None if forced else probability, reward, discount)
        seen = checked_observation(space, observation)
        forbidden = None if terminated else checked_mask(space, mask, may_be_empty=truncated)

        if self.record is not None:
            step = {"episode": self.progress.episodes, "state": _plain(self._observation)}
            step |= {"action": _plain(applied), "reward": reward, "next_state": _plain(seen)}
            step |= {"terminated": bool(terminated), "truncated": bool(truncated)}
            optional = {"probability": None if forced else probability}
            optional |= {"mask": _allowed(self._forbidden), "next_mask": _allowed(forbidden)}
            optional |= {"discount": discount, "forced": bool(forced) or None}
            self.record(step | {key: value for key, value in optional.items() if value is not None})
        self.learner.observe(
            applied if chosen is None else chosen,
            FORCED if forced else UNKNOWN if probability is None else probability,
            reward,
            0.0 if terminated else USUAL if discount is None else discount,
            seen,
            forbidden,
        )
        self._observation, self._forbidden, self._chosen = seen, forbidden, None
        self.forced_steps += forced
        if terminated or truncated:
            self.progress.end_episode()
            self.in_episode = False

    def _require_episode(self) -> None:
        if not self.in_episode:
            raise InputError("no episode is under way; call begin() first")


def check_outcome(probability: float | None, reward: float, discount: float | None) -> None:
    if probability is not None and not 0 < probability <= 1:
        raise InputError(f"the probability must be above 0 and at most 1, not {probability}")
    if not abs(reward) <= MAX_REWARD:
        raise InputError(f"the reward must be finite and within ±{MAX_REWARD:g}, not {reward}")
    if discount is not None and not 0 <= discount <= 1:
        raise InputError(f"the discount must be from 0 to 1, not {discount}")


def _number(reward: Any) -> float:
    """An environment may give its reward as an array of one number."""
    try:
        return float(reward.item() if isinstance(reward, np.ndarray) else reward)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the reward must be one number, not {reward!r:.60}") from None


def _plain(value: Any) -> Any:
    return value if isinstance(value, int) else value.tolist()


def _allowed(forbidden: bytes | None) -> Any:
    return None if forbidden is None else [1 - flag for flag in forbidden]
