"""The best policies found under the sharing constraint (eq. 4), and what it costs each task."""

import math

import numpy as np

from dacnode.analysis.exact import gap
from dacnode.analysis.summary import aligned
from dacnode.analysis.theory.findings import Analysis
from dacnode.analysis.theory.system import Fleet, Group
from dacnode.basics import Floats, listed

MOST_WORK = 2e8
"""The sum of states³ over the groups, up to which it searches."""
_STARTS, _MOST_STEPS = 3, 120
_CERTAIN = 10.0  # a logit
_DEAR = 1.0  # percent
_MOST_ROWS = 12


def analyze_sharing(fleet: Fleet, analysis: Analysis) -> dict[Group, Floats]:
    """Returns each group's policy: the best found, or its own optimum if there was no search."""
    free = _costs_nothing(fleet)
    searched = not free and sum(group.task.states**3 for group in fleet.groups) <= MOST_WORK
    policies = _search(fleet) if searched else {group: _optimal(group) for group in fleet.groups}
    rows = []
    for group, policy in policies.items():
        optimum = group.task.exact.optimum()
        best = optimum if free else group.task.exact.score(policy) if searched else math.nan
        rows.append(
            {"nodes": group.nodes, "optimum": optimum, "best": best, "gap": gap(best, optimum)}
            | {"policy": policy.tolist()}
        )
    price = 0.0 if free else fleet.mean_gap(policies) if searched else math.nan
    analysis.figures["sharing"] = {"price": price, "tasks": rows}
    optima = sorted({f"{group.task.exact.optimum():.6g}" for group in fleet.groups}, key=float)
    text = f"The optimal value is {optima[0]}" + f" to {optima[-1]}, by task" * (len(optima) > 1)
    if free:
        analysis.say("sharing.price", "ok", f"{text}. Sharing and features rule none of it out.")
    elif not searched:
        text += f". The search under the sharing constraint needs Σ states³ ≤ {MOST_WORK:.0e}."
        analysis.say("sharing.price", "skipped", text, "Analyse fewer or smaller tasks.")
    else:
        _tell(fleet, policies, f"{text}.", price, analysis)
    return policies


def _tell(
    fleet: Fleet, policies: dict[Group, Floats], text: str, price: float, analysis: Analysis
) -> None:
    pairs = {g: (g.task.exact.score(p), g.task.exact.optimum()) for g, p in policies.items()}
    gaps = {group: np.nan_to_num(gap(*pair)) for group, pair in pairs.items()}
    worst = sorted(fleet.groups, key=gaps.__getitem__, reverse=True)[:_MOST_ROWS]
    worst = [group for group in worst if gaps[group] >= 0.005] or worst[:1]
    rows = [
        [
            listed(g.nodes, 4),
            f"{pairs[g][1]:.5g}",
            f"{round(pairs[g][0], 6):.5g}",
            f"{gaps[g]:.2f}%",
        ]
        for g in worst
    ]
    text += " The best policy found under the sharing and the actor's features"
    text += f" has a mean gap of {price:.2f}%." if math.isfinite(price) else " is below."
    text += " It costs these nodes most:" * (len(worst) < len(gaps))
    text += "\n" + aligned([["node", "optimum", "best found", "gap"], *rows])
    if losers := [name for group in fleet.groups if gaps[group] > _DEAR for name in group.nodes]:
        change = (
            "To close the gap, share fewer states (actor.shared_states), set actor.correction: "
            "true, or give the actor finer features."
        )
        analysis.say("sharing.price", "note", text, change, losers)
    else:
        analysis.say("sharing.price", "ok", text)


def _costs_nothing(fleet: Fleet) -> bool:
    """Whether every actor is a table, and nodes share only with others that have their task."""
    tasks: dict[object, list[np.ndarray]] = {}
    for group in fleet.groups:
        layout, exact = group.plan.layout, group.task.exact
        if group.plan.settings.actor.features is not None:
            return False
        if layout.shared_actor.size and not layout.correction:
            own = [group.task.pair, exact.model.next_state, exact.onward, exact.reward]
            if not all(map(np.array_equal, own, tasks.setdefault(group.part, own), strict=True)):
                return False
    return True


def _optimal(group: Group) -> Floats:
    """Even over the optimal actions."""
    exact, values = group.task.exact, group.task.exact.optimal_values()
    if not np.isfinite(values).all():
        return np.asarray(group.task.uniform)
    worth = np.where(exact.model.allowed, exact.action_values(values), -np.inf)
    best = worth >= worth.max(1, keepdims=True) - 1e-9 * np.abs(values).max()
    return np.asarray(best / best.sum(1, keepdims=True))


def _search(fleet: Fleet) -> dict[Group, Floats]:
    unit = np.ones(fleet.size)
    for group in fleet.groups:
        unit[group.place] = group.plan.rule.temperature
    random = np.random.default_rng(0)
    small = sum(group.task.states**3 for group in fleet.groups) <= MOST_WORK / 20
    starts = [bool(k) * random.normal(0, 2, fleet.size) for k in range(_STARTS if small else 1)]
    _, weights = max((_climb(fleet, start, unit) for start in starts), key=lambda found: found[0])
    return fleet.policies(weights)


def _climb(fleet: Fleet, logits: Floats, unit: Floats) -> tuple[float, Floats]:
    """Follows the gradient's signs (Rprop), since its size vanishes as a policy grows certain."""
    strides, before = np.full(fleet.size, 0.2), np.zeros(fleet.size)
    best = -math.inf, logits * unit
    for _ in range(_MOST_STEPS):
        total, slope = 0.0, np.zeros(fleet.size)
        for group, policy in fleet.policies(logits * unit).items():
            value, ascent = group.task.scored_ascent(policy)
            say = max(group.say, 1e-9)  # a task with no weight still has its private part
            total += say * value
            slope[group.place] += say * ascent
        if total >= best[0]:
            best = total, logits * unit
        signs = np.sign(slope) * (np.abs(slope) > 1e-15 * abs(total))
        agreement = signs * before
        turned, growth = agreement < 0, 1 + 0.2 * agreement
        strides = strides * np.where(turned, 0.5, growth)
        strides = np.minimum(strides, 2)
        before = np.where(turned, 0, signs)
        moved = np.clip(logits + strides * before, -_CERTAIN, _CERTAIN)
        if np.abs(np.clip(logits + strides * signs, -_CERTAIN, _CERTAIN) - logits).max() < 1e-5:
            break
        logits = moved
    return best
