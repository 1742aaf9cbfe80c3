"""Findings about each finite task: the assumptions A1 to A3, coverage, traces and the critic."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dacnode.analysis.theory.findings import Analysis, Level, at
from dacnode.analysis.theory.local import LocalTask, spectral_radius, summed
from dacnode.analysis.theory.system import Fleet, Group
from dacnode.basics import Floats, listed

_OFTEN_CUT = 0.01
_HUGE = 1000


@dataclass(frozen=True)
class Facts:
    """Of one group. Those that depend on a policy are for the best one found, unless they say."""

    nodes: list[str]
    values_exist: bool
    irreducible: bool
    independent_features: bool
    constant_feature: bool
    unvisited_states: list[int]
    unlearnt_states: list[int]
    """They count in the value, and neither this node nor one that shares with it visits them."""
    cut_by_time_limit: float
    largest_ratio: float
    trace_growth_at_start: float
    trace_growth: float
    trace_growth_as_run: float
    """With this run's cut and cap."""
    follow_on_size: float
    """The paper's f, as a root mean square."""
    critic_fixed_point: list[float]
    critic_error: float
    """The root mean square error of its values, over the behaviour's states."""
    critic_rate: float
    """At which its slowest mode decays, for each unit of α. Negative if a mode grows."""
    behavior_distribution: list[float]
    eta: list[float]
    mu: list[float]


def analyze_tasks(fleet: Fleet, policies: dict[Group, Floats], analysis: Analysis) -> None:
    rates: dict[bytes, float] = {}
    facts = {}
    for group, theta, matrix in fleet.fixed_points(policies):
        if (key := matrix.tobytes()) not in rates:
            rates[key] = float(-np.linalg.eigvals(matrix).real.max(initial=-np.inf))
        facts[group] = _facts(fleet, group, policies[group], theta, rates[key])
    analysis.figures["tasks"] = [asdict(facts[group]) for group in fleet.groups]
    speaker = _Speaker(facts, analysis)
    _assumptions(speaker)
    _coverage(speaker)
    _traces(speaker)
    _critic(speaker)


def _facts(fleet: Fleet, group: Group, policy: Floats, theta: Floats, rate: float) -> Facts:
    task, rule = group.task, group.plan.rule
    model, first = task.model, task.model.space.first_state
    counts = task.reachable(model.scored > 0, ~model.terminates)
    counts &= model.allowed.sum(1) > 1
    behavior = task.behavior(policy)
    shares, _, cut = task.occupancy(behavior)
    features = task.critic_features
    seen = features[task.visited]
    constant = np.linalg.lstsq(seen, np.ones(len(seen)), rcond=None)[0]
    errors = (features @ theta - task.exact.values(policy))[task.visited]
    eta = summed(task.exact.chain(policy).T, model.start)
    targets = task.policy(task.initial), policy
    growths = [task.trace_growth(target) for target in targets]
    capped = np.isfinite(rule.follow_on_cap)
    as_run = (
        [task.trace_growth(target, rule.ratio_cut) for target in targets] if capped else growths
    )
    endless = task.exact.chain(task.uniform * (task.visited | counts)[:, None])
    return Facts(
        nodes=group.nodes,
        values_exist=spectral_radius(endless) < 1 - 1e-12,
        irreducible=_irreducible(task),
        independent_features=next(
            each for each in fleet.critics if group in each.groups
        ).independent,
        constant_feature=bool(np.allclose(seen @ constant, 1)),
        unvisited_states=(np.flatnonzero(counts & ~task.visited) + first).tolist(),
        unlearnt_states=(np.flatnonzero(counts & ~_learnt(fleet, group)) + first).tolist(),
        cut_by_time_limit=cut,
        largest_ratio=float(1 / behavior[task.visited[:, None] & (behavior > 0)].min()),
        trace_growth_at_start=growths[0],
        trace_growth=growths[1],
        trace_growth_as_run=max(as_run),
        follow_on_size=task.follow_on_size(policy, shares) if growths[1] < 1 else np.inf,
        critic_fixed_point=theta.tolist(),
        critic_error=float(np.sqrt(shares[task.visited] @ errors**2)),
        critic_rate=rate,
        behavior_distribution=shares.tolist(),
        eta=eta.tolist(),
        mu=(eta / eta.sum()).tolist(),
    )


def _irreducible(task: LocalTask) -> bool:
    """Whether the visited states all lead to each other, a new episode counting as a step."""
    model = task.model
    ends = (task.by_pair(model.probability * ~task.goes_on) * task.uniform).any(1)
    chain = task.kernel(task.uniform, model.probability * task.goes_on)
    chain += np.outer(ends | (model.time_limit is not None), model.start)
    visited = sparse.csr_matrix(chain[np.ix_(task.visited, task.visited)])
    return bool(connected_components(visited, connection="strong")[0] == 1)


def _learnt(fleet: Fleet, group: Group) -> np.ndarray:
    """By state: whether a step of any node moves a weight that this group's policy uses there."""
    moved = np.zeros(fleet.size, bool)
    for other in fleet.groups:
        if other is group or (other.part == group.part and other.say):
            moved[other.place[other.task.weights_in(other.task.visited)]] = True
    return group.task.states_using(moved[group.place])


class _Speaker:
    """Makes one finding of what holds for several groups."""

    def __init__(self, facts: dict[Group, Facts], analysis: Analysis) -> None:
        self.facts, self.analysis = facts, analysis

    def about(
        self, id: str, level: Level, holds: Callable[[Group, Facts], object], text: str, change: str
    ) -> bool:
        """`text` names the nodes with `{}`. Returns whether there were any."""
        nodes = [name for g, facts in self.facts.items() if holds(g, facts) for name in g.nodes]
        if nodes:
            self.analysis.say(f"tasks.{id}", level, text.replace("{}", at(nodes)), change, nodes)
        return bool(nodes)

    def fine(self, id: str, text: str) -> None:
        self.analysis.say(f"tasks.{id}", "ok", text)


