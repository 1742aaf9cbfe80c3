"""A policy on readings, drawn against each of its inputs in turn."""

import numpy as np

from dacnode.analysis.report.figures import Axis, Line, LineChart, points
from dacnode.analysis.report.wording import number
from dacnode.analysis.runs import NodeRun
from dacnode.basics import Floats
from dacnode.learning.policy import Policy
from dacnode.learning.space import Continuous

_MOST_INPUTS_TRIED, _MOST_PANELS, _MOST_LINES, _POINTS = 64, 8, 12, 41
_SPREADS = 2  # each side of an input's centre, where its range was not kept


def policy_curves(node: NodeRun) -> tuple[list[LineChart], str] | None:
    """The panels and their caption, if the policy reads a vector whose usual values are known."""
    policy = node.policy() if node.described.space.size else None
    if policy is None or (ranges := _ranges(policy)) is None:
        return None
    low, usual, high = ranges
    sweeps = {}
    for place in np.flatnonzero(high > low)[:_MOST_INPUTS_TRIED].tolist():
        readings = np.tile(usual, (_POINTS, 1))
        readings[:, place] = np.linspace(low[place], high[place], _POINTS)
        sweeps[place] = readings[:, place], np.array([_response(policy, row) for row in readings])
    if not sweeps:
        return None
    telling = sorted(sweeps, key=lambda place: -np.ptp(sweeps[place][1], axis=0).sum())
    axis, labels = _outputs(policy)
    panels = []
    for place in sorted(telling[:_MOST_PANELS]):
        values, responses = sweeps[place]
        name = policy.names.inputs[place] if policy.names.inputs else f"input {place}"
        lines = [Line(k, points(values, responses[:, n]), n) for n, k in enumerate(labels)]
        panels.append(
            LineChart(Axis(f"{name} (usually {number(usual[place], 3)})"), axis, lines, small=True)
        )
    caption = (
        f"What node {node.name} does as one input changes, with the others at their usual values."
    )
    caption += f" These {len(panels)} matter most." * (len(sweeps) > len(panels))
    caption += f" Of {len(usual):,}, the first {len(sweeps)} were tried." * (
        len(usual) > _MOST_INPUTS_TRIED
    )
    return panels, caption


def _ranges(policy: Policy) -> tuple[Floats, Floats, Floats] | None:
    """Each input's lowest, usual and highest value."""
    stored, space = policy.stored, policy.space
    unbounded = [None] * (space.size or 0)
    low, high = np.array(
        stored.familiar or (space.low or unbounded, space.high or unbounded), float
    )
    if stored.network is None:
        return (low, (low + high) / 2, high) if np.isfinite(high - low).all() else None
    usual, reach = np.array(stored.network.centres), _SPREADS * np.array(stored.network.spreads)
    if stored.familiar is None:
        low, high = np.fmax(low, usual - reach), np.fmin(high, usual + reach)
    return low, usual, high


def _response(policy: Policy, reading: Floats) -> Floats:
    if isinstance(policy.space.actions, int):
        return 100 * policy.actor.probabilities(reading, None)
    return np.array(policy.choose(reading, None), float)


def _outputs(policy: Policy) -> tuple[Axis, list[str]]:
    actions = policy.space.actions
    if isinstance(actions, int):
        names = policy.names.actions or [f"action {k}" for k in range(actions)]
        return Axis("probability", unit="%", span=(0, 100)), list(names[:_MOST_LINES])
    if isinstance(actions, Continuous):
        count, span = len(actions.low), (min(actions.low), max(actions.high))
    else:
        count, span = len(actions), (0, max(actions) - 1)
    return Axis("action", span=span), [f"action {k}" for k in range(min(count, _MOST_LINES))]
