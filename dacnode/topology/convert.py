"""Plain data to settings, with errors that name the key and say what it takes."""

import difflib
import functools
import math
import re
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from dacnode.errors import SettingError
from dacnode.settings.base import FilePath, Settings

_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


class Converter:
    """What many nodes inherit from `defaults` is converted once, and they share the result."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._done: dict[tuple[int, int], tuple[Any, Any]] = {}

    def __call__[Target](self, data: Any, target: type[Target]) -> Target:
        return self._convert(data, target)  # type: ignore[no-any-return]

    def _convert(self, data: Any, kind: Any) -> Any:
        if not isinstance(data, dict | list):
            return self._choose(data, kind)
        key = id(data), id(kind)
        if key not in self._done:
            self._done[key] = data, self._choose(data, kind)  # holding `data` keeps its id unique
        return self._done[key][1]

    def _at(self, key: str | int, data: Any, kind: Any) -> Any:
        try:
            return self._convert(data, kind)
        except SettingError as error:
            raise error.under(key) from None

    def _choose(self, data: Any, kind: Any) -> Any:
        if kind is Any:
            return _plain(data)
        options = _options(kind)
        if isinstance(data, dict):
            if structs := [each for each in options if _is_settings(each)]:
                return self._struct(data, structs)
            for option in (each for each in options if get_origin(each) is dict):
                keys, values = get_args(option)
                return {
                    self._at(k, _key(k, keys), keys): self._at(k, v, values)
                    for k, v in data.items()
                }
        elif isinstance(data, list):
            if lists := [each for each in options if get_origin(_base(each)) in (list, tuple)]:
                nested = bool(data) and isinstance(data[0], list)
                return self._sequence(data, lists[-1 if nested else 0])
        else:
            for option in options:
                try:
                    value = msgspec.convert(_coerced(data, option), option)
                except ValueError, OverflowError:
                    continue
                if isinstance(value, float) and not math.isfinite(value):
                    break
                return str(self._folder / Path(value).expanduser()) if option is FilePath else value
        words = [word for each in options if get_origin(each) is Literal for word in get_args(each)]
        wanted = " or ".join(
            dict.fromkeys(_describe(each) for each in options if each is not types.NoneType)
        )
        raise SettingError(
            f"must be {wanted}, not {_show(data)}{suggest(str(data), map(str, words))}"
        )

    def _sequence(self, data: list[Any], kind: Any) -> Any:
        if get_origin(kind) is Annotated:
            kind, meta = get_args(kind)
            if not (least := meta.min_length or 0) <= len(data) <= meta.max_length:
                raise SettingError(
                    f"must have {least} to {meta.max_length} entries, not {len(data)}"
                )
        parts = get_args(kind)
        if get_origin(kind) is tuple:
            if len(data) != len(parts):
                raise SettingError(f"must have {len(parts)} entries, not {len(data)}")
            try:
                return msgspec.convert(data, kind)  # a table's many rows take this short way
            except ValueError:
                return tuple(self._at(k, item, parts[k]) for k, item in enumerate(data))
        return [self._at(number, item, parts[0]) for number, item in enumerate(data)]

    def _struct(self, data: dict[str, Any], structs: list[Any]) -> Any:
        struct, given = structs[0], dict(data)
        if struct.__struct_config__.tag is not None:
            kinds = {each.__struct_config__.tag: each for each in structs}
            kind = given.pop("kind", None)
            if kind is None:
                for key in difflib.get_close_matches("kind", given, 1, 0.7):
                    raise SettingError("unknown key; did you mean `kind`?", key)
                raise SettingError(f"`kind` is missing; it is one of {', '.join(kinds)}")
            if not isinstance(kind, str) or kind not in kinds:
                cause = f"must be one of {', '.join(kinds)}, not {_show(kind)}"
                raise SettingError(cause + suggest(str(kind), kinds), "kind")
            struct = kinds[kind]
        fields = _fields(struct)
        values = {}
        for key, value in given.items():
            if key not in fields:
                raise unknown_key(key, fields)
            if value is not None:  # an empty value leaves the default
                values[fields[key].name] = self._at(key, value, fields[key].type)
        for key, field in fields.items():
            if field.required and field.name not in values:
                raise SettingError(f"`{key}` is missing")
        return struct(**values)


def unknown_key(key: str, known: Iterable[str]) -> SettingError:
    return SettingError(
        "unknown key" + (suggest(key, known) or f"; the keys here are {', '.join(known)}"), key
    )


def suggest(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word[:100].lower(), list(known), 1)
    return f"; did you mean `{close[0]}`?" if close else ""


@functools.cache
def _fields(struct: Any) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _options(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if isinstance(kind, types.UnionType) else (kind,)


def _is_settings(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Settings)


def _base(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _key(key: str, kind: Any) -> str | int:
    return int(key) if _base(kind) is int and re.fullmatch(r"-?[0-9]{1,18}", key) else key


def _coerced(value: Any, kind: Any) -> Any:
    """`5e3` is a count, `3` is a name, `yes` is true and `false` is off."""
    base = _base(kind)
    if base is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if base is str and type(value) in (int, float):
        return str(value)
    if base is bool and isinstance(value, str):
        return _SWITCHES.get(value.lower(), value)
    return "off" if value is False and get_args(kind) == ("off",) else value


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    return [_plain(item) for item in data] if isinstance(data, list) else data


def _describe(kind: Any) -> str:
    base, origin = _base(kind), get_origin(kind)
    if origin is Literal:
        return " or ".join(map(str, get_args(kind)))
    if get_origin(base) in (list, tuple):
        return "a list"
    if origin is dict or _is_settings(kind):
        return "a map of keys and values"
    noun = {int: "a whole number", float: "a number", bool: "true or false"}.get(base, "text")
    if origin is not Annotated:
        return noun
    meta = get_args(kind)[1]
    limits = (meta.ge, "at least"), (meta.gt, "above"), (meta.le, "at most"), (meta.lt, "below")
    stated = " and ".join(f"{words} {limit:g}" for limit, words in limits if limit is not None)
    return meta.description or f"{noun} {stated}".strip()


def _show(data: Any) -> str:
    if isinstance(data, dict | list):
        return "a map" if isinstance(data, dict) else "a list"
    return "empty" if data is None else "the text " * isinstance(data, str) + f"{data!r:.60}"
