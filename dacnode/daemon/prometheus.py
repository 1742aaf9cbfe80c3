"""A node's status in Prometheus's text format."""

from collections.abc import Iterable
from typing import Any

from dacnode.version import VERSION

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# The key in the status, the metric, and its help. Names that end in _total are counters.
_OF_NODE = (
    ("steps", "steps_total", "Steps taken since the first start."),
    ("rounds", "rounds_total", "Rounds of exchange since the first start."),
    ("episodes", "episodes_total", "Episodes ended since the first start."),
    ("seconds", "run_seconds_total", "Time spent running since the first start."),
    ("td_error", "td_error", "Root mean square of recent TD errors."),
    ("return", "return", "Mean return of recent episodes. Until one ends, reward per step."),
    ("value_estimate", "value_estimate", "The critic's estimate of the objective."),
    ("pinned", "pinned", "1 while a pinned or frozen policy is in charge."),
    ("outliers", "outliers_total", "Rewards and readings that were not learnt from."),
    ("changes", "task_changes_total", "Times since this start that the task seemed to change."),
    ("disagreement", "disagreement", "Largest difference from a neighbour's shared weight."),
    ("reachable", "reachable_nodes", "Nodes that this one is agreeing with, itself included."),
    ("bytes_sent", "sent_bytes_total", "Bytes sent to other nodes since this start."),
)
_OF_NEIGHBOUR = (
    ("alive", "neighbour_up", "1 unless the neighbour has timed out or left."),
    ("age", "neighbour_age_seconds", "Time since its last message; absent before the first."),
    ("weight", "neighbour_weight", "Its weight in the mixing."),
    ("received", "neighbour_received_total", "Messages taken from it."),
    ("missed", "neighbour_missed_total", "Messages that it sent and that never came."),
)
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


def exposition(node: str, status: dict[str, Any]) -> str:
    lines = []

    def family(name: str, meaning: str, samples: Iterable[tuple[dict[str, str], Any]]) -> None:
        kind = "counter" if name.endswith("_total") else "gauge"
        lines.append(f"# HELP dacnode_{name} {meaning}\n# TYPE dacnode_{name} {kind}\n")
        for labels, value in samples:
            if value is not None:
                pairs = {"node": node} | labels
                text = ",".join(f'{k}="{v.translate(_ESCAPES)}"' for k, v in pairs.items())
                lines.append(f"dacnode_{name}{{{text}}} {float(value)!r}\n")

    links = status["neighbours"].items()
    family("info", "The version of dacnode.", [({"version": VERSION}, 1)])
    family("state", "What the node is doing.", [({"state": status["state"]}, 1)])
    for key, name, meaning in _OF_NODE:
        family(name, meaning, [({}, status[key])])
    failing = bool(status.get("save_error"))
    family("save_failing", "1 while the node cannot save.", [({}, failing)])
    family(
        "suspect",
        "1 for each node that pulls against all its neighbours, or is left out.",
        (
            ({"suspect": name, "cause": cause}, 1)
            for cause in ("opposed", "left_out")
            for name in status[cause]
        ),
    )
    family(
        "takeover_steps_total",
        "Steps for which the baseline has been in charge, by cause.",
        (({"cause": cause}, count) for cause, count in status["takeovers"].items()),
    )
    for key, name, meaning in _OF_NEIGHBOUR:
        family(name, meaning, (({"neighbour": each}, link[key]) for each, link in links))
    family(
        "neighbour_drops_total",
        "Messages from it that were refused, by reason.",
        (
            ({"neighbour": each, "reason": reason}, count)
            for each, link in links
            # One reason is always there, so that a healthy link has a series to alert on.
            for reason, count in ({"replay": 0} | link["drops"]).items()
        ),
    )
    return "".join(lines)
