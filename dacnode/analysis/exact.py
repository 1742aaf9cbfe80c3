"""Exact values of a finite task, by dynamic programming. Time limits and stops are ignored."""

from collections.abc import Sequence

import numpy as np

from dacnode.basics import Floats
from dacnode.tasks.model import Model

_MOST_DENSE_STATES = 1500
_MOST_SWEEPS = 20_000
_MOST_IMPROVEMENTS = 1000


class Exact:
    """Values are NaN where they do not exist, as for an undiscounted task that never ends."""

    def __init__(self, model: Model, discount: float | Sequence[float]) -> None:
        self.model = model
        self.states, self.actions = model.allowed.shape
        self._pair = model.state * self.actions + model.action
        discounts = np.broadcast_to(np.asarray(discount, float), self.states)
        self.onward = model.probability * discounts[model.next_state] * ~model.terminates
        """By outcome: its probability times the discount after it."""
        self.reward = self._by_pair(model.probability * model.reward)
        self._optimal: Floats | None = None

    def action_values(self, values: Floats) -> Floats:
        return self.reward + self._by_pair(self.onward * values[self.model.next_state])

    def chain(self, policy: Floats) -> Floats:
        """The discounted transition matrix under `policy`."""
        model, states = self.model, self.states
        flow = policy.ravel()[self._pair] * self.onward
        flows = np.bincount(model.state * states + model.next_state, flow, states**2)
        return np.asarray(flows, float).reshape(states, states)

    def values(self, policy: Floats) -> Floats:
        if self.states > _MOST_DENSE_STATES:
            return self._iterate(policy)
        try:
            values = np.linalg.solve(
                np.eye(self.states) - self.chain(policy), (policy * self.reward).sum(1)
            )
        except np.linalg.LinAlgError:
            return self._iterate(policy)
        return (
            values
            if np.abs(values).max() <= 1e13 * np.abs(self.reward).max()
            else self._iterate(policy)
        )

    def optimal_values(self) -> Floats:
        if self._optimal is None:
            self._optimal = (
                self._iterate(None) if self.states > _MOST_DENSE_STATES else self._improve()
            )
        return self._optimal

    def score(self, policy: Floats) -> float:
        return float(self.model.scored @ self.values(policy))

    def optimum(self) -> float:
        return float(self.model.scored @ self.optimal_values())

    def _by_pair(self, amounts: Floats) -> Floats:
        totals = np.bincount(self._pair, amounts, self.states * self.actions)
        return np.asarray(totals, float).reshape(self.states, -1)

    def _allowed_values(self, values: Floats) -> Floats:
        return np.where(self.model.allowed, self.action_values(values), -np.inf)

    def _improve(self) -> Floats:
        """Policy iteration. Only strict gains change the policy, so it stays one that ends."""
        allowed = self.model.allowed
        policy = allowed / allowed.sum(1, keepdims=True)
        for _ in range(_MOST_IMPROVEMENTS):
            values = self.values(policy)
            choices = self._allowed_values(values)
            gains = choices.max(1) > values + 1e-12 * np.abs(values).max()
            if not gains.any():
                break
            policy[gains] = np.eye(self.actions)[choices.argmax(1)[gains]]
        return values

    def _iterate(self, policy: Floats | None) -> Floats:
        values: Floats = np.zeros(self.states)
        for _ in range(_MOST_SWEEPS):
            before = values
            if policy is None:
                values = self._allowed_values(before).max(1)
            else:
                values = (policy * self.action_values(before)).sum(1)
            if np.abs(values - before).max() <= 1e-11 * np.abs(values).max():
                return np.asarray(values)
        return np.full(self.states, np.nan)


def gap(value: float, optimum: float) -> float:
    """The shortfall in percent of the optimum."""
    return 100 * (optimum - value) / abs(optimum) if optimum else float("nan")
