"""The graph as it ended, and each link's health through the run."""

from collections.abc import Iterator
from itertools import groupby

from dacnode.analysis.links import BAD_LOSS, LinkRun
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import card, drawn
from dacnode.analysis.report.figures import Axis, Colour, Dot, NetworkChart, TimelineChart
from dacnode.analysis.report.placement import layout
from dacnode.basics import counted

_MOST_NODES, _MOST_LINKS = 2000, 3000
_FEWEST_LANES, _MOST_LANES, _MOMENTS = 8, 40, 300
_HEALTH = {
    "sound": "no loss",
    "lossy": f"up to {BAD_LOSS:.0%} lost",
    "bad": f"over {BAD_LOSS:.0%} lost",
    "down": "down",
    "unheard": "nothing heard",
}
_LINK_KEY: dict[str, Colour] = {words: health for health, words in _HEALTH.items()}
_NODE_KEY: dict[str, Colour] = {"crashed": "down", "failed": "down", "idle": "lossy"}
_NODE_KEY |= {"absent": "muted"}
_EVENT_KEY: dict[str, Colour] = {"partition": 3, "error": "down", "warning": "ink", "recovery": 0}
_RECOVERIES = "resumed", "restarted", "alive", "whole", "active", "reloaded"

Spells = list[tuple[float, float, str, str]]


def network_card(analysed: Analysed) -> str:
    links = sorted(analysed.last_links, key=_trouble, reverse=True)
    states = {node.name: node.state for node in analysed.run.nodes}
    states |= {link.sender: "absent" for link in links if link.sender not in states}
    index = {name: number for number, name in enumerate(list(states)[:_MOST_NODES])}
    drawable = [k for k in links if k.sender in index and k.listener.name in index][:_MOST_LINKS]
    places = layout(len(index), [(index[k.sender], index[k.listener.name]) for k in drawable])
    nodes = [
        Dot(name, (x, y), states[name], f"node {name}: {states[name]}")
        for name, (x, y) in zip(index, places.round(3).tolist(), strict=True)
    ]
    arrows = [
        (link.sender, link.listener.name, _HEALTH[link.health], _tip(link))
        for link in reversed(drawable)  # the troubled ones on top
    ]
    caption = f"{counted(len(links), 'link')} at the end, each from a node to one that listens."
    caption += f" {len(drawable):,} are drawn." * (len(drawable) < len(links))
    return card("Network", caption, drawn(NetworkChart(_LINK_KEY | _NODE_KEY, nodes, arrows)))


def timeline_card(analysed: Analysed) -> str:
    """Of many links, only the least healthy have a lane."""
    run, links = analysed.run, analysed.links
    caption = "Messages lost on each link, as its listener counted them."
    if len(links) > _FEWEST_LANES:
        troubled = sum(any(_trouble(link)) for link in links)
        caption += f" {troubled or 'None'} of the {len(links):,} lost any or went down"
        links = sorted(links, key=_trouble, reverse=True)[: max(troubled, _FEWEST_LANES)]
        links = links[:_MOST_LANES]
        caption += f"; {len(links)} are shown, the least healthy first."
    began, events = run.began, run.events()
    ended = max([node.last.time for node in run.nodes] + [event.time for event in events[-1:]])
    length = max(ended - began, 1e-3)
    lanes: list[tuple[str, Spells]] = [("events", list(_events(analysed, length)))]
    for cut in run.fleet.get("faults", {}).get("partitions", [])[:_MOST_LANES]:
        if cut["at"] < length:
            until = length if cut["until"] is None else min(cut["until"], length)
            tip = f"node {', '.join(cut['nodes'])} cut off"
            lanes.append(("partition", [(cut["at"], until, "partition", tip)]))
    lanes += [(link.name, list(_spells(link, began, ended))) for link in links]
    virtual = run.nodes[0].described.driver == "simulator"
    figure = TimelineChart(
        _LINK_KEY | _EVENT_KEY,
        Axis("seconds" + " (virtual)" * virtual, span=(0, length)),
        [name for name, _ in lanes],
        [
            (lane, round(start, 6), round(end, 6), kind, tip)
            for lane, (_, spells) in enumerate(lanes)
            for start, end, kind, tip in spells
        ],
    )
    return card("Links and faults", caption, drawn(figure), wide=True)


def _trouble(link: LinkRun) -> tuple[bool, bool, float]:
    return link.health == "down", link.was_down, link.loss


def _tip(link: LinkRun) -> str:
    figure = "down" if link.health == "down" else f"{link.loss:.1%} lost"
    return f"{link.name}: {figure}, {counted(link.totals.received, 'message')} received"


def _spells(link: LinkRun, began: float, ended: float) -> Iterator[tuple[float, float, str, str]]:
    for health, alike in groupby(link.spells(ended), key=lambda spell: spell.health):
        joined = list(alike)
        words, start, end = _HEALTH[health], joined[-1].start - began, joined[0].end - began
        if start < end:
            yield start, end, words, f"{link.name}: {words}"


def _events(analysed: Analysed, length: float) -> Iterator[tuple[float, float, str, str]]:
    """The first of each level in each moment."""
    began = analysed.run.began
    notable = {
        (round(_MOMENTS * (event.time - began) / length), event.level): event
        for event in reversed(analysed.run.events())
        if event.level != "info" or event.event in _RECOVERIES
    }
    for event in notable.values():
        time, kind = max(event.time - began, 0), event.level.replace("info", "recovery")
        yield time, time, kind, f"node {event.node}: {event.message}"
