"""Where each parameter lives in a node's one flat array, and how an observation becomes a row.

    shared actor | shared critic | averages | potentials | private actor | its scales | critic

Everything before the private actor is what a node publishes.
"""

from typing import NamedTuple

import msgspec
import numpy as np

from dacnode.basics import Floats, digest
from dacnode.errors import SettingError
from dacnode.learning.linear.features import FeatureMap, Indices, feature_map
from dacnode.learning.linear.gibbs import Gibbs
from dacnode.learning.parameter_blocks import BlockLayout, ParameterBlock
from dacnode.learning.space import Space
from dacnode.settings.base import MAX_PARAMETERS
from dacnode.settings.learning import Actor, Critic, Features, Tabular

MAX_ROW_ENTRIES = 50_000_000
_ABSENT = -1


class LinearLayout(BlockLayout):
    """The blocks of a linear learner's parameters, from its task's space and its settings."""

    def __init__(
        self,
        space: Space,
        actor: Actor,
        critic: Critic,
        stabilized: bool = False,
        averages: int = 0,
    ) -> None:
        self.space = space
        state_features = _map(actor.features, space, "actor", "features")
        # With named features, the plant's rows are the actor's features.
        self.actor_map = state_features if space.features is None else None
        self.critic_maps = [_map(critic.features, space, "critic", "features")]
        if critic.private_features is not None:
            self.critic_maps += [_map(critic.private_features, space, "critic", "private_features")]
        self.appends_constant = not any(each.spans_constant for each in self.critic_maps)
        self.correction = actor.correction
        self.weights_per_feature = space.action_count if self.actor_map else 1
        self.actor_features = self.actor_map.size if self.actor_map else len(space.features or ())
        common = self.critic_maps[0].size + self.appends_constant + stabilized
        critic_size = common + sum(each.size for each in self.critic_maps[1:])
        if self.actor_features * self.weights_per_feature + critic_size > MAX_PARAMETERS:
            raise SettingError(f"a node may have at most {MAX_PARAMETERS:,} parameters", "actor")

        self._shared_states = _shared_states(actor, space)
        shared, private = self._feature_copies(actor)
        self.shared_actor = self._take(int(shared.sum()) * self.weights_per_feature)
        self.shared_critic = self._take(common * bool(critic.shared))
        self.averages = self._take(averages)
        self.potentials = self._take(self.shared_actor.size * stabilized)
        self.shared_size = self.size
        self.private_actor = self._take(int(private.sum()) * self.weights_per_feature)
        self.private_scales = self._take(self.private_actor.size * stabilized)
        self.private_critic = self._take(critic_size - self.shared_critic.size)
        self._common_start = (self.shared_critic if critic.shared else self.private_critic).start
        self.offset_at = self._common_start + common - 1 if stabilized else -1
        """A constant in every value, which spares the critic learning a large cost per step."""
        self._specific_start = self.private_critic.end - (critic_size - common)
        # By feature: its first weight in each block.
        self.shared_at = self._positions(shared, self.shared_actor)
        self.private_at = self._positions(private, self.private_actor)

        active = self.actor_map.width if self.actor_map else self.actor_features
        self.actor_width = active * (1 + self.correction)
        self.critic_width = sum(each.width for each in self.critic_maps) + self.appends_constant
        self.row_entries = space.action_count * self.actor_width + self.critic_width
        if (space.states or 1) * self.row_entries > MAX_ROW_ENTRIES:
            cause = f"states × actions × active features may be at most {MAX_ROW_ENTRIES:,}"
            raise SettingError(cause, "actor")
        self.fingerprint = self._fingerprint(actor, critic, shared)

    @property
    def shared_policy_size(self) -> int:
        return self.shared_actor.size

    @property
    def one_hot_actor(self) -> bool:
        return self.actor_map is not None and self.actor_map.one_hot

    @property
    def exact_actor(self) -> bool:
        return self.actor_map is not None and self.actor_map.tabular

    @property
    def exact_critic(self) -> bool:
        return any(each.tabular for each in self.critic_maps)

    def gibbs(self, parameters: Floats, rows: int, temperature: float) -> Gibbs:
        """For a finite task, with every state's row written. Otherwise with `rows` empty ones."""
        space = self.space
        widths = self.actor_width, self.critic_width
        gibbs = Gibbs(
            parameters,
            space.states or rows,
            space.action_count,
            *widths,
            self.offset_at,
            temperature,
        )
        if space.states:
            self.write(RowArrays.of(gibbs), slice(None), np.arange(space.states, dtype=float))
        return gibbs

    def write(self, arrays: RowArrays, rows: slice, observations: Floats) -> None:
        """Encodes a batch of observations into `rows`."""
        encoded = [each.encode(observations) for each in self.critic_maps]
        column = 0
        starts = self._common_start, self._specific_start
        for (index, value), start in zip(encoded, starts, strict=False):
            columns = slice(column, column := column + index.shape[1])
            arrays.critic_index[rows, columns] = index + start
            arrays.critic_value[rows, columns] = value
        if self.appends_constant:
            arrays.critic_index[rows, -1] = self._common_start + self.critic_maps[0].size
            arrays.critic_value[rows, -1] = 1

        if self.actor_map is None:
            index, value = np.arange(self.actor_features)[None], observations
        else:
            same = self.actor_map is self.critic_maps[0]
            index, value = encoded[0] if same else self.actor_map.encode(observations)
            value = value[:, None]
        shared, private = self.shared_at[index], self.private_at[index]
        if self._shared_states is not None:
            in_shared_state = self._shared_states[observations.astype(int)][:, None]
            shared = np.where(in_shared_state, shared, _ABSENT)
        if self.correction:
            shared, private = np.broadcast_arrays(shared, private)
            present = shared != _ABSENT
            first = np.hstack([np.where(present, shared, private), private])
            value = np.concatenate(np.broadcast_arrays(value * present[:, None], value), axis=2)
        else:
            first = np.where(shared != _ABSENT, shared, private)
        offsets = np.arange(self.weights_per_feature)[:, None]
        arrays.actor_index[rows] = np.maximum(first, 0)[:, None] + offsets
        arrays.actor_value[rows] = value

    def _positions(self, present: np.ndarray, block: ParameterBlock) -> Indices:
        first = block.start + (np.cumsum(present) - 1) * self.weights_per_feature
        return np.asarray(np.where(present, first, _ABSENT))

    def _feature_copies(self, actor: Actor) -> tuple[np.ndarray, np.ndarray]:
        """Which features have shared weights, and which have private ones."""
        shared = _shared_features(actor, self.space, self.actor_features)
        private = ~shared
        if self._shared_states is not None:
            assert self.actor_map is not None
            states = np.arange(len(self._shared_states), dtype=float)
            index, value = np.broadcast_arrays(*self.actor_map.encode(states))

            def used_in(chosen: np.ndarray) -> np.ndarray:
                used = np.zeros_like(shared)
                used[index[chosen][value[chosen] != 0]] = True
                return used

            shared &= used_in(self._shared_states)
            private = ~shared | used_in(~self._shared_states)
        return shared, private | actor.correction

    def _fingerprint(self, actor: Actor, critic: Critic, shared: np.ndarray) -> int:
        """Equal on two nodes when their published vectors mean the same."""
        space = self.space
        observed = space.states, space.size, space.low, space.high, space.features
        actor_part = self.shared_actor.size and (
            observed,
            canonical(actor.features),
            shared.tobytes(),
            self.weights_per_feature,
            actor.temperature,
            actor.bound,
        )
        critic_part = self.shared_critic.size and (observed, canonical(critic.features))
        return digest(self.shared_size, actor_part, critic_part)


