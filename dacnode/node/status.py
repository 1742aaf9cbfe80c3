"""A node's state as plain data, for results, histories and metrics."""

import math
from typing import Any

import msgspec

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
        "value_estimate": float(node.learner.value()),
        "disagreement": float(node.rounds.ending.disagreement()),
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
    return msgspec.structs.replace(node.learner.policy(), encoding=node.plan.task.encoding)


def _state(node: Node) -> str:
    if node.settled:
        return "done"
    if node.finished:
        return "settling"
    if node.pacing.idle:
        return "idle"
    return "learning" if node.rounds.count else "starting"
