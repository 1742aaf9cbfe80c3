"""One node's finite task, with the exact means of Algorithm 1's updates.

An episode's traces end with it. At a `stop` the last step still bootstraps, so there, and only
there, the actor's mean step depends on the critic.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from dacnode.analysis.exact import Exact
from dacnode.basics import Floats
from dacnode.learning.linear.layout import RowArrays
from dacnode.learning.parameter_blocks import ParameterBlock
from dacnode.tasks.model import Flags
from dacnode.topology.plan import LinearPlan

_LONGEST_SUMMED = 20_000


class LocalTask:
    """Actor weights are the shared ones, then the private. So are the critic's."""

    def __init__(self, plan: LinearPlan, exact: Exact) -> None:
        self.plan, self.exact, self.model = plan, exact, exact.model
        model, layout = self.model, plan.layout
        self.states, self.actions = model.allowed.shape
        self.pair = model.state * self.actions + model.action
        self.goes_on = ~(model.terminates | model.stops[model.next_state])
        """By outcome: whether the episode continues."""
        self.carried = exact.onward * self.goes_on
        """By outcome: its probability times what is left of a trace after it."""
        self._at_stop = exact.onward - self.carried
        self.uniform = model.allowed / model.allowed.sum(1, keepdims=True)
        self.visited = self.reachable(model.start > 0, self.goes_on)
        self.bootstraps = bool(self._at_stop[self.visited[model.state]].any())

        self._rows = RowArrays.of(layout.gibbs(np.zeros(layout.size), 1, 1.0))
        slots, place = self._packed(layout.shared_actor, layout.private_actor)
        self._index = place[self._rows.actor_index]
        self.size = len(slots)
        self.initial = np.zeros(self.size) if plan.initial is None else plan.initial[slots]

    @cached_property
    def critic_features(self) -> Floats:
        """Φ."""
        layout, rows = self.plan.layout, self._rows
        slots, place = self._packed(layout.shared_critic, layout.private_critic)
        return _dense(place[rows.critic_index], rows.critic_value, len(slots))

    def policy(self, weights: Floats) -> Floats:
        """Eq. 44."""
        logits = (weights[self._index] * self._rows.actor_value).sum(2) / self.plan.rule.temperature
        logits[~self.model.allowed] = -np.inf
        chances = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(chances / chances.sum(1, keepdims=True))

    def scores(self, policy: Floats) -> Floats:
        """Eq. 45, by state, action and weight."""
        features = _dense(self._index, self._rows.actor_value, self.size)
        return np.asarray(features - (policy[:, :, None] * features).sum(1, keepdims=True))

    def weights_in(self, states: Flags) -> np.ndarray:
        """The actor's weights that the policy uses in any of `states`."""
        return np.asarray(self._index[states][self._rows.actor_value[states] != 0])

    def states_using(self, weights: Flags) -> Flags:
        return np.asarray((weights[self._index] & (self._rows.actor_value != 0)).any((1, 2)))

    def behavior(self, policy: Floats) -> Floats:
        settings = self.plan.settings
        if settings.behavior is None:
            shift = (settings.exploration or 0) * (self.uniform - policy)
            return np.asarray(policy + shift)
        chances = np.array(settings.behavior, float) * self.model.allowed
        totals = chances.sum(1, keepdims=True)
        return np.asarray(np.divide(chances, totals, out=self.uniform.copy(), where=totals > 0))

    def kernel(self, by_pair: Floats, by_outcome: Floats) -> Floats:
        """A matrix from state to next state, which sums the product of both factors."""
        cells = self.model.state * self.states + self.model.next_state
        flow = by_pair.ravel()[self.pair] * by_outcome
        return np.asarray(np.bincount(cells, flow, self.states**2), float).reshape(self.states, -1)

    def reachable(self, origins: Flags, passable: Flags) -> Flags:
        """The states that some action leads to from `origins`, over the `passable` outcomes."""
        steps = self.kernel(self.uniform, self.model.probability * passable) > 0
        joined = np.pad(steps, (0, 1))
        joined[-1, :-1] = origins
        found = breadth_first_order(sparse.csr_matrix(joined), self.states, True, False)
        return np.isin(np.arange(self.states), found)

    def occupancy(self, behavior: Floats) -> tuple[Floats, float, float]:
        """The share of steps in each state, episodes a step, and how many the time limit cuts."""
        model = self.model
        chain = self.kernel(behavior, model.probability * self.goes_on)
        if model.time_limit is None or model.time_limit > _LONGEST_SUMMED:
            visits, cut = summed(chain.T, model.start), 0.0
        else:
            onward, visits, alive = sparse.csr_matrix(chain.T), np.zeros(self.states), model.start
            for _ in range(model.time_limit):
                visits, alive = visits + alive, onward @ alive
            cut = float(alive.sum())
        visits = np.maximum(visits, 0) * self.visited
        return visits / visits.sum(), float(1 / visits.sum()), cut

    @cached_property
    def fixed_occupancy(self) -> tuple[Floats, float, float]:
        """Under the fixed behaviour, or else at the initial policy."""
        return self.occupancy(self.behavior(self.policy(self.initial)))

    @property
    def interest(self) -> Floats:
        """By state: the mean of what the follow-on trace gains there in a step."""
        shares, episodes, _ = self.fixed_occupancy
        rule = self.plan.rule
        if not rule.start_objective:
            return shares
        return self.model.start * (1 if rule.batched else episodes)

    def critic_system(self, policy: Floats) -> tuple[Floats, Floats]:
        """C and b of eq. 10."""
        features, fixed = self.critic_features, self.plan.settings.behavior is not None
        shares = (self.fixed_occupancy if fixed else self.occupancy(self.behavior(policy)))[0]
        traces = summed(self.kernel(policy, self.carried).T, shares[:, None] * features)
        change = self.exact.chain(policy) @ features - features
        return traces.T @ change, traces.T @ (policy * self.exact.reward).sum(1)

    def mean_step(self, policy: Floats, critic: Floats | None) -> Floats:
        """h̄ = E[ρδε] of eqs. 29 and 30. `critic` holds θ, and is needed only with a stop."""
        reward = self.exact.reward
        if critic is not None:
            at_stop = (self.critic_features @ critic)[self.model.next_state] * self._at_stop
            reward = reward + self.by_pair(at_stop)
        return self._ascent(policy, reward, self.carried, self.interest)[1]

    def scored_ascent(self, policy: Floats) -> tuple[float, Floats]:
        """The value that dacnode reports, and its gradient times the temperature."""
        return self._ascent(policy, self.exact.reward, self.exact.onward, self.model.scored)

    def trace_growth(self, policy: Floats, cut: float = np.inf) -> float:
        """The factor by which a trace's second moment grows in a step. Below 1 it is finite."""
        return spectral_radius(self._squared_carry(policy, cut))

    def follow_on_size(self, policy: Floats, shares: Floats) -> float:
        """The root mean square of f (eq. 15), where it is finite."""
        mean = summed(self.kernel(policy, self.carried).T, shares)
        return float(np.sqrt(summed(self._squared_carry(policy).T, 2 * mean - shares).sum()))

    def _squared_carry(self, policy: Floats, cut: float = np.inf) -> Floats:
        """From each visited state to the next: the probability times (γρ)²."""
        behavior, probability = self.behavior(policy), self.model.probability
        ratios = np.minimum(policy / np.where(behavior > 0, behavior, 1), cut)
        by_pair = behavior * ratios**2 * self.visited[:, None]
        squares = self.carried**2 / np.where(probability > 0, probability, 1)
        return self.kernel(by_pair, squares)

    def by_pair(self, by_outcome: Floats) -> Floats:
        total = np.bincount(self.pair, by_outcome, self.states * self.actions)
        return np.asarray(total, float).reshape(self.states, -1)

    def _ascent(
        self, policy: Floats, reward: Floats, onward: Floats, interest: Floats
    ) -> tuple[float, Floats]:
        chain = self.kernel(policy, onward)
        values, emphasis = summed(chain, (policy * reward).sum(1)), summed(chain.T, interest)
        worth = reward + self.by_pair(onward * values[self.model.next_state])
        # Measured from the likeliest action, a nearly certain policy keeps its precision.
        worth -= np.take_along_axis(worth, policy.argmax(1)[:, None], 1)
        pull = emphasis[:, None] * policy * (worth - (policy * worth).sum(1, keepdims=True))
        shares = (pull[:, :, None] * self._rows.actor_value).ravel()
        ascent = np.bincount(self._index.ravel(), shares, self.size)
        return float(interest @ values), np.asarray(ascent, float)

    def _packed(self, *blocks: ParameterBlock) -> tuple[np.ndarray, np.ndarray]:
        """The blocks' places in a node's parameters, and each parameter's place among them."""
        slots = np.concatenate([np.arange(block.start, block.end) for block in blocks])
        place = np.zeros(self.plan.layout.size, int)
        place[slots] = np.arange(len(slots))
        return slots, place


def summed(kernel: Floats, terms: Floats) -> Floats:
    """Σ kernelⁿ terms. A slight leak keeps it finite for a chain that never ends."""
    return np.asarray(np.linalg.solve(np.eye(len(kernel)) - (1 - 1e-12) * kernel, terms))


def spectral_radius(kernel: Floats) -> float:
    """By strongly connected parts, which is quicker, and exact where eigenvalues repeat."""
    _, labels = connected_components(sparse.csr_matrix(kernel), connection="strong")
    blocks = (labels == label for label in np.flatnonzero(np.bincount(labels) > 1))
    radii = [np.abs(np.linalg.eigvals(kernel[np.ix_(block, block)])).max() for block in blocks]
    return float(max([kernel.diagonal().max(), *radii]))


def _dense(index: np.ndarray, value: Floats, size: int) -> Floats:
    dense = np.zeros((*index.shape[:-1], size))
    np.add.at(dense, (*np.indices(index.shape)[:-1], index), value)
    return dense
