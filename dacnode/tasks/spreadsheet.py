"""Streams a CSV file as spreadsheets save it: any usual separator, a title, decimal commas."""

import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dacnode.errors import InputError

MAX_LINE_LENGTH = 10_000_000
_MOST_TITLE_LINES = 20
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_COMMENT = re.compile(r"#(?!([A-Z0/]+[!?]|N/A)\Z)")  # but not a cell's error, such as #DIV/0!
_FLAGS = {"": False, "0": False, "0.0": False, "false": False, "no": False}
_FLAGS |= {"1": True, "1.0": True, "true": True, "yes": True}


class Row:
    def __init__(self, cells: dict[str, str], separator: str, marks: set[str]) -> None:
        """`marks` gathers the decimal marks that the file has used so far."""
        self.cells, self._separator, self._marks = cells, separator, marks

    def number(self, column: str) -> float:
        text = self.cells.get(column, "").strip().replace("−", "-")
        if self._separator != ";" and _THOUSANDS.fullmatch(text):
            raise InputError(f"{column} is {text}, which is ambiguous; write it without the comma")
        self._marks.update(mark for mark in ".," if mark in text)
        if len(self._marks) > 1:
            cause = "the file's numbers have both points and commas; remove thousands separators"
            raise InputError(f"{column} is {text:.40}, and {cause}")
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"{column} must be a finite number, not {text!r:.40}")
        return number

    def optional(self, column: str) -> float | None:
        return self.number(column) if self.cells.get(column, "").strip() else None

    def whole(self, column: str) -> int:
        number = self.number(column)
        if not number.is_integer():
            raise InputError(f"{column} must be a whole number, not {number}")
        return int(number)

    def flag(self, column: str) -> bool:
        text = self.cells.get(column, "").strip().lower()
        if text not in _FLAGS:
            raise InputError(f"{column} must be true, false, 1 or 0, not {text!r:.40}")
        return _FLAGS[text]


def lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    cause = f"a line may have at most {MAX_LINE_LENGTH:,} characters"
                    raise InputError(f"{path}:{number}: {cause}")
                yield line
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_rows(path: Path, required: tuple[str, ...]) -> Iterator[tuple[int, Row]]:
    """Yields each row with its line number. The header is the first line that names an action."""
    text = lines(path)
    try:
        skipped, separator, header = _header(path, text)
        for column in required:
            if column not in header:
                raise InputError(f"{path}:{skipped}: there is no column `{column}`")
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
        named, marks = len(header), set[str]()
        for cells in reader:
            if not "".join(cells).strip() or _COMMENT.match(cells[0]):
                continue
            if "".join(cells[named:]).strip():
                cause = f"the row has {len(cells)} cells, and the header has {named}"
                raise InputError(f"{path}:{skipped + reader.line_num}: {cause}")
            row = Row(dict(zip(header, cells, strict=False)), separator, marks)
            yield skipped + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from None


def _header(path: Path, text: Iterator[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(itertools.islice(text, _MOST_TITLE_LINES), 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
            if {"action", "action_0"} & set(header) and len(header) > 1:
                twice = {name for name, count in Counter(header).items() if name and count > 1}
                if twice:
                    raise InputError(f"{path}:{number}: the column `{min(twice)}` appears twice")
                return number, separator, header
    raise InputError(f"{path}: found no header line with an `action` column")
