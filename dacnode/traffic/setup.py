"""How a run times and senses its signals."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

SETUP_FILE = "signals.json"
_Seconds = Annotated[float, Meta(ge=0, le=3600)]


class Timing(Struct, frozen=True):
    """In seconds. `yellow`, `all_red` and `min_green` can only lengthen a program's own."""

    interval: Annotated[float, Meta(ge=1, le=3600)] = 2
    yellow: _Seconds = 0
    all_red: _Seconds = 0
    min_green: _Seconds = 0
    max_red: _Seconds | None = None
    """With None, a minute, or the longest red of the signal's program if that is more."""
    keep_order: bool = False


class Sensing(Struct, frozen=True):
    """With `connected`, the `share` of vehicles report themselves."""

    kind: Literal["full", "connected", "loops"] = "full"
    share: Annotated[float, Meta(gt=0, le=1)] = 1.0


class Setup(Struct, frozen=True):
    """The content of `signals.json`."""

    timing: Timing = Timing()
    sensing: Sensing = Sensing()
    greens: dict[str, tuple[str, ...]] = {}
    """By node: the state that each of its actions stands for."""
    version: Literal[1] = 1
