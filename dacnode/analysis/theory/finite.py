"""Chooses the tasks that can be solved exactly in a few seconds, and analyses them."""

from collections.abc import Sequence

from dacnode.analysis.theory.consensus import Consensus
from dacnode.analysis.theory.dynamics import analyze_dynamics
from dacnode.analysis.theory.findings import Analysis, at
from dacnode.analysis.theory.sharing import analyze_sharing
from dacnode.analysis.theory.system import Fleet, Group, group_nodes
from dacnode.analysis.theory.tasks import analyze_tasks
from dacnode.topology.topology import Topology

MOST_SIZE = 1000
"""A task's states, and its critic's weights."""
MOST_GROUPS = 64
MOST_WORK = 1.3e9
"""The sum of size³ over the groups: ten tasks of 500 states."""


def analyze_finite(topology: Topology, parts: Sequence[Consensus], analysis: Analysis) -> None:
    chosen: list[Group] = []
    modelless = [name for name in topology.nodes if topology.plan(name).settings.neural]
    large: list[str] = []
    work = pooled = 0
    for group in group_nodes(topology, parts):
        layout = group.plan.layout
        size = max(layout.space.states or 0, layout.shared_critic.size + layout.private_critic.size)
        pooled += layout.private_critic.size if layout.shared_critic.size else 0
        size = max(size, pooled)  # critics that share a part are solved as one
        if group.plan.task.model is None:
            modelless += group.nodes
        elif size > MOST_SIZE or len(chosen) == MOST_GROUPS or work + size**3 > MOST_WORK:
            large += group.nodes
        else:
            chosen.append(group)
            work += size**3
    rest = " The other findings are for the rest of the fleet, as if alone." * bool(chosen)
    if modelless:
        text = f"The theory needs a table and a linear learner, unlike {at(modelless)}.{rest}"
        change = "For the theory of tasks, model one as env.kind: table."
        analysis.say("tasks.model", "skipped", text, change, modelless)
    if large:
        text = (
            f"The tasks of {at(large)} are left out. The limits are {MOST_SIZE:,} states or critic "
            f"weights, {MOST_GROUPS} kinds of node, and Σ size³ ≤ {MOST_WORK:.1e}.{rest}"
        )
        analysis.say("tasks.size", "skipped", text, "Analyse fewer or smaller tasks.", large)
    if chosen:
        fleet = Fleet(chosen)
        analyze_tasks(fleet, analyze_sharing(fleet, analysis), analysis)
        if not (modelless or large):
            analyze_dynamics(topology, fleet, analysis)
