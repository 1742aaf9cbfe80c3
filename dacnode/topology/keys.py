"""A fleet's CURVE keys: a folder with every node's .public file, and this host's .secret."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from dacnode.errors import InputError

_Z85 = frozenset(
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
)
_KEY_LENGTH = 40


class Keys(NamedTuple):
    secret: bytes
    public: dict[str, bytes]
    """This node's and its neighbours'."""

    def __repr__(self) -> str:
        return f"Keys(of {', '.join(self.public)})"


def file_name(name: str) -> str:
    """A node's id as part of a file name. Whatever it holds, it stays in its folder."""
    return f"node-{quote(name, safe='')}"


def key_path(folder: Path, name: str, kind: str) -> Path:
    return folder / f"{file_name(name)}.{kind}"


def make_keys(folder: Path, names: Iterable[str]) -> list[str]:
    """Makes the keys that are missing, and returns whose. It never replaces one."""
    import zmq

    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    made = []
    for name in names:
        public, secret = key_path(folder, name, "public"), key_path(folder, name, "secret")
        if public.exists():  # its secret may already have moved to its own device
            continue
        if not secret.exists():
            with open(secret, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(zmq.curve_keypair()[1] + b"\n")
        public.write_bytes(zmq.curve_public(_read(secret)) + b"\n")
        made.append(name)
    return made


def read_keys(folder: Path, name: str, neighbours: Iterable[str]) -> Keys:
    import zmq

    path = key_path(folder, name, "secret")
    secret = _read(path)
    if path.stat().st_mode & 0o007:
        raise InputError(f"{path} is open to other users; run: chmod 600 {path}")
    public = {each: _read(key_path(folder, each, "public")) for each in (name, *neighbours)}
    if zmq.curve_public(secret) != public[name]:
        raise InputError(f"{path} does not belong to {key_path(folder, name, 'public')}")
    return Keys(secret, public)


def _read(path: Path) -> bytes:
    try:
        key = path.read_bytes().strip()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; `dacnode keygen` makes the keys") from None
    if len(key) != _KEY_LENGTH or not _Z85.issuperset(key):
        raise InputError(f"{path} is not a key: it must be {_KEY_LENGTH} Z85 characters")
    return key
