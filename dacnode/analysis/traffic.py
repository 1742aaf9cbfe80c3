"""What a run of `dacnode sumo` leaves for its report."""

from typing import Any, Literal

from msgspec import Struct

MAP_FILE = "map.json"


class TownMap(Struct, kw_only=True):
    """What `map.json` holds, in the network's own metres."""

    version: Literal[1] = 1
    roads: dict[str, list[tuple[float, float]]]
    signals: dict[str, tuple[float, float]]


class SeedMean(Struct):
    """A mean over seeds, and its 95% interval if there were two or more."""

    mean: float
    low: float | None = None
    high: float | None = None
    people: float = 0.0
    """Whom the mean is over, on one seed. For a road, its vehicles."""

    def __str__(self) -> str:
        reach = "" if self.high is None else f" ±{self.high - self.mean:.1f}"
        return f"{self.mean:.1f}{reach}"


class Margin(SeedMean, kw_only=True):
    """The seconds by which one controller is ahead of another, paired by seed."""

    ahead: str
    behind: str
    real: bool

    @property
    def finding(self) -> str:
        if self.low is None:
            return "one seed cannot tell whether that is real"
        return "the margin is real" if self.real else "that may be chance"


class Comparison(Struct):
    """The part of `result.json` that docs/traffic.md and docs/vehicles.md describe."""

    traffic: dict[str, Any] = {}
    delay: dict[str, float | None] = {}
    delay_per: str = "vehicle"
    delay_interval: dict[str, SeedMean] = {}
    trip_time_interval: dict[str, SeedMean] = {}
    margins: list[Margin] = []
    gridlocked: dict[str, int] = {}
    unfinished: dict[str, float] = {}
    by_mode: dict[str, dict[str, SeedMean]] = {}
    by_junction: dict[str, dict[str, SeedMean]] = {}
    by_approach: dict[str, dict[str, dict[str, SeedMean]]] = {}
    by_road: dict[str, dict[str, SeedMean]] = {}

    @property
    def measure(self) -> str:
        return "trip time" if self.trip_time_interval else f"delay per {self.delay_per}"

    @property
    def scores(self) -> dict[str, SeedMean]:
        """By controller, the best first. Release 0.1 kept no intervals."""
        means = {name: SeedMean(delay) for name, delay in self.delay.items() if delay is not None}
        known = self.trip_time_interval or self.delay_interval or means
        return dict(sorted(known.items(), key=lambda each: each[1].mean))

    @property
    def best_rival(self) -> str | None:
        return next((name for name in self.scores if name not in ("learned", "isolated")), None)
