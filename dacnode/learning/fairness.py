"""Task weights that depend on the policy, with both terms of the gradient.

With wᵢ = cᵢ u(xᵢ) / Σ cⱼ u(xⱼ) and V_g = Σ wᵢ Vᵢ, the gradient is Σ Vᵢ ∇wᵢ + Σ wᵢ ∇Vᵢ, which is
Σ cᵢ [u(xᵢ) + u′(xᵢ)(xᵢ − x_g)] ∇Vᵢ / Σ cⱼ u(xⱼ). A node therefore needs only network averages.
x is a value over the fleet's mean |V|, so the rewards' unit does not matter.
"""

import math
from collections.abc import Callable

from dacnode.basics import Floats
from dacnode.errors import RunError

Weighting = Callable[[float], float]
AVERAGES = 3  # of |V|, c u and c u x
_FARTHEST = 30.0  # in e-folds; it keeps the averages within a float32
_NUDGE = 1e-5


def favour_worst(strength: float) -> Weighting:
    return lambda x: math.exp(max(-_FARTHEST, min(_FARTHEST, -strength * x)))


def gradient_factor(weighting: Weighting, x: float, mean_u: float, mean_ux: float) -> float:
    """What multiplies cᵢ ∇Vᵢ, up to the number of nodes. It is negative for a task far ahead."""
    slope = (weighting(x + _NUDGE) - weighting(x - _NUDGE)) / (2 * _NUDGE)
    return (weighting(x) + slope * (x - mean_ux / mean_u)) / mean_u


def track(
    weighting: Weighting, averages: Floats, value: float, weight: float, share: float
) -> float:
    """Returns this node's factor, and moves the averages `share` of the way to its own terms."""
    scale, mean_u, mean_ux = averages.tolist()
    # The averages start at zero together, so their ratios are right before their sizes are.
    x = max(-1e3, min(1e3, value / scale)) if scale > 0 else 0.0
    u = weighting(x)
    if not 0 < u < 1e20:
        raise RunError(f"the fairness weighting gave {u} at {x:.4g}; it must be in (0, 1e20)")
    averages += share * ([abs(value), weight * u, weight * u * x] - averages)
    if mean_u <= 0:
        return 1.0
    # A node never harms its own task for being ahead.
    return max(0.0, min(1e3, gradient_factor(weighting, x, mean_u, mean_ux)))
