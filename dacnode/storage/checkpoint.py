"""A snapshot as bytes: a mark, a version, a checksum, and MessagePack."""

import struct
import zlib
from typing import Any

import msgpack
import msgspec

from dacnode.errors import InputError
from dacnode.node.snapshot import Snapshot

VERSION = 2
_MARK = b"dacnode checkpoint\n"
_HEAD = struct.Struct(f"<{len(_MARK)}sHI")


class Damaged(ValueError):
    """The file is not a whole checkpoint."""


def encode(snapshot: Snapshot) -> bytes:
    body: bytes = msgpack.packb(msgspec.to_builtins(snapshot, builtin_types=(bytes,)))
    return _HEAD.pack(_MARK, VERSION, _checksum(VERSION, body)) + body


def decode(data: bytes) -> Snapshot:
    if len(data) < _HEAD.size or not data.startswith(_MARK):
        raise Damaged("it does not begin as a checkpoint does")
    _, version, checksum = _HEAD.unpack_from(data)
    body = data[_HEAD.size :]
    if checksum != _checksum(version, body):
        raise Damaged("its checksum is wrong")
    if version > VERSION:
        raise InputError(f"it is of format {version}, from a later dacnode; upgrade to resume it")
    try:
        fields = msgpack.unpackb(body)
        fields = _from_version_1(fields) if version == 1 else fields
        return msgspec.convert(fields, Snapshot, builtin_types=(bytes,))
    except (ValueError, TypeError, KeyError) as error:
        raise Damaged(str(error)) from None


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """It had only the linear learner, and kept the actions that were masked, not those offered."""
    length, episode_return, squared_error, *values = old["means"]
    means = {"mean_length": length, "mean_return": episode_return, "mean_reward": 0.0}
    arrays = {"parameters": old["parameters"], "values": struct.pack("<2d", *values)}
    return old | {
        "edition": 1,
        "fleet_steps": old["clock"],
        "means": means | {"mean_squared_error": squared_error},
        "arrays": arrays | {"offered": bytes(~byte & 0xFF for byte in old["masks"])},
    }


def _checksum(version: int, body: bytes) -> int:
    return zlib.crc32(body, version)
