"""The lines in which `check` tells how it read a file."""

from collections import Counter
from collections.abc import Sequence

from dacnode.basics import listed


def account_lines(
    heading: str,
    parts: dict[str, str],
    ignored: Sequence[str] | None,
    skipped: Sequence[tuple[int, str]],
) -> list[str]:
    """`skipped` has the line of each that is no row, and what it is."""
    firsts = {kind: line for line, kind in reversed(skipped)}
    counts = Counter(kind for _, kind in skipped)
    kinds = (
        f"{k} at line {firsts[k]}" + f" and {n - 1:,} more" * (n > 1) for k, n in counts.items()
    )
    parts = parts | {"skipped": ", ".join(kinds)}
    if ignored is not None:
        parts["ignored"] = listed(ignored, 100) or "no column"
    return aligned_under(heading, {part.replace("_", " "): text for part, text in parts.items()})


def aligned_under(heading: str, parts: dict[str, str]) -> list[str]:
    """Leaves out the parts that have no text."""
    width = max(len(part) for part, text in parts.items() if text)
    return [heading, *(f"  {part:{width}}  {text}" for part, text in parts.items() if text)]
