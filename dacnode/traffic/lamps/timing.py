"""What the user adds to the signals' own programs."""

import msgspec


class Timing(msgspec.Struct, frozen=True):
    """In seconds. `yellow`, `all_red` and `min_green` can only lengthen a program's own."""

    interval: float = 2
    yellow: float = 0
    all_red: float = 0
    min_green: float = 0
    max_red: float | None = None
    """With None, a minute, or the longest red of the signal's program if that is more."""
    keep_order: bool = False
