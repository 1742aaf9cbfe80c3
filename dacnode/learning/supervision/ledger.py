"""What leaving the baseline has cost so far, and so how boldly the learner may go on.

It rests on rewards that the plant really paid, and on nothing that a critic says. Time is cut into
periods. The first are the baseline's alone. Each later one adds its lead over those, and a small
allowance, to a balance. A debt makes the learner timid, and a deep one gives the next period to
the baseline, which also brings its score up to date.
"""

import math

import numpy as np

_SHORTEST_PERIOD = 100  # steps; in a task that never ends, decisions, and at least 200 steps
_FIRST_PERIODS = 3  # for the baseline; in a task that never ends, one, until a debt grows
_REMEMBERED, _REMEMBERED_OF_BASELINE = 50, 20
_OF_SCORE, _OF_SPREAD = 0.02, 0.15  # the allowance, from the baseline's mean and deviation
_PER_E = 10  # a debt of this many allowances divides boldness by e
_FIRST_DEBT, _DEEPEST_DEBT = 7, 30  # in allowances


class Ledger:
    """`boldness` is from 0, where the learner only follows the baseline, to 1."""

    def __init__(self, hold: int) -> None:
        self._endless_period = _SHORTEST_PERIOD * max(2, hold)
        self.table = np.full(1 + _REMEMBERED + _REMEMBERED_OF_BASELINE, np.nan)
        """All that a checkpoint has to keep."""
        self._episodic, self._periods, self._baselines = np.split(self.table, [1, 1 + _REMEMBERED])
        self._episodic[0] = 0
        self.reckon()

    @property
    def baseline_score(self) -> float | None:
        """Its mean over the periods that it had to itself: per episode, or else per step."""
        return None if np.isnan(self._baselines).all() else float(np.nanmean(self._baselines))

    def reckon(self) -> None:
        """Sets `boldness` from the table, and begins a period."""
        self._steps = self._episodes = 0
        self._total = self.boldness = 0.0
        baselines = self._baselines[~np.isnan(self._baselines)]
        if len(baselines) < (_FIRST_PERIODS if self._episodic[0] else 1):
            return
        usual = baselines.mean()
        allowance = _OF_SCORE * abs(usual) + _OF_SPREAD * baselines.std() + 1e-300
        debt = float(_FIRST_DEBT)
        for score in self._periods[~np.isnan(self._periods)].tolist():
            loss = 0 if math.isinf(score) else usual - score
            debt = max(0, debt - 1 + max(-1e6 * allowance, min(loss, 1e6 * allowance)) / allowance)
        if debt <= (_FIRST_DEBT if len(baselines) < _FIRST_PERIODS else _DEEPEST_DEBT):
            self.boldness = math.exp(-debt / _PER_E)

    def add(self, reward: float, ends: bool) -> None:
        """Takes in a step. `ends` says whether it ended an episode."""
        self._steps, self._episodes = self._steps + 1, self._episodes + ends
        self._total += reward
        if ends and not self._episodic[0]:  # what came before was only part of an episode
            self.table[:], self._episodic[0] = np.nan, 1
            self.reckon()
        elif self._episodic[0]:
            if ends and self._steps >= _SHORTEST_PERIOD:
                self._close(self._total / self._episodes)
        elif self._steps >= self._endless_period:
            self._close(self._total / self._steps)

    def _close(self, score: float) -> None:
        if self.boldness:
            _push(self._periods, score)
        else:
            _push(self._baselines, score)
            if not np.isnan(self._periods).all():
                _push(self._periods, math.inf)  # it cost nothing, and time has passed
        self.reckon()


def _push(recent: np.ndarray, value: float) -> None:
    recent[:-1], recent[-1] = recent[1:], value
