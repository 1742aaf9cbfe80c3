"""YAML text to plain data, with the line of every key.

Built on PyYAML's events, not its constructor, which reads `2e-4` as text, `no` as false and `012`
as ten, lets a repeated key win silently, and has no limit on nesting or aliases.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from dacnode.errors import InputError

MAX_BYTES = 64_000_000
MAX_DEPTH = 40
MAX_VALUES = 20_000_000  # with aliases expanded
_WHOLE = re.compile(r"[-+]?\d[\d_]{0,30}", re.ASCII)
_REAL = re.compile(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS_AS_NUMBERS = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}
_Loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


class Map(dict[str, Any]):
    """Keys are always text. `places` says where each was written, as `file:line`."""

    __slots__ = ("places",)

    def __init__(self) -> None:
        self.places: dict[str, str] = {}


class Items(list[Any]):
    """A list that knows the line that each item came from."""

    __slots__ = ("lines", "source")

    def __init__(self, source: str = "") -> None:
        self.source = source
        self.lines: list[int] = []


def parse(text: bytes | str, source: str) -> Any:
    if len(text) > MAX_BYTES:
        raise InputError(f"{source} is larger than {MAX_BYTES:,} bytes")
    try:
        documents = _Builder(yaml.parse(text, _Loader), source).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        cause = " ".join(filter(None, (error.problem, error.context)))
        nearby = repr(text.splitlines()[max(0, line - 2) : line])
        if r"\t" in nearby or r"\xa0" in nearby:
            cause += " (YAML needs plain spaces, not tabs or non-breaking spaces)"
        raise InputError(f"{source}:{line}: not valid YAML: {cause}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        cause = getattr(error, "reason", str(error))
        raise InputError(f"{source} is not UTF-8 text ({cause}); save it as UTF-8") from None
    if len(documents) > 1:
        raise InputError(f"{source} has {len(documents)} YAML documents, and a topology is one")
    return documents[0] if documents else None


def place(data: Any, key: tuple[str | int, ...]) -> tuple[str, int]:
    """Where `key` was written, or else its nearest ancestor, and how many parts were found."""
    found = ""
    for depth, part in enumerate(key):
        if isinstance(data, Map) and str(part) in data:
            found, data = data.places.get(str(part), found), data[str(part)]
        elif isinstance(data, Items) and isinstance(part, int) and part < len(data):
            found, data = f"{data.source}:{data.lines[part]}", data[part]
        else:
            return found, depth
    return found, len(key)


class _Builder:
    def __init__(self, events: Iterator[Any], source: str) -> None:
        self._events, self._source = events, source
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its depth
        self._values = self._deepest = 0

    def documents(self) -> list[Any]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        found = [self._value(next(self._events), 0) for _ in starts]
        return [document for document in found if document is not None]

    def _value(self, event: Any, depth: int) -> Any:
        before, deepest_before, self._deepest = self._values, self._deepest, depth
        self._values += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, f"the anchor &{event.anchor} is not defined above")
            value, size, height = self._anchors[event.anchor]
            self._values += size
            self._deepest += height
        if self._values > MAX_VALUES:
            raise self._error(event, f"the file expands to more than {MAX_VALUES:,} values")
        if self._deepest > MAX_DEPTH:
            raise self._error(event, f"nested more than {MAX_DEPTH} deep")
        if not isinstance(event, yaml.AliasEvent):
            if isinstance(event, yaml.ScalarEvent):
                value = self._scalar(event)
            else:
                value = (self._map if isinstance(event, yaml.MappingStartEvent) else self._items)(
                    depth
                )
            if event.anchor:
                self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _scalar(self, event: Any) -> Any:
        text: str = event.value
        if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
            return text
        if _WHOLE.fullmatch(text):
            return int(text.replace("_", ""))
        word = text.lower()
        number = (
            float(text.replace("_", "")) if _REAL.fullmatch(text) else _WORDS_AS_NUMBERS.get(word)
        )
        if number is not None and not math.isfinite(number):
            raise self._error(event, f"{text:.30} is not a finite number")
        return _WORDS.get(word, text) if number is None else number

    def _items(self, depth: int) -> Items:
        items = Items(self._source)
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.lines.append(event.start_mark.line + 1)
            items.append(self._value(event, depth + 1))
        return items

    def _map(self, depth: int) -> Map:
        mapping, inherited = Map(), []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            written = self._value(event, depth + 1)
            if isinstance(written, Map | Items):
                raise self._error(event, "a key must be a name or a number")
            key = str(written) if type(written) is int else getattr(event, "value", str(written))
            value = self._value(next(self._events), depth + 1)
            if key == "<<" and not getattr(event, "style", None):
                inherited += value if isinstance(value, Items) else [value]
                if not all(isinstance(parent, Map) for parent in inherited):
                    raise self._error(event, "<< takes a map, or a list of maps")
                continue
            if key in mapping:
                first = mapping.places[key].rpartition(":")[2]
                raise self._error(event, f"{key}: this key is already set on line {first}")
            mapping[key] = value
            mapping.places[key] = f"{self._source}:{event.start_mark.line + 1}"
        for parent in inherited:
            for key in parent:
                if key not in mapping:
                    mapping[key], mapping.places[key] = parent[key], parent.places[key]
        return mapping

    def _error(self, event: Any, cause: str) -> InputError:
        return InputError(f"{self._source}:{event.start_mark.line + 1}: {cause}")
