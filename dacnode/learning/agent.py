"""A learner's side of the conversation with any task that is stepped from Python."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.linear.behavior import Counted, Fitted
from dacnode.learning.linear.learner import Learner
from dacnode.learning.observations import MASKED, Mask, RowWriter
from dacnode.learning.space import Observation
from dacnode.settings.base import MAX_REWARD

Recorder = Callable[[dict[str, Any]], None]


class Agent:
    """Call `begin`, then `choose` and `observe` in turn. Bad input raises and changes nothing."""

    def __init__(self, learner: Learner, record: Recorder | None = None) -> None:
        self.learner = learner
        self.experience = learner.experience
        self.space = learner.layout.space
        self.record = record
        self.estimate: Counted | Fitted | None = None
        self.in_episode = False
        self._writer = RowWriter(learner.layout, learner.gibbs)
        self._row = 0
        self._seen: tuple[Observation, Mask] = None, None

    def begin(self, observation: Observation, mask: Mask = None, *, first: bool = True) -> None:
        """Starts an episode and cuts the traces. After a gap within one, pass `first=False`."""
        self._row = self._write(observation, mask)
        self.experience.begin(self._row, first)
        self.in_episode = True

    def choose(self) -> tuple[int, float]:
        """Returns an action for the latest observation, and its probability."""
        self._require_episode()
        return self.experience.choose(), self.experience.probability

    def observe(
        self,
        action: int,
        probability: float | None,
        reward: float,
        observation: Observation,
        mask: Mask = None,
        *,
        terminated: bool = False,
        truncated: bool = False,
        discount: float | None = None,
        forced: bool = False,
    ) -> None:
        """Learns from `action` and what followed it.

        A `probability` of None is estimated. A `forced` action is not credited to the policy.
        """
        self._require_episode()
        check_step(
            self.space.action_count, action, None if forced else probability, reward, discount
        )
        experience, before = self.experience, self._seen
        row = self._row
        forced = forced or bool(self._writer.arrays.forbidden[row, action] & MASKED)
        experience.evaluate()  # before the next mask is written: the state may repeat
        self._row = self._write(observation, None if terminated else mask)
        if self.record is not None:
            optional = {"probability": probability, "mask": before[1], "next_mask": self._seen[1]}
            optional |= {"discount": discount, "forced": forced or None}
            self.record(
                {"episode": experience.episodes, "state": before[0], "action": int(action)}
                | {"reward": float(reward), "next_state": self._seen[0]}
                | {"terminated": bool(terminated), "truncated": bool(truncated)}
                | {key: value for key, value in optional.items() if value is not None}
            )
        if forced:
            probability = 0.0
        elif probability is None:
            probability = self._estimated(row, action)
        if discount is None:
            discount = experience.discount_at(self._row)
        experience.learn(action, probability, reward, 0.0 if terminated else discount, self._row)
        if terminated or truncated:
            experience.end()
            self.in_episode = False

    def _write(self, observation: Observation, mask: Mask) -> int:
        row = self._writer.write(observation, mask, self.experience.next_slot())
        if self.record is not None:  # copies: an environment may reuse its arrays
            flags = None if mask is None else np.asarray(mask, bool).astype(int).tolist()
            self._seen = np.asarray(observation).tolist(), flags
        return row

    def _estimated(self, row: int, action: int) -> float:
        if self.estimate is None:
            space = self.space
            self.estimate = (
                Counted(np.zeros((space.states, space.action_count)))
                if space.states
                else Fitted(self._writer.arrays, self.learner.layout.size)
            )
        return self.estimate.probability(row, action)

    def _require_episode(self) -> None:
        if not self.in_episode:
            raise InputError("no episode is under way; call begin() first")


def check_step(
    actions: int, action: int, probability: float | None, reward: float, discount: float | None
) -> None:
    if not 0 <= action < actions:
        raise InputError(f"action {action} is outside 0 to {actions - 1}")
    if probability is not None and not 0 < probability <= 1:
        raise InputError(f"the probability must be above 0 and at most 1, not {probability}")
    if not abs(reward) <= MAX_REWARD:
        raise InputError(f"the reward must be finite and within ±{MAX_REWARD:g}, not {reward}")
    if discount is not None and not 0 <= discount <= 1:
        raise InputError(f"the discount must be from 0 to 1, not {discount}")
