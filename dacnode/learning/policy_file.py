"""What a `policy.json` holds."""

from typing import Literal

import msgspec

from dacnode.learning.encoding import Encoding
from dacnode.learning.space import Space
from dacnode.settings.learning import Actor


class StoredNetwork(msgspec.Struct, frozen=True):
    """What a neural actor needs besides its weights."""

    width: int
    centres: list[float]
    spreads: list[float]


class PolicyFile(msgspec.Struct, frozen=True, kw_only=True):
    """Version 1 is the same, without `network` and `encoding`."""

    format: Literal["dacnode-policy"] = "dacnode-policy"
    version: Literal[1, 2] = 2
    space: Space
    actor: Actor = Actor()
    shared: list[float]
    private: list[float]
    """For a network: its private inputs, then a 1 for each continuous action that is reversed."""
    masked: list[int] = []
    """For a finite task: state × actions + action, for each that every visit has masked."""
    network: StoredNetwork | None = None
    encoding: Encoding | None = None
