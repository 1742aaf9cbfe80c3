"""A run of `dacnode sumo`: who won, by how much, and where time is lost."""

import math
from bisect import bisect
from collections.abc import Iterator, Mapping

from dacnode.analysis.report.attention import Concern
from dacnode.analysis.report.document import VERDICTS, Answer, Tone, card, drawn, keyed_table
from dacnode.analysis.report.figures import Axis, Bar, BarChart, Colour, Dot, MapChart, Point
from dacnode.analysis.report.wording import share_of
from dacnode.analysis.traffic import Comparison, Margin, SeedMean, TownMap
from dacnode.basics import counted, listed

_MOST_ROWS, _MOST_ROADS, _MOST_DOTS = 1000, 20_000, 200
_ROAD_LOSSES = 10, 60  # seconds a vehicle
_ROAD_KINDS = "under 10 s lost", "10 to 60 s lost", "over 60 s lost"
_ROAD_KEY: dict[str, Colour] = dict(zip(_ROAD_KINDS, ("sound", "lossy", "down"), strict=True))

SeedMeans = Mapping[str, SeedMean]  # by controller


def who_won(result: Comparison) -> Answer:
    scores, rival = result.scores, result.best_rival
    winner, best = next(iter(scores.items()))
    sentences = [f"The least {result.measure} is that of {winner}: {best} s."]
    tone: Tone = "plain"
    margins = sorted(
        result.margins, key=lambda each: {each.ahead, each.behind} != {"learned", rival}
    )
    if margins and {margins[0].ahead, margins[0].behind} == {"learned", rival} and margins[0].real:
        tone = "good" if margins[0].ahead == "learned" else "bad"
    sentences[0] = f"{VERDICTS[tone] if rival else 'No rival was run'}. {sentences[0]}"
    sentences += (_margin(each, scores) for each in margins)
    return Answer("Is it better than its rivals?", tone, sentences)


def _margin(margin: Margin, scores: SeedMeans) -> str:
    lead = f"{margin} s{share_of(margin.mean, scores[margin.behind].mean)}"
    return f"{margin.ahead} is {lead} ahead of {margin.behind}: {margin.finding}."


def traffic_concerns(result: Comparison) -> Iterator[Concern]:
    rival, seeds = result.best_rival, len(result.traffic.get("seeds", ()))
    if locked := [f"{name} on {count}" for name, count in result.gridlocked.items() if count]:
        yield Concern(f"Gridlocks, in {counted(seeds, 'seed')}: {listed(locked)}.")
    for mode, delays in result.by_mode.items():
        if rival and len(result.by_mode) > 1 and _standing(delays, rival) == "behind":
            yield Concern(f"The {mode} lose {_against(delays, rival)}.")
    junctions = _costliest_first(result.by_junction)
    behind = [name for name in junctions if _standing(junctions[name], rival) == "behind"]
    if rival and behind:
        others = f" It is also behind at {listed(behind[1:], 4)}." * (len(behind) > 1)
        figures = _against(junctions[behind[0]], rival)
        yield Concern(f"At junction {behind[0]}, people lose {figures}.{others}")
    for kind, places in ("junction", junctions), ("road", _costliest_first(result.by_road)):
        for name, own in list(places.items())[:1]:
            each = f"{own['learned'].mean:.1f} s each for {own['learned'].people:,.0f}"
            who = "vehicles" if kind == "road" else "people"
            yield Concern(f"Most time is lost at {kind} {name}: {each} {who}.", serious=False)


def traffic_cards(result: Comparison, town: TownMap | None) -> Iterator[str]:
    seeds = counted(len(result.traffic.get("seeds", ())), "unseen seed")
    bars = [
        Bar(name, each.mean, each.low, each.high, 0 if name == "learned" else "unheard")
        for name, each in result.scores.items()
    ]
    title = "Trip time" if result.trip_time_interval else "Delay"
    caption = f"The mean over {seeds}, with its 95% interval. Less is better."
    yield card(title, caption, drawn(BarChart(Axis(f"{result.measure}, s"), bars)))
    if town is not None:
        yield _road_map(result, town) if result.by_road else _junction_map(result, town)
    rows = [_controller(result, name) for name in result.scores]
    yield card("Controllers", "Seconds, with 95% intervals.", keyed_table(rows), wide=True)
    approaches = {
        f"{signal}: {road}": own
        for signal, roads in result.by_approach.items()
        for road, own in roads.items()
    }
    tables = {"junction": result.by_junction, "approach": approaches, "road": result.by_road}
    for kind, places in tables.items():
        if places:
            yield _places_card(kind, places, list(result.scores))


