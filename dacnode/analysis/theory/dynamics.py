"""Findings about where Algorithm 1 leads: the limit ODE, its stability, and the noise left."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from dacnode.analysis.theory.findings import Analysis, at
from dacnode.analysis.theory.ode import LimitOde, Path
from dacnode.analysis.theory.stability import Linearised, aggregate
from dacnode.analysis.theory.system import Fleet
from dacnode.basics import Floats
from dacnode.learning.linear.step_size import StepSize
from dacnode.topology.topology import Topology

MOST_WEIGHTS, MOST_STATES, MOST_GROUPS = 600, 200, 20
_MARGIN = 1.0  # of a gap, in percent
_NOISY = 0.5  # a logit's standard deviation


def analyze_dynamics(topology: Topology, fleet: Fleet, analysis: Analysis) -> None:
    if _ruled_out(topology, fleet, analysis):
        return
    ode = LimitOde(fleet)
    path = ode.follow()
    rows = np.unique(np.linspace(0, len(path.times) - 1, 30).astype(int))
    policies = fleet.policies(path.weights[-1])
    figures = analysis.figures["dynamics"] = {
        "complete": path.complete,
        "path": [
            {
                "tau": float(path.times[row]),
                "gap": fleet.mean_gap(fleet.policies(path.weights[row])),
            }
            for row in rows
        ],
        "gap": fleet.mean_gap(policies),
        "policies": [{"nodes": g.nodes, "policy": p.tolist()} for g, p in policies.items()],
    }
    _destination(topology, path, figures["gap"], analysis)
    as_printed = topology.fleet.algorithm == "paper"
    if as_printed:
        _pace(topology, ode, path, figures, analysis)
    if path.complete:
        point = Linearised(ode, path.weights[-1])
        if _stability(fleet, point, figures, analysis):
            _covariance(ode, point, as_printed, figures, analysis)


def _ruled_out(topology: Topology, fleet: Fleet, analysis: Analysis) -> bool:
    drifting = [n for g in fleet.groups if g.plan.settings.behavior is None for n in g.nodes]
    states = max(group.task.states for group in fleet.groups)
    if drifting:
        cause = f"the theory needs a fixed behaviour, and the learnt policy drives {at(drifting)}"
        change = "To get them, set `behavior`."
    elif any(finding.id == "tasks.A1" for finding in analysis.warnings):
        cause, change = "they assume A1", "To get them, act on the warning under Tasks."
    elif topology.fleet.fairness is not None:
        cause, change = "the theory's task weights are constant", "To get them, remove `fairness`."
    elif fleet.size > MOST_WEIGHTS or states > MOST_STATES or len(fleet.groups) > MOST_GROUPS:
        cause = (
            f"they are computed up to {MOST_WEIGHTS} actor weights, {MOST_STATES} states and "
            f"{MOST_GROUPS} kinds of node, and here are {fleet.size:,}, {states:,} and "
            f"{len(fleet.groups)}"
        )
        change = "To get them, analyse a smaller version of the task."
    else:
        return False
    text = f"No limit ODE (Theorem 3), stability (Theorem 4) or covariance (eq. 49): {cause}."
    analysis.say("dynamics.ode", "skipped", text, change)
    return True


def _destination(topology: Topology, path: Path, end: float, analysis: Analysis) -> None:
    price = analysis.figures["sharing"]["price"]
    text = "The limit ODE (eqs. 29 and 30) "
    as_printed = topology.fleet.algorithm == "paper"
    if path.broke_off:
        text += (
            f"breaks off at τ = {path.times[-1]:.3g}, at a mean gap of {end:.2f}%: on the way, a "
            "critic's fixed point runs off to infinity, so A3 fails and Theorem 3 says no more."
        )
        text += " This run's critic cuts its traces, and may not meet that." * (not as_printed)
        change = "Set critic.shared: true if the tasks are the same, or use a tabular critic."
        analysis.say("dynamics.ode", "warning" if as_printed else "note", text, change)
        return
    text += (
        "ends" if path.complete else f"was followed only to τ = {path.times[-1]:.3g}, and is then"
    )
    text += f" at a mean gap of {end:.2f}%." if math.isfinite(end) else " at the policy in --json."
    if not as_printed:
        text += " That is Algorithm 1 with vanishing steps. This run has the same objective but"
        text += " other traces, so it may end elsewhere."
    if end > price + _MARGIN:
        text += f" The best found is {price:.2f}%. The cause may be a plateau, a critic's"
        text += " guess at a stop, or an objective that weighs states otherwise than the gap does."
        change = "Act on the findings under Tasks, or try the other `objective`, or actor.initial."
        analysis.say("dynamics.ode", "note", text, change)
    else:
        analysis.say("dynamics.ode", "ok", text)


def _pace(
    topology: Topology, ode: LimitOde, path: Path, figures: dict[str, Any], analysis: Analysis
) -> None:
    fleet, steps = ode.fleet, topology.fleet.steps
    if steps is None:
        return
    taper = max((g.plan.rule for g in fleet.groups), key=lambda rule: rule.actor_step).actor_taper
    edges = np.r_[0, np.geomspace(1, steps, 200)]
    size = StepSize(ode.step, taper)
    time = sum(size.at(n) * d for n, d in zip(edges, np.diff(edges), strict=False))
    if time > path.times[-1] and not path.complete:
        return
    reached = figures["gap_at_last_step"] = fleet.mean_gap(fleet.policies(path.at(time)))
    text = f"After this run's {steps:,} steps (τ = {time:.3g}) it is at {reached:.2f}%."
    if reached > figures["gap"] + _MARGIN:
        analysis.say("dynamics.pace", "note", text, "Raise `steps`, or actor.step.")
    elif math.isfinite(reached):
        analysis.say("dynamics.pace", "ok", text)


def _stability(
    fleet: Fleet, point: Linearised, figures: dict[str, Any], analysis: Analysis
) -> bool:
    case = 1 + any(g.plan.settings.critic.private_features is not None for g in fleet.groups)
    figures["stability"] = found = {"case": case, "mixed_directions": point.directions}
    if not point.directions:
        text = (
            "No choice that the nodes train is left mixed at the end. The weights then grow for "
            "ever, with no stationary point, so Theorem 4 and eq. 49 do not apply."
        )
        analysis.say("dynamics.stability", "ok", text)
        return False
    test = None if point.redundant else aggregate(point.own, point.coupling)
    figures["stability"] = found | {"decay_rate": point.rate, "theorem_4": test and asdict(test)}
    text = f"The policy stays mixed in {point.directions} direction{'s' * (point.directions > 1)}"
    if point.rate <= 1e-6 * np.abs(point.jacobian).max():
        text += ", and is not pulled back in all of them: it is a saddle, or some actions tie."
        change = "Runs will drift apart from here. Compare several seeds."
        analysis.say("dynamics.stability", "note", text, change)
        return False
    text += f", and is locally stable there: the slowest decays at {point.rate:.3g} per unit of τ."
    if not point.coupling.any():
        analysis.say("dynamics.stability", "ok", f"{text} No shared and private parts are coupled.")
    elif test is not None and test.aggregation < 0:
        text += (
            f" Theorem 4 (Case {case}) proves it: ν = {test.nu:.3g}, M = {test.aggregation:.3g}."
        )
        analysis.say("dynamics.stability", "ok", text)
    else:
        size = np.linalg.norm(point.coupling, 2)
        text += f" Theorem 4 (Case {case}) cannot prove it: the shared and private parts are "
        text += f"coupled by ν = {size:.3g}" + (
            f", so M = {test.aggregation:.3g}." if test else "."
        )
        change = "For a margin, give the two parts actor features that are active in other states."
        analysis.say("dynamics.stability", "note", text, change)
    return True


def _covariance(
    ode: LimitOde, point: Linearised, as_printed: bool, figures: dict[str, Any], analysis: Analysis
) -> None:
    if any(
        group.task.trace_growth(policy) >= 1 or group.task.fixed_occupancy[2] > 0.01
        for group, policy in point.policies.items()
    ):
        text = (
            "No covariance (eq. 49): the traces' variance is infinite, or a time limit cuts them."
        )
        change = "Bring `behavior` closer to the final policy, or raise the time limit."
        analysis.say("dynamics.covariance", "skipped", text, change)
        return
    shared = np.concatenate(list(ode.fleet.shared.values()))
    shared = shared if len(shared) else np.arange(ode.fleet.size)
    covariance: Floats = point.covariance()[np.ix_(shared, shared)]
    figures["covariance"] = covariance.tolist()
    largest = max(0.0, float(covariance.diagonal().max()))
    if not as_printed:
        text = f"Under algorithm: paper, a weight's variance would settle at up to {largest:.3g} β."
        analysis.say("dynamics.covariance", "ok", text)
        return
    spread = math.sqrt(ode.step * largest) / ode.temperature
    text = (
        f"A weight's variance settles at up to {largest:.3g} β (eq. 49), so a logit wanders "
        f"with a standard deviation of {spread:.2g}."
    )
    if spread > _NOISY:
        change = "Lower actor.step, set actor.taper, or add nodes."
        analysis.say("dynamics.covariance", "warning", text, change)
    else:
        analysis.say("dynamics.covariance", "ok", text)
