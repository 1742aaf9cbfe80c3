"""Models of a log with readings: least squares on Gaussian bumps, and on the readings themselves.

Each discrete action has its own block of features. A continuous one is among the bumps' inputs.
"""

import math
from collections.abc import Iterator

import numpy as np

from dacnode.analysis.evaluation.choices import Choices
from dacnode.analysis.evaluation.episodes import LoggedEpisodes
from dacnode.analysis.evaluation.model import Trajectory
from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.outliers import without_outliers
from dacnode.learning.space import Continuous, Space
from dacnode.tasks.log_arrays import LogArrays

# By model: its share of the most bumps, and their width in distances between neighbours.
_SHAPES = (1.0, 2.5), (0.7, 1.8), (0.45, 2.2)
_MOST_BUMPS, _MOST_FEATURES, _ROWS_PER_FEATURE = 400, 900, 15
MAX_FEATURES = 4000
_MOST_MULTIPLIED = 8  # inputs whose products are features too, as costs are often squares
_RIDGES = 3e-5, 3e-4, 3e-3, 3e-2
_SLACK = 0.5  # of the rewards' range: what the fit may be out by, at an untried step
_FARTHEST = 6.0  # standard deviations
_SAMPLED_ROWS, _ROWS_AT_ONCE = 8000, 8192
_MOST_CANCELLING, _FEWEST_EFFECTIVE_ROWS = 3.0, 25
_UNTRIED = 1.0  # a leverage: the fit there is less sure than a single row would make it


