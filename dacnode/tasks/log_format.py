"""Recorded transitions, as JSON Lines or CSV. Both are streamed."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from dacnode.errors import InputError
from dacnode.learning.space import Space
from dacnode.tasks.spreadsheet import Row, lines, read_rows

Seen = int | list[float | list[float]]
Flag = bool | Literal[0, 1]


class Header(msgspec.Struct):
    """The optional first line of a JSON Lines log."""

    format: Literal["dacnode-log"]
    version: Literal[1]
    space: Space


class Transition(msgspec.Struct):
    """One row of a log."""

    state: Seen
    action: int | float | list[int | float]
    reward: float
    next_state: Seen
    probability: float | None = None
    terminated: Flag = False
    truncated: Flag = False
    episode: int | str | None = None
    mask: list[Flag] | None = None
    next_mask: list[Flag] | None = None
    discount: float | None = None
    forced: Flag = False


_ALIASES = {"done": "terminated", "terminal": "terminated", "prob": "probability"}


def header_line(space: Space) -> bytes:
    return msgspec.json.encode(Header("dacnode-log", 1, space)) + b"\n"


def read_log(path: Path) -> Iterator[tuple[int, Header | Transition]]:
    """Yields each record with its line number."""
    return _read_csv(path) if path.suffix.lower() in (".csv", ".tsv", ".txt") else _read_jsonl(path)


def _read_jsonl(path: Path) -> Iterator[tuple[int, Header | Transition]]:
    decoder = msgspec.json.Decoder(Transition, strict=False)
    first = True
    for number, line in enumerate(lines(path), 1):
        if line.isspace():
            continue
        try:
            if '"dacnode-log"' in line:
                yield number, msgspec.json.decode(line, type=Header)
                continue
            if first:
                _refuse_near_misses(list(msgspec.json.decode(line, type=dict)))
                first = False
            yield number, decoder.decode(line)
        except (ValueError, RecursionError) as error:
            if "truncated" in str(error) and not line.endswith(("\n", "\r")) and not first:
                return  # the recording node is still writing this line, or was killed in it
            raise InputError(f"{path}:{number}: {error}") from None


def _read_csv(path: Path) -> Iterator[tuple[int, Header | Transition]]:
    numbered: dict[str, list[str]] = {}
    for line, row in read_rows(path, ("reward",)):
        try:
            if not numbered:
                _refuse_near_misses(list(row.cells))
                numbered = {
                    name: _numbered(row, name)
                    for name in ("state", "action", "next_state", "mask", "next_mask")
                }
            yield line, _transition(row, numbered)
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None


def _numbered(row: Row, name: str) -> list[str]:
    """The columns name_0, name_1 and so on, in order."""
    split = (column.rpartition("_") for column in row.cells)
    found = sorted((int(end), end) for stem, _, end in split if stem == name and end.isdecimal())
    return [f"{name}_{end}" for _, end in found]


def _transition(row: Row, numbered: dict[str, list[str]]) -> Transition:
    def seen(name: str) -> Seen:
        return [row.number(column) for column in numbered[name]] or row.whole(name)

    def mask(name: str) -> list[Flag] | None:
        return [row.flag(column) for column in numbered[name]] or None

    return Transition(
        seen("state"),
        [_number(row, column) for column in numbered["action"]] or _number(row, "action"),
        row.number("reward"),
        seen("next_state"),
        row.optional("probability"),
        row.flag("terminated"),
        row.flag("truncated"),
        row.cells.get("episode", "").strip(),
        mask("mask"),
        mask("next_mask"),
        row.optional("discount"),
        row.flag("forced"),
    )


def _number(row: Row, name: str) -> int | float:
    number = row.number(name)
    return int(number) if number.is_integer() else number


def _refuse_near_misses(names: list[str]) -> None:
    """Other columns are ignored, but a misspelt `terminated` would change the task."""
    known = Transition.__struct_fields__
    absent = [name for name in known if name not in names]
    for name in names:
        if name not in known and not name.rpartition("_")[2].isdecimal():
            meant = [_ALIASES.get(name), *difflib.get_close_matches(name, absent, 1, 0.85)]
            meant += ["probability"] * ("prob" in name)
            for guess in (each for each in meant if each in absent):
                raise InputError(f"`{name}` is not a known field; did you mean `{guess}`?")
