"""A learnt policy by itself: saved, loaded, used frozen, or made the start of a new run."""

import os
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.fitting import rearranged
from dacnode.learning.linear.actor import LinearActor
from dacnode.learning.names import Names
from dacnode.learning.neural.actor import NeuralActor
from dacnode.learning.observations import Mask, checked_mask, checked_observation
from dacnode.learning.policy_file import PolicyFile, policy_in, read_policy
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Action, Observation, Space, describe_space


class Policy:
    """A learnt policy, frozen. Get one from `Policy.load`, a `Result` or an `EmbeddedNode`.

    It takes its environment's own observations, and returns that environment's own actions.
    """

    def __init__(self, stored: PolicyFile) -> None:
        self.stored = stored
        self.space = space = stored.space
        self.names = names = stored.names
        if len(names.inputs or ()) not in (0, space.size) or (
            names.actions and len(names.actions) != space.actions
        ):
            raise ValueError("its names do not fit its observations and actions")
        self.actor = LinearActor(stored) if stored.network is None else NeuralActor.load(stored)
        columns = space.actions if isinstance(space.actions, int) else 0
        self._never_offered = np.zeros((space.states or 0, columns), np.uint8)
        self._never_offered.flat[stored.masked] = 1
        self._familiar = None if stored.familiar is None else np.array(stored.familiar)
        if self._familiar is not None and self._familiar.shape != (2, space.size):
            raise ValueError("its familiar ranges do not fit its observations")
        self._random = RandomNumbers(int.from_bytes(os.urandom(8)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Policy:
        """Reads a policy file, or the policy that is in charge in a node's folder."""
        stored = read_policy(file := policy_in(Path(path)))
        try:
            return cls(stored)
        except (ValueError, IndexError) as error:
            raise InputError(f"{file} is not a whole dacnode policy: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as JSON, for `load` or `actor.initial`."""
        Path(path).write_bytes(msgspec.json.encode(self.stored))

    def shared_only(self) -> Policy:
        """The policy without its private part, to carry to another task."""
        return Policy(replace(self.stored, private=[0.0] * len(self.stored.private)))

    def fitted(self, space: Space, names: Names) -> Policy:
        """The same policy for a task with these names. Raises unless it can act on that task."""
        stored = rearranged(self.stored, names)
        if describe_space(stored.space) != describe_space(space):
            own, wanted = describe_space(stored.space), describe_space(space)
            raise InputError(f"the policy is for {own}, and the task has {wanted}")
        return self if stored == self.stored else Policy(stored)

    def probabilities(self, observation: Observation, mask: Mask = None) -> Floats:
        """The chance of each action. Only for a task with one discrete action."""
        if not isinstance(self.space.actions, int):
            raise InputError("only a task with one discrete action has probabilities; use act()")
        return self.actor.probabilities(*self._checked(observation, mask))

    def act(
        self,
        observation: Observation,
        mask: Mask = None,
        *,
        greedy: bool = False,
        random: np.random.Generator | None = None,
    ) -> Action:
        """The likeliest action if `greedy`, and otherwise one drawn from the policy."""
        draws = self._random if random is None else RandomNumbers(int(random.integers(2**63)))
        action = self.choose(*self._checked(observation, mask), None if greedy else draws)
        return (self.stored.encoding or self.names).own_action(action)

    def choose(
        self, seen: Observation, forbidden: bytes | None, random: RandomNumbers | None = None
    ) -> Action:
        """As `act`, for a checked observation, and with a plain action. Greedy with no `random`."""
        if forbidden is None and self.stored.masked:
            forbidden = self._never_offered[seen].tobytes()
        return self.actor.act(seen, forbidden, random)

    def nearest_familiar(self, seen: Observation) -> Observation:
        """Beyond the readings that it has seen, a network's choice is only a guess."""
        return seen if self._familiar is None else np.clip(seen, *self._familiar)

    def table(self) -> Floats:
        """A row of probabilities per state."""
        if not self._never_offered.size:
            raise InputError("only numbered states and one discrete action make a policy table")
        return self.actor.table(self._never_offered)

    def _checked(self, observation: Observation, mask: Mask) -> tuple[Observation, bytes | None]:
        observation = (self.stored.encoding or self.names).observation(observation)
        seen = checked_observation(self.space, observation)
        if mask is None and self.stored.masked:
            return seen, self._never_offered[seen].tobytes()
        return seen, checked_mask(self.space, mask)
