"""A saved linear policy, put back to work."""

import numpy as np
from msgspec.structs import replace

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.linear.layout import LinearLayout, RowArrays, canonical
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Observation
from dacnode.settings.learning import Actor, Critic


class LinearActor:
    """The Gibbs policy of a policy file. It trusts the observations that it is given."""

    def __init__(self, stored: PolicyFile) -> None:
        self._settings, space = stored.actor, stored.space
        self._temperature = stored.actor.temperature or 1.0
        self._layout = layout = LinearLayout(
            space, stored.actor, Critic(features=stored.actor.features)
        )
        self.features = layout.actor_map
        self._parameters = np.zeros(layout.size)
        self._parameters[layout.shared_actor.span] = stored.shared
        self._parameters[layout.private_actor.span] = stored.private
        self._gibbs = layout.gibbs(self._parameters, 1, self._temperature)
        self._rows = RowArrays.of(self._gibbs)

    def probabilities(self, observation: Observation, forbidden: bytes | None) -> Floats:
        row = observation
        if self._layout.space.states is None:
            row = 0
            self._layout.write(self._rows, slice(0, 1), observation[None])
        self._rows.forbidden[:] = 0 if forbidden is None else list(forbidden)
        self._gibbs.evaluate(row)
        return np.array(self._gibbs.chances)

    def act(
        self, observation: Observation, forbidden: bytes | None, random: RandomNumbers | None
    ) -> int:
        chances = self.probabilities(observation, forbidden)
        if random is None:
            return int(chances.argmax())
        ladder = chances.cumsum()
        return int(ladder.searchsorted(random.uniform() * ladder[-1], "right"))

    def table(self, forbidden: np.ndarray) -> Floats:
        return self._gibbs.table(forbidden)

    def weights(self) -> Floats:
        """For a task with no numbered states: a row per feature, and a column per action."""
        return np.asarray(sum(self._by_feature(self._parameters)))

    def _by_feature(self, parameters: Floats) -> list[Floats]:
        """The shared weights, and the private ones."""
        own, columns = self._layout, np.arange(self._layout.weights_per_feature)
        places = own.shared_at, own.private_at
        return [np.where(at[:, None] >= 0, parameters[at[:, None] + columns], 0) for at in places]

    def weights_for(self, layout: LinearLayout, actor: Actor, temperature: float) -> Floats:
        """This policy as parameters of another layout, which may share differently."""
        own = self._layout
        if _meaning(own, self._settings) != _meaning(layout, actor):
            raise InputError(
                "the policy has other observations, actions or features than this node"
            )
        columns = np.arange(own.weights_per_feature)
        shared, private = self._by_feature(self._parameters * temperature / self._temperature)
        split = (own.shared_at >= 0) & (own.private_at >= 0)
        splits = (layout.shared_at >= 0) & (layout.private_at >= 0)
        kept = (split & splits & (own.correction == layout.correction))[:, None]
        whole = np.where((split & (not own.correction))[:, None], shared, shared + private)
        corrects = (splits & layout.correction)[:, None]
        parameters = np.zeros(layout.size)
        for at, weights in (
            (layout.shared_at, np.where(kept, shared, whole)),
            (layout.private_at, np.where(kept, private, np.where(corrects, 0, whole))),
        ):
            parameters[at[at >= 0, None] + columns] = weights[at >= 0]
        return parameters


def _meaning(layout: LinearLayout, actor: Actor) -> tuple[object, ...]:
    space = replace(layout.space, actions=layout.weights_per_feature, first_state=0)
    return space, canonical(actor.features)
