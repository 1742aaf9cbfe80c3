"""Feature maps: from a batch of observations to the indices and values of their active features."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dacnode.basics import Floats
from dacnode.errors import SettingError
from dacnode.learning.space import Space
from dacnode.settings.learning import Features, Linear, Matrix, Rbf, Tabular, Tiles

MAX_DENSE_FEATURES = 10_000
MAX_DENSE_ENTRIES = 20_000_000
HASH_PRIME = 2**31 - 1
_MOST_TILED_DIMENSIONS = 8
_NEIGHBOUR_OVERLAP = 0.5  # a Gaussian's variance, in squared grid spacings

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class FeatureMap:
    """Turns an observation into a linear learner's features."""

    size: int
    width: int
    """How many features are active at once."""
    encode: Callable[[Floats], tuple[Indices, Floats]]
    one_hot: bool = False
    spans_constant: bool = False
    tabular: bool = False
    """No two states have the same feature."""


def feature_map(settings: Features | None, space: Space) -> FeatureMap:
    """Features of a state or a vector. Of rows per action, their mean and their largest."""
    if space.features is not None:
        if settings is not None and not isinstance(settings, Linear):
            raise SettingError("a task with named features per action takes only kind: linear")
        return _dense(2 * len(space.features), lambda rows: np.hstack([rows.mean(1), rows.max(1)]))
    match settings or _default(space):
        case Tabular():
            return _tabular(space)
        case Matrix(rows):
            return _matrix(rows, space)
        case Rbf() as rbf:
            return _finite(_rbf(rbf, space), space)
        case Tiles() as tiles:
            return _tiles(tiles, space)
        case _:
            size = space.size or 1
            return _dense(size + 1, lambda x: np.column_stack([x, np.ones(len(x))]), True)


def _default(space: Space) -> Features:
    if space.size is None:
        return Tabular()
    bounded = space.low is not None and any(low is not None for low in space.low)
    return Tiles() if bounded and space.size <= _MOST_TILED_DIMENSIONS else Linear()


def _dense(size: int, values: Callable[[Floats], Floats], constant: bool = False) -> FeatureMap:
    columns = np.arange(size)[None]
    return FeatureMap(size, size, lambda x: (columns, values(x)), spans_constant=constant)


def _tabular(space: Space) -> FeatureMap:
    if space.states is None:
        raise SettingError("tabular features need numbered states; use kind: tiles or rbf", "kind")

    def encode(states: Floats) -> tuple[Indices, Floats]:
        return states.astype(np.int64)[:, None], np.ones((len(states), 1))

    return FeatureMap(space.states, 1, encode, one_hot=True, spans_constant=True, tabular=True)


def _matrix(rows: list[list[float]], space: Space) -> FeatureMap:
    if len(rows) != space.states:
        have = f"has {space.states} states" if space.states else "has no numbered states"
        raise SettingError(f"there are {len(rows)} rows, and the task {have}", "rows")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]) or not row:
            cause = f"has {len(row)} numbers, and the first row has {len(rows[0])}"
            raise SettingError(cause if row else "is empty", "rows", number)
    return _from_table(np.array(rows, float))


def _finite(features: FeatureMap, space: Space) -> FeatureMap:
    if space.states is None:
        return features
    if space.states * features.size > MAX_DENSE_ENTRIES:
        raise SettingError(f"states × features may be at most {MAX_DENSE_ENTRIES:,}")
    table = features.encode(np.arange(space.states, dtype=float))[1]
    return _from_table(table, may_span=features.size >= space.states - 1)


def _spans_constant(table: Floats) -> bool:
    used = table[table.any(1)]  # terminal states often have a row of zeros
    fit = np.linalg.lstsq(used, np.ones(len(used)), None)[0]
    return len(used) > 0 and np.allclose(used @ fit, 1, 0, 1e-9)


def _from_table(table: Floats, may_span: bool = True) -> FeatureMap:
    active = table != 0
    width = max(1, int(active.sum(1).max()))
    index = np.argsort(~active, axis=1, kind="stable")[:, :width]
    value = np.take_along_axis(table, index, 1)
    one_hot = width == 1 and bool(np.isin(value, (0, 1)).all())
    spans = one_hot or (may_span and _spans_constant(table))
    return FeatureMap(
        table.shape[1],
        width,
        lambda s: (index[s.astype(int)], value[s.astype(int)]),
        one_hot,
        spans,
        tabular=one_hot and bool((active.sum(0) <= 1).all()),
    )


