"""Turns a plant's steps into a learner's decisions.

A decision lasts until the learner next has a say: through the steps for which its action is held,
and through any take-over that follows. The learner sees all that as one step, with the discounted
sum of its rewards. So it learns what leaving the envelope costs, and never counts on an action
that it would not be allowed to take.
"""

from dacnode.learning.learner import USUAL, Learner
from dacnode.learning.space import Action, Observation


class Decisions:
    """Call `look` before the learner chooses, then `open`, `add` for each step, and `close`."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self.action: Action = None
        """That of the open decision, if there is one."""
        self.steps = 0
        self._told, self._first = False, True

    def interrupt(self, first: bool) -> None:
        """Forgets the open decision, since its outcome is unknown. `first` starts an episode."""
        self.action, self._told, self._first = None, False, first

    def look(self, observation: Observation, forbidden: bytes | None) -> None:
        if not self._told:
            self._learner.begin(observation, forbidden, self._first)
            self._told, self._first = True, False

    def open(self, action: Action, probability: float) -> None:
        self.action, self.probability = action, probability
        self.steps, self._reward, self._discount, self._usual = 0, 0.0, 1.0, True

    def add(self, reward: float, discount: float, observation: Observation) -> None:
        self._told = False
        if self.action is not None:
            self._usual = discount == USUAL and not self.steps
            self._reward += self._discount * reward
            self._discount *= self._learner.discount(observation) if discount == USUAL else discount
            self.steps += 1

    def close(self, observation: Observation, forbidden: bytes | None) -> None:
        if self.action is not None and self.steps:
            outcome = self._reward, USUAL if self._usual else self._discount
            self._learner.observe(self.action, self.probability, *outcome, observation, forbidden)
            self._told = True
        self.action = None
