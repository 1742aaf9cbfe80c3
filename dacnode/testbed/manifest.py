"""YAML for other programs to read, and the mark that says dacnode wrote it."""

import re
from pathlib import Path
from typing import Any

import yaml

from dacnode.errors import InputError

_MARK = "# Written by dacnode"
_HEADER = f"{_MARK}, format 1. Edits are lost when it is written again.\n"


class _Dumper(yaml.SafeDumper):
    """Quotes whatever dacnode, Compose or Kubernetes might take for a number or a switch."""

    def generate_anchor(self, node: yaml.Node) -> str:
        self.last_anchor_id += 1
        return f"shared{self.last_anchor_id}"

    def represent_text(self, text: str) -> yaml.ScalarNode:
        if text is MERGE:
            return self.represent_scalar("tag:yaml.org,2002:merge", text)
        word = text.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
        style = (
            "|"
            if "\n" in text
            else '"'
            if word or not re.match(r"[A-Za-z/]|\./|--\w", text)
            else None
        )
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


class _Merge(str):
    pass


MERGE = _Merge("<<")
for _kind in str, _Merge:
    _Dumper.add_representer(_kind, _Dumper.represent_text)


def dump(*documents: Any) -> str:
    text: str = yaml.dump_all(
        documents, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100
    )
    return _HEADER + text


def is_generated(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(_MARK.encode())


def claim(manifest: Path, *beside: str) -> None:
    """Makes the folder, and refuses to write over anything that is the user's own."""
    if not is_generated(manifest):
        for path in manifest, *map(manifest.with_name, beside):
            if path.exists():
                raise InputError(f"{path} was not written by dacnode; choose another --out")
    try:
        manifest.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use {manifest.parent} as a folder: {error.strerror}") from None
