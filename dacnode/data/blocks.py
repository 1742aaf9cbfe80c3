"""A run of a file's rows, by column: what every format is read into."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.data.header import LogHeader
from dacnode.errors import InputError
from dacnode.learning.names import name_key

Cells = np.ndarray | Sequence[Any]
NUMBERS_AT_ONCE = 200_000
_DEEPEST = 8


@dataclass(eq=False)
class Block:
    """A column is an array of numbers where the format gave one, and otherwise its cells."""

    path: Path
    columns: dict[str, Cells]
    """By `name_key`."""
    lines: np.ndarray
    """Each row's line, or its number where the file has no lines."""
    separator: str = ""
    """If it is set, every cell is text."""
    header: LogHeader | None = None
    skipped: list[tuple[int, str]] = field(default_factory=list)
    """The lines that are not rows, and what each is."""

    def error(self, row: int | np.integer[Any], cause: object) -> InputError:
        return InputError(f"{self.path}:{self.lines[row]}: {cause}")


def keys_of(names: Sequence[Any], where: object) -> list[str]:
    keys = [name_key(str(name)) or f"unnamed_{place}" for place, name in enumerate(names)]
    for key, count in Counter(keys).items():
        if count > 1:
            raise InputError(f"{where}: the column `{key}` appears twice")
    return keys


def flattened(columns: Mapping[str, Cells], depth: int = 0) -> dict[str, Cells]:
    """A column of maps, such as `obs` with `temperature` in it, becomes `obs/temperature`."""
    flat: dict[str, Cells] = {}
    for name, cells in columns.items():
        first = None if isinstance(cells, np.ndarray) else next(filter(None, cells), None)
        if isinstance(first, dict) and depth < _DEEPEST:
            inner = by_column([each if isinstance(each, dict) else {} for each in cells])
            flat |= flattened({f"{name}/{key}": each for key, each in inner.items()}, depth + 1)
        else:
            flat[name] = cells
    return flat


def by_column(records: Sequence[Mapping[str, Any]]) -> dict[str, Cells]:
    names = dict.fromkeys(name for record in records for name in record)
    if len(names) * len(records) > 100 * sum(map(len, records)) + NUMBERS_AT_ONCE:
        raise ValueError(f"its records have {len(names):,} different fields between them")
    return {name: [record.get(name) for record in records] for name in names}


def block_of(path: Path, columns: Mapping[str, Cells], lines: np.ndarray) -> Block:
    flat = flattened(columns)
    keys = keys_of(list(flat), path)
    return Block(path, dict(zip(keys, map(_packed, flat.values()), strict=True)), lines)


def array_blocks(path: Path, arrays: Mapping[str, Any]) -> Iterator[Block]:
    """From whole columns, which need only be sliced. Rows count from 1."""
    columns = equally_long(arrays)
    count = len(next(iter(columns.values()), ()))
    width = sum(np.size(each[0]) for each in columns.values() if count)
    step = max(1, NUMBERS_AT_ONCE // max(1, width))
    for start in range(0, count, step):
        end = min(count, start + step)
        some = {name: each[start:end] for name, each in columns.items()}
        yield block_of(path, some, np.arange(start, end) + 1)


def equally_long(arrays: Mapping[str, Any]) -> dict[str, Any]:
    """Observations may have one more entry than the actions: the last next state."""
    lengths = {name: len(each) for name, each in arrays.items()}
    actions = (length for name, length in lengths.items() if name_key(name).startswith("act"))
    count = next(actions, min(lengths.values(), default=0))
    columns: dict[str, Any] = {}
    for name, each in arrays.items():
        if lengths[name] == count + 1:
            columns |= {name: each[:-1], f"next_{name}": each[1:]}
        elif lengths[name] == count:
            columns[name] = each
        else:
            raise ValueError(f"`{name}` has {lengths[name]:,} entries for {count:,} actions")
    return columns


def _packed(cells: Cells) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells if cells.dtype.kind in "biufM" else cells.astype(str).tolist()
    try:
        if len(cells) and isinstance(cells[0], list):
            return np.array(cells, float)
        return np.fromiter(cells, float, len(cells))
    except ValueError, TypeError, OverflowError:
        return cells
