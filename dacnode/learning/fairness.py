"""Task weights that depend on the policy, with both terms of the gradient.

With wᵢ = cᵢ u(xᵢ) / Σ cⱼ u(xⱼ) and V_g = Σ wᵢ Vᵢ, the gradient is Σ Vᵢ ∇wᵢ + Σ wᵢ ∇Vᵢ, which is
Σ cᵢ [u(xᵢ) + u′(xᵢ)(xᵢ − x_g)] ∇Vᵢ / Σ cⱼ u(xⱼ). A node therefore needs only network averages.
x is a value over the fleet's mean |V|, so the rewards' unit does not matter.
"""

import math
from collections.abc import Callable

import numpy as np

from dacnode.errors import RunError

Weighting = Callable[[float], float]
AVERAGES = 3  # of |V|, c u and c u x
REACH = 8  # times its own, that a node finds a neighbour's averages in line
_FARTHEST = 30.0  # in e-folds; it keeps the averages within a float32
_NUDGE = 1e-5
_MEMORY = 0.02


def favour_worst(strength: float) -> Weighting:
    return lambda x: math.exp(max(-_FARTHEST, min(_FARTHEST, -strength * x)))


def most_factor(nodes: int) -> float:
    """About the largest: the task that is worst off has all the weight, and more for its slope."""
    return 10.0 * nodes


def gradient_factor(weighting: Weighting, x: float, mean_u: float, mean_ux: float) -> float:
    """What multiplies cᵢ ∇Vᵢ, up to the number of nodes. It is negative for a task far ahead."""
    slope = (weighting(x + _NUDGE) - weighting(x - _NUDGE)) / (2 * _NUDGE)
    return (weighting(x) + slope * (x - mean_ux / mean_u)) / mean_u


class FairWeight:
    """One node's weight. `averages` lie in the shared vector, so that they become the fleet's."""

    def __init__(self, weighting: Weighting | None, averages: np.ndarray, declared: float) -> None:
        self.weighting, self._averages, self._declared = weighting, averages, declared

    def weight(self, value: float, rounds: float, pace: float) -> float:
        """Returns what multiplies this node's gradient, and adds its terms to the averages."""
        weighting, declared = self.weighting, self._declared
        if weighting is None:
            return declared
        scale, mean_u, mean_ux = self._averages.tolist()
        # The averages start at zero together, so their ratios are right before their sizes are.
        x = max(-1e3, min(1e3, value / scale)) if scale > 0 else 0.0
        u = weighting(x)
        if not 0 < u < 1e20:
            raise RunError(f"the fairness weighting gave {u} at {x:.4g}; it must be in (0, 1e20)")
        share = pace * max(_MEMORY, 1 / (1 + rounds))
        self._averages += share * ([abs(value), declared * u, declared * u * x] - self._averages)
        if mean_u <= 0:
            return declared
        # A node never harms its own task for being ahead.
        return declared * max(0.0, min(1e3, gradient_factor(weighting, x, mean_u, mean_ux)))
