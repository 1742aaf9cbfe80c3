"""Student's confidence interval for a mean, without SciPy."""

import math
import statistics
from collections.abc import Sequence

import numpy as np


def mean_and_interval(samples: Sequence[float]) -> tuple[float, float | None, float | None]:
    """The mean and the ends of its 95% interval. One sample has no interval."""
    mean = statistics.fmean(samples)
    if len(samples) < 2:
        return mean, None, None
    reach = student_quantile(len(samples) - 1) * statistics.stdev(samples) / math.sqrt(len(samples))
    return mean, mean - reach, mean + reach


def student_quantile(freedom: int) -> float:
    """The 97.5% point. With t = √n tan θ, the density is proportional to cosⁿ⁻¹ θ."""
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 4001)
    density = np.cos(angles) ** (freedom - 1)
    mass = np.cumsum(density) - (density + density[0]) / 2
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, angles))