def _controller(result: Comparison, name: str) -> dict[str, str]:
    row = {"controller": name, result.measure: str(result.scores[name])}
    if len(result.by_mode) > 1:
        row |= {mode: str(own[name]) for mode, own in result.by_mode.items() if name in own}
    row |= {"unfinished": f"{result.unfinished[name]:.1f}"} if name in result.unfinished else {}
    return row | ({"gridlocks": str(result.gridlocked[name])} if name in result.gridlocked else {})


def _places_card(kind: str, places: Mapping[str, SeedMeans], controllers: list[str]) -> str:
    who, one = ("vehicles", "vehicle") if kind == "road" else ("people", "person")
    rows = [
        {kind: name, who: f"{own['learned'].people:,.0f}"}
        | {controller: str(own[controller]) for controller in controllers if controller in own}
        for name, own in list(_costliest_first(places).items())[:_MOST_ROWS]
    ]
    caption = f"Seconds lost per {one}. Those where learned loses most in all come first."
    return card(f"By {kind}", caption, keyed_table(rows), wide=True)


def _junction_map(result: Comparison, town: TownMap) -> str:
    rival, junctions = result.best_rival, _costliest_first(result.by_junction)
    kinds = {"ahead": f"ahead of {rival}", "behind": f"behind {rival}", None: "no clear difference"}
    kinds = kinds if rival else {None: "signal"}
    largest = max(map(_lost, junctions.values()), default=0) or 1
    dots = [
        Dot(
            name,
            town.signals[name],
            kinds[_standing(own, rival)],
            f"{name}: {_against(own, rival)}",
            round(math.sqrt(_lost(own) / largest), 2),
        )
        for name, own in junctions.items()
        if name in town.signals
    ]
    colours: dict[str | None, Colour] = {"ahead": "sound", "behind": "down", None: 0}
    key = {words: colours[standing] for standing, words in kinds.items()}
    roads = {"road": list(town.roads.values())[:_MOST_ROADS]}
    caption = "Each signal under learned. The larger its dot, the more time is lost there in all."
    return card("Map", caption, drawn(MapChart(key, roads, dots)))


def _road_map(result: Comparison, town: TownMap) -> str:
    used = {k: own for k, own in _costliest_first(result.by_road).items() if k in town.roads}
    roads: dict[str, list[list[Point]]] = {"road": []}
    dots: list[Dot] = []
    for name in list(used | town.roads)[:_MOST_ROADS]:
        own, shape = used.get(name), town.roads[name]
        kind = "road" if own is None else _ROAD_KINDS[bisect(_ROAD_LOSSES, own["learned"].mean)]
        roads.setdefault(kind, []).append(shape)
        if own is not None and len(dots) < _MOST_DOTS:
            (x, y), (u, v) = shape[(len(shape) - 1) // 2], shape[len(shape) // 2]
            figures = (f"{k} {e.people:,.0f} vehicles, {e.mean:.1f} s each" for k, e in own.items())
            dots.append(
                Dot(name, ((x + u) / 2, (y + v) / 2), kind, f"{name}: {listed(figures)}", 0)
            )
    caption = "The time that a vehicle loses on each road under learned. Grey roads were not used."
    return card("Map", caption, drawn(MapChart(_ROAD_KEY, roads, dots)))


def _lost(own: SeedMeans) -> float:
    return own["learned"].mean * own["learned"].people


def _costliest_first(places: Mapping[str, SeedMeans]) -> dict[str, SeedMeans]:
    used = (name for name, own in places.items() if "learned" in own)
    return {name: places[name] for name in sorted(used, key=lambda name: -_lost(places[name]))}


def _standing(own: SeedMeans, rival: str | None) -> str | None:
    """Of learned, if the two intervals do not overlap."""
    learned, other = own.get("learned"), own.get(rival or "")
    if learned is None or other is None or learned.high is None or other.high is None:
        return None
    reach = learned.high - learned.mean + other.high - other.mean
    lead = other.mean - learned.mean
    return "ahead" if lead > reach else "behind" if lead < -reach else None


def _against(own: SeedMeans, rival: str | None) -> str:
    beside = f", against {own[rival].mean:.1f} s under {rival}" if rival and rival in own else ""
    return f"{own['learned'].mean:.1f} s each{beside}"
