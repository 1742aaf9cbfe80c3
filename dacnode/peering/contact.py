"""One conversation with another node. It carries greetings, and values too while it is a link."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from nacl.exceptions import CryptoError
from nacl.public import Box

from dacnode.peering.messages import TOKEN_BYTES, Hello, Offer
from dacnode.settings.position import Point

Route = Hashable
"""Where a frame goes: an address that this node dials, or the driver's name for a caller."""
FIRST_GAP = 0.05  # seconds until what has had no answer is sent again; it doubles


@dataclass(slots=True, eq=False)
class Contact:
    """It is open once the other's first greeting has come, which proves that it holds its key."""

    token: bytes
    route: Route
    dialled: bool
    began: float
    heard_at: float
    name: str = ""
    """Until it is open, only who it is expected to be."""
    host: str = ""
    hello: Hello | None = None
    box: Box | None = None
    due_at: float = 0.0
    gap: float = FIRST_GAP
    sequence: int = 0
    seen: int = 0
    changed: int = 1
    """The first `sequence` with the present `offer`."""
    answered: bool = False
    """Whether the other has seen that one."""
    introduced: bool = False
    """Whether it has seen any."""
    offer: Offer = ""
    accepts: bool = False
    linked: bool = False
    watch_until: float = -math.inf
    watched: bool = False
    degree: int = 0
    revoked: int = 0
    address: str | None = None
    position: Point | None = None

    def set_offer(self, offer: Offer) -> None:
        self.offer, self.changed, self.answered = offer, self.sequence + 1, False
        self.accepts &= bool(offer)
        self.due_at, self.gap = 0.0, FIRST_GAP

    def frame(self, body: bytes) -> bytes:
        """The token is sealed in too, so that a frame is good for no other contact or direction."""
        assert self.hello is not None
        token = self.hello.token
        return token + (body if self.box is None else self.box.encrypt(token + body))

    def body(self, frame: bytes) -> bytes | None:
        """None for a frame that is forged or damaged."""
        if self.box is None:
            return frame[TOKEN_BYTES:]
        try:
            opened = self.box.decrypt(frame[TOKEN_BYTES:])
        except CryptoError:
            return None
        return opened[TOKEN_BYTES:] if opened.startswith(self.token) else None
