"""A node's state as plain data, for results, histories and metrics."""

import math
from typing import Any

from dacnode.learning.policy import PolicyFile
from dacnode.node.node import Node


def status(node: Node, now: float) -> dict[str, Any]:
    experience, neighbours = node.experience, node.neighbours
    return {
        "state": _state(node),
        "seconds": node.pacing.elapsed(now),
        "steps": int(experience.steps),
        "rounds": node.rounds.count,
        "episodes": int(experience.episodes),
        "td_error": math.sqrt(experience.mean_squared_error),
        "return": float(experience.mean_return),
        "value_estimate": float(node.learner.value),
        "disagreement": float(node.rounds.disagreement()),
        "reachable": len(neighbours.part.members),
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
    }


def result(node: Node, now: float) -> dict[str, Any]:
    table = node.learner.policy_table()
    return status(node, now) | ({} if table is None else {"policy": table.tolist()})


def policy(node: Node) -> PolicyFile:
    return node.learner.policy()


def _state(node: Node) -> str:
    if node.rounds.settled:
        return "done"
    if node.pacing.finished:
        return "settling"
    if node.pacing.idle:
        return "idle"
    return "learning" if node.rounds.count else "starting"
