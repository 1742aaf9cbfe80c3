"""The mixing matrix of one strongly connected part: ȳ, and how fast it brings agreement."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, eigs, spsolve

from dacnode.basics import Floats
from dacnode.consensus.mixing import Part

_DENSE_UP_TO = 200


@dataclass(frozen=True, eq=False)
class Consensus:
    """How one strongly connected part of a graph mixes."""

    members: list[str]
    influence: Floats
    """ȳ, the left eigenvector."""
    gap: float
    """One less the second largest eigenvalue's modulus. NaN if it could not be found."""
    least_weight: float


def consensus_of(part: Part, asked: Mapping[str, float]) -> Consensus:
    members = part.members
    if len(members) == 1:
        return Consensus(members, np.ones(1), 1.0, 1.0)
    place = {name: number for number, name in enumerate(members)}
    rows, columns, weights = zip(
        *((place[r], place[s], a) for r in members for s, a in part.weights[r].items()), strict=True
    )
    matrix = sparse.csr_matrix((weights, (rows, columns)), (len(members),) * 2)
    own = 1 - np.asarray(matrix.sum(1)).ravel()
    matrix = matrix + sparse.diags(own)
    influence = np.array([asked.get(name, 1.0) for name in members], float)
    if np.abs(matrix.T @ influence / influence - 1).max() > 1e-9:  # not the ȳ that was asked for
        balance = (sparse.identity(len(members)) - matrix.T).tocsc()
        influence = np.r_[1, spsolve(balance[1:, 1:], -balance[1:, 0].toarray().ravel())]
    least = float(min(*weights, own.min()))
    return Consensus(members, influence / influence.sum(), _gap(matrix), least)


def _gap(matrix: sparse.csr_matrix) -> float:
    size = matrix.shape[0]
    if size <= _DENSE_UP_TO:
        return float(1 - np.sort(np.abs(np.linalg.eigvals(matrix.toarray())))[-2])
    start = np.random.default_rng(0).random(size)
    # Where plain iteration is too slow the graph is like a lattice, and so is cheap to factorise.
    for method in {"maxiter": 40, "tol": 1e-3 / size**0.5}, {"sigma": 1 + 1e-9, "maxiter": 200}:
        try:
            found = eigs(matrix.tocsc(), 3, v0=start, ncv=40, return_eigenvectors=False, **method)
        except ArpackError:
            continue
        return float(1 - np.sort(np.abs(found))[-2])
    return float("nan")
