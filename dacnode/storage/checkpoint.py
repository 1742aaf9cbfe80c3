"""A snapshot as bytes: a mark, a version, a checksum, and MessagePack.

Its arrays can be tens of megabytes, so neither `pieces` nor `decode` copies them.
"""

import struct
import zlib
from collections.abc import Iterable
from typing import Any

import msgpack
import msgspec

from dacnode.errors import InputError
from dacnode.node.snapshot import Snapshot

VERSION = 2
_MARK = b"dacnode checkpoint\n"
_HEAD = struct.Struct(f"<{len(_MARK)}sHI")
_BINARY = struct.Struct(">BI")  # MessagePack's "bin 32": a marker and a length


class Damaged(ValueError):
    """The file is not a whole checkpoint."""


class _Viewed(Snapshot, frozen=True, kw_only=True):
    arrays: dict[str, memoryview]


def pieces(snapshot: Snapshot) -> list[bytes | memoryview]:
    """To be written one after another."""
    bare = msgspec.structs.replace(snapshot, arrays={})
    fields, packer = msgspec.to_builtins(bare, builtin_types=(bytes,)), msgpack.Packer()
    del fields["arrays"]
    body = [packer.pack_map_header(len(fields) + 1)]
    body += (packer.pack(each) for field in fields.items() for each in field)
    body += packer.pack("arrays"), packer.pack_map_header(len(snapshot.arrays))
    for name, array in snapshot.arrays.items():
        view = memoryview(array)
        body += packer.pack(name), _BINARY.pack(0xC6, view.nbytes), view
    return [_HEAD.pack(_MARK, VERSION, _checksum(VERSION, body)), *body]


def encode(snapshot: Snapshot) -> bytes:
    return b"".join(pieces(snapshot))


def decode(data: bytes) -> Snapshot:
    """The arrays are views of `data`."""
    if len(data) < _HEAD.size or not data.startswith(_MARK):
        raise Damaged("it does not begin as a checkpoint does")
    _, version, checksum = _HEAD.unpack_from(data)
    body = memoryview(data)[_HEAD.size :]
    if checksum != _checksum(version, [body]):
        raise Damaged("its checksum is wrong")
    if version > VERSION:
        raise InputError(f"it is of format {version}, from a later dacnode; upgrade to resume it")
    try:
        if version == 1:
            return msgspec.convert(_from_version_1(msgpack.unpackb(body)), Snapshot)
        return Snapshot(**msgspec.structs.asdict(msgspec.msgpack.decode(body, type=_Viewed)))
    except (ValueError, TypeError, KeyError, msgspec.DecodeError) as error:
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


def _checksum(version: int, body: Iterable[bytes | memoryview]) -> int:
    checksum = version
    for piece in body:
        checksum = zlib.crc32(piece, checksum)
    return checksum
