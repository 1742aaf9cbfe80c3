"""What became of each link of a run, as its listener recorded it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from dacnode.analysis.runs import ENDINGS, LinkRow, NodeRun, Row, Run
from dacnode.consensus.graph import Graph

Health = Literal["sound", "lossy", "bad", "down", "unheard"]
BAD_LOSS = 0.2
_NEVER = -math.inf


class Spell(NamedTuple):
    """A stretch of time in which a link had one health."""

    start: float
    end: float
    health: Health


@dataclass(frozen=True, eq=False)
class LinkRun:
    """The messages from `sender` to `listener`. `source` is None if the sender has no folder."""

    sender: str
    listener: NodeRun
    source: NodeRun | None
    rows: list[Row]
    """Those of the listener's that have the link."""
    patience: float
    """Seconds of silence after which it counts as down, though its listener may still wait."""

    @property
    def name(self) -> str:
        return f"{self.sender} → {self.listener.name}"

    @cached_property
    def totals(self) -> LinkRow:
        """Since the listener's last start."""
        rows = self.listener.last, *self.rows[-1:]
        known = (row.neighbours[self.sender] for row in rows if self.sender in row.neighbours)
        return next(known, LinkRow(True, 0.0, 0, 0))

    @property
    def loss(self) -> float:
        return self.totals.missed / (self.totals.received + self.totals.missed or 1)

    @property
    def lost_an_end(self) -> bool:
        return self.listener.is_lost or (self.source is not None and self.source.is_lost)

    @cached_property
    def health(self) -> Health:
        """At the end."""
        if self.lost_an_end or (self.rows and self.silent_since(self.rows[-1]) is not None):
            return "down"
        if self.rows and not self.totals.received and self.listener.state in ENDINGS:
            return "down"
        return _health(self.totals.received, self.totals.missed)

    @cached_property
    def was_down(self) -> bool:
        return any(self.silent_since(row) is not None for row in self.rows)

    def silent_since(self, row: Row) -> float | None:
        """When it was last heard, if it is down in this row. A sender that has left is not."""
        link = row.neighbours[self.sender]
        if link.alive and (link.age or 0) < self.patience:
            return None
        heard_at = _NEVER if link.age is None else row.time - link.age
        return None if heard_at + self.patience >= self._left_at else heard_at

    def spells(self, until: float) -> Iterator[Spell]:
        """From the last to the first, since a silence is known only some time after it began."""
        listener, since = self.listener, math.inf
        if listener.is_lost and self.rows:
            yield Spell(listener.ended_at, until, "down")
            health = _between(self.rows[-1].neighbours[self.sender], self.totals)
            yield Spell(self.rows[-1].time, listener.ended_at, health)
        starts = [each.time for each in listener.events if each.event in ("started", "resumed")]
        if self.source is not None and self.source.is_lost:
            since = self.source.ended_at
        for after, before in pairwise(_apart(self.rows)[::-1]):
            if any(before.time < time <= after.time for time in starts):
                yield Spell(before.time, after.time, "down")
                since = math.inf
                continue
            if (silent := self.silent_since(after)) is not None:
                since = min(since, silent)
            edge = min(max(since, before.time), after.time)
            if edge < after.time:
                yield Spell(edge, after.time, "down")
            if edge > before.time:
                health = _between(before.neighbours[self.sender], after.neighbours[self.sender])
                yield Spell(before.time, edge, health)

    @cached_property
    def _left_at(self) -> float:
        """By the listener's own log if it can tell, since two devices' clocks may differ."""
        news = (e for e in reversed(self.listener.events) if e.neighbour == self.sender)
        if (latest := next(news, None)) is not None and latest.event == "left":
            return latest.time
        source = self.source
        return source.ended_at if source and source.state in ("done", "stopped") else math.inf


def read_links(run: Run) -> list[LinkRun]:
    """The graph's links, or in an open fleet each that there has been."""
    nodes = {node.name: node for node in run.nodes}
    patience = run.fleet.get("network", {}).get("timeout", math.inf) / 2
    links = []
    for node in run.nodes:
        rows: dict[str, list[Row]] = {sender: [] for sender in node.described.senders}
        for row in node.history:
            for sender in row.neighbours:
                rows.setdefault(sender, []).append(row)
        links += [LinkRun(k, node, nodes.get(k), own, patience) for k, own in rows.items()]
    return links


def last_links(run: Run, links: list[LinkRun]) -> list[LinkRun]:
    """Those that it ended with. Members of an open fleet drop theirs as they finish."""
    if not run.is_open:
        return [link for link in links if link.sender in link.listener.described.senders]
    working = {
        node: next((row for row in reversed(node.history) if row.state == "learning"), node.last)
        for node in run.nodes
    }
    return [link for link in links if link.sender in working[link.listener].neighbours]


def split_parts(run: Run, links: list[LinkRun]) -> list[list[str]]:
    """The parts that the surviving nodes ended in, if faults made more than their graph has."""
    names = dict.fromkeys(node.name for node in run.nodes if not node.is_lost)
    ends = {link: (link.sender, link.listener.name) for link in links}
    within = {link: pair for link, pair in ends.items() if names.keys() >= {*pair}}
    if not links:
        return []
    parts = Graph(list(names), (p for link, p in within.items() if link.health != "down")).parts()
    everyone = dict.fromkeys([node.name for node in run.nodes] + [link.sender for link in links])
    meant = {
        name: number
        for number, part in enumerate(Graph(list(everyone), ends.values()).parts())
        for name in part
    }
    return parts if len(parts) > (1 if run.is_open else len({meant[k] for k in names})) else []


def _health(received: int, missed: int) -> Health:
    if missed > 0:
        return "bad" if missed > BAD_LOSS * (received + missed) else "lossy"
    return "sound" if received > 0 else "unheard"


def _between(old: LinkRow, new: LinkRow) -> Health:
    return _health(new.received - old.received, new.missed - old.missed)


def _apart(rows: list[Row]) -> list[Row]:
    """Early rows come so close together that no message falls between them."""
    kept = rows[:1]
    for row in rows[1:]:
        if row is rows[-1] or row.time - kept[-1].time >= (rows[-1].time - rows[0].time) / 100:
            kept.append(row)
    return kept
