"""A snapshot as bytes: a mark, a version, a checksum, and MessagePack."""

import struct
import zlib

import msgpack
import msgspec

from dacnode.errors import InputError
from dacnode.node.snapshot import Snapshot

VERSION = 1
_MARK = b"dacnode checkpoint\n"
_HEAD = struct.Struct(f"<{len(_MARK)}sHI")


class Damaged(ValueError):
    pass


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
    if version != VERSION:
        raise InputError(f"it is of format {version}, from a later dacnode; upgrade to resume it")
    try:
        return msgspec.convert(msgpack.unpackb(body), Snapshot, builtin_types=(bytes,))
    except (ValueError, TypeError) as error:
        raise Damaged(str(error)) from None


def _checksum(version: int, body: bytes) -> int:
    return zlib.crc32(body, version)
