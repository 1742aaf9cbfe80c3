"""The fleet as one system. Nodes with equal tasks and settings move alike, and are one group."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dacnode.analysis.exact import Exact, gap
from dacnode.analysis.theory.consensus import Consensus
from dacnode.analysis.theory.local import LocalTask
from dacnode.basics import Floats
from dacnode.topology.plan import LinearPlan
from dacnode.topology.topology import Topology

_FAINTEST = 1e-12  # of the features' largest squared singular value


@dataclass(eq=False)
class Group:
    """Nodes with the same task and settings, which are analysed once."""

    plan: LinearPlan
    part: Hashable
    nodes: list[str] = field(default_factory=list)
    influence: float = 0.0
    """Σ ȳ."""
    say: float = 0.0
    """Σ cȳ."""
    squared_say: float = 0.0
    task: LocalTask = field(init=False)
    place: np.ndarray = field(init=False)
    """Of its actor's weights, in the fleet's."""

    @property
    def gains(self) -> Floats:
        """By weight: what multiplies h̄ in eqs. 29 and 30."""
        gains = np.full(self.task.size, 0.0 if self.plan.settings.actor.frozen else 1.0)
        gains[: self.plan.layout.shared_actor.size] *= self.say
        return gains


def group_nodes(topology: Topology, parts: Sequence[Consensus]) -> list[Group]:
    groups: dict[Hashable, Group] = {}
    for number, part in enumerate(parts):
        for name, y in zip(part.members, part.influence.tolist(), strict=True):
            plan = topology.plan(name)
            if not isinstance(plan, LinearPlan):
                continue
            own = plan.settings
            learning = own.discount, own.behavior, own.exploration, own.actor.initial
            kind = plan.task, plan.layout, plan.rule, repr(learning)
            alone = len(part.members) == 1  # equal lone nodes are copies of one system
            key = (kind, own.weight) if alone else number
            group = groups.setdefault((key, kind), Group(plan, key))
            group.nodes.append(name)
            if not alone or len(group.nodes) == 1:
                group.influence += y
                group.say += own.weight * y
                group.squared_say += (own.weight * y) ** 2
    return list(groups.values())


class Critics:
    """The critics of groups that average theirs, or one group's own."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups
        layouts = [group.plan.layout for group in groups]
        shared = layouts[0].shared_critic.size
        ends = shared + np.cumsum([layout.private_critic.size for layout in layouts])
        self._places = [
            np.r_[:shared, end - layout.private_critic.size : end]
            for layout, end in zip(layouts, ends, strict=True)
        ]
        self.size = int(ends[-1])

    @cached_property
    def _gram(self) -> Floats:
        gram = np.zeros((self.size, self.size))
        for group, place in zip(self.groups, self._places, strict=True):
            seen = group.task.critic_features[group.task.visited]
            gram[np.ix_(place, place)] += seen.T @ seen
        return gram

    @cached_property
    def basis(self) -> Floats:
        """The span of the visited states' features. θ starts at zero, and never leaves it."""
        return span(self._gram, _FAINTEST * np.abs(self._gram).max())

    @property
    def independent(self) -> bool:
        """A2a, of the features that are ever active."""
        return bool(self.basis.shape[1] == np.count_nonzero(self._gram.diagonal()))

    def fixed_point(self, policies: Sequence[Floats]) -> tuple[list[Floats], Floats]:
        """Each group's θ* = −C⁻¹b (eq. 10), and C on the basis."""
        matrix, vector = np.zeros((self.size, self.size)), np.zeros(self.size)
        total = sum(group.influence for group in self.groups)
        for group, place, policy in zip(self.groups, self._places, policies, strict=True):
            own_matrix, own_vector = group.task.critic_system(policy)
            matrix[np.ix_(place, place)] += group.influence / total * own_matrix
            vector[place] += group.influence / total * own_vector
        matrix, vector = self.basis.T @ matrix @ self.basis, self.basis.T @ vector
        try:
            solution = np.linalg.solve(matrix, -vector)
        except np.linalg.LinAlgError:
            solution = np.linalg.lstsq(matrix, -vector, rcond=None)[0]
        return [(self.basis @ solution)[place] for place in self._places], matrix


class Fleet:
    """Its weights are each part's shared ones, and each group's private ones."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups
        self.size = 0
        self.shared: dict[Hashable, np.ndarray] = {}
        self.private: list[np.ndarray] = []
        solved: dict[Hashable, Exact] = {}
        pools: dict[Hashable, list[Group]] = {}
        for group in groups:
            plan, discount = group.plan, group.plan.settings.discount
            assert plan.task.model is not None and discount is not None
            exact = solved.setdefault((plan.task, repr(discount)), Exact(plan.task.model, discount))
            group.task = LocalTask(plan, exact)
            if group.part not in self.shared:
                self.shared[group.part] = self._take(plan.layout.shared_actor.size)
            self.private.append(self._take(plan.layout.private_actor.size))
            group.place = np.r_[self.shared[group.part], self.private[-1]]
            pools.setdefault(group.part if plan.layout.shared_critic.size else group, []).append(
                group
            )
        self.critics = [Critics(pool) for pool in pools.values()]
        self.initial = np.zeros(self.size)
        for group, private in zip(groups, self.private, strict=True):
            share = np.where(np.isin(group.place, private), 1, group.influence)
            self.initial[group.place] += share * group.task.initial

    def policies(self, weights: Floats) -> dict[Group, Floats]:
        return {group: group.task.policy(weights[group.place]) for group in self.groups}

    def fixed_points(self, policies: dict[Group, Floats]) -> Iterator[tuple[Group, Floats, Floats]]:
        """Each group with its θ* and C."""
        for critics in self.critics:
            thetas, matrix = critics.fixed_point([policies[group] for group in critics.groups])
            for group, theta in zip(critics.groups, thetas, strict=True):
                yield group, theta, matrix

    def mean_gap(self, policies: dict[Group, Floats]) -> float:
        """Over the nodes, as a run reports it. NaN if no optimum has a size to compare with."""
        gaps = [
            gap(group.task.exact.score(policy), group.task.exact.optimum())
            for group, policy in policies.items()
        ]
        counts = np.array([len(group.nodes) for group in policies]) * np.isfinite(gaps)
        return float(np.average(np.nan_to_num(gaps), weights=counts)) if counts.any() else np.nan

    def _take(self, size: int) -> np.ndarray:
        self.size += size
        return np.arange(self.size - size, self.size)


def span(symmetric: Floats, least: float) -> Floats:
    """The eigenvectors whose eigenvalues are above `least`."""
    sizes, vectors = np.linalg.eigh(symmetric)
    return np.asarray(vectors[:, sizes > least])
