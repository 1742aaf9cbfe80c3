"""What CSV files and workbooks share: a header among titles, and rows that are not data."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.data.blocks import Block
from dacnode.learning.names import name_key

IsKnown = Callable[[str], bool]
"""Whether a column's key is that of a part, such as `action`."""
MOST_TITLE_LINES = 50
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum(me)?|average|mean|gesamt", re.IGNORECASE)


def header_score(row: Sequence[Any], is_known: IsKnown) -> tuple[int, int]:
    """The header is the first row with the most known names, and then with the most words."""
    keys = [name_key(cell[:200]) for cell in row if isinstance(cell, str)]
    words = [key for key in keys if key[:1].isalpha()]
    known = sum(map(is_known, words))
    return (known, 0 if known else len(words)) if len(words) > 1 else (0, 0)


def block_of_rows(
    path: Path, keys: list[str], rows: list[Sequence[Any]], lines: Sequence[int]
) -> Block:
    """Leaves out empty rows, comments and totals."""
    block, width = Block(path, {}, np.asarray(lines)), len(keys)
    kept = []
    for number, row in enumerate(rows):
        first = row[0] if row else ""
        if len(row) == width and first != "" and not str(first)[0].isalpha():
            kept.append(number)
        elif (kind := _kind(row, width)) == "too long":
            raise block.error(number, f"the row has {len(row)} cells, and the header has {width}")
        elif kind == "data":
            rows[number] = [*row[:width], *[""] * (width - len(row))]
            kept.append(number)
        elif kind != "empty":
            block.skipped.append((lines[number], kind))
    block.lines = block.lines[kept]
    block.columns = dict(zip(keys, zip(*map(rows.__getitem__, kept), strict=True), strict=False))
    return block


def _kind(row: Sequence[Any], width: int) -> str:
    first = next((text for cell in row if (text := str(cell).strip())), None)
    if first is None:
        return "empty"
    if first.startswith(("#", "```")) and len(row) < width:
        return "a comment"
    if _TOTAL.fullmatch(first):
        return "a total"
    return "too long" if any(str(cell).strip() for cell in row[width:]) else "data"
