"""Graphs from a name and a seed. Each is strongly connected, unless a given radius is too small."""

import itertools
import math

import numpy as np

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.learning.randomness import RandomNumbers
from dacnode.settings.fleet import GraphSettings

MAX_EDGES = 1_000_000
Pairs = list[tuple[int, int]]


def generate(settings: GraphSettings, count: int, seed: int) -> Pairs:
    stream = RandomNumbers(digest(seed, "graph"))
    match settings.kind:
        case "ring":
            pairs = [(node, (node + 1) % count) for node in range(count)]
        case "star":
            pairs = [(0, node) for node in range(1, count)]
        case "grid":
            side = math.ceil(math.sqrt(count))
            pairs = [(node, node + 1) for node in range(count - 1) if (node + 1) % side]
            pairs += [(node, node + side) for node in range(count - side)]
        case "complete":
            _limit(count * (count - 1))
            pairs = list(itertools.combinations(range(count), 2))
        case "random":
            return _random(count, min(settings.degree, count - 1), stream)
        case "geometric":
            pairs = _geometric(count, settings.radius, stream)
        case _:  # `none`, or `open`, whose links are made as it runs
            pairs = []
    return pairs if settings.directed else pairs + [(second, first) for first, second in pairs]


def _limit(edges: int) -> None:
    if edges > MAX_EDGES:
        raise SettingError(f"that is over {MAX_EDGES:,} edges", "graph", "kind")


def _random(count: int, degree: int, stream: RandomNumbers) -> Pairs:
    """Each node hears `degree` others. A cycle through them all keeps the graph connected."""
    _limit(count * degree)
    order = sorted(range(count), key=lambda _: stream.uniform())
    pairs = []
    for before, node in zip(order[-1:] + order, order, strict=False):
        heard = {node, before}
        while len(heard) <= degree:
            heard.add(int(stream.uniform() * count))
        pairs += [(sender, node) for sender in sorted(heard - {node})]
    return pairs


def _geometric(count: int, radius: float | None, stream: RandomNumbers) -> Pairs:
    """Points in the unit square. The default radius is the smallest that connects them."""
    points = np.array([complex(stream.uniform(), stream.uniform()) for _ in range(count)])
    if radius is None:  # the longest edge of the minimum spanning tree
        radius, nearest = 0.0, np.abs(points - points[0])
        outside = np.arange(count) > 0
        while outside.any():
            closest = int(np.where(outside, nearest, np.inf).argmin())
            radius, outside[closest] = max(radius, float(nearest[closest])), False
            offsets = points - points[closest]
            distances = np.abs(offsets)
            nearest = np.minimum(nearest, distances)
    pairs: Pairs = []
    for node in range(count):
        near = np.flatnonzero(np.abs(points[:node] - points[node]) <= radius)
        pairs += [(other, node) for other in near.tolist()]
        _limit(2 * len(pairs))
    return pairs
