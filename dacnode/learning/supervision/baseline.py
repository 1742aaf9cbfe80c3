"""The controller that a plant already has."""

from collections.abc import Callable

import numpy as np

from dacnode.errors import InputError, RunError, describe_failure
from dacnode.learning.encoding import Encoding
from dacnode.learning.names import Names, named, places_of
from dacnode.learning.policy import Policy
from dacnode.learning.space import Action, Continuous, Observation, Space, checked_action

Rule = Callable[[Observation], Action]
_MOST_FAILURES = 10  # in a row


class Baseline:
    """Ask it once a step, in charge or not, so that a rule with a memory keeps up."""

    def __init__(
        self, controller: Rule | Policy, space: Space, encoding: Encoding | None, names: Names
    ) -> None:
        self._names, self._places = names, places_of(names.inputs or ())
        self._controller, self._space, self._encoding = controller, space, encoding
        self.failures = 0
        self.last_failure = ""
        self._in_a_row = 0

    def advise(
        self, observation: Observation, filled: Observation, forbidden: bytes | None, last: Action
    ) -> Action:
        """`filled` is `observation` with each missing reading at its last known value.

        A rule that cannot cope with a missing reading is given those. If it fails even then, the
        `last` action stays for a few steps.
        """
        if isinstance(self._controller, Policy):
            return self._controller.choose(self._controller.nearest_familiar(filled), forbidden)
        for seen in (observation,) if filled is observation else (observation, filled):
            try:
                action = self._ask(self._controller, seen, forbidden)
            except Exception as error:  # the rule is the user's own code
                self.last_failure = f"the baseline failed at {seen}: {describe_failure(error)}"
            else:
                self._in_a_row = 0
                return action
        self.failures += 1
        self._in_a_row += 1
        if last is None or self._in_a_row > _MOST_FAILURES or (forbidden and forbidden[last]):
            raise RunError(self.last_failure)
        return last

    def _ask(self, rule: Rule, seen: Observation, forbidden: bytes | None) -> Action:
        encoding, actions = self._encoding, self._space.actions
        seen = seen if isinstance(seen, int) else seen.copy()
        seen = named(seen, self._places) if self._places else seen
        action = rule(seen) if encoding is None else rule(encoding.own_observation(seen))
        if isinstance(action, (bool, np.bool_)):  # as from `return temperature < 20`
            action = int(action)
        action = (encoding or self._names).action(action)
        if isinstance(actions, Continuous) and np.size(action) == len(actions.low):
            action = np.clip(np.ravel(action), actions.low, actions.high)  # as an actuator would
        action = checked_action(self._space, action)
        if forbidden and forbidden[action]:
            raise InputError(f"it chose action {action}, which the mask forbids")
        return action