class RowArrays(NamedTuple):
    """A `Gibbs`'s rows as numpy arrays."""

    actor_index: np.ndarray
    actor_value: np.ndarray
    critic_index: np.ndarray
    critic_value: np.ndarray
    forbidden: np.ndarray

    @classmethod
    def of(cls, gibbs: Gibbs) -> RowArrays:
        return cls(*(np.asarray(getattr(gibbs, name)) for name in cls._fields))


def canonical(features: Features | None) -> bytes:
    return msgspec.json.encode(None if features == Tabular() else features)


def _map(settings: Features | None, space: Space, *key: str) -> FeatureMap:
    try:
        return feature_map(settings, space)
    except SettingError as error:
        raise error.under(*key) from None


def _shared_states(actor: Actor, space: Space) -> np.ndarray | None:
    if actor.shared_states is None or (space.states is None and not actor.shared_states):
        return None
    if space.states is None:
        cause = "the task has no numbered states; use shared_features"
        raise SettingError(cause, "actor", "shared_states")
    chosen = np.zeros(space.states, bool)
    first, last = space.first_state, space.first_state + space.states - 1
    for number, state in enumerate(actor.shared_states):
        if not first <= state <= last:
            cause = f"there is no state {state}; the states are {first} to {last}"
            raise SettingError(cause, "actor", "shared_states", number)
        chosen[state - first] = True
    return chosen


def _shared_features(actor: Actor, space: Space, count: int) -> np.ndarray:
    if actor.shared_features is None:
        return np.full(count, actor.shared_states != [])
    chosen = np.zeros(count, bool)
    names = space.features or ()
    for number, feature in enumerate(actor.shared_features):
        position = names.index(feature) if feature in names else feature
        if isinstance(position, str) or position >= count:
            known = ", ".join(names) or f"0 to {count - 1}"
            cause = f"there is no feature {feature}; the features are {known}"
            raise SettingError(cause, "actor", "shared_features", number)
        chosen[position] = True
    return chosen
