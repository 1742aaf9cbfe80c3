"""Figures and settings as a reader sees them."""

from collections.abc import Mapping
from typing import Any

import msgspec

from dacnode.basics import listed

_LONGEST_VALUE = 300
_MOST_NAMED = 6


def number(figure: float, digits: int = 4) -> str:
    rounded = float(f"{figure:.{digits}g}")
    return f"{rounded:,.0f}" if 1e6 <= abs(rounded) < 1e12 else f"{rounded:,g}"


def with_reach(mean: float, high: float | None) -> str:
    """`high` is the upper end of its interval."""
    return number(mean) + ("" if high is None else f" ±{number(high - mean, 2)}")


def share_of(part: float, whole: float) -> str:
    """In brackets, to follow a figure. A share of zero says nothing."""
    return f" ({abs(part / whole):.1%})" if whole else ""


def nodes_named(names: list[str]) -> str:
    return f"node{'s' * (len(names) > 1)} {listed(names, _MOST_NAMED)}"


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted path, as `--set` names them. What is not set is left out."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{key}.")
        elif value is not None:
            flat[prefix + key] = value
    return flat


def varied_keys(settings: list[dict[str, Any]]) -> list[str]:
    keys = dict.fromkeys(key for each in settings for key in each)
    return [key for key in keys if any(each.get(key) != settings[0].get(key) for each in settings)]


def shown(value: object) -> str:
    if value is None:
        return "–"
    words = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return shortened(words, _LONGEST_VALUE)
