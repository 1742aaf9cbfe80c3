"""What a person sees while a fleet runs."""

import sys
import time
from collections import Counter
from collections.abc import Collection

from dacnode.node.journal import Record

_MOST_ALIKE = 5
_BAR = 24


def event_line(record: Record) -> str:
    level = "" if record["level"] == "info" else f"{record['level']}: "
    return f"node {record['node']}: {level}{record['message']}"


class Console:
    """Warnings, and progress: one line on a terminal, or a line every few seconds in a file."""

    def __init__(self, most_steps: int | None, most_seconds: float | None) -> None:
        self._most_steps, self._most_seconds = most_steps, most_seconds
        self._terminal = sys.stderr.isatty()
        self._shown_at = time.monotonic()
        self._alike: Counter[str] = Counter()

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._shown_at + (0.2 if self._terminal else 2)

    def progress(self, steps: Collection[int], seconds: float) -> None:
        self._shown_at = time.monotonic()
        mean = sum(steps) / len(steps)
        text = f"{len(steps)} nodes, {mean:,.0f} steps each, {seconds:.1f} s"
        shares = [
            done / most
            for done, most in ((mean, self._most_steps), (seconds, self._most_seconds))
            if most
        ]
        if shares:
            share = min(1.0, max(shares))
            text = f"[{'#' * int(share * _BAR):<{_BAR}}] {share:4.0%}  {text}"
        self._write(text, "" if self._terminal else "\n")

    def event(self, record: Record) -> None:
        if record["level"] == "info" and record["event"] != "resumed":
            return
        self._alike[record["event"]] += 1
        if self._alike[record["event"]] <= _MOST_ALIKE or record["level"] == "error":
            self._write(event_line(record), "\n")
        elif self._alike[record["event"]] == _MOST_ALIKE + 1:
            self._write("(more like this are in the nodes' logs)", "\n")

    def clear(self) -> None:
        self._write("", "")

    def _write(self, text: str, end: str) -> None:
        print("\r\x1b[K" * self._terminal + text, end=end, file=sys.stderr, flush=True)
