"""The one interface through which a node, its exchange and its sources of steps know a learner.

A learner trusts what it is given. `Agent` checks steps from outside, and `SharedVector` is the only
way in for a neighbour's values.
"""

import inspect
from typing import TYPE_CHECKING

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.progress import Progress
from dacnode.learning.shared import SharedVector
from dacnode.learning.space import Action, Observation, Space

if TYPE_CHECKING:
    from dacnode.learning.policy_file import PolicyFile

COMPILED = not inspect.isfunction(Progress.__init__)
USUAL = -1.0  # in place of a discount: the step has none of its own
FORCED, UNKNOWN = 0.0, -1.0  # in place of a probability


class Learner:
    """Call `begin`, then `act` and `observe` in turn. Skip `act` to learn from another's action.

    `forbidden` has a byte per action, and holds for that observation alone.
    """

    def __init__(self, space: Space, shared: SharedVector, progress: Progress) -> None:
        self.space, self.shared, self.progress = space, shared, progress
        self.probability = UNKNOWN
        """That of the last action from `act`."""
        self.needs_probabilities = False
        """Whether it has to estimate those of another controller's actions, if it is not told."""
        self.backlog = 0.0
        """How many calls to `practise` are due."""
        self.resting = False
        """Whether its actor is to take no steps for now."""
        self.boldness = 1.0
        """From 0 to 1: how freely `act_beside` may leave the advice."""
        self.sends_whole = True
        """Whether this round's message needs more than the brief part of `shared`."""
        self.stretch = 1
        """How many rounds' steps it can make use of in one, while a budget holds the round up."""
        self.overlap = 0
        """How far a node's steps may trail the fleet's and still count as taken alongside them.

        Without it, nodes whose plants step in turn would add their steps up.
        """

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        """Starts an episode, or with `first` false, picks one up after a gap."""
        raise NotImplementedError

    def act(self) -> Action:
        raise NotImplementedError

    def act_beside(self, advice: Action) -> Action:
        """In place of `act`. `advice` is the baseline's action, to be left only on evidence."""
        raise NotImplementedError

    def observe(
        self,
        action: Action,
        probability: float,
        reward: float,
        discount: float,
        observation: Observation,
        forbidden: bytes | None,
    ) -> None:
        """Takes in a step, which the caller then counts. `discount` is zero on termination."""
        raise NotImplementedError

    def discount(self, observation: Observation) -> float:
        """What `USUAL` stands for, on a step to `observation`."""
        raise NotImplementedError

    def expect(self, counts: Floats, untried: Floats) -> None:
        """Says, by state and action, what a log that is about to be replayed has and lacks."""

    def practise(self) -> bool:
        """Does one short piece of the learning that steps have left due. False if there is none."""
        return False

    def round_steps(self, fleet_steps: int) -> int:
        """How many steps make a round."""
        raise NotImplementedError

    def end_round(self, turn: int, fleet_steps: int, members: int, pace: float) -> None:
        """Brings `shared` up to date for publishing: turns w̄ into ŵ (eq. 20).

        `pace` is the share of a round's steps that the fleet has lately been taking in one. It is
        zero for a node that only relays. Raises `RunError` if the learner has diverged.
        """
        raise NotImplementedError

    def finite(self) -> bool:
        raise NotImplementedError

    def value(self) -> float:
        """The critic's estimate of the objective."""
        raise NotImplementedError

    def policy(self) -> PolicyFile:
        raise NotImplementedError

    def policy_table(self) -> Floats | None:
        """For numbered states and one discrete action: a row of probabilities per state."""
        raise NotImplementedError

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs besides `progress`. They may be the ones that it works on."""
        raise NotImplementedError

    def restore(self, saved: dict[str, bytes]) -> None:
        raise NotImplementedError
