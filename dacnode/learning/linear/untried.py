"""Keeps a policy that was learnt by watching away from actions that it never saw tried."""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.layout import RowArrays

_LAG = 7.0  # of their logits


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
    lead += _LAG * temperature
    excess: Floats = np.maximum(0, lead)
    places: np.ndarray = rows.actor_index[:, :, 0][behind]
    lowered = parameters.copy()
    np.subtract.at(lowered, places, excess[behind])
    return lowered
