"""Where a graph's nodes are drawn."""

import numpy as np

from dacnode.basics import Floats

_CIRCLE_UP_TO, _LAID_OUT_UP_TO = 12, 300


def layout(count: int, edges: list[tuple[int, int]]) -> Floats:
    """A row for each node, from -1 to 1."""
    angles = 2 * np.pi * np.arange(count) / count
    places = np.column_stack([np.sin(angles), -np.cos(angles)])
    sparse = count > 4 and len(edges) <= 2.5 * count
    if edges and (sparse or count > _CIRCLE_UP_TO) and count <= _LAID_OUT_UP_TO:
        places = _by_hops(places, edges)
    low, high = places.min(0), places.max(0)
    return np.asarray((2 * places - low - high) / np.maximum(high - low, 1e-6))


def _by_hops(circle: Floats, edges: list[tuple[int, int]]) -> Floats:
    """Places nodes so that distances follow hops: classical scaling, then stress majorisation."""
    count = len(circle)
    hops = np.full((count, count), np.inf, np.float32)
    first, second = np.array(edges).T
    hops[first, second] = hops[second, first] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        through = hops[:, via, None] + hops[via]
        np.minimum(hops, through, out=hops)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-0.5 * centring @ hops**2 @ centring)
    largest: Floats = np.abs(sizes[-2:])
    lengths = np.sqrt(largest)
    plane = axes[:, -2:] * lengths
    plane += 0.1 * circle
    points = plane @ np.array([1j, 1])
    weights = (1 - np.eye(count)) / np.maximum(hops, 1) ** 2
    for _ in range(40):
        pull = weights * hops / np.maximum(np.abs(points[:, None] - points), 1e-6)
        points = ((weights - pull) @ points + pull.sum(1) * points) / weights.sum(1)
    return np.column_stack([points.real, points.imag])
