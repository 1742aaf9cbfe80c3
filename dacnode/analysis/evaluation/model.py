"""Runs a policy in a model that is linear in features of a state and an action.

An occupancy is the mean of those features at one step, and a value is a weight for each of them.
The first goes forwards in time and the second backwards, so time limits and `hold` are exact.
"""

from typing import NamedTuple, Protocol

import numpy as np

from dacnode.analysis.evaluation.episodes import LoggedEpisodes
from dacnode.basics import Floats

_SETTLED = 1e-5
_UNSTABLE, _LEAK = 10.0, 0.1  # an occupancy's growth, and how far a chance may leave 0 to 1


class Estimate(NamedTuple):
    """`variance` is from the log's rows, and infinite if they do not bear the result out. `slack`
    is how far steps that the log lacks could move it."""

    mean: float
    variance: float
    slack: float
    untried: float
    """The share of the policy's steps that are unlike any in the log."""
    at_starts: Floats


class FittedModel(Protocol):
    """`decides` says whether the policy may choose at the next state, or has to hold its action."""

    start: Floats
    rewards: Floats

    def stiffen(self) -> bool:
        """Refits with more smoothing. False if there is no more to be had."""

    def chance_of_going_on(self, occupancy: Floats) -> float: ...

    def forwards(self, occupancy: Floats, decides: bool) -> Floats: ...

    def backwards(self, value: Floats, decides: bool) -> Floats: ...

    def start_values(self, value: Floats) -> Floats: ...

    def doubts(self, run: Trajectory) -> tuple[float, float, float]:
        """The variance that the log's rows give the result, its slack, and the untried share."""


class Trajectory(NamedTuple):
    """A row per step. `values` has one more, of zeros, and `counted` weights each reward."""

    occupancies: Floats
    values: Floats
    counted: Floats
    decides: np.ndarray


def estimate(model: FittedModel, episodes: LoggedEpisodes, hold: int) -> Estimate | None:
    """Uses the least smoothing that keeps the model stable under this policy. None if none does."""
    while (occupancies := _occupancies(model, episodes, hold)) is None:
        if not model.stiffen():
            return None
    steps = len(occupancies)
    counted = np.ones(steps)
    if episodes.endless:  # the later half, in whole periods of `hold`
        later = max(1, steps // 2 // hold * hold)
        counted = (np.arange(steps) >= steps - later) / later
    decides = np.arange(1, steps + 1) % hold == 0
    values = np.zeros((steps + 1, len(model.start)))
    for step in reversed(range(steps)):
        following = model.backwards(values[step + 1], bool(decides[step]))
        values[step] = float(counted[step]) * model.rewards + following
    doubts = model.doubts(Trajectory(np.array(occupancies), values, counted, decides))
    return Estimate(float(model.start @ values[0]), *doubts, model.start_values(values[0]))


def _occupancies(model: FittedModel, episodes: LoggedEpisodes, hold: int) -> list[Floats] | None:
    """Until the horizon, or until they have died away or settled."""
    found, steps, first = [model.start], episodes.horizon, np.abs(model.start).sum()
    while (step := len(found)) < steps:
        found.append(now := model.forwards(found[-1], step % hold == 0))
        size = np.abs(now).sum() / first
        if not (size < _UNSTABLE and abs(model.chance_of_going_on(now) - 0.5) < 0.5 + _LEAK):
            return None
        if size < _SETTLED:
            break
        earlier = found[max(0, step - hold)]
        if episodes.endless and np.abs(now - earlier).sum() < _SETTLED * first:
            steps = min(steps, 2 * max(step, 10 * hold))
    return found
