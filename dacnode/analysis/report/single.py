"""The page of one run."""

import statistics
from collections import Counter
from collections.abc import Iterator

from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.attention import Concern, concerns
from dacnode.analysis.report.document import Answer, document, notice
from dacnode.analysis.report.learning import error_cards, progress_cards
from dacnode.analysis.report.links import network_card, timeline_card
from dacnode.analysis.report.policies import evaluation_card, policy_cards, versions_card
from dacnode.analysis.report.tables import events_card, nodes_card, settings_card
from dacnode.analysis.report.traffic import traffic_cards, traffic_concerns, who_won
from dacnode.analysis.report.verdicts import did_it_learn, is_it_better
from dacnode.analysis.report.wording import number
from dacnode.analysis.runs import ENDINGS
from dacnode.basics import counted


def run_page(analysed: Analysed) -> str:
    run, found = analysed.run, concerns(analysed)
    first, traffic = run.nodes[0].described, run.traffic
    if traffic is None:
        title, answers = first.topology, [did_it_learn(analysed), is_it_better(analysed)]
        facts = ["simulated" if first.driver == "simulator" else "run as processes"]
    else:
        title, answers = traffic.traffic.get("scenario", first.topology), [who_won(traffic)]
        found += traffic_concerns(traffic)
        learners, hours = traffic.traffic.get("learners", "signals"), traffic.traffic.get("hours")
        facts = [f"{learners} in SUMO", f"{hours or 0:g} h of training"]
    subtitle = " · ".join([*facts, f"seed {run.fleet.get('seed')}"])
    cards = list(_cards(analysed, [name for each in found for name in each.nodes]))
    blocks = [*_notices(analysed), *cards]
    answers.append(_attention(found))
    return document(title, subtitle, filter(None, answers), dict(_tiles(analysed)), blocks)


def _attention(found: list[Concern]) -> Answer:
    serious = any(each.serious for each in found)
    sentences = [each.words for each in found] or ["Nothing."]
    return Answer(
        "What needs attention?", "bad" if serious else "plain" if found else "good", sentences
    )


def _cards(analysed: Analysed, troubled: list[str]) -> Iterator[str]:
    run = analysed.run
    if run.traffic is not None:
        yield from traffic_cards(run.traffic, run.town_map())
    yield evaluation_card(analysed)
    yield from progress_cards(analysed)
    if analysed.links:
        yield network_card(analysed)
    yield from error_cards(analysed)
    yield from policy_cards(analysed)
    if analysed.links:
        yield timeline_card(analysed)
    if _has_trained_nodes(analysed):
        yield nodes_card(analysed, troubled)
    yield from (versions_card(run), events_card(run), settings_card(run))


def _has_trained_nodes(analysed: Analysed) -> bool:
    """Vehicles leave only their depot, and `--hours 0` only the policies that it was given."""
    return analysed.run.traffic is None or any(node.last.steps for node in analysed.run.nodes)


def _tiles(analysed: Analysed) -> Iterator[tuple[str, str]]:
    run, links = analysed.run, analysed.last_links
    if run.traffic is not None:
        if learned := run.traffic.scores.get("learned"):
            yield run.traffic.measure, f"{learned.mean:.1f} s"
    elif analysed.mean_gap is not None:
        yield "mean gap to the optimum", f"{analysed.mean_gap:.2f}%"
    elif analysed.returns:
        yield analysed.return_name, number(statistics.fmean(analysed.returns.values()))
    if not _has_trained_nodes(analysed) or (run.traffic and run.traffic.trip_time_interval):
        return  # the few vehicles that have folders do not stand for the fleet
    states = Counter(node.state for node in run.nodes).most_common()
    yield "nodes: " + ", ".join(f"{n:,} {k}" for k, n in states), f"{len(run.nodes):,}"
    yield "steps per node", f"{statistics.fmean(k.last.steps for k in analysed.survivors):,.0f}"
    yield "seconds", f"{max(node.last.seconds for node in run.nodes):,.1f}"
    if not links:
        return
    yield "largest disagreement", f"{max(node.disagreement for node in analysed.survivors):.2g}"
    up = [link.totals for link in links if link.health != "down"]
    if len(up) < len(links):
        yield "links down", f"{len(links) - len(up):,} of {len(links):,}"
    if sent := sum(each.received + each.missed for each in up):
        label = "messages lost" + " on the others" * (len(up) < len(links))
        yield label, f"{sum(each.missed for each in up) / sent:.1%}"


def _notices(analysed: Analysed) -> Iterator[str]:
    """Call it last: the scorer meets its obstacles as the cards are made."""
    if going := sum(node.state not in ENDINGS for node in analysed.run.nodes):
        yield notice(
            f"No result yet from {counted(going, 'node')}: the run is still going, or was killed. "
            "Run dacnode report again for newer figures."
        )
    for obstacle in list(analysed.scorer.obstacles)[:3]:
        yield notice(f"There are no exact curves for a task that could not be rebuilt: {obstacle}")