class _Pairs:
    """States with an action each: as a block's number, and as a point for the bumps."""

    def __init__(self, log: LogArrays, space: Space) -> None:
        self._space = space
        self._continuous = isinstance(space.actions, Continuous)
        self._tried = np.unique(log.actions, axis=0) if not self._continuous else np.zeros(1)
        self.blocks = len(self._tried)
        points = self._raw(log.states, log.actions)
        usual = without_outliers(points[:: max(1, len(points) // _SAMPLED_ROWS)])
        self._centre, spread = usual.mean(0), usual.std(0)
        self._spread = np.maximum(spread, 1e-6 * np.abs(self._centre) + 1e-12)

    def of(self, states: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, Floats, np.ndarray]:
        """Also says where the action is one that the log never has."""
        points = (self._raw(states, actions) - self._centre) / self._spread
        blocks, never = np.zeros(len(states), int), np.full(len(states), not self._continuous)
        for block, action in enumerate(() if self._continuous else self._tried):
            same = (actions == action).reshape(len(states), -1).all(1)
            blocks[same], never[same] = block, False
        return blocks, points.clip(-_FARTHEST, _FARTHEST), never

    def _raw(self, states: np.ndarray, actions: np.ndarray) -> Floats:
        if self._space.states:
            states = states[:, None] == np.arange(self._space.states)
        flat = states.reshape(len(states), -1).astype(float)
        return np.hstack([flat, actions]) if self._continuous else flat


class SmoothModel:
    """`located` has the log's own pairs, those at its starts, and those that follow each row."""

    def __init__(
        self,
        located: list[tuple[np.ndarray, Floats, np.ndarray]],
        rewards: Floats,
        goes_on: np.ndarray,
        blocks: int,
        centres: Floats,
        width: float,
    ) -> None:
        self._own, self._first, *self._next = located
        self._logged_rewards, self._goes_on, self._centres = rewards, goes_on, centres
        self._sharpness, self._blocks = 0.5 / width**2, blocks
        inputs = centres.shape[1]
        multiplied = inputs <= _MOST_MULTIPLIED and blocks * inputs**2 <= _MOST_FEATURES
        self._factors = np.triu_indices(inputs * multiplied)
        self._width = size = 1 + inputs + len(self._factors[0]) + len(centres)
        grams, sums = np.zeros((blocks, size, size)), np.zeros((blocks, size))
        crossed = np.zeros((len(self._next), blocks, size, blocks, size))
        for block, rows, features in self._chunks():
            grams[block] += features.T @ features
            sums[block] += rewards[rows] @ features
            for kind, to, among, later in self._following(rows):
                crossed[kind, block, :, to] += features[among].T @ later
        self._grams, self._sums = grams, sums
        self._crossed = crossed.reshape(-1, blocks, size, blocks * size)
        self._ridges = iter(_RIDGES)
        self.stiffen()
        self._leverages = self._inverses
        self._start_features = self._features(self._first[1])
        start = np.zeros((blocks, size))
        np.add.at(start, self._first[0], self._start_features)
        self.start = start.ravel() / len(self._start_features)

    def stiffen(self) -> bool:
        if (ridge := next(self._ridges, None)) is None:
            return False
        free_constant = np.diag([1e-9, *[1] * (self._width - 1)])  # so that chances still sum to 1
        counts = np.maximum(1, self._grams[:, :1, :1])
        ridges = ridge * np.sqrt(counts) * free_constant
        self._inverses = np.linalg.inv(self._grams + ridges)
        self.rewards = np.einsum("bij,bj->bi", self._inverses, self._sums).ravel()
        total = len(self.rewards)
        self._moves = (self._inverses @ self._crossed).reshape(-1, total, total)
        return True

    def chance_of_going_on(self, occupancy: Floats) -> float:
        return float(occupancy[:: self._width].sum())

    def forwards(self, occupancy: Floats, decides: bool) -> Floats:
        return np.asarray(occupancy @ self._moves[-int(decides)])

    def backwards(self, value: Floats, decides: bool) -> Floats:
        return np.asarray(self._moves[-int(decides)] @ value)

    def start_values(self, value: Floats) -> Floats:
        by_block = value.reshape(self._blocks, -1)[self._first[0]]
        return np.asarray((self._start_features * by_block).sum(1))

    def doubts(self, run: Trajectory) -> tuple[float, float, float]:
        """A row's influence is its weight at each step times its TD error there, summed."""
        blocks, size, steps = self._blocks, self._width, len(run.counted)
        weights = run.occupancies.reshape(steps, blocks, size).swapaxes(0, 1) @ self._inverses
        values = run.values.reshape(steps + 1, blocks, size).swapaxes(0, 1)
        whens = [~run.decides, run.decides] if len(self._next) > 1 else [run.decides]
        with_own = weights.swapaxes(1, 2) @ values[:, :-1]
        with_next = [
            weights[:, None, when].swapaxes(2, 3) @ values[None, :, 1:][:, :, when]
            for when in whens
        ]
        paid, visits = run.counted @ weights, [weights[:, when].sum(1) for when in whens]
        variance = all_visits = 0.0
        shares = np.zeros(len(self._logged_rewards))
        untried = float(self._is_untried(*self._first[::2], self._start_features).mean())
        for block, rows, features in self._chunks():
            shares[rows] = features @ paid[block]
            influence = shares[rows] * self._logged_rewards[rows]
            influence -= (features @ with_own[block] * features).sum(1)
            for kind, to, among, later in self._following(rows):
                own = features[among]
                influence[among] += (own @ with_next[kind][block, to] * later).sum(1)
                reached = np.abs(own @ visits[kind][block])
                never = self._next[kind][2][rows[among]]
                untried += reached @ self._is_untried(to, never, later)
                all_visits += reached.sum()
            variance += influence @ influence
        share = untried / (1 + all_visits)
        slack = _SLACK * share * float(np.ptp(self._logged_rewards) * abs(shares.sum()))
        return variance if _interpolates(shares) else math.inf, slack, share

    def _is_untried(
        self, blocks: np.ndarray | int, never: np.ndarray, features: Floats
    ) -> np.ndarray:
        leverage = np.zeros(len(features))
        for block in np.unique(blocks):
            among = np.broadcast_to(blocks == block, len(features))
            leverage[among] = (features[among] @ self._leverages[block] * features[among]).sum(1)
        return np.asarray(never | (leverage > _UNTRIED))

    def _chunks(self) -> Iterator[tuple[int, np.ndarray, Floats]]:
        for block in range(self._blocks):
            rows = np.flatnonzero(self._own[0] == block)
            for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE):
                yield block, some, self._features(self._own[1][some])

    def _following(self, rows: np.ndarray) -> Iterator[tuple[int, int, np.ndarray, Floats]]:
        """By kind of step and next block: which of `rows` lead there, and their next features."""
        for kind, (blocks, points, _) in enumerate(self._next):
            for to in np.unique(blocks[rows]).tolist():
                among = np.flatnonzero((blocks[rows] == to) & self._goes_on[rows])
                yield kind, to, among, self._features(points[rows[among]])

    def _features(self, points: Floats) -> Floats:
        bumps = np.exp(-self._sharpness * _squared_distances(points, self._centres))
        products = points[:, self._factors[0]] * points[:, self._factors[1]]
        return np.column_stack([np.ones(len(points)), points, products, bumps])


def smooth_models(
    log: LogArrays, episodes: LoggedEpisodes, choices: Choices, space: Space, seed: int
) -> Iterator[SmoothModel]:
    pairs, random = _Pairs(log, space), np.random.default_rng(seed)
    located = [
        pairs.of(log.states, log.actions),
        pairs.of(log.states[episodes.starts], choices.first),
    ]
    located += [
        pairs.of(log.next_states, each)
        for each in (choices.held, choices.decided)
        if each is not None
    ]
    points = located[0][1]
    affordable = min(_MOST_FEATURES, len(points) // _ROWS_PER_FEATURE) // pairs.blocks
    if pairs.blocks * (points.shape[1] + 4) > MAX_FEATURES:
        raise InputError(f"to score a log, actions × readings may be at most {MAX_FEATURES:,}")
    sample = points[random.permutation(len(points))[:_SAMPLED_ROWS]]
    for share, width in _SHAPES:
        centres = _centres(sample, max(3, int(share * min(_MOST_BUMPS, affordable))), random)
        nearest = np.sort(_squared_distances(centres, centres), axis=1)[:, 1:3]
        spacing = float(np.sqrt(np.median(nearest))) if nearest.size else 1.0
        yield SmoothModel(
            located, log.rewards, ~episodes.ends, pairs.blocks, centres, width * spacing
        )


def _interpolates(shares: Floats) -> bool:
    """The result is a weighted sum of the log's rewards. Negative weights, or few, extrapolate.

    A policy that drifts out of the log in small steps shows only so: each step alone looks tried.
    """
    total = shares.sum()
    cancels = np.abs(shares).sum() > _MOST_CANCELLING * total
    return not cancels and bool(total**2 >= _FEWEST_EFFECTIVE_ROWS * (shares @ shares))


def _centres(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Spread over the points, thinly where they are sparse, as k-means++ seeds them."""
    centres = [points[random.integers(len(points))]]
    distances = ((points - centres[0]) ** 2).sum(1)
    while len(centres) < count and distances.sum() > 1e-9:
        centres.append(points[random.choice(len(points), p=distances / distances.sum())])
        distances = np.minimum(distances, ((points - centres[-1]) ** 2).sum(1))
    return np.array(centres)


def _squared_distances(points: Floats, centres: Floats) -> Floats:
    squares = (points**2).sum(1)[:, None] + (centres**2).sum(1) - 2 * points @ centres.T
    return np.asarray(np.maximum(squares, 0))
