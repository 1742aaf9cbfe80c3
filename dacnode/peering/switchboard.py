"""A node's contacts: dialling, the exchange of hellos, and the frames that are to go out.

A hello proves nothing, since anyone can repeat one. So it never disturbs a contact that is open.
"""

from collections import Counter
from collections.abc import Callable

import msgspec

from dacnode.basics import Logger, digest, worth_logging
from dacnode.peering import messages
from dacnode.peering.admission import Admission
from dacnode.peering.contact import Contact, Route
from dacnode.peering.messages import NO_TOKEN, TOKEN_BYTES, Hello, Refusal

_MOST_CALLERS = 256  # that have only said hello


class Switchboard:
    """`contacts` are those that are open or that this node has dialled, by their tokens."""

    def __init__(
        self, admission: Admission, boot: int, spend: Callable[[int, float], None], log: Logger
    ) -> None:
        self.contacts: dict[bytes, Contact] = {}
        self.outgoing: list[tuple[Route, bytes]] = []
        self.own_addresses: set[Route] = set()
        self._callers: dict[bytes, Contact] = {}
        self._admission, self._spend, self._log = admission, spend, log
        self._boot, self._tokens = boot, 0
        self._refusals: Counter[bool] = Counter()

    @property
    def dialled(self) -> set[Route]:
        return {contact.route for contact in self.contacts.values() if contact.dialled}

    def find(self, frame: bytes) -> Contact | None:
        token = frame[:TOKEN_BYTES]
        return self.contacts.get(token) or self._callers.get(token)

    def sender_of(self, frame: bytes) -> str:
        """Who it claims to be from, if that can be told."""
        if contact := self.find(frame):
            return contact.name
        return opening.name if isinstance(opening := _opening(frame), Hello) else ""

    def dial(self, address: str, name: str, now: float) -> Contact:
        contact = Contact(self._new_token(), address, True, now, now, name, address=address)
        self.contacts[contact.token] = contact
        return contact

    def say_hello(self, contact: Contact, now: float) -> None:
        answers = None if contact.hello is None else contact.hello.token
        self._say(contact.route, self._admission.hello(contact.token, answers), now)

    def send(self, contact: Contact, body: bytes, now: float, paid: int = 0) -> None:
        """`paid` is how many of the bytes the node has already counted."""
        self.outgoing.append((contact.route, frame := contact.frame(body)))
        self._spend(len(frame) - paid, now)

    def open(self, contact: Contact) -> None:
        self.contacts[contact.token] = self._callers.pop(contact.token, contact)

    def close(self, contact: Contact) -> None:
        self.contacts.pop(contact.token, None)
        self._callers.pop(contact.token, None)

    def forget_callers(self, before: float) -> None:
        self._callers = {k: each for k, each in self._callers.items() if each.began > before}

    def hear_opening(self, frame: bytes, route: Route, host: str, now: float) -> Contact | None:
        """Returns the contact of a dial that has come to nothing."""
        opening = _opening(frame)
        if isinstance(opening, Hello) and opening.answers is None:
            self._answer(opening, route, host, now)
        elif opening and (contact := self.contacts.get(opening.answers or b"")):
            if contact.hello is not None:
                return None
            if isinstance(opening, Refusal):
                self._tell(True, f"the node at {contact.route} refuses this one", opening.cause)
                return contact
            if cause := self._admission.objection(opening):
                self._tell(False, f"refused node {opening.name} at {contact.route}", cause)
                return contact
            self._introduce(contact, opening)
        return None

    def _answer(self, hello: Hello, route: Route, host: str, now: float) -> None:
        if own := self.contacts.get(hello.token):
            self.own_addresses.add(own.route)
            self.close(own)
            return
        if cause := self._admission.objection(hello):
            self._tell(False, f"refused node {hello.name} at {host}", cause)
            self._say(route, Refusal(hello.token, cause), now)
            return
        if len(self._callers) >= _MOST_CALLERS:
            del self._callers[next(iter(self._callers))]
        contact = Contact(self._new_token(), route, False, now, now, host=host)
        self._callers[contact.token] = contact
        self._introduce(contact, hello)
        self.say_hello(contact, now)

    def _introduce(self, contact: Contact, hello: Hello) -> None:
        contact.hello, contact.name, contact.due_at = hello, hello.name, 0.0
        contact.box = self._admission.box(hello)

    def _say(self, route: Route, opening: Hello | Refusal, now: float) -> None:
        """An answer is not charged to the budget, or strangers could use that up."""
        self.outgoing.append((route, frame := NO_TOKEN + messages.encode(opening)))
        if opening.answers is None:
            self._spend(len(frame), now)

    def _tell(self, was_refused: bool, what: str, cause: str) -> None:
        self._refusals[was_refused] += 1
        if worth_logging(count := self._refusals[was_refused]):
            event = "unwelcome" if was_refused else "stranger"
            self._log(
                "warning", event, f"{what}: {''.join(filter(str.isprintable, cause))}", count=count
            )

    def _new_token(self) -> bytes:
        self._tokens += 1
        return digest(self._boot, self._tokens).to_bytes(TOKEN_BYTES)


def _opening(frame: bytes) -> Hello | Refusal | None:
    try:
        opening: Hello | Refusal = messages.decode_opening(frame.removeprefix(NO_TOKEN))
    except msgspec.DecodeError, UnicodeError, RecursionError:
        return None
    return opening
