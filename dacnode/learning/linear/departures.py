"""How a linear node acts beside a baseline: as it does, until its own steps show a better way."""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.layout import RowArrays
from dacnode.learning.randomness import RandomNumbers

_LEAD = 4.0  # of the baseline's logit over the others, while nothing is known to be better
_UNTRIED_LAG = 7.0
_FEWEST_TRIES, _STANDARD_ERRORS = 8, 2.5
_FEWEST_DEPARTURES = 30
_SLOWEST = 1e-4
_FIRST_SHARE, _HALVED_AFTER, _LEAST_SHARE = 0.15, 1000, 0.01


class Departures:
    """The evidence for leaving the baseline, by parameter of the actor.

    With a table, that is the mean and spread of each action's one-step returns. Other features
    lump states together, so there it is only how often they have seen the baseline left.
    """

    def __init__(
        self, rows: RowArrays, parameters: Floats, tabular: bool, temperature: float, most: float
    ) -> None:
        """`most` is the largest share of steps that may be trials."""
        self._most = most
        self._rows, self._parameters, self._tabular = rows, parameters, tabular
        self._lead = _LEAD * temperature
        self.evidence = np.zeros((5, len(parameters)))
        """All that a checkpoint has to keep."""
        self._tries, self._weights, self._sums, self._squares, self._advised = self.evidence
        self.probability, self._advice = 1.0, -1

    def choose(
        self, row: int, advice: int, forbidden: np.ndarray, boldness: float, random: RandomNumbers
    ) -> int:
        index = self._rows.actor_index[row]
        self._advice = advice
        if self._tabular:
            self._advised[index[:, 0]] = np.arange(len(index)) == advice
        chosen = self._restrain(row, advice, forbidden)
        chosen = chosen if boldness else advice
        others = [each for each in np.flatnonzero(forbidden == 0).tolist() if each != chosen]
        tries = self._tries[index].mean(1).sum()
        share = boldness * min(
            self._most, max(_LEAST_SHARE, _FIRST_SHARE / (1 + tries / _HALVED_AFTER))
        )
        if not others or random.uniform() >= share:
            self.probability = 1 - share * bool(others)
            return chosen
        self.probability = share / len(others)
        return int(others[int(random.uniform() * len(others))])

    def count(self, row: int, action: int, outcome: float) -> None:
        """`outcome` is the reward and the discounted value of what followed."""
        index = self._rows.actor_index[row]
        if not self._tabular:
            self._tries[index[action]] += action != self._advice
            return
        # All of a state's actions forget together, so that they are compared on one critic.
        state = index[:, 0]
        self.evidence[1:4, state] *= 1 - max(_SLOWEST, 2 / (self._tries[state].sum() + 3))
        self.evidence[:4, state[action]] += 1, 1, outcome, outcome**2

    def restrain_all(self) -> None:
        """A table may have drifted since each state's last visit."""
        if self._tabular:
            none = np.zeros(self._rows.actor_index.shape[1], np.uint8)
            for row, advice in np.argwhere(self._advised[self._rows.actor_index[:, :, 0]]).tolist():
                self._restrain(row, advice, none)

    def _restrain(self, row: int, advice: int, forbidden: np.ndarray) -> int:
        """Returns the action that the evidence allows, and holds the policy to that evidence."""
        index, value = self._rows.actor_index[row], self._rows.actor_value[row]
        logits = np.where(forbidden, -np.inf, (self._parameters[index] * value).sum(1))
        earned = self._earned(index, advice) & (forbidden == 0)
        earned[advice] = True
        chosen = int(np.where(earned, logits, -np.inf).argmax())
        for action in np.flatnonzero(~earned & (logits > logits[chosen] - self._lead)):
            pair = [chosen, action]
            touched, where = np.unique(index[pair], return_inverse=True)
            direction = np.bincount(where.ravel(), (value[pair] * [[1], [-1]]).ravel())
            shortfall = self._lead - self._parameters[touched] @ direction
            if shortfall > 0 and direction.any():
                self._parameters[touched] += shortfall / (direction @ direction) * direction
        return chosen

    def _earned(self, index: np.ndarray, advice: int) -> np.ndarray:
        if not self._tabular:
            return np.asarray(self._tries[index].mean(1) >= _FEWEST_DEPARTURES)
        tries, weights, sums, squares = self.evidence[:4, index[:, 0]]
        weights = np.maximum(weights, 1e-9)
        means = sums / weights
        variances = np.maximum(squares / weights - means**2, 0)
        variances = np.maximum(variances, variances[advice]) / weights
        errors = np.sqrt(variances + variances[advice])
        tried = np.minimum(tries, tries[advice]) >= _FEWEST_TRIES
        return np.asarray(tried & (means - means[advice] > _STANDARD_ERRORS * errors))


def behind_the_tried(
    parameters: Floats, rows: RowArrays, untried: np.ndarray, temperature: float
) -> Floats:
    """A table's parameters, with the actions that a watched controller never tried put last.

    One that is ahead stays there: only a neighbour that has seen it tried can have put it there.
    """
    logits = (parameters[rows.actor_index] * rows.actor_value).sum(2)
    best = np.where(untried, -np.inf, logits).max(1, keepdims=True)
    behind = untried & (logits <= best)
    lead = logits - best
    lead += _UNTRIED_LAG * temperature
    excess = np.maximum(0, lead)
    lowered = parameters.copy()
    lowered[rows.actor_index[:, :, 0][behind]] -= excess[behind]
    return lowered
