"""Scores a policy from a log of another controller, or says why the log cannot tell.

The log gives a model of what follows each action, and the policy is run in that model (fitted Q
evaluation, in closed form). The interval has the sampling error, from each row's influence on the
result, and the differences between several models.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from dacnode.analysis.evaluation.choices import Choices, choices_of
from dacnode.analysis.evaluation.episodes import LoggedEpisodes
from dacnode.analysis.evaluation.model import Estimate, FittedModel, estimate
from dacnode.analysis.evaluation.score import Score
from dacnode.analysis.evaluation.smooth import smooth_models
from dacnode.analysis.evaluation.tabular import TableModel
from dacnode.analysis.intervals import student_quantile
from dacnode.learning.policy import Policy
from dacnode.learning.space import Space
from dacnode.learning.supervision.safeguards import Safeguards
from dacnode.tasks.exploration import varies_within_states
from dacnode.tasks.log_arrays import LogArrays

_MOST_UNTRIED = 0.05  # of the policy's steps
_FEWEST_STEPS, _FEWEST_EPISODES = 100, 5
_VERDICT_MARGIN = 1.2  # times the interval: a wrong verdict costs more than none


class _Range(NamedTuple):
    low: float
    high: float


def score_on_log(
    log: LogArrays, space: Space, safeguards: Safeguards, policy: Policy, seed: int
) -> Score:
    episodes = LoggedEpisodes(log)
    per: Literal["step", "episode"] = "step" if episodes.endless else "episode"
    logged, widest = episodes.logged, _widest(log, episodes)

    def unknown(reason: str, mean: float = logged, ends: _Range = widest) -> Score:
        return Score(mean, *ends, per, None, logged, "unknown", reason)

    if len(log.rewards) < _FEWEST_STEPS or (
        not episodes.endless and episodes.count < _FEWEST_EPISODES
    ):
        wanted = f"{_FEWEST_STEPS} steps, and {_FEWEST_EPISODES} whole episodes if it has any"
        return unknown(f"the log is too short: it needs {wanted}")
    choices = choices_of(log, episodes.starts, safeguards, policy, seed)
    found = [
        estimate(each, episodes, safeguards.hold)
        for each in _models(log, episodes, choices, space, seed)
    ]
    sound = [each for each in found if each is not None and each.variance < math.inf]
    sound = [each for each in sound if widest.low <= each.mean <= widest.high]
    untried = np.median([each.untried for each in found if each is not None] or [0])
    if untried > _MOST_UNTRIED or 2 * len(sound) <= len(found):
        explores = space.states or varies_within_states(log.states, log.actions)
        # Fits to a controller that never varies are no guide at all.
        fits = [each.mean for each in found if each is not None and explores and not space.states]
        guess = float(np.clip(np.median(fits or [logged]), *widest))
        if untried > _MOST_UNTRIED:
            return unknown(
                f"in about {min(untried, 1):.0%} of its steps, the policy does what the logged "
                "controller never tried in such a state",
                guess,
            )
        if not explores:
            return unknown("its controller hardly varies, and the policy acts otherwise")
        return unknown("the policy leads to states that the log says too little about", guess)
    mean, variance, slack = _combined(sound)
    own, of_difference = episodes.sampling_variances(np.median([e.at_starts for e in sound], 0))
    quantile = student_quantile(episodes.count - 1)
    reach = quantile * math.sqrt(variance + own) + slack
    ends = _Range(max(widest.low, mean - reach), min(widest.high, mean + reach))
    needed = _VERDICT_MARGIN * quantile * math.sqrt(variance + of_difference) + slack
    if abs(mean - logged) <= needed + 1e-6 * abs(logged):
        reason = (
            f"the difference, {mean - logged:.3g}, is within the log's uncertainty of {needed:.3g}"
        )
        return unknown(reason, mean, ends)
    return Score(mean, *ends, per, None, logged, "better" if mean > logged else "worse")


def _models(
    log: LogArrays, episodes: LoggedEpisodes, choices: Choices, space: Space, seed: int
) -> list[FittedModel]:
    if space.states and isinstance(space.actions, int):
        return [TableModel(log, episodes, choices, space.actions)]
    return list(smooth_models(log, episodes, choices, space, seed))


def _combined(estimates: list[Estimate]) -> tuple[float, float, float]:
    """The models share their data, so their sampling errors do not average out."""
    means = [each.mean for each in estimates]
    variance = float(np.median([each.variance for each in estimates]) + np.ptp(means) ** 2 / 4)
    return float(np.median(means)), variance, float(np.median([each.slack for each in estimates]))


def _widest(log: LogArrays, episodes: LoggedEpisodes) -> _Range:
    """All that a policy might score, if no step's reward were far outside those in the log."""
    low, high = float(log.rewards.min()), float(log.rewards.max())
    low, high = low - 2 * (high - low), high + (high - low) / 2
    if episodes.endless:
        return _Range(low, high)
    return _Range(min(low, low * episodes.horizon), max(high, high * episodes.horizon))
