"""The model of a log with numbered states: a feature for each state and action that it has."""

import numpy as np

from dacnode.analysis.evaluation.choices import Choices
from dacnode.analysis.evaluation.episodes import LoggedEpisodes
from dacnode.analysis.evaluation.model import Trajectory
from dacnode.basics import Floats
from dacnode.tasks.log_arrays import LogArrays

_BORROWED = 3  # rows' worth of the usual spread


class TableModel:
    """Where the log lacks the policy's action, the model goes on with the state's commonest."""

    def __init__(
        self, log: LogArrays, episodes: LoggedEpisodes, choices: Choices, actions: int
    ) -> None:
        self._actions = actions
        self._pairs, pair, self._counts = np.unique(
            log.states * actions + log.actions, return_inverse=True, return_counts=True
        )
        self._size = size = len(self._pairs)
        by_count = np.argsort(self._counts, kind="stable")
        self._commonest = np.full(1 + max(log.states.max(), log.next_states.max()), self._size)
        self._commonest[self._pairs[by_count] // actions] = by_count
        self.rewards = np.bincount(pair, log.rewards) / self._counts
        self._reward_squares = np.bincount(pair, (log.rewards - self.rewards[pair]) ** 2)
        self._reward_span = float(np.ptp(log.rewards))

        self._starts, self._start_untried = self._find(log.states[episodes.starts], choices.first)
        self.start = np.bincount(self._starts, minlength=size)[:size] / len(self._starts)
        columns = [pair]
        for chosen in choices.decided if choices.held is None else choices.held, choices.decided:
            following, untried = self._find(log.next_states, chosen)
            if episodes.endless:  # it has to go on somewhere
                following[following == size] = by_count[-1]
            columns += [np.where(episodes.ends, size, following), untried & ~episodes.ends]
        # Rows that lead the same way are one outcome.
        outcomes, which, self._repeats = np.unique(
            np.array(columns), axis=1, return_inverse=True, return_counts=True
        )
        self._from, self._to, self._untried = outcomes[0], outcomes[1::2], outcomes[2::2]
        self._chances = self._repeats / self._counts[self._from]
        self._surprises = (
            np.bincount(which.ravel(), log.rewards - self.rewards[pair]) / self._repeats
        )

    def stiffen(self) -> bool:
        return False

    def chance_of_going_on(self, occupancy: Floats) -> float:
        return float(occupancy.sum())

    def forwards(self, occupancy: Floats, decides: bool) -> Floats:
        flows = occupancy[self._from] * self._chances
        return np.bincount(self._to[int(decides)], flows, self._size + 1)[:-1]

    def backwards(self, value: Floats, decides: bool) -> Floats:
        later = np.append(value, 0)[self._to[int(decides)]]
        return np.bincount(self._from, later * self._chances, self._size)

    def start_values(self, value: Floats) -> Floats:
        return np.asarray(np.append(value, 0)[self._starts])

    def doubts(self, run: Trajectory) -> tuple[float, float, float]:
        pair, counts = self._from, self._counts
        moves, untried = np.zeros(len(pair)), float(self._start_untried.mean())
        for step, (occupancy, decides) in enumerate(zip(run.occupancies, run.decides, strict=True)):
            expected = run.values[step] - run.counted[step] * self.rewards
            later = np.append(run.values[step + 1], 0)[self._to[int(decides)]]
            moves += occupancy[pair] * (later - expected[pair])
            untried += occupancy[pair] @ (self._chances * self._untried[int(decides)])
        paid, visits = run.counted @ run.occupancies, run.occupancies.sum(0)
        squares = self._repeats * moves * (moves + 2 * paid[pair] * self._surprises)
        squares = np.bincount(pair, squares, self._size) + paid**2 * self._reward_squares
        # A pair that was seldom tried may not yet have shown its spread, so it borrows the usual.
        seen = visits > 1e-9 * visits.max()
        usual = (squares[seen] / visits[seen] ** 2).sum() / max(1, (counts[seen] - 1).sum())
        spreads = (squares + _BORROWED * usual * visits**2) / (counts - 1 + _BORROWED)
        variance = float((_caution(counts) * spreads / counts).sum())
        # An untried action may lead to the worst or the best state, and pay any reward.
        later = int(np.argmax(run.counted > 0))
        stake = np.ptp(run.values[later]) / run.counted[later] + self._reward_span
        share = untried / float(visits.sum())
        return max(variance, 0), share * float(paid.sum() * stake), share

    def _find(self, states: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's feature, or one past the last, and whether the log lacks that pair."""
        wanted = states * self._actions + actions
        found = np.searchsorted(self._pairs, wanted).clip(max=self._size - 1)
        untried = self._pairs[found] != wanted
        return np.where(untried, self._commonest[states], found), untried


def _caution(counts: np.ndarray) -> Floats:
    """Student's widening of a variance that rests on few rows."""
    freedom = counts + 1 + _BORROWED
    return np.asarray(freedom / (freedom - 2))
