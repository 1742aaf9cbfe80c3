"""Tells whether a task has yet shown anything worth reaching or avoiding.

Where a rare goal is all that pays and every action has a cost, doing nothing looks best for a long
time. Exploration must not fade before that goal has been found.
"""

import numpy as np

from dacnode.learning.neural.memory import Memory

_RECENT, _MOST_ACTIONS = 1024, 12
_ROUNDING = 1e-3  # of the largest reward


def has_events(memory: Memory) -> bool:
    """Whether a recent step terminated, or had a reward that its action alone does not explain."""
    slots = memory.recent(_RECENT)
    if not np.asarray(memory.own_discounts)[slots].all():
        return True
    actions, rewards = np.asarray(memory.actions)[slots], np.asarray(memory.rewards)[slots]
    if actions.shape[1] > _MOST_ACTIONS:  # a fit of so many costs would hold up a reply
        return bool(np.ptp(rewards) > 0)
    costs = np.column_stack([np.ones(len(slots)), actions, np.abs(actions), actions**2])
    unexplained = rewards - costs @ np.linalg.lstsq(costs, rewards, rcond=None)[0]
    return bool((np.abs(unexplained) > _ROUNDING * np.abs(rewards).max(initial=0)).any())
