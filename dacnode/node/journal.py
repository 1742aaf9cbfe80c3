"""What a node has to tell: log events, a thinning history, and recorded transitions.

It only collects. The driver decides when they reach a disk.
"""

from collections.abc import Callable
from typing import Any

from dacnode.node.node import Node
from dacnode.node.status import policy_table, status

Record = dict[str, Any]
_STEPS_GROWTH = 1.2
_TIME_GROWTH = 1.03
_LARGEST_POLICY = 5000  # entries; a larger one is only in the result


class Journal:
    """One node's records since the last `take`."""

    def __init__(self, name: str, clock: Callable[[], float]) -> None:
        """`clock` gives the time that records carry."""
        self.name, self._clock = name, clock
        self.events: list[Record] = []
        self.history: list[Record] = []
        self.transitions: list[Record] = []
        self.next_steps = 0.0
        self._next_time = 0.0

    def log(self, level: str, event: str, message: str, **fields: object) -> None:
        head = {"time": round(self._clock(), 6), "level": level, "node": self.name}
        self.events.append(head | {"event": event, "message": message} | fields)

    def take(self) -> tuple[list[Record], list[Record], list[Record]]:
        """Hands over the events, history and transitions so far."""
        taken = self.events[:], self.history[:], self.transitions[:]
        for records in self.events, self.history, self.transitions:
            records.clear()
        return taken

    def follow(self, node: Node, now: float, force: bool = False) -> None:
        """Adds a history row if one is due. Their number grows as the logarithm of the run."""
        steps = node.steps
        grown = steps >= self.next_steps
        if not (grown or force or now >= self._next_time):
            return
        row = {"time": round(self._clock(), 6)} | status(node, now)
        space = node.plan.task.space
        entries = (space.states or 0) * space.actions if isinstance(space.actions, int) else 0
        if (grown or force) and 0 < entries <= _LARGEST_POLICY:
            table = policy_table(node)
            assert table is not None
            row["policy"] = table.round(6).tolist()
        if grown:
            self.next_steps = max(100, steps * _STEPS_GROWTH)
        self._next_time = now + max(1.0, row["seconds"] * (_TIME_GROWTH - 1))
        self.history.append(row)
