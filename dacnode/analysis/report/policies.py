"""What the policies do, how they scored, and their earlier versions."""

from collections.abc import Iterator
from datetime import UTC, datetime

from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import card, drawn, keyed_table, notice, side_by_side, table
from dacnode.analysis.report.figures import Axis, Bar, BarChart
from dacnode.analysis.report.policy_curves import policy_curves
from dacnode.analysis.report.policy_table import policy_table
from dacnode.analysis.report.wording import number
from dacnode.analysis.runs import NodeRun, Run
from dacnode.learning.names import Names
from dacnode.storage.versions import PolicyVersions

_MOST_SCORED, _MOST_VERSIONED = 20, 16  # nodes


def evaluation_card(analysed: Analysed) -> str:
    if (kept := analysed.evaluation) is None:
        stale = "The policies have changed since their evaluation, so its scores are left out."
        return notice(stale) if analysed.run.evaluation() else ""
    scores, bars = list(kept.nodes.items())[:_MOST_SCORED], []
    for name, score in scores:
        bars.append(Bar(f"node {name}", score.mean, score.low, score.high))
        for whose, figure in ("baseline", score.baseline), ("log", score.logged):
            if figure is not None:
                bars.append(Bar(f"its {whose}", figure, colour="unheard"))
    caption = f"The saved policies on {kept.topology}, learning nothing, with 95% intervals."
    caption += f" These are the first {len(scores)} nodes." * (len(scores) < len(kept.nodes))
    return card(
        "Evaluation", caption, drawn(BarChart(Axis(f"reward per {scores[0][1].per}"), bars))
    )


def policy_cards(analysed: Analysed) -> Iterator[str]:
    run = analysed.run
    if curves := policy_curves(analysed.survivors[0]):
        yield card("Policy", curves[1], side_by_side(curves[0]), wide=True)
    elif cells := policy_table(run, analysed.scorer):
        yield card("Policy", cells[1], drawn(cells[0]), wide=True)
    if named := {node.described.names for node in run.nodes} - {Names()}:
        rows = sorted([", ".join(k or ["unnamed"]) for k in (n.inputs, n.actions)] for n in named)
        caption = "What the policies read, and what they choose from."
        yield card("Inputs and actions", caption, table(["inputs", "actions"], rows, False), True)


def versions_card(run: Run) -> str:
    nodes = sorted(run.nodes, key=lambda node: not PolicyVersions(node.folder).pin_file.exists())
    rows = [row for node in nodes[:_MOST_VERSIONED] for row in _versions(node)]
    caption = "What “dacnode policy” can pin or roll back to, the newest first."
    caption += f" These are {_MOST_VERSIONED} of the nodes." * (len(nodes) > _MOST_VERSIONED)
    return card("Policy versions", caption, keyed_table(rows), wide=True) if rows else ""


def _versions(node: NodeRun) -> Iterator[dict[str, str]]:
    versions = PolicyVersions(node.folder)
    pinned, origins = versions.pinned(), versions.origins()
    if pinned and pinned.origin not in origins:
        yield {"node": node.name, "version": versions.pin_file.name, "in charge": "pinned"}
    for origin in reversed(origins):
        yield {
            "node": node.name,
            "version": str(origin.number),
            "saved, UTC": f"{datetime.fromtimestamp(origin.time, UTC):%Y-%m-%d %H:%M:%S}",
            "steps": f"{origin.steps:,}",
            "return": number(origin.mean_return) + "/step" * (origin.return_per == "step"),
        } | ({"in charge": "pinned"} if pinned and pinned.origin == origin else {})
