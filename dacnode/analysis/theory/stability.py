"""The limit ODE near a stationary point: Theorem 4's test, and the covariance of eq. 49."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, solve_continuous_lyapunov

from dacnode.analysis.theory.noise import step_covariance
from dacnode.analysis.theory.ode import LimitOde
from dacnode.analysis.theory.system import span
from dacnode.basics import Floats

_CERTAIN = 2e-3  # about the chance of the rarer action, below which a choice counts as made


@dataclass(frozen=True)
class Aggregate:
    """Theorem 4 for X′ = (F + K)X, with v = √(XᵀHX) and FᵀH + HF = −I."""

    eta: tuple[float, float, float, float]
    nu: float
    aggregation: float
    """M of eq. 39. By eq. 40, v′ ≤ M v, so it is M < 0 that proves stability, not M > 0."""


def aggregate(own: Floats, coupling: Floats) -> Aggregate | None:
    """None if the uncoupled parts are not stable, so that eq. 37 cannot hold."""
    if np.linalg.eigvals(own).real.max() >= 0:
        return None
    sizes = np.linalg.eigvalsh(solve_continuous_lyapunov(own.T, -np.eye(len(own))))
    ends = np.abs(sizes[[0, -1]])
    least, most = np.sqrt(ends).tolist()
    eta, nu = (least, most, 1 / (2 * most), most), float(np.linalg.norm(coupling, 2))
    return Aggregate(eta, nu, -eta[2] / eta[1] + nu * eta[3] / eta[0])


class Linearised:
    """Only in the directions in which the policy is still mixed.

    In the others a weight changes nothing, or runs off to infinity as a choice becomes certain.
    """

    def __init__(self, ode: LimitOde, weights: Floats) -> None:
        self._ode, fleet = ode, ode.fleet
        self.policies = fleet.policies(weights)
        mixed, possible = np.zeros((2, fleet.size, fleet.size))
        for group, policy in self.policies.items():
            task, square = group.task, np.ix_(group.place, group.place)
            for total, chances in (mixed, policy), (possible, task.uniform):
                scores = task.scores(chances)[task.visited] * (ode.gains[group] > 0)
                scores = (np.sqrt(chances[task.visited, :, None]) * scores).reshape(-1, task.size)
                total[square] += scores.T @ scores
        blocks = [block for block in (*fleet.shared.values(), *fleet.private) if len(block)]
        bases = []
        for block in blocks:
            square = np.ix_(block, block)
            free = span(possible[square], 1e-9 * np.abs(possible[square]).max())
            # How much of each direction's sway over the policy is left, from what it was.
            scale = free / np.sqrt(np.diag(free.T @ possible[square] @ free))
            left = scale @ span(scale.T @ mixed[square] @ scale, 4 * _CERTAIN)
            bases.append(np.linalg.qr(left)[0] if left.size else left)
        self.basis = np.zeros((fleet.size, sum(basis.shape[1] for basis in bases)))
        self.basis[np.concatenate(blocks)] = block_diag(*bases)
        self.directions = self.basis.shape[1]
        if self.directions:
            whole = self.basis.T @ ode.jacobian(weights) @ self.basis
            # A private correction and the shared weights can trade places at no cost.
            effective = span(self.basis.T @ mixed @ self.basis, 1e-9 * np.abs(mixed).max())
            self.redundant = effective.shape[1] < self.directions
            self._effective = self.basis @ effective
            self.jacobian = effective.T @ whole @ effective
            self.own = whole * block_diag(*(np.ones((basis.shape[1],) * 2) for basis in bases))
            self.coupling = whole - self.own

    @property
    def rate(self) -> float:
        """At which the slowest direction decays. Negative at an unstable point."""
        return float(-np.linalg.eigvals(self.jacobian).real.max())

    def covariance(self) -> Floats:
        """R̄ᵤ of eq. 49, over the fleet's weights. Times β, it is their stationary covariance."""
        fleet = self._ode.fleet
        noise = np.zeros((fleet.size, fleet.size))
        for group, theta, _ in fleet.fixed_points(self.policies):
            gains = self._ode.gains[group]
            averaging = group.squared_say / group.say**2 if group.say else 1.0  # eq. 50
            own = step_covariance(group.task, self.policies[group], theta)
            noise[np.ix_(group.place, group.place)] += averaging * np.outer(gains, gains) * own
        basis = self._effective
        solved = solve_continuous_lyapunov(self.jacobian, -basis.T @ noise @ basis)
        return np.asarray(basis @ solved @ basis.T)
