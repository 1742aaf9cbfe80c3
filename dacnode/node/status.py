"""A node's state as plain data, for results, histories and metrics."""

import math
from typing import Any

import msgspec

from dacnode.basics import Floats
from dacnode.learning.policy_file import PolicyFile
from dacnode.node.node import Node


def status(node: Node, now: float) -> dict[str, Any]:
    progress, neighbours = node.progress, node.neighbours
    return {
        "state": _state(node),
        "seconds": node.pacing.elapsed(now),
        "steps": int(progress.steps),
        "rounds": node.rounds.count,
        "episodes": int(progress.episodes),
        "td_error": math.sqrt(progress.mean_squared_error),
        "return": float(progress.mean_return if progress.episodes else progress.mean_reward),
        "return_per": "episode" if progress.episodes else "step",
        "value_estimate": None if _scores_anothers_steps(node) else float(node.learner.value()),
        "pinned": node.fixed_policy is not None,
        "takeovers": dict(node.supervisor.takeovers) if node.supervisor.baseline else {},
        "baseline_return": node.supervisor.ledger.baseline_score,
        "disagreement": float(node.rounds.ending.disagreement()),
        "outliers": node.agent.outliers,
        "changes": int(progress.changes),
        "opposed": [node.name] * node.rounds.opposed
        + [link.name for link in neighbours.mixed if link.opposed],
        "left_out": list(neighbours.convicted),
        "reachable": neighbours.reachable,
        "bytes_sent": node.budget.sent,
        "neighbours": {
            name: {
                "alive": link.alive,
                "age": None if link.heard_at is None else now - link.heard_at,
                "weight": link.weight,
                "received": link.received,
                "missed": link.missed,
                "drops": dict(link.drops),
            }
            for name, link in neighbours.links.items()
        },
    } | _latest(node)


def result(node: Node, now: float) -> dict[str, Any]:
    table = policy_table(node)
    return status(node, now) | ({} if table is None else {"policy": table.tolist()})


def policy_table(node: Node) -> Floats | None:
    table = node.learner.policy_table()
    return table if table is None or node.fixed_policy is None else node.fixed_policy.table()


def policy(node: Node) -> PolicyFile:
    """The one that is in charge."""
    if node.fixed_policy is not None:
        return node.fixed_policy.stored
    familiar = node.supervisor.familiar
    return msgspec.structs.replace(
        node.learner.policy(),
        encoding=node.plan.task.encoding,
        names=node.plan.task.names,
        familiar=familiar.ranges() if familiar else None,
    )


def _latest(node: Node) -> dict[str, Any]:
    """The last readings and action, where they have names."""
    names, agent, latest = node.plan.task.names, node.agent, {}
    if names.inputs and agent.observation is not None:
        values = (None if math.isnan(each) else each for each in agent.observation.tolist())
        latest["inputs"] = dict(zip(names.inputs, values, strict=True))
    named = names.actions and agent.applied is not None
    return latest | ({"action": names.actions[agent.applied]} if names.actions and named else {})


def _scores_anothers_steps(node: Node) -> bool:
    """A critic can then be far out, and cannot know it. `evaluate` says how far to trust a log."""
    return node.plan.watches and (node.plan.settings.actor.frozen or node.fixed_policy is not None)


def _state(node: Node) -> str:
    if node.settled:
        return "done"
    if node.finished:
        return "settling"
    if node.pacing.idle:
        return "idle"
    return "learning" if node.rounds.count else "starting"
