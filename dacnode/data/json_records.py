"""JSON Lines, which are streamed, and JSON documents in the shapes that pandas writes."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from dacnode.data.blocks import Block, array_blocks, block_of, by_column, equally_long
from dacnode.data.header import LogHeader
from dacnode.data.text import MAX_LINE_LENGTH, Pieces, open_text
from dacnode.data.transpose import numeric_columns
from dacnode.errors import InputError

MAX_DOCUMENT_LENGTH = 100_000_000
_PIECE = 2**20  # characters: each record repeats its names


def is_json_document(path: Path) -> bool:
    """Whether it is one value over many lines or one very long one, and not a record a line."""
    with open_text(path) as file:
        first, newline, _ = file.read(MAX_LINE_LENGTH // 10).lstrip().partition("\n")
    record = bool(newline) and first.rstrip().endswith("}")
    return first.startswith("[") or (first.startswith("{") and not record)


def document_blocks(path: Path) -> Iterator[Block]:
    with open_text(path) as file:
        text = file.read(MAX_DOCUMENT_LENGTH + 1)
    if len(text) > MAX_DOCUMENT_LENGTH:
        limit = f"at most {MAX_DOCUMENT_LENGTH:,} characters"
        raise InputError(f"{path}: a JSON document may have {limit}; JSON Lines have no limit")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
        return line_blocks(path)
    return array_blocks(path, _columns(document) or by_column([document]))


def line_blocks(path: Path) -> Iterator[Block]:
    """msgspec reads the stretches whose fields are known, and `json` the others, NaN and all."""
    fields: dict[str, str] = {}
    decoder = None
    with open_text(path) as file:
        pieces = Pieces(path, file)
        start = 1
        while text := pieces.read(_PIECE) if decoder else pieces.read(4096):
            lines, start = np.arange(start, pieces.line + 1), pieces.line + 1
            records: list[Any] = []
            with contextlib.suppress(msgspec.DecodeError, RecursionError):
                records = decoder.decode_lines(text) if decoder else []
            if len(records) == len(lines):
                rows = map(msgspec.structs.astuple, records)
                numbers = numeric_columns(rows, len(records), len(fields))
                columns = {
                    name: numbers[k] if k in numbers else list(map(attrgetter(own), records))
                    for k, (name, own) in enumerate(fields.items())
                }
                yield block_of(path, columns, lines)
                continue
            block, names = _line_by_line(path, text, int(lines[0]))
            fields = {name: f"field_{k}" for k, name in enumerate(dict.fromkeys([*fields, *names]))}
            decoder = _decoder(fields) if names else None
            yield block


def _decoder(fields: dict[str, str]) -> msgspec.json.Decoder[Any] | None:
    try:
        record = msgspec.defstruct(
            "Record",
            [(own, Any, None) for own in fields.values()],
            rename={own: name for name, own in fields.items()},
            forbid_unknown_fields=True,
            gc=False,
        )
    except ValueError:  # a name with a quote or a backslash
        return None
    return msgspec.json.Decoder(record)


def _line_by_line(path: Path, text: str, first: int) -> tuple[Block, list[str]]:
    """Also returns the fields, unless a line held many steps."""
    records: list[dict[str, Any]] = []
    numbers: list[int] = []
    header, skipped, batched = None, [], False
    lines = text.split("\n")
    for number, line in enumerate(lines, first):
        try:
            record = json.loads(line) if line.strip() else {}
            if not isinstance(record, dict):
                raise ValueError("a line must be a record in braces")
            if record.get("format") == "dacnode-log":
                header = msgspec.convert(record, LogHeader)
            elif record:
                batch = equally_long(_columns(record) or {})
                steps = [dict(zip(batch, row, strict=True)) for row in zip(*batch.values())]  # noqa: B905
                records += steps or [record]
                numbers += itertools.repeat(number, len(steps) or 1)
                batched |= bool(steps)
        except ValueError as error:
            if not (isinstance(error, json.JSONDecodeError) and line is lines[-1] and number > 1):
                cause = f"not valid JSON: {error.msg}" if hasattr(error, "msg") else error
                raise InputError(f"{path}:{number}: {cause}") from None
            skipped.append((number, "half written"))
    columns = by_column(records)
    block = block_of(path, columns, np.array(numbers, int))
    block.header, block.skipped = header, skipped
    return block, [] if batched else list(columns)


def _columns(value: Any) -> dict[str, Any] | None:
    """None if it is a single step."""
    if isinstance(value, list):
        if not all(isinstance(each, dict) for each in value):
            raise ValueError("a list must hold records in braces, which name their fields")
        return by_column(value) or {"": []}
    if isinstance(value.get("data"), list) and "columns" in value:
        return by_column([dict(zip(value["columns"], row, strict=True)) for row in value["data"]])
    lists = {name: each for name, each in value.items() if isinstance(each, list) and each}
    if len(lists) == 1 and isinstance((only := next(iter(lists.values())))[0], dict):
        return None if "action" in value else _columns(only)
    if all(isinstance(each, dict) for each in value.values()):
        if all(name.isdecimal() for name in value):
            return by_column(list(value.values()))
        return {name: list(each.values()) for name, each in value.items()}
    if value.get("type") == "SampleBatch" and isinstance(value.get("obs"), str):
        raise ValueError("RLlib has pickled `obs`; write it with output_compress_columns=[]")
    several = len(lists.get("rewards", ())) > 1 or value.get("type") == "SampleBatch"
    return lists if several or len(lists) == len(value) else None
