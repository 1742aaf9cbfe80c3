"""The limit ODE of Theorem 3 (eqs. 29 and 30). Its time is τ = β × steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.integrate import LSODA

from dacnode.analysis.theory.system import Critics, Fleet
from dacnode.basics import Floats

_MOST_EVALUATIONS = 20_000  # of one group's mean step; some three seconds
_STALLED = 1e-8
_HORIZON = 1e7  # times the time in which the first logit moves by 1


@dataclass(frozen=True, eq=False)
class Path:
    """The actor's weights along a solution of the ODE."""

    times: Floats
    weights: Floats
    """A row per time."""
    complete: bool
    """False if the work allowed ran out before the horizon, or the path broke off."""
    broke_off: bool = False
    """Its speed grew without bound, as it does where a critic's C turns singular."""

    def at(self, time: float) -> Floats:
        return np.array([np.interp(time, self.times, column) for column in self.weights.T])


class LimitOde:
    """What the actors follow as their steps shrink (eqs. 29 and 30)."""

    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        rules = [group.plan.rule for group in fleet.groups]
        self.step = max(rule.actor_step for rule in rules)
        """β. Where nodes differ in it, the largest."""
        self.temperature = min(rule.temperature for rule in rules)
        self.gains = {
            group: group.gains * group.plan.rule.actor_step / (self.step or 1)
            for group in fleet.groups
        }
        self._evaluations = 0.0

    def drift(self, weights: Floats, pools: Sequence[Critics] | None = None) -> Floats:
        drift = np.zeros(self.fleet.size)
        for pool in pools or self.fleet.critics:
            policies = [group.task.policy(weights[group.place]) for group in pool.groups]
            thetas: Sequence[Floats | None] = [None] * len(policies)
            if any(group.task.bootstraps for group in pool.groups):
                thetas = pool.fixed_point(policies)[0]
            for group, policy, theta in zip(pool.groups, policies, thetas, strict=True):
                drift[group.place] += self.gains[group] * group.task.mean_step(policy, theta)
                self._evaluations += (1 + (theta is not None)) * (1 + (len(policy) / 60) ** 2)
        return drift

    def jacobian(self, weights: Floats) -> Floats:
        """By central differences, each over the groups that the weight can affect."""
        jacobian, nudge = np.zeros((self.fleet.size,) * 2), 1e-4 * self.temperature
        for pool in self.fleet.critics:
            for column in np.unique(np.concatenate([group.place for group in pool.groups])):
                shift = nudge * (np.arange(self.fleet.size) == column)
                rise = self.drift(weights + shift, [pool]) - self.drift(weights - shift, [pool])
                jacobian[:, column] += rise / (2 * nudge)
        return jacobian

    def follow(self, until: float | None = None) -> Path:
        """From the initial policy: by default, until it has long stopped changing."""
        start = self.fleet.initial
        speed = np.abs(self.drift(start)).max() / self.temperature
        if not speed > 1e-100:
            return Path(np.zeros(1), start[None], True)
        solver = LSODA(
            lambda _, weights: self.drift(weights),
            0.0,
            start,
            until or _HORIZON / speed,
            rtol=1e-5,
            atol=1e-5 * self.temperature,
            jac=lambda _, weights: self.jacobian(weights),
        )
        times, weights, limit = [0.0], [start], self._evaluations + _MOST_EVALUATIONS
        while solver.status == "running" and self._evaluations < limit:
            failed = solver.step() is not None or not np.isfinite(solver.y).all()
            if failed or (len(times) > 100 and solver.step_size < _STALLED * solver.t):
                return Path(np.array(times), np.array(weights), complete=False, broke_off=True)
            between = np.linspace(times[-1], solver.t, 5)[1:]
            times += between.tolist()
            weights += list(solver.dense_output()(between).T)
        return Path(np.array(times), np.array(weights), solver.status == "finished")
