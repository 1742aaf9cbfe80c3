"""The one message that nodes exchange. docs/wire.md is its specification.

Anything that arrives is untrusted: it is either returned whole and well formed, or refused.
The values come first, on an eight-byte boundary, so that they are used where they lie.
"""

import struct
from typing import Annotated, Literal

import msgpack
import msgspec
import numpy as np

from dacnode.basics import Floats

VERSION = 2
RUNNING, FINAL, LEAVING = 0, 1, 2
USUAL_OVERHEAD = 160  # bytes of a message besides its values, with an open fleet's seal
PACKED = 1  # in place of a float's width: the values are bytes for `compression.py`
Whole = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Tally = Annotated[int, msgspec.Meta(ge=0, le=2**60)]
Size = Annotated[float, msgspec.Meta(ge=0, le=1e200)]
MOST_CHARGES = 8
Charge = Annotated[int, msgspec.Meta(gt=-(2**31), lt=2**31)]
Charges = Annotated[list[Charge], msgspec.Meta(max_length=MOST_CHARGES)]
Case = tuple[bool, Charges]
Accusations = list[tuple[str, Case]]
Reports = dict[str, tuple[Tally, list[str], Accusations]]

MARK = b"dn"
_PREFIX = struct.Struct("<2sBBI")  # mark, version, bytes per value, number of values
_VALUE_TYPES: dict[int, np.dtype] = {PACKED: np.dtype("u1"), 4: np.dtype("<f4"), 8: np.dtype("<f8")}


class Refused(Exception):
    """A peer's fault, never ours. `reason` is the word that it is counted under."""

    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason


class Header(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """All that a message says besides its values. docs/wire.md has each field."""

    fleet: Whole
    layout: Whole
    sender: str
    boot: Whole
    sequence: Tally
    turn: Tally
    fleet_steps: Tally
    finished_hops: Tally
    phase: Literal[0, 1, 2]
    reports: bytes
    joining: bool
    opposed: bool
    since_change: Tally
    gradient_size: Size
    reward_range: Size


_decode_header = msgspec.msgpack.Decoder(Header).decode
_pack = msgspec.msgpack.Encoder().encode


def size_limit(floats: int, name_bytes: int) -> int:
    """`name_bytes` covers the names in a report of every link."""
    return 8 * floats + 3 * name_bytes + 65_536


def encode(values: np.ndarray, header: tuple[object, ...]) -> bytes:
    """`values` are little-endian floats or packed bytes, and `header` has a `Header`'s fields."""
    prefix = _PREFIX.pack(MARK, VERSION, values.itemsize, len(values))
    return b"".join((prefix, values, _pack(header)))


def values_of(data: bytes) -> np.ndarray:
    """The values in a well-formed message, as they were sent."""
    _, _, width, count = _PREFIX.unpack_from(data)
    return np.frombuffer(data, _VALUE_TYPES[width], count, 8)


def decode(data: bytes) -> tuple[Header, Floats]:
    if len(data) < 8 or not data.startswith(MARK):
        raise Refused("malformed", "it is not a dacnode message")
    _, version, width, count = _PREFIX.unpack_from(data)
    if version != VERSION:
        raise Refused("version", f"it speaks version {version}, and this node speaks {VERSION}")
    try:
        header = _decode_header(data[8 + width * count :])
        values = np.frombuffer(data, _VALUE_TYPES[width], count, 8)
    except (ValueError, KeyError) as error:
        raise Refused("malformed", f"it is damaged: {error!s:.80}") from None
    if width == 4:
        with np.errstate(invalid="ignore"):  # a signalling NaN; the range check refuses it
            values = values.astype(float)
    return header, values


def encode_reports(reports: Reports) -> bytes:
    return msgpack.packb(dict(sorted(reports.items()))) if reports else b""


def decode_reports(data: bytes) -> Reports:
    try:
        return msgspec.msgpack.decode(data, type=Reports) if data else {}
    except ValueError as error:
        raise Refused("malformed", f"its liveness reports are damaged: {error!s:.80}") from None
