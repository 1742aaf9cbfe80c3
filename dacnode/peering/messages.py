"""What the nodes of an open fleet say, besides their values. docs/wire.md specifies it.

A frame begins with the token that its receiver chose for the contact. Before there is one, it
begins with zeros.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from dacnode.consensus.wire import Tally, Whole
from dacnode.settings.base import Name, NonNegative
from dacnode.settings.fleet import MAX_LINKS, Address
from dacnode.settings.position import Point
from dacnode.topology.certificates import MAX_REVOKED, Certificate, Revocations

TOKEN_BYTES, MOST_SIGHTINGS = 8, 12
NO_TOKEN = bytes(TOKEN_BYTES)
MOST_BYTES = 65_536 + 34 * MAX_REVOKED
Token = Annotated[bytes, Meta(min_length=TOKEN_BYTES, max_length=TOKEN_BYTES)]
ShortAddress = Annotated[Address, Meta(max_length=300)]
Offer = Literal["", "asks", "insists"]
Ending = Literal["", "closes", "leaves"]


class Hello(Struct, tag=True):
    """The dialler sends one, and gets one that `answers` its token."""

    version: int
    fleet: Whole
    layout: Whole
    name: Name
    weight: NonNegative
    token: Token
    answers: Token | None
    certificate: Certificate | None


class Refusal(Struct, tag=True):
    """In place of an answering hello."""

    answers: Token
    cause: Annotated[str, Meta(max_length=300)]


class Sighting(Struct, array_like=True, gc=False):
    """A node that was heard from `age` seconds ago."""

    name: Name
    address: ShortAddress
    position: Point | None
    age: NonNegative


class Greeting(Struct, array_like=True, omit_defaults=True):
    """The sender's whole side of a contact, so that any may be lost."""

    sequence: Tally
    seen: Tally
    """The last `sequence` that it has had from the receiver."""
    offer: Offer
    watches: bool
    """Whether it wants the contact kept, even without a link."""
    degree: Annotated[int, Meta(ge=0, le=MAX_LINKS)]
    revoked: Tally
    position: Point | None = None
    ending: Ending = ""
    address: ShortAddress | None = None
    """A host of * stands for the one that the frame came from."""
    sightings: Annotated[list[Sighting], Meta(max_length=MOST_SIGHTINGS)] = []
    revocations: Revocations | None = None


encode = msgspec.msgpack.Encoder().encode
decode_opening = msgspec.msgpack.Decoder(Hello | Refusal).decode
decode_greeting = msgspec.msgpack.Decoder(Greeting).decode
