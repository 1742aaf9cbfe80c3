"""The one way in for steps from outside: it checks them, records them, and hands them on."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.arrays import restore
from dacnode.learning.learner import FORCED, UNKNOWN, USUAL, Learner
from dacnode.learning.observations import Mask, checked_mask, checked_observation
from dacnode.learning.screen import OutlierScreen
from dacnode.learning.space import Action, Observation, checked_action, same_action
from dacnode.learning.supervision.safeguards import Safeguards
from dacnode.learning.supervision.supervisor import Supervisor
from dacnode.settings.base import MAX_REWARD
from dacnode.settings.position import Point

if TYPE_CHECKING:
    from dacnode.learning.policy import Policy

Recorder = Callable[[dict[str, Any]], None]
_MISSING = float("nan")
_MAX_REWARD = MAX_REWARD  # the C copy


class Agent:
    """Call `begin`, then `act` and `observe` in turn. Bad input raises and changes nothing."""

    def __init__(
        self,
        learner: Learner,
        record: Recorder | None = None,
        supervisor: Supervisor | None = None,
        warn: Callable[[str, str], None] = lambda event, text: None,
    ) -> None:
        self.learner, self.space, self.progress = learner, learner.space, learner.progress
        self.record = record
        self._screen = OutlierScreen(self.space, warn)
        self.supervisor = supervisor or Supervisor(learner, Safeguards(), 0)
        self.may_lack = self.supervisor.baseline is not None
        """Whether readings and rewards may be missing."""
        self.before_acting: Callable[[], None] | None = None
        self._supervised = self.supervisor.needed
        self.in_episode = False
        self.forced_steps = 0
        self.probability: float | None = None
        """That of the last action from `act`. A continuous one has none."""
        self._chosen: Action = None
        self.observation: Observation = None
        self.applied: Action = None
        """The latest of each."""
        self.position: Point | None = None
        """Where its plant last said that it was."""
        self._forbidden: bytes | None = None

    @property
    def wants_every_step(self) -> bool:
        """If not, a source that needs no checking may step the learner itself."""
        return self.record is not None or self.supervisor.needed

    @property
    def outliers(self) -> int:
        return self._screen.outliers

    def arrays(self) -> dict[str, np.ndarray]:
        return self._screen.arrays()

    def restore(self, saved: dict[str, bytes]) -> None:
        restore(self.arrays(), saved)

    def pin(self, policy: Policy | None, sample: bool = False) -> None:
        """From the next action on, `policy` acts in the learner's place. None ends that."""
        self.supervisor.pin(policy, sample)

    def begin(
        self,
        observation: Observation,
        mask: Mask = None,
        *,
        first: bool = True,
        applied: Action = None,
    ) -> None:
        """Starts an episode. After a gap within one, pass `first=False`, and what was `applied`."""
        space = self.space
        seen = checked_observation(space, observation, self.may_lack), checked_mask(space, mask)
        if applied is not None:
            self.supervisor.keep(checked_action(space, applied))
        self.observation, self._forbidden = seen
        self._screen.begin(seen[0], self.progress.steps)
        if first:
            self.progress.begin_episode()
        self._supervised = self.supervisor.needed
        (self.supervisor if self._supervised else self.learner).begin(*seen, first)
        self.in_episode, self._chosen = True, None

    def act(self) -> Action:
        """Returns an action for the latest observation."""
        self._require_episode()
        if self.before_acting is not None:
            self.before_acting()
        if self._supervised != self.supervisor.needed:
            self.begin(self.observation, _allowed(self._forbidden), first=False)
        chooser = self.supervisor if self._supervised else self.learner
        chosen = self._chosen = chooser.act()
        probability = chooser.probability
        self.probability = None if probability == UNKNOWN else float(probability)
        return chosen if isinstance(chosen, int) else chosen.copy()  # the caller may write to it

    def observe(
        self,
        reward: float | None,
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
        paid = _MISSING if reward is None and self.may_lack else _number(reward)
        lacks_reward = self.may_lack and paid != paid
        check_outcome(None if forced else probability, 0.0 if lacks_reward else paid, discount)
        seen = checked_observation(space, observation, self.may_lack)
        forbidden = None if terminated else checked_mask(space, mask, truncated)

        if self.record is not None and not (self.may_lack and _lacks(self.observation, paid, seen)):
            step = {"episode": self.progress.episodes, "state": _plain(self.observation)}
            step |= {"action": _plain(applied), "reward": paid, "next_state": _plain(seen)}
            step |= {"terminated": bool(terminated), "truncated": bool(truncated)}
            optional = {"probability": None if forced else probability}
            optional |= {"mask": _allowed(self._forbidden), "next_mask": _allowed(forbidden)}
            optional |= {"discount": discount, "forced": bool(forced) or None}
            self.record(step | {key: value for key, value in optional.items() if value is not None})
        chance = FORCED if forced else UNKNOWN if probability is None else probability
        if not self._screen.admits(paid, terminated, seen, self.progress.steps):
            paid, lacks_reward = _MISSING, True
        discount = 0.0 if terminated else USUAL if discount is None else discount
        if lacks_reward and not self._supervised:
            if not (terminated or truncated):
                self.learner.begin(seen, forbidden, False)
        elif not self._supervised:
            taken = applied if chosen is None else chosen
            self.learner.observe(taken, chance, paid, discount, seen, forbidden)
        else:
            if chosen is None:
                self.supervisor.watch(applied, chance)
            ends = terminated or truncated
            self.supervisor.observe(applied, forced, paid, discount, seen, forbidden, ends)
        self.progress.count_step(self.progress.mean_reward if lacks_reward else paid)
        self.observation, self._forbidden, self._chosen = seen, forbidden, None
        self.applied = applied
        self.forced_steps += bool(forced)
        if terminated or truncated:
            self.progress.end_episode()
            self.in_episode = False

    def _require_episode(self) -> None:
        if not self.in_episode:
            raise InputError("no episode is under way; call begin() first")


def check_outcome(probability: float | None, reward: float, discount: float | None) -> None:
    if probability is not None and not 0 < probability <= 1:
        raise InputError(f"the probability must be above 0 and at most 1, not {probability}")
    if not abs(reward) <= _MAX_REWARD:
        raise InputError(f"the reward must be finite and within ±{MAX_REWARD:g}, not {reward}")
    if discount is not None and not 0 <= discount <= 1:
        raise InputError(f"the discount must be from 0 to 1, not {discount}")


def _number(reward: Any) -> float:
    """An environment may give its reward as an array of one number."""
    if isinstance(reward, float):
        return reward
    try:
        return float(reward.item() if isinstance(reward, np.ndarray) else reward)
    except (TypeError, ValueError, OverflowError):  # fmt: skip
        raise InputError(f"the reward must be one number, not {reward!r:.60}") from None


def _lacks(*values: Any) -> bool:
    return any(np.isnan(value).any() for value in values)


def _plain(value: Any) -> Any:
    return value if isinstance(value, int) else value.tolist()


def _allowed(forbidden: bytes | None) -> Any:
    return None if forbidden is None else [1 - flag for flag in forbidden]
