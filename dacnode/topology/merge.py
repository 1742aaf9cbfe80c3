"""Overrides: a node's settings over the defaults, and `--set` over the file."""

from collections.abc import Mapping
from typing import Any

from dacnode.errors import InputError
from dacnode.topology.document import MAX_DEPTH, Map, parse

_ALTERNATIVES = {"env": ("transitions", "file"), "graph": ("kind", "edges", "schedule")}


def merge(base: Any, over: Any, key: str = "") -> Any:
    """Maps merge and lists replace. A map with another `kind`, and a table's `start`, replace."""
    if not (isinstance(base, Map) and isinstance(over, Map)) or key == "start":
        return over
    if over.get("kind", base.get("kind")) != base.get("kind", over.get("kind")):
        return over
    rivals = _ALTERNATIVES.get(key, ())
    displaced = rivals if any(name in over for name in rivals) else ()
    merged = Map()
    merged.update((name, value) for name, value in base.items() if name not in displaced)
    merged.update((name, merge(base.get(name), value, name)) for name, value in over.items())
    merged.places = over.places | base.places
    merged.places |= {name: at for name, at in over.places.items() if merged[name] is over[name]}
    return merged


def assignment(text: str) -> tuple[str, Any]:
    """Reads `path.to.key=value`."""
    path, equals, value = text.partition("=")
    if not equals or not path.strip():
        raise InputError(f"--set {text}: write it as path.to.key=value")
    return path.strip(), parse(value, f"--set {path}")


def assign(document: Map, path: str, value: Any) -> Map:
    source = f"--set {path}"
    parts = path.split(".")
    if len(parts) > MAX_DEPTH:
        raise InputError(f"{source}: nested more than {MAX_DEPTH} deep")
    for part in reversed(parts):
        value = {part: value}
    merged: Map = merge(document, from_python(value, source))
    return merged


def from_python(data: Any, source: str) -> Any:
    """Python data as a document, all of it placed at `source`."""
    if isinstance(data, Mapping):
        mapping = Map()
        mapping.update((str(key), from_python(value, source)) for key, value in data.items())
        mapping.places = dict.fromkeys(mapping, source)
        return mapping
    if isinstance(data, list | tuple | range):
        return [from_python(item, source) for item in data]
    if hasattr(data, "__fspath__"):
        return str(data)
    return data.tolist() if hasattr(data, "tolist") else data
