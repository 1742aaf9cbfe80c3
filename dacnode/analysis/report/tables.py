"""A run's nodes, events and settings, in full."""

from collections.abc import Sequence

from dacnode.analysis.exact import gap
from dacnode.analysis.links import LinkRun
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import card, folded, keyed_table, table
from dacnode.analysis.report.wording import flattened, number, shown, varied_keys
from dacnode.analysis.runs import NodeRun, Run
from dacnode.basics import counted

_MOST_ROWS, _MOST_EVENTS = 1000, 200


def nodes_card(analysed: Analysed, first: Sequence[str]) -> str:
    """The nodes that `first` names go to the top."""
    places = {name: place for place, name in enumerate(dict.fromkeys(first))}
    nodes = sorted(analysed.run.nodes, key=lambda node: places.get(node.name, len(places)))
    heard: dict[NodeRun, list[LinkRun]] = {}
    for link in analysed.last_links:
        heard.setdefault(link.listener, []).append(link)
    rows = [_row(analysed, node, heard.get(node, [])) for node in nodes[:_MOST_ROWS]]
    caption = "Where each node stands." + " Those that need attention come first." * bool(first)
    caption += f" These are {_MOST_ROWS:,} of them." * (len(nodes) > _MOST_ROWS)
    return card("Nodes", caption, keyed_table(rows), wide=True)


def _row(analysed: Analysed, node: NodeRun, links: list[LinkRun]) -> dict[str, str]:
    last = node.last
    row = {"node": node.name, "state": node.state + ", pinned" * last.pinned}
    row |= {key: f"{getattr(last, key):,}" for key in ("steps", "rounds", "episodes")}
    if last.has_return and last.mean_return is not None:
        row["return"] = number(last.mean_return) + "/step" * (last.return_per == "step")
    if last.baseline_return is not None:
        row["baseline's"] = number(last.baseline_return)
    if last.takeovers:
        row["taken over"] = f"{sum(last.takeovers.values()):,}"
    if node in analysed.values:
        value, optimum = analysed.values[node]
        row |= {"value": f"{value:.5g}", "optimum": f"{optimum:.5g}"}
        row |= {"gap": f"{gap(value, optimum):.2f}%"} if optimum else {}
    if links:
        row["disagreement"] = f"{node.disagreement:.2g}"
        row["links down"] = str(sum(link.health == "down" for link in links))
        row["worst loss"] = f"{max(link.loss for link in links):.1%}"
        row["refused"] = f"{sum(sum(link.totals.drops.values()) for link in links):,}"
    return row


def events_card(run: Run) -> str:
    began = run.began
    events = [event for event in run.events() if event.event not in ("started", "done")]
    if not events:
        return ""
    kept = sorted(events, key=lambda event: event.level == "info")[:_MOST_EVENTS]
    rows = [
        (f"{event.time - began:.2f}", event.node, event.level, event.message)
        for event in sorted(kept, key=lambda event: event.time)
    ]
    caption = f"{len(rows)} of {counted(len(events), 'line')} from the logs."
    caption += " Warnings are kept before others." * (len(rows) < len(events))
    body = table(("seconds", "node", "level", "message"), rows, False)
    return card("Events", caption, body, wide=True)


def settings_card(run: Run) -> str:
    described = [node.described for node in run.nodes[:_MOST_ROWS]]
    own = [flattened(each.settings) | flattened(each.rule, "resolved.") for each in described]
    varied = varied_keys(own)
    groups = {"The scenario": flattened(run.traffic.traffic)} if run.traffic else {}
    groups["The fleet"] = flattened(run.fleet)
    groups["Every node"] = {key: value for key, value in own[0].items() if key not in varied}
    markup = ""
    for title, settings in groups.items():
        rows = [(key, shown(value)) for key, value in settings.items()]
        markup += folded(title, table(("key", "value"), rows, False))
    if varied:
        differences = (
            [node.node, *(shown(each.get(key)) for key in varied)]
            for node, each in zip(described, own, strict=True)
        )
        markup += folded("Where nodes differ", table(["node", *varied], differences, False))
    versions = dict.fromkeys(
        f"{name} {shown(version)}"
        for node in run.nodes
        for name, version in node.described.versions.items()
    )
    return card("Settings", f"Versions: {', '.join(versions)}.", markup, wide=True)
