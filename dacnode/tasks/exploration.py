"""Tells from a sample of a log whether its controller explores."""

import numpy as np

_MOST_ROWS, _ROWS_AT_ONCE = 2000, 64
_LEAST_SHARE = 0.1  # of the actions' variance


def varies_within_states(readings: np.ndarray, actions: np.ndarray) -> bool:
    """Whether actions differ between the closest of states by a fair share of their whole spread.

    A fixed rule's differ only at its thresholds. Among many readings no two states are close, so
    they are also compared by the readings that the action follows, and along its linear trend.
    """
    rows = np.linspace(0, len(readings) - 1, min(len(readings), _MOST_ROWS)).astype(int)
    points, taken = (each[rows].reshape(len(rows), -1) for each in (readings, actions))
    points = (points - points.mean(0)) / (points.std(0) + 1e-30)
    taken = (taken - taken.mean(0)) / (taken.std(0) + 1e-30)
    explained = [1 - (np.diff(taken[np.argsort(k)], axis=0) ** 2).mean() / 2 for k in points.T]
    trend = points @ np.linalg.lstsq(points, taken, rcond=None)[0]
    views = points, points * np.clip(explained, 0, 1), trend
    return bool((np.min([_unexplained(view, taken) for view in views], 0) > _LEAST_SHARE).any())


def _unexplained(points: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """For each action, the variance that is left between nearest points."""
    squares, nearest = (points**2).sum(1), np.zeros(len(points), int)
    for first in range(0, len(points), _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        distances = squares[some, None] + squares - 2 * points[some] @ points.T
        np.fill_diagonal(distances[:, some], np.inf)
        nearest[some] = distances.argmin(1)
    return np.asarray(((taken - taken[nearest]) ** 2).mean(0) / 2)
