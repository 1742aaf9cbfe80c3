"""Mixing weights (the matrix A of eq. 20).

Consensus maximises Σ cᵢ ȳᵢ Jᵢ, where ȳ is A's left eigenvector. So A is designed for the ȳ that
was asked for, by default equal, on whichever part of the graph is still strongly connected.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dacnode.basics import Floats, digest
from dacnode.consensus.graph import Edge, Graph
from dacnode.learning.randomness import RandomNumbers

_MOST_SWEEPS = 50_000
_BALANCED = 1e-10
_REMEMBERED_VIEWS = 32


@dataclass(frozen=True, eq=False)
class Part:
    """A strongly connected part of the live graph."""

    members: list[str]
    span: int
    weights: dict[str, dict[str, float]]
    """By receiver and sender. What a row lacks of 1 is the node's weight on itself."""


class Mixer:
    """Works out the share that each node gives to each neighbour when it mixes."""

    def __init__(
        self,
        graph: Graph,
        influence: Mapping[str, float] | None = None,
        matrix: Sequence[Sequence[float]] | None = None,
        schedule: Sequence[Sequence[Edge]] | None = None,
        gossip_seed: int | None = None,
    ) -> None:
        self.graph = graph
        self.varies = schedule is not None or gossip_seed is not None
        self._influence = influence or {}
        self._matrix = matrix
        self._schedule = [set(phase) for phase in schedule or ()]
        self._turns = Counter(edge for phase in self._schedule for edge in phase)
        self._fewest_turns = min(self._turns.values(), default=1)
        self._gossip_seed = None if gossip_seed is None else digest(gossip_seed, "gossip")
        self._views: dict[frozenset[Edge], tuple[Graph, dict[str, Part]]] = {}

    def part(self, name: str, down: frozenset[Edge] = frozenset()) -> Part:
        """The part that holds `name` when the links in `down` are out."""
        if down not in self._views:
            if len(self._views) >= _REMEMBERED_VIEWS:
                del self._views[next(iter(self._views))]
            self._views[down] = self.graph.without(down) if down else self.graph, {}
        live, parts = self._views[down]
        if name not in parts:
            members = live.part(name)
            part = Part(members, live.span(members), self._weights(live, members))
            parts.update(dict.fromkeys(members, part))
        return parts[name]

    def share(self, sender: str, receiver: str, turn: int) -> float:
        """For gossip and schedules: how much of its weight a link has in a round.

        A link that is on more often counts for less each time, so the mean matrix keeps its ȳ.
        """
        if self._gossip_seed is not None:
            drawn = RandomNumbers(self._gossip_seed + turn).uniform()
            if self.graph.names[int(drawn * len(self.graph.names))] != sender:
                return 0.0
        if not self._schedule:
            return 1.0
        on = (sender, receiver) in self._schedule[turn % len(self._schedule)]
        return self._fewest_turns / self._turns[sender, receiver] if on else 0.0

    def matrix(self) -> Floats:
        """A, with every link up."""
        index = self.graph.index
        matrix = np.zeros((len(index), len(index)))
        for receiver, row in index.items():
            for sender, weight in self.part(receiver).weights[receiver].items():
                matrix[row, index[sender]] = weight
            matrix[row, row] = 1 - matrix[row].sum()
        return matrix

    def _weights(self, live: Graph, members: list[str]) -> dict[str, dict[str, float]]:
        place = {name: number for number, name in enumerate(members)}
        edges = [(s, r) for r in members for s in live.senders[r] if s in place]
        if self._matrix is not None:
            values = [self._matrix[live.index[r]][live.index[s]] for s, r in edges]
        else:
            senders, receivers = (
                np.array([(place[s], place[r]) for s, r in edges], int).reshape(-1, 2).T
            )
            wanted = np.array([self._influence.get(name, 1.0) for name in members], float)
            two_way = set(edges) == {(r, s) for s, r in edges}
            flows = (_metropolis if two_way else _sinkhorn)(senders, receivers, wanted)
            values = (flows / wanted[receivers]).tolist()
        weights: dict[str, dict[str, float]] = {name: {} for name in members}
        for (sender, receiver), value in zip(edges, values, strict=True):
            weights[receiver][sender] = value
        return weights


def _metropolis(senders: np.ndarray, receivers: np.ndarray, wanted: Floats) -> Floats:
    """Each edge's ȳᵢ aᵢⱼ, equal in both directions."""
    portion: Floats = wanted / (1 + np.bincount(receivers, minlength=len(wanted)))
    given, taken = portion[senders], portion[receivers]  # apart: nested, they stall mypy
    least = np.minimum(given, taken)
    return np.asarray(least)


def _sinkhorn(senders: np.ndarray, receivers: np.ndarray, wanted: Floats) -> Floats:
    """Each edge's ȳᵢ aᵢⱼ, scaled until every node gives and takes its ȳ, self-loop included."""
    columns = np.ones(len(wanted))
    for _ in range(_MOST_SWEEPS):
        rows = wanted / (columns + np.bincount(receivers, columns[senders], len(wanted)))
        balanced = wanted / (rows + np.bincount(senders, rows[receivers], len(wanted)))
        if np.abs(balanced / columns - 1).max() < _BALANCED:
            break
        columns = balanced
    rows = wanted / (columns + np.bincount(receivers, columns[senders], len(wanted)))
    return np.asarray(rows[receivers] * columns[senders])
