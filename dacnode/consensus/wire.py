"""The one message that nodes exchange. docs/wire.md is its specification.

Anything that arrives is untrusted: it is either returned whole and well formed, or refused.
"""

from typing import Annotated, Literal

import msgpack
import msgspec
import numpy as np

from dacnode.learning.trace import Floats

VERSION = 1
RUNNING, FINAL, LEAVING = 0, 1, 2
Whole = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Tally = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Reports = dict[str, tuple[Tally, list[str]]]


class Refused(Exception):
    """A peer's fault, never ours. `reason` is the word that it is counted under."""

    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason


class Message(msgspec.Struct, array_like=True, gc=False):
    version: Literal[1]
    fleet: Whole
    layout: Whole
    sender: str
    boot: Whole
    sequence: Tally
    turn: Tally
    clock: Tally
    level: Tally
    phase: Literal[0, 1, 2]
    reports: bytes
    values: bytes


def size_limit(floats: int, name_bytes: int) -> int:
    """`name_bytes` covers the names in a report of every link."""
    return 8 * floats + 2 * name_bytes + 65_536


def encode(*fields: object) -> bytes:
    """Takes a `Message`'s fields after the version."""
    return msgpack.packb((VERSION, *fields))  # type: ignore[no-any-return]


def decode(data: bytes | memoryview) -> Message:
    fields = None
    try:
        fields = msgpack.unpackb(data, max_array_len=64, max_map_len=0)
        return msgspec.convert(fields, Message, builtin_types=(bytes,))
    except (ValueError, TypeError) as error:
        if isinstance(fields, list) and fields and type(fields[0]) is int and fields[0] != VERSION:
            cause = f"it speaks version {fields[0]}, and this node speaks {VERSION}"
            raise Refused("version", cause) from None
        raise Refused("malformed", f"it is not a dacnode message: {error!s:.80}") from None


def decode_values(data: bytes, floats: int) -> Floats:
    if len(data) == 8 * floats:
        return np.frombuffer(data, "<f8")
    if len(data) == 4 * floats:
        with np.errstate(invalid="ignore"):  # a signalling NaN; the range check refuses it
            return np.frombuffer(data, "<f4").astype(float)
    raise Refused("size", f"it has {len(data)} bytes of values, and {floats} floats are shared")


def encode_reports(reports: Reports) -> bytes:
    return msgpack.packb(dict(sorted(reports.items()))) if reports else b""


def decode_reports(data: bytes) -> Reports:
    try:
        return msgspec.convert(msgpack.unpackb(data), Reports) if data else {}
    except (ValueError, TypeError) as error:
        raise Refused("malformed", f"its liveness reports are damaged: {error!s:.80}") from None
