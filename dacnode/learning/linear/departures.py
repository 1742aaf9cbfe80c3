"""How a linear node acts beside a baseline: as it does, until its own steps show a better way."""

import math

import numpy as np

from dacnode.basics import Items
from dacnode.learning.linear.gibbs import Gibbs
from dacnode.learning.randomness import RandomNumbers

_LEAD = 4.0  # of the baseline's logit over the others, while nothing is known to be better
_FEWEST_TRIES, _STANDARD_ERRORS = 8, 2.5
_FEWEST_DEPARTURES = 30
_SLOWEST = 1e-4
_FIRST_SHARE, _HALVED_AFTER, _LEAST_SHARE = 0.15, 1000, 0.01


class Departures:
    """The evidence for leaving the baseline, by parameter of the actor.

    With a table, that is the mean and spread of each action's one-step returns. Other features
    lump states together, so there it is only how often they have seen the baseline left.
    """

    def __init__(self, gibbs: Gibbs, tabular: bool, temperature: float, most: float) -> None:
        """`most` is the largest share of steps that may be trials."""
        self._gibbs, self._tabular, self._most = gibbs, tabular, most
        self._index: Items = gibbs.actor_index
        self._lead = _LEAD * temperature
        self.evidence: Items = np.zeros((5, len(gibbs.parameters)))
        """All that a checkpoint has to keep."""
        self._tries, self._weights, self._sums, self._squares, self._advised = self.evidence
        self._logits: Items = np.zeros(gibbs.actions)
        self._earned = np.zeros(gibbs.actions, np.uint8)
        self.probability, self._advice = 1.0, -1

    def choose(self, row: int, advice: int, boldness: float, random: RandomNumbers) -> int:
        """Among the actions that the `Gibbs` does not forbid."""
        forbidden, tries = self._gibbs.forbidden, 0.0
        self._advice = advice
        chosen = self._restrain(row, advice, forbidden)
        chosen = chosen if boldness else advice
        others = []
        for action in range(self._gibbs.actions):
            tries += self._mean_tries(row, action)
            if self._tabular:
                self._advised[self._index[row, action, 0]] = action == advice
            if action != chosen and not forbidden[action]:
                others.append(action)
        usual = max(_LEAST_SHARE, _FIRST_SHARE / (1 + tries / _HALVED_AFTER))
        share = boldness * min(self._most, usual)
        if not others or random.uniform() >= share:
            self.probability = 1 - share if others else 1.0
            return chosen
        self.probability = share / len(others)
        return others[int(random.uniform() * len(others))]

    def count(self, row: int, action: int, outcome: float) -> None:
        """`outcome` is the reward and the discounted value of what followed."""
        index = self._index
        if not self._tabular:
            for at in {index[row, action, k] for k in range(index.shape[2])}:
                self._tries[at] += action != self._advice
            return
        tries = 0.0
        for each in range(index.shape[1]):
            tries += self._tries[index[row, each, 0]]
        # All of a state's actions forget together, so that they are compared on one critic.
        kept = 1 - max(_SLOWEST, 2 / (tries + 3))
        for each in range(index.shape[1]):
            at = index[row, each, 0]
            self._weights[at] *= kept
            self._sums[at] *= kept
            self._squares[at] *= kept
        at = index[row, action, 0]
        self._tries[at] += 1
        self._weights[at] += 1
        self._sums[at] += outcome
        self._squares[at] += outcome * outcome

    def restrain_all(self) -> None:
        """A table may have drifted since each state's last visit."""
        if self._tabular:
            none = np.zeros(self._gibbs.actions, np.uint8)
            advised = np.asarray(self._advised)[np.asarray(self._index)[:, :, 0]]
            for row, advice in np.argwhere(advised).tolist():
                self._restrain(row, advice, none)

    def _restrain(self, row: int, advice: int, forbidden: Items) -> int:
        """Returns the action that the evidence allows, and holds the policy to that evidence."""
        logits, earned, chosen = self._logits, self._earned, -1
        for action in range(self._gibbs.actions):
            logits[action] = -1e300 if forbidden[action] else self._logit(row, action)
            allowed = not forbidden[action] and self._has_earned(row, action, advice)
            earned[action] = allowed or action == advice
            if earned[action] and (chosen < 0 or logits[action] > logits[chosen]):
                chosen = action
        for action in range(self._gibbs.actions):
            if not earned[action] and logits[action] > logits[chosen] - self._lead:
                self._put_behind(row, action, chosen)
        return chosen

    def _put_behind(self, row: int, action: int, chosen: int) -> None:
        """By the smallest change of the weights that gives `chosen` its lead."""
        gibbs = self._gibbs
        direction: dict[int, float] = {}
        for each, sign in (chosen, 1.0), (action, -1.0):
            for k in range(self._index.shape[2]):
                at = self._index[row, each, k]
                direction[at] = direction.get(at, 0.0) + sign * gibbs.actor_value[row, each, k]
        shortfall = self._lead - (self._logit(row, chosen) - self._logit(row, action))
        square = sum([slope * slope for slope in direction.values()])
        if shortfall > 0 and square > 0:
            for at, slope in direction.items():
                gibbs.parameters[at] += shortfall / square * slope

    def _logit(self, row: int, action: int) -> float:
        gibbs, total = self._gibbs, 0.0
        for k in range(self._index.shape[2]):
            value = gibbs.actor_value[row, action, k]
            total += gibbs.parameters[self._index[row, action, k]] * value
        return total

    def _mean_tries(self, row: int, action: int) -> float:
        total = 0.0
        for k in range(self._index.shape[2]):
            total += self._tries[self._index[row, action, k]]
        return float(total / self._index.shape[2])

    def _has_earned(self, row: int, action: int, advice: int) -> bool:
        if not self._tabular:
            return self._mean_tries(row, action) >= _FEWEST_DEPARTURES
        own, advised = self._index[row, action, 0], self._index[row, advice, 0]
        if min(self._tries[own], self._tries[advised]) < _FEWEST_TRIES:
            return False
        variance = self._variance(advised)
        error = math.sqrt(
            max(self._variance(own), variance) / self._weight(own)
            + variance / self._weight(advised)
        )
        return self._mean(own) - self._mean(advised) > _STANDARD_ERRORS * error

    def _weight(self, at: int) -> float:
        return float(max(self._weights[at], 1e-9))

    def _mean(self, at: int) -> float:
        return float(self._sums[at] / self._weight(at))

    def _variance(self, at: int) -> float:
        return float(max(self._squares[at] / self._weight(at) - self._mean(at) ** 2, 0.0))
