"""Each link's health through the run, with the faults on the same clock."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from dacnode.analysis.report import svg
from dacnode.analysis.report.charts import horizontal_axis
from dacnode.analysis.runs import ENDINGS, LinkRow, NodeRun, Row, Run

_FEWEST_LANES, MOST_LANES = 8, 40
LINK_KEY = (
    ("no loss", "#8fbfae"),
    ("up to 20% lost", "#f0cf6e"),
    ("over 20% lost", svg.ORANGE),
    ("down", svg.RED),
)
_PARTITION, _SILENT = "#9455c7", "#d5dae1"
_MARKS = {"warning": svg.INK, "error": svg.RED, "info": svg.BLUE}
_RECOVERIES = "resumed", "restarted", "alive", "whole", "active", "reloaded"
_WIDTH, _LANE = 1160, 13


def link_colour(received: int, missed: int, alive: bool) -> str:
    lossy = (missed > 0) + (missed > 0.2 * (received + missed))
    return LINK_KEY[lossy if alive else -1][1]


def loss(link: LinkRow) -> float:
    return link.missed / (link.received + link.missed or 1)


def timeline(run: Run) -> tuple[str, str]:
    """The picture and its caption. Of many links, only the least healthy have a lane."""
    links = [(sender, node) for node in run.nodes for sender in node.described.senders]
    shown, caption = links, "Messages lost on each link, as its listener counted them."
    if len(links) > _FEWEST_LANES:
        trouble = {link: _trouble(*link) for link in links}
        troubled = sum(map(any, trouble.values()))
        lanes = min(max(troubled, _FEWEST_LANES), MOST_LANES)
        shown = sorted(links, key=trouble.__getitem__, reverse=True)[:lanes]
        caption += f" {troubled or 'None'} of the {len(links):,} lost any or went down"
        worst = "the least healthy " * bool(troubled)
        caption += f"; {worst}{lanes} are shown." if lanes < len(links) else "."
    labels = [f"{svg.shortened(s, 14)} → {svg.shortened(node.name, 14)}" for s, node in shown]
    left, right = 16 + svg.LETTER * max(map(len, ["partitions", *labels])), _WIDTH - 20
    began, events = run.began, run.events()
    ends = [node.last.time for node in run.nodes] + [event.time for event in events[-1:]]
    length = max(max(ends) - began, 1e-3)
    axis = svg.Axis("seconds" + " (virtual)" * (run.nodes[0].described.driver == "simulator"))
    scale = svg.Scale(axis, np.array([0, length]), left, right)

    def x(seconds: float) -> float:
        return left + (right - left) * min(max(seconds / length, 0), 1)

    marks = [("nothing heard", _SILENT), ("warning", svg.INK), ("recovery", svg.BLUE)]
    key, y = svg.legend([*LINK_KEY, *marks], left, 2, right)
    parts = [key, svg.text(left - 8, y + 16, "events", "end")]
    parts.append(svg.line(left, y + 12, right, y + 12))
    notable = {
        (round(x(event.time - began) / 3), event.level): event
        for event in reversed(events)
        if event.level != "info" or event.event in _RECOVERIES
    }
    for event in notable.values():
        tip = f"{event.time - began:.2f} s, node {event.node}: {event.message}"
        fill, height = _MARKS.get(event.level, svg.INK), y + (16 if event.level == "info" else 8)
        parts.append(
            svg.element("circle", tip=tip, cx=x(event.time - began), cy=height, r=4, fill=fill)
        )
    y += 26
    for cut in run.fleet.get("faults", {}).get("partitions", [])[:MOST_LANES]:
        start, end = x(cut["at"]), x(length if cut["until"] is None else cut["until"])
        tip = f"node {', '.join(cut['nodes'])} cut off"
        parts.append(svg.text(left - 8, y + 10, "partition", "end"))
        parts.append(svg.box(start, y, end - start, _LANE - 2, _PARTITION, tip))
        y += _LANE + 2
    left_at = {n.name: n.last.time for n in run.nodes if n.state in ("done", "stopped")}
    for (sender, node), label in zip(shown, labels, strict=True):
        parts.append(svg.text(left - 8, y + 10, label, "end", font_size=11))
        last = node.last.neighbours.get(sender)
        tip = f"{sender} → {node.name}" + (f": {loss(last):.1%} lost overall" if last else "")
        spells = _spells(sender, node, left_at.get(sender, np.inf))
        for shade, alike in groupby(spells, key=lambda spell: spell[2]):
            joined = list(alike)
            start, end = x(joined[0][0] - began), x(joined[-1][1] - began)
            parts.append(svg.box(start, y, end - start, _LANE - 2, shade, tip))
        y += _LANE
    parts += horizontal_axis(scale, axis.label, left, right, y + 4)
    return svg.picture(_WIDTH, y + 48, parts, "link health by time"), caption


def _trouble(sender: str, node: NodeRun) -> tuple[int, float]:
    rows = [row for row in node.history if sender in row.neighbours and row.state not in ENDINGS]
    last = node.last.neighbours.get(sender)
    return sum(not row.neighbours[sender].alive for row in rows), loss(last) if last else 0.0


def _spells(sender: str, node: NodeRun, left_at: float) -> Iterator[tuple[float, float, str]]:
    """The link's colour between each two rows of the listener's history."""
    restarts = [event.time for event in node.events if event.event in ("started", "resumed")]
    for before, after in pairwise(_apart(node.history)):
        old, new = before.neighbours.get(sender), after.neighbours.get(sender)
        if old is None or new is None or any(before.time < t <= after.time for t in restarts):
            yield before.time, after.time, _SILENT
        else:
            received, missed = new.received - old.received, new.missed - old.missed
            alive = new.alive or after.time >= left_at - 1
            shade = _SILENT if alive and not received else link_colour(received, missed, alive)
            yield before.time, after.time, shade


def _apart(rows: list[Row]) -> list[Row]:
    """Early rows come so close together that no message falls between them."""
    kept = rows[:1]
    for row in rows[1:]:
        if row is rows[-1] or row.time - kept[-1].time >= (rows[-1].time - rows[0].time) / 100:
            kept.append(row)
    return kept
