"""Which nodes and links of a run need a look, the most serious first."""

import statistics
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dacnode.analysis.links import split_parts
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.verdicts import NEAR_OPTIMUM
from dacnode.analysis.report.wording import nodes_named, number, sentence
from dacnode.analysis.runs import NodeRun
from dacnode.analysis.summary import SUSPECTS
from dacnode.basics import counted, listed

_TIMES_THE_USUAL_GAP = 3
_DEVIATIONS, _OF_THE_USUAL_RETURN, _FEWEST_TO_COMPARE = 8, 0.25, 4
_NOTABLE_LOSS, _NOTABLE_TAKEOVERS = 0.05, 0.05
_MOST_NAMED, _FEWEST_ROWS = 4, 4


class Concern(NamedTuple):
    """A sentence, and the nodes that it is about."""

    words: str
    nodes: tuple[str, ...] = ()
    serious: bool = True


def concerns(analysed: Analysed) -> list[Concern]:
    finders = _split, _lost, _laggards, _suspects, _links, _plants
    return [concern for find in finders for concern in find(analysed)]


def _split(analysed: Analysed) -> Iterator[Concern]:
    if parts := split_parts(analysed.run, analysed.last_links):
        apart = "; ".join(map(nodes_named, parts[1 : 1 + _MOST_NAMED]))
        yield Concern(
            f"The fleet ended split into {len(parts):,} parts, which do not agree with each other. "
            f"Cut off from the largest: {apart}{'; and more' * (len(parts) > 1 + _MOST_NAMED)}.",
            tuple(name for part in parts[1:] for name in part),
        )


def _lost(analysed: Analysed) -> Iterator[Concern]:
    run = analysed.run
    lost, began = [node for node in run.nodes if node.is_lost], run.began
    for node in lost[:_MOST_NAMED]:
        when = f"at {number(node.ended_at - began)} s, after {counted(node.last.steps, 'step')}"
        cause = next((f": {e.message}" for e in reversed(node.events) if e.event == "failed"), "")
        yield Concern(f"Node {node.name} {node.state} {when}{cause}.", (node.name,))
    if rest := lost[_MOST_NAMED:]:
        yield _about(rest, "crashed or failed too")
    back = (n for n in run.nodes if not n.is_lost and any(e.event == "crashed" for e in n.events))
    if restarted := list(back):
        yield _about(restarted, "crashed and started again")


def _laggards(analysed: Analysed) -> Iterator[Concern]:
    if gaps := analysed.gaps:
        usual = statistics.median_low(gaps.values())
        limit = max(NEAR_OPTIMUM, _TIMES_THE_USUAL_GAP * usual)
        if far := {node: gap for node, gap in gaps.items() if gap > limit}:
            yield _worst(far, f"{max(far.values()):,.0f}% from its optimum", f"{usual:.2f}%")
    elif len(returns := analysed.returns) >= _FEWEST_TO_COMPARE:
        usual = statistics.median(returns.values())
        deviation = statistics.median(abs(each - usual) for each in returns.values())
        limit = usual - max(_DEVIATIONS * deviation, _OF_THE_USUAL_RETURN * abs(usual))
        if low := {node: -each for node, each in returns.items() if each < limit}:
            figure = f"at a {analysed.return_name} of {number(-max(low.values()))}"
            yield _worst(low, figure, number(usual))


def _worst(badness: Mapping[NodeRun, float], figure: str, usual: str) -> Concern:
    first, *others = (node.name for node in sorted(badness, key=badness.__getitem__, reverse=True))
    words = f"Node {first} is {figure}, where the median is {usual}."
    words += f" Also far behind: {nodes_named(others)}." if others else ""
    return Concern(words, (first, *others))


def _suspects(analysed: Analysed) -> Iterator[Concern]:
    nodes = analysed.run.nodes
    if names := sorted({name for node in nodes for name in node.last.left_out}):
        yield Concern(sentence(f"{SUSPECTS['left_out']}: {nodes_named(names)}"), tuple(names))
    # By chance, any node is opposed now and then.
    halves = {node: node.history[len(node.history) // 2 :] for node in analysed.survivors}
    opposed = [
        node
        for node, rows in halves.items()
        if len(rows) >= _FEWEST_ROWS and all(node.name in row.opposed for row in rows)
    ]
    if opposed:
        what = "pulled against all neighbours for half the run: another task, or a reversed meter"
        yield _about(opposed, what)._replace(serious=False)


def _links(analysed: Analysed) -> Iterator[Concern]:
    """The links of a lost node go without saying, and an open fleet's are meant to come and go."""
    links = [link for link in analysed.last_links if not link.lost_an_end]
    up = [link for link in links if link.health != "down"]
    if not analysed.run.is_open:
        down = [link for link in links if link.health == "down"]
        for some, what in (
            (down, "down at the end"),
            ([k for k in up if k.was_down], "down for a time"),
        ):
            if some:
                names = listed((link.name for link in some), _MOST_NAMED)
                yield Concern(f"{counted(len(some), 'link')} {what}: {names}.")
    if lossy := [link for link in up if link.loss > _NOTABLE_LOSS and not link.was_down]:
        worst = max(lossy, key=lambda link: link.loss)
        yield Concern(
            f"{counted(len(lossy), 'link')} lost over {_NOTABLE_LOSS:.0%} of the messages. "
            f"The worst is {worst.name}, with {worst.loss:.0%}."
        )


def _plants(analysed: Analysed) -> Iterator[Concern]:
    nodes = analysed.run.nodes
    shares = {node: _takeover_share(node) for node in nodes}
    if often := [node for node in nodes if shares[node] > _NOTABLE_TAKEOVERS]:
        most = max(shares.values())
        yield _about(often, f"had the baseline take over, for up to {most:.0%} of the later steps")
    if idle := [node for node in nodes if node.state == "idle"]:
        yield _about(idle, "had no steps from the plant lately")
    if stray := [node for node in nodes if node.last.outliers]:
        count = sum(node.last.outliers for node in stray)
        yield _about(stray, f"set aside {counted(count, 'stray value')}, as from a faulty meter")


def _takeover_share(node: NodeRun) -> float:
    """In the second half, since some are expected while each reading shows its range."""
    last = node.last
    middle = next((row for row in reversed(node.history) if 2 * row.steps <= last.steps), last)
    taken = sum(last.takeovers.values()) - sum(middle.takeovers.values())
    return taken / max(last.steps - middle.steps, 1)


def _about(nodes: list[NodeRun], what: str) -> Concern:
    names = [node.name for node in nodes]
    return Concern(sentence(f"{nodes_named(names)} {what}"), tuple(names))
