"""A fleet's CURVE keys: a folder with every node's .public file, and this host's .secret."""

import contextlib
import os
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from dacnode.errors import InputError

_KEY_LENGTH = 40


class Keys(NamedTuple):
    """One node's secret key, and the public keys that it checks others by."""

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

    made = []
    for name in names:
        public, secret = key_path(folder, name, "public"), key_path(folder, name, "secret")
        if public.exists():  # its secret may already have moved to its own device
            continue
        if not secret.exists():
            write_key(secret, raw_key(zmq.curve_keypair()[1]))
        write_key(public, raw_key(zmq.curve_public(read_key(secret))))
        made.append(name)
    return made


def read_keys(folder: Path, name: str, neighbours: Iterable[str]) -> Keys:
    import zmq

    path = key_path(folder, name, "secret")
    secret = read_secret(path)
    public = {each: read_key(key_path(folder, each, "public")) for each in (name, *neighbours)}
    if zmq.curve_public(secret) != public[name]:
        raise InputError(f"{path} does not belong to {key_path(folder, name, 'public')}")
    return Keys(secret, public)


def write_key(path: Path, key: bytes) -> None:
    """Never over another. Only its owner may read a secret."""
    from zmq.utils import z85

    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    mode = 0o600 if path.suffix == ".secret" else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(z85.encode(key) + b"\n")


def raw_key(text: bytes) -> bytes:
    from zmq.utils import z85

    return bytes(z85.decode(text))


def read_secret(path: Path) -> bytes:
    secret = read_key(path)
    if path.stat().st_mode & 0o007:
        raise InputError(f"{path} is open to other users; run: chmod 600 {path}")
    return secret


def read_key(path: Path) -> bytes:
    try:
        key = path.read_bytes().strip()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; `dacnode keygen` makes the keys") from None
    with contextlib.suppress(KeyError, ValueError, struct.error):
        if len(key) == _KEY_LENGTH and raw_key(key):
            return key
    raise InputError(f"{path} is not a key: it must be {_KEY_LENGTH} Z85 characters")
