"""Every node's policy in one figure: a row per node, and a column per state or weight."""

import numpy as np

from dacnode.analysis.curves import Scorer, spread
from dacnode.analysis.report.figures import CellChart, Colour
from dacnode.analysis.runs import NodeRun, Run
from dacnode.basics import Floats

_MOST_COLUMNS, _MOST_CELLS, _MOST_ROWS = 500, 6000, 200
_CHECKED_UP_TO = 600  # cells


def policy_table(run: Run, scorer: Scorer) -> tuple[CellChart, str] | None:
    """The figure and its caption, for the nodes whose task looks like the first one's."""
    space = run.nodes[0].described.space
    if not isinstance(space.actions, int):
        return None
    nodes = [
        node
        for node in run.nodes
        if node.described.space == space
        or (space.features and node.described.space.features == space.features)
    ]
    size = space.states or len(space.features or ()) or _MOST_COLUMNS
    nodes = spread(nodes, min(_MOST_ROWS, _MOST_CELLS // min(size, _MOST_COLUMNS)))
    found = {node: _table(node) if space.states else _weights(node) for node in nodes}
    rows = {node: row for node, row in found.items() if row is not None}
    if not rows:
        return None
    first = next(iter(rows.values()))
    rows = {node: row for node, row in rows.items() if row.shape == first.shape}
    figure, caption = _actions(rows, scorer) if space.states else _signed(rows)
    if len(rows) < len(run.nodes):
        caption += f" It shows {len(rows)} of {len(run.nodes)} nodes."
    if len(first) > _MOST_COLUMNS:
        caption += f" It shows the first {_MOST_COLUMNS} of {len(first):,} columns."
    return figure, caption


def _table(node: NodeRun) -> Floats | None:
    for row in reversed(node.progress()):
        if row.policy:
            return node.table(row)
    policy = node.policy()
    return None if policy is None else policy.table()


def _weights(node: NodeRun) -> Floats | None:
    policy = node.policy()
    if policy is None or policy.stored.network is not None:
        return None  # a network's weights tell a reader nothing
    names = policy.space.features
    if names is None:
        return np.array(policy.stored.shared + policy.stored.private)
    # A feature's whole weight, shared and private: the log odds that one unit of it gives.
    weights = []
    for unit in np.eye(len(names)):
        rows = np.zeros((max(policy.space.action_count, 2), len(names)))
        rows[0] = 1e-3 * unit
        chances = policy.probabilities(rows[: policy.space.action_count])
        weights.append(1e3 * np.log(chances[0] / chances[-1]))
    return np.array(weights)


def _actions(tables: dict[NodeRun, Floats], scorer: Scorer) -> tuple[CellChart, str]:
    described = next(iter(tables)).described
    space, count = described.space, described.space.action_count
    highway = described.settings.get("env", {}).get("kind") == "highway"
    numbered = [f"action {k}" for k in range(count)]
    names = ["stay", "exit"] if highway else described.names.actions or numbered
    states = min(space.states or 0, _MOST_COLUMNS)
    checked = len(tables) * states <= _CHECKED_UP_TO
    cells, marked = [], False
    for node, table in tables.items():
        best, chances = table[:states].argmax(1), np.nan_to_num(table[:states].max(1))
        sureness = ((chances * count - 1) / max(count - 1, 1)).clip(0, 1).round(2)
        wrong = _mistakes(node, best, scorer) if checked else np.zeros(states, bool)
        marked |= bool(wrong.any())
        columns = (each.tolist() for each in (best, sureness, chances, wrong))
        cells.append(
            [(names[a], sure, f"{p:.0%}{' ✕' * x}") for a, sure, p, x in zip(*columns, strict=True)]
        )
    key: dict[str, Colour] = {name: action for action, name in enumerate(names)}
    caption = "The likeliest action in each state. The paler the cell, the less certain."
    caption += " ✕ marks an action that is not optimal for that node's own task." * marked
    numbers = [str(state + space.first_state) for state in range(states)]
    return CellChart(key, "state", numbers, [node.name for node in tables], cells), caption


def _mistakes(node: NodeRun, chosen: np.ndarray, scorer: Scorer) -> np.ndarray:
    exact = scorer.exact(node)
    if exact is None:
        return np.zeros(len(chosen), bool)
    values, states = exact.optimal_values(), np.arange(len(chosen))
    shortfall = values[states] - exact.action_values(values)[states, chosen]
    return np.asarray(shortfall > 1e-9 * np.abs(values).max())


def _signed(weights: dict[NodeRun, Floats]) -> tuple[CellChart, str]:
    table = np.nan_to_num(np.array(list(weights.values()))[:, :_MOST_COLUMNS])
    largest = float(np.abs(table).max(initial=0)) or 1
    key: dict[str, Colour] = {"for the action": 0, "against it": 1}
    cells = [
        [(list(key)[w < 0], round(abs(w) / largest, 2), f"{w:.2f}") for w in row]
        for row in table.tolist()
    ]
    names = next(iter(weights)).described.space.features
    columns = list(names or map(str, range(table.shape[1])))[:_MOST_COLUMNS]
    caption = (
        "The log odds that one unit of each feature gives an action."
        if names
        else "The actor's weights, shared ones first."
    )
    rows = [node.name for node in weights]
    return CellChart(key, "feature" if names else "weight", columns, rows, cells), caption
