"""Graphs and mixing matrices."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from benchmark.scenarios import EXPERIMENT_2, TEN_NODES, bandit
from dacnode import InputError, load, simulate

HIGHWAY = {"defaults": {"env": {"kind": "highway"}}}
TWO_AGAINST_ONE = {1: {"env": bandit(0, 1)}, 2: {"env": bandit(1, 0)}, 3: {"env": bandit(1, 0)}}


def left_eigenvector(matrix):
    values, vectors = np.linalg.eig(matrix.T)
    vector = vectors[:, values.real.argmax()].real
    return vector / vector.sum()


@pytest.mark.parametrize("count", [1, 2, 7, 100])
@pytest.mark.parametrize("kind", ["ring", "star", "grid", "complete", "random", "geometric"])
def test_generated_graphs_are_strongly_connected_and_doubly_stochastic(kind, count):
    matrix = load(HIGHWAY | {"nodes": count, "graph": {"kind": kind}}).mixer.matrix()
    assert connected_components(matrix, connection="strong")[0] == 1
    assert matrix.min() >= 0 and matrix.diagonal().min() > 0
    np.testing.assert_allclose([matrix.sum(0), matrix.sum(1)], 1, 1e-8)


@pytest.mark.parametrize("fleet", [TEN_NODES, {"nodes": 10, "graph": {"kind": "star"}}])
def test_remark_4_mixing_can_be_designed_for_any_influence(fleet):
    matrix = load(
        HIGHWAY | fleet, {"mixing.influence": {k: k for k in range(1, 11)}}
    ).mixer.matrix()
    assert matrix.min() >= 0
    np.testing.assert_allclose(left_eigenvector(matrix), np.arange(1, 11) / 55, 1e-7)


def test_a_death_splits_the_graph_and_each_part_is_balanced():
    topology = load(EXPERIMENT_2)
    down = frozenset(edge for edge in topology.graph.edges if edge[0] == "6")
    part = topology.mixer.part("1", down)
    assert set(topology.nodes) - set(part.members) == {"6", "7", "8"}
    for name in part.members:
        given = sum(row.get(name, 0) for row in part.weights.values())
        assert given == pytest.approx(sum(part.weights[name].values()))


def test_a_given_matrix_is_the_graph_and_sets_each_tasks_say():
    matrix = [[0.8, 0.1, 0.1], [0.5, 0.5, 0], [0.5, 0, 0.5]]
    fleet = {"steps": 5000, "nodes": TWO_AGAINST_ONE, "mixing": {"matrix": matrix}}
    np.testing.assert_allclose(load(fleet).mixer.matrix(), matrix)
    assert simulate(fleet).table(2)[0, 1] > 0.95
    with pytest.raises(InputError, match=r"mixing\.matrix\.0: sums to 0\.9"):
        load(fleet, {"mixing.matrix": [[0.7, 0.1, 0.1], *matrix[1:]]})


@pytest.mark.parametrize("algorithm", ["stabilized", "paper", "emphatic"])
@pytest.mark.parametrize(
    "network",
    [
        {"graph": {"kind": "star"}, "mixing": {"gossip": True}},
        {"graph": {"schedule": [[[1, 2], [1, 3]]] * 3 + [[[2, 1], [3, 1]]]}},
        {"graph": {"kind": "star"}, "faults": {"loss": 0.2}},
    ],
    ids=["gossip", "schedule", "dropout"],
)
def test_changing_links_keep_the_majority(algorithm, network):
    fleet = network | {"steps": 3000, "algorithm": algorithm, "nodes": TWO_AGAINST_ONE}
    step = None if algorithm == "stabilized" else 0.001
    result = simulate(fleet, {"defaults.behavior": [0.5, 0.5], "defaults.actor.step": step})
    assert result.table(1)[0, 0] > 0.9
    assert result.summary["final_disagreement"] < 0.001