class UnitBox:
    """Maps the bounds to [0, 1]. A dimension that lacks one is squashed into it."""

    def __init__(self, space: Space) -> None:
        size = space.size or 1
        bounds = (space.low or (None,) * size, space.high or (None,) * size)
        low, high = np.array(((0,), (space.states,)) if space.states else bounds, float)
        self.squashed = np.isnan(low + high)
        self.low, span = np.where(self.squashed, -1, low), np.where(self.squashed, 2, high - low)
        self.scale = 1 / np.where(span > 0, span, 1)

    def __call__(self, observations: Floats) -> Floats:
        x = observations.reshape(-1, len(self.low))
        x = (np.where(self.squashed, x / (1 + np.abs(x)), x) - self.low) * self.scale
        positive = np.maximum(x, 0)
        boxed = np.minimum(positive, 1)
        return np.asarray(boxed)


class Gaussians:
    """Their centres lie in the unit `box`, or with none, in the task's own units."""

    def __init__(self, centres: Floats, variance: float, box: UnitBox | None, first: int) -> None:
        self.centres, self.variance, self.box = centres, variance, box
        self._first_state, self._columns = first, np.arange(len(centres))[None]

    def __call__(self, observations: Floats) -> tuple[Indices, Floats]:
        own = observations.reshape(-1, self.centres.shape[1])
        points = own + self._first_state if self.box is None else self.box(own)
        squares = ((points[:, None] - self.centres) ** 2).sum(2)
        return self._columns, np.exp(squares / (-2 * self.variance))


class Tilings:
    """Offset grids over the unit box, each hashed into `per_tiling` features if it needs more."""

    def __init__(self, settings: Tiles, space: Space) -> None:
        size, count, side = space.size or 1, settings.tilings, settings.per_dimension + 1
        per_tiling = max(1, settings.size // count)
        base = 1_000_003 if side**size > per_tiling else side
        self.box, self.per_dimension = UnitBox(space), settings.per_dimension
        self.per_tiling: int = min(per_tiling, side**size)
        # Offsets by odd multiples keep the tilings off the diagonal.
        self.offsets = np.outer(np.arange(count), 2 * np.arange(size) + 1) % count / count
        self.strides = np.array([pow(base, k, HASH_PRIME) for k in range(size)])
        self.firsts = np.arange(count) * self.per_tiling
        self._value = np.full((1, count), count**-0.5)

    def __call__(self, observations: Floats) -> tuple[Indices, Floats]:
        scaled = self.box(observations)[:, None] * self.per_dimension
        cells = (scaled + self.offsets).astype(np.int64)
        return cells @ self.strides % HASH_PRIME % self.per_tiling + self.firsts, self._value


def _rbf(settings: Rbf, space: Space) -> FeatureMap:
    size = space.size or 1
    if settings.centers is None:
        if settings.per_dimension**size > MAX_DENSE_FEATURES:
            cause = f"{size} dimensions give over {MAX_DENSE_FEATURES:,} Gaussians; use kind: tiles"
            raise SettingError(cause, "per_dimension")
        axis = np.linspace(0, 1, settings.per_dimension)
        centers = np.array(list(itertools.product(axis, repeat=size)), float)
        variance = settings.variance or _NEIGHBOUR_OVERLAP * axis[1] ** 2
        box = UnitBox(space)
    else:
        if not 0 < len(settings.centers) <= MAX_DENSE_FEATURES:
            raise SettingError(f"needs 1 to {MAX_DENSE_FEATURES:,} centres", "centers")
        for number, center in enumerate(settings.centers):
            if np.size(center) != size:
                raise SettingError(f"needs {size} numbers, one per dimension", "centers", number)
        if settings.variance is None:
            raise SettingError("`centers` needs a `variance` beside it")
        centers = np.array([np.ravel(center) for center in settings.centers], float)
        variance, box = settings.variance, None
    encode = Gaussians(centers, variance, box, space.first_state)
    return FeatureMap(len(centers), len(centers), encode)


def _tiles(settings: Tiles, space: Space) -> FeatureMap:
    encode, count = Tilings(settings, space), settings.tilings
    return FeatureMap(count * encode.per_tiling, count, encode, spans_constant=True)
