"""The comparison that `dacnode sumo` prints."""

from collections.abc import Mapping
from typing import Any

from dacnode.analysis.report.wording import shortened
from dacnode.analysis.summary import aligned
from dacnode.analysis.traffic import Margin, SeedMean
from dacnode.basics import counted

_COLUMNS = {
    "p95_delay": ("p95, s", "{:.0f}"),
    "longest_red": ("longest red, s", "{:.0f}"),
    "unfinished": ("unfinished", "{:.1f}"),
    "uninserted": ("uninserted", "{:.1f}"),
    "gridlocked": ("gridlocks", "{}"),
}
_MOST_APPROACHES = 8
_LONGEST_ID = 24


def tables(result: Mapping[str, Any]) -> str:
    names = sorted(result["delay"], key=result["delay"].get)
    seeds, people = len(result["traffic"]["seeds"]), result["people"]["learned"]
    return "\n".join(
        [
            _controllers(result, names),
            f"{counted(seeds, 'unseen seed')}, with {people:,.0f} people each; ± is a 95% interval",
            *map(_verdict, result["margins"]),
            "\nWhere `learned` loses the most time, in seconds a person:",
            _approaches(result, names),
        ]
    )


def trip_table(result: Mapping[str, Any]) -> str:
    """The same for learning vehicles."""
    rows = [["routing", "trip time, s", "p95, s", "unfinished"]]
    for name in sorted(result["trip_time"], key=result["trip_time"].get):
        figures = f"{result['p95_trip_time'][name]:.0f}", f"{result['unfinished'][name]:.1f}"
        rows.append([name, _estimate(result["trip_time_interval"][name]), *figures])
    seeds, vehicles = len(result["traffic"]["seeds"]), result["vehicles"]["learned"]
    lines = [
        aligned(rows),
        f"{counted(seeds, 'unseen seed')}, with {vehicles:,.0f} vehicles each; ± is a 95% interval",
    ]
    if tried := result["rerouting"]:
        best = f"{tried[0]['share']:.0%} of vehicles every {tried[0]['period']} s"
        lines.append(f"rerouting is SUMO's device on {best}, the best of {len(tried)} settings")
    if result["traffic"]["hours"] and not result["trained"]["steps"]:
        lines.append("no vehicle ever had a choice of ways, so nothing was learnt")
    return "\n".join([*lines, *map(_verdict, result["margins"])])


def _controllers(result: Mapping[str, Any], names: list[str]) -> str:
    modes = result["by_mode"] if len(result["by_mode"]) > 1 else {}
    rows = [["controller", "delay a person, s", *modes, *(title for title, _ in _COLUMNS.values())]]
    for name in names:
        delays = [result["delay_interval"], *modes.values()]
        figures = (form.format(result[key][name]) for key, (_, form) in _COLUMNS.items())
        rows.append([name, *(_estimate(each.get(name)) for each in delays), *figures])
    return aligned(rows)


def _verdict(stored: Mapping[str, Any]) -> str:
    margin = Margin(**stored)
    return f"{margin.ahead} is {margin} s ahead of {margin.behind}: {margin.finding}"


def _approaches(result: Mapping[str, Any], names: list[str]) -> str:
    every = [
        (signal, road, delays)
        for signal, roads in result["by_approach"].items()
        for road, delays in roads.items()
        if "learned" in delays
    ]
    every.sort(key=lambda each: -each[2]["learned"]["mean"] * each[2]["learned"]["people"])
    rows = [["junction", "approach", *names]]
    for signal, road, delays in every[:_MOST_APPROACHES]:
        place = (shortened(each, _LONGEST_ID) for each in (signal, road))
        rows.append([*place, *(_estimate(delays.get(name)) for name in names)])
    return aligned(rows)


def _estimate(figure: Mapping[str, Any] | None) -> str:
    return "–" if figure is None else str(SeedMean(**figure))