def _assumptions(speaker: _Speaker) -> None:
    endless = speaker.about(
        "A1",
        "warning",
        lambda _, facts: not facts.values_exist,
        "At {}, some states are undiscounted and never end, so they have no value (A1a).",
        "Set `discount` below 1, or let every state lead to a terminal one.",
    )
    trapped = speaker.about(
        "A1",
        "warning",
        lambda _, facts: not facts.irreducible,
        "At {}, a run can leave some states for good, and then stops learning them (A1b).",
        "Set env.time_limit, or add terminal states, so that episodes start again.",
    )
    if not (endless or trapped):
        speaker.fine("A1", "Values exist, and every visited state recurs (A1).")
    dependent = speaker.about(
        "A2",
        "note",
        lambda _, facts: not (facts.independent_features and facts.constant_feature),
        "At {}, the critic's features are not independent on the states that the node visits, or "
        "lack a constant (A2). θ* is not unique; the one given is reached from θ = 0.",
        "Use fewer critic features, or let each node visit more states.",
    )
    if not dependent:
        speaker.fine("A2", "The critic's features are independent and span a constant (A2).")


def _coverage(speaker: _Speaker) -> None:
    lost = sorted({state for facts in speaker.facts.values() for state in facts.unlearnt_states})
    states = listed(list(map(str, lost)))
    if not speaker.about(
        "coverage",
        "warning",
        lambda _, facts: facts.unlearnt_states,
        f"At {{}}, the policy is never trained in some of the states {states}: "
        "neither the node nor any that it shares them with goes there.",
        "Widen env.start and env.stop, or share those states with a node that visits them.",
    ):
        speaker.fine(
            "coverage", "Every state that counts is trained by some node, in every action."
        )
    speaker.about(
        "stops",
        "note",
        lambda group, _: group.task.bootstraps and not group.plan.layout.shared_critic.size,
        "At {}, episodes stop early and take the critic's word for the rest, in a state that it is "
        "never trained in. That biases the actor, however long the run.",
        "If the nodes have the same task, set critic.shared: true.",
    )
    speaker.about(
        "time_limit",
        "note",
        lambda _, facts: facts.cut_by_time_limit > _OFTEN_CUT,
        "At {}, the time limit cuts some episodes. These figures leave out that it clears traces.",
        "For exact figures, raise the time limit.",
    )


def _traces(speaker: _Speaker) -> None:
    def growth(facts: Facts) -> float:
        return max(facts.trace_growth, facts.trace_growth_at_start)

    worst = max(speaker.facts.values(), key=growth)
    ratio = max(facts.largest_ratio for facts in speaker.facts.values())
    size = (
        f"a trace's second moment is multiplied by up to {growth(worst):.3g} a step "
        f"(node {worst.nodes[0]}), and ratios reach {ratio:.3g}"
    )
    change = (
        "Use the stabilised default with its own `traces`; or set traces.ratio_cut: 1 and "
        "traces.follow_on_cap; or bring `behavior` closer to the best policy."
    )
    largest = max(facts.follow_on_size for facts in speaker.facts.values())
    if speaker.about(
        "traces",
        "warning",
        lambda _, facts: facts.trace_growth_as_run > 1 - 1e-9 and growth(facts) > 1,
        f"At {{}}, the traces have infinite variance at the initial or the best policy: {size}. "
        "Rare huge steps will throw the critic and the policy off, and eq. 49 does not hold.",
        change,
    ) or speaker.about(
        "traces",
        "warning",
        lambda g, facts: facts.follow_on_size > _HUGE and np.isinf(g.plan.rule.follow_on_cap),
        "At {}, the traces have finite variance, but are huge at the best policy: the follow-on "
        f"trace's root mean square reaches {largest:.3g}.",
        change,
    ):
        return
    if not growth(worst):
        text = f"No state recurs in an episode, so traces are bounded. Ratios reach {ratio:.3g}."
        speaker.fine("traces", text)
    elif growth(worst) < 1:
        speaker.fine("traces", f"The paper's traces have finite variance: {size}.")
    else:
        text = f"The paper's traces would have infinite variance: {size}. This run cuts them."
        speaker.fine("traces", text)


def _critic(speaker: _Speaker) -> None:
    stabilised = all(group.plan.rule.batched for group in speaker.facts)
    unstable = speaker.about(
        "A3",
        "note" if stabilised else "warning",
        lambda _, facts: facts.critic_rate < -1e-13,
        "At {}, C has an eigenvalue above zero at the best policy, so the paper's GTD(1) drifts "
        "away from its fixed point even on average, though C is nonsingular (A3).",
        "Set critic.shared: true if the tasks are the same, or use a tabular critic.",
    )
    singular = speaker.about(
        "A3",
        "note",
        lambda _, facts: abs(facts.critic_rate) <= 1e-13,
        "At {}, C is singular to working precision (A3): some states or features are almost never "
        "seen, and their values will not be learnt.",
        "Use fewer critic features, or a behaviour that explores more.",
    )
    if not (unstable or singular):
        error = max(facts.critic_error for facts in speaker.facts.values())
        text = (
            "C is nonsingular and stable (A3). At the best policy, the critic's fixed point "
            f"(eq. 10) is off the true values by at most {round(error, 6):.3g} (root mean square)."
        )
        speaker.fine("A3", text)
