"""Who is in range of whom, and which of those pairs are linked."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from dacnode.basics import Floats


class Airwaves:
    """Where the vehicles are at one moment, and the `pairs` that are in range."""

    def __init__(self, names: Sequence[str], positions: Floats, reach: float) -> None:
        self.names, self.positions, self.reach = names, positions, reach
        self.pairs: np.ndarray = KDTree(positions).query_pairs(reach, output_type="ndarray")

    def groups(self) -> list[np.ndarray]:
        """Those that can reach each other, over any number of hops, by their places in `names`."""
        count = len(self.names)
        graph = coo_array((np.ones(len(self.pairs), bool), self.pairs.T), (count, count))
        _, labels = connected_components(graph, directed=False)
        return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def relinked(
    links: set[tuple[str, str]], air: Airwaves, names: Sequence[str], most: int
) -> list[tuple[str, str]]:
    """A link lasts while its ends are in range. Free places go to the nearest pairs."""
    places = {name: place for place, name in enumerate(names)}
    held = [(places[a], places[b]) for a, b in sorted(links) if a in places and b in places]
    pairs = np.array(held, int).reshape(-1, 2)
    pairs = pairs[_distances(air, pairs) <= air.reach]
    degrees = np.bincount(pairs.ravel(), minlength=len(places))
    free = air.pairs[(degrees[air.pairs] < most).all(axis=1)]
    chosen, counts = dict.fromkeys(map(tuple, np.sort(pairs).tolist())), degrees.tolist()
    for a, b in free[np.argsort(_distances(air, free), kind="stable")].tolist():
        if counts[a] < most and counts[b] < most and (a, b) not in chosen:
            chosen[a, b] = None
            counts[a], counts[b] = counts[a] + 1, counts[b] + 1
    named = ((names[a], names[b]) for a, b in chosen)
    return [(a, b) if a < b else (b, a) for a, b in named]


def _distances(air: Airwaves, pairs: np.ndarray) -> Floats:
    east, north = (air.positions[pairs[:, 0]] - air.positions[pairs[:, 1]]).T
    return np.asarray(np.hypot(east, north))
