"""One pass over a log, which checks every row and finds what the settings leave out."""

from collections import Counter
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from dacnode.errors import InputError
from dacnode.learning.agent import check_outcome
from dacnode.learning.observations import checked_mask, checked_observation
from dacnode.learning.outliers import without_outliers
from dacnode.learning.space import Action, Space, checked_action
from dacnode.settings.base import MAX_ACTIONS, MAX_PARAMETERS, MAX_STATES
from dacnode.settings.tasks import Log
from dacnode.tasks.declared import declared_actions, declared_space
from dacnode.tasks.exploration import varies_within_states
from dacnode.tasks.log_format import Header, Transition, read_log

_FINGERPRINTED_ROWS = 100  # so that a log may grow between runs
_SAMPLED_NUMBERS = 200_000


class Survey:
    """With `strays_count`, a stray reading stretches the bounds, as in edition 1."""

    def __init__(self, settings: Log, strays_count: bool) -> None:
        self.settings, self.path = settings, Path(settings.file)
        self.rows = self.unknown_probabilities = self.highest_state = 0
        self.endings = self.new_episodes = 0
        self._episode: object = None
        self.tried: Counter[tuple[int, int]] = Counter()
        self.offered: dict[int, list[int]] = {}
        self.actions_seen: set[int] = set()
        """Of a task with one discrete action."""
        self._action_varies = False
        self.opening: list[tuple[object, object, float]] = []
        self._header: Space | None = None
        self._widest: Space | None = None
        self._extremes: np.ndarray | None = None
        self._sample: list[np.ndarray] = []
        self._actions: list[Action] = []
        self._stride = 1
        for line, record in read_log(self.path):
            try:
                if isinstance(record, Header):
                    self._header = record.space
                else:
                    self._add(record)
            except InputError as error:
                raise InputError(f"{self.path}:{line}: {error}") from None
        if self._widest is None:
            raise InputError(f"{self.path} has no transitions")
        self.space: Space = self._narrowed(self._widest, strays_count)

    def explores(self) -> bool:
        """Whether the controller ever took different actions in much the same state."""
        if not self._action_varies or not (self.tried or self._sample):
            return self._action_varies
        if self.tried:
            return len({state for state, _ in self.tried}) < len(self.tried)
        return varies_within_states(np.array(self._sample), np.array(self._actions))

    def _add(self, step: Transition) -> None:
        space = self._widest = self._widest or self._widest_space(step)
        if not (isinstance(step.action, int) or self.settings.actions or self._header):
            raise InputError(
                f"the action is {step.action}, not a whole number. Declare `actions`: "
                "{low: ..., high: ...} for continuous ones, or a list of counts for several choices"
            )
        action = checked_action(space, step.action)
        check_outcome(None if step.forced else step.probability, step.reward, step.discount)
        checked_mask(space, step.mask)
        checked_mask(space, None if step.terminated else step.next_mask, bool(step.truncated))
        state, next_state = (checked_observation(space, x) for x in (step.state, step.next_state))
        if not space.states:
            self._add_reading(state, action)
        else:
            self.highest_state = max(self.highest_state, state, next_state)
            if step.mask is not None:
                self.offered[state] = list(map(int, step.mask))
        if isinstance(action, int):
            self.actions_seen.add(action)
            if space.states:
                self.tried[state, action] += not step.forced
        self.endings += step.terminated or step.truncated
        self.new_episodes += self.rows > 0 and step.episode != self._episode
        self._episode = step.episode
        self.unknown_probabilities += step.probability is None and not step.forced
        self.rows += 1
        if self.rows <= _FINGERPRINTED_ROWS:
            self.opening.append((step.state, step.action, step.reward))
        self._action_varies |= step.action != self.opening[0][1]

    def _add_reading(self, numbers: np.ndarray, action: Action) -> None:
        low, high = (numbers, numbers) if self._extremes is None else self._extremes
        self._extremes = np.array([np.minimum(low, numbers), np.maximum(high, numbers)])
        if self.rows % self._stride == 0:
            self._sample.append(numbers)
            self._actions.append(action)
            if len(self._sample) * numbers.size > _SAMPLED_NUMBERS:
                self._sample, self._stride = self._sample[::2], 2 * self._stride
                self._actions = self._actions[::2]

    def _widest_space(self, first: Transition) -> Space:
        """What the rows are checked against while the largest state and action are unknown."""
        settings, state = self.settings, first.state
        declared = settings.states or settings.size or settings.low or settings.features
        if settings.actions:
            actions = declared_actions(settings.actions)
        elif self._header is not None:
            actions = self._header.actions
        else:
            actions = len(first.mask or ()) or MAX_ACTIONS
        if self._header is not None and not declared:
            return replace(self._header, actions=actions)
        if isinstance(state, list) and state and isinstance(state[0], list):
            names = settings.features or [str(column) for column in range(len(state[0]))]
            return Space(len(state), features=tuple(names))
        if declared:
            return replace(declared_space(replace(settings, actions=1)), actions=actions)
        return (
            Space(actions, MAX_STATES)
            if isinstance(state, int)
            else Space(actions, size=len(state))
        )

    def _narrowed(self, space: Space, strays_count: bool) -> Space:
        if space.actions == MAX_ACTIONS and not self.settings.actions:
            space = replace(space, actions=max(2, max(self.actions_seen) + 1))
        if space.states == MAX_STATES and not self.settings.states:
            space = replace(space, states=self.highest_state + 1)
        if space.size and space.low is None and self._extremes is not None and not self._header:
            extremes = self._extremes
            if not strays_count:
                extremes = without_outliers(np.vstack([*self._sample, extremes]))[[0, -1]]
            low, high = map(tuple, extremes.tolist())
            space = replace(space, low=low, high=high)
        if isinstance(space.actions, int) and (space.states or 1) * space.actions > MAX_PARAMETERS:
            raise InputError(f"{self.path}: states × actions may be at most {MAX_PARAMETERS:,}")
        return space
