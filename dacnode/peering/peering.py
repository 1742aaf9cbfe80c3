"""One node's part in an open fleet, as a state machine with no socket or clock.

A link is a contact for which both ends offer one. Each greeting repeats the sender's offer, and an
answer counts only if its sender had seen that offer.
"""

import contextlib
import math
from collections.abc import Callable
from random import Random
from typing import Protocol

import msgspec

from dacnode.basics import Logger, listed, worth_logging
from dacnode.consensus.wire import MARK
from dacnode.peering import messages
from dacnode.peering.admission import Admission
from dacnode.peering.contact import Contact, Route
from dacnode.peering.directory import Directory
from dacnode.peering.messages import Greeting, Sighting
from dacnode.peering.seeker import TICKS, Seeker
from dacnode.peering.switchboard import Switchboard
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.position import Point
from dacnode.topology.addresses import Endpoint
from dacnode.topology.certificates import Revocations

_CONTACTS_PER_LINK = 5  # at most


class Member(Protocol):
    """What is told of links, and is handed what comes over them. `Node` is one."""

    def meet(self, name: str, weight: float, degree: int, now: float) -> None: ...
    def part(self, name: str) -> None: ...
    def know_of(self, nodes: int) -> None: ...
    def has_given_up(self, name: str) -> bool: ...
    def spend(self, size: int, now: float) -> None: ...
    @property
    def receive(self) -> Callable[[str, bytes, float], None]: ...


class Peering:
    """Call `set_fleet` first. Call `advance` after `receive`, and by `deadline`.

    Then send what `take` returns, and hang up on any address that is not in `dialled`.
    """

    def __init__(
        self,
        member: Member,
        admission: Admission,
        address: str | None,
        boot: int,
        log: Logger,
    ) -> None:
        """`address` is where others may dial this node."""
        self.admission, self._member, self._address, self._log = admission, member, address, log
        self._board = Switchboard(admission, boot, member.spend, log)
        self.sender_of = self._board.sender_of
        self.other_links = 0
        """Those that its member has by other means, and that count towards its weights."""
        self._random = Random(boot)
        self._directory = Directory(admission.name, 0.0, self._random)
        self._open: dict[str, Contact] = {}
        self._links: list[Contact] = []
        self._seeker = Seeker(self._board, self._directory, self._open, self._links, self._random)
        self._meetings, self._stirred = 0, True
        self._tick_at = self.deadline = -math.inf

    def set_fleet(self, fleet: FleetSettings, seeds: list[str], now: float) -> None:
        self._most = fleet.graph.links
        self._timeout = self._directory.timeout = fleet.network.timeout
        self._directory.set_seeds(seeds, now)
        self._seeker.set_fleet(fleet, now)
        self._warn_at = now + max(fleet.network.start_timeout, self._timeout)
        self._tick_at = self.deadline = now

    @property
    def dialled(self) -> set[Route]:
        return self._board.dialled

    def take(self) -> list[tuple[Route, bytes]]:
        frames, self._board.outgoing = self._board.outgoing, []
        return frames

    def publish(self, message: bytes, now: float) -> None:
        for contact in self._links:
            self._board.send(contact, message, now, paid=len(message))

    def receive(self, frame: bytes, route: Route, host: str, now: float) -> None:
        """`route` leads back to the sender, whose own `host` may be hidden behind this one."""
        contact = self._board.find(frame)
        if contact is None:
            if failed := self._board.hear_opening(frame, route, host, now):
                self._drop(failed, now)
                self._directory.forget(failed.name, now)
            self._stirred = True
        elif contact.hello is not None and (body := contact.body(frame)):
            if not body.startswith(MARK):
                with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                    self._hear(contact, messages.decode_greeting(body), route, now)
            elif contact.linked:
                self._member.receive(contact.name, body, now)

    def advance(self, now: float, position: Point | None) -> None:
        if position is not None and self._seeker.move(position):
            self._stirred = True
            for contact in self._open.values():
                contact.due_at = now
        if now < self.deadline and not self._stirred:
            return
        if now >= self._tick_at:
            self._tick(now)
        self._seeker.advance(now)
        self._relink(now)
        contacts = self._board.contacts.values()
        for contact in [each for each in contacts if each.due_at <= now]:
            self._speak(contact, now)
        due = (contact.due_at for contact in contacts)
        self.deadline, self._stirred = min(self._tick_at, self._directory.next_try(), *due), False

    def revoke(self, revocations: Revocations, now: float) -> None:
        """Cuts those keys off, and passes the list on."""
        if self.admission.take(revocations):
            self._stirred = True
            self._board.forget_callers(math.inf)
            for contact in list(self._board.contacts.values()):
                contact.due_at = now
                if contact.hello and self.admission.is_revoked(contact.hello):
                    self._log("warning", "revoked", f"node {contact.name}'s key is revoked")
                    self._end(contact, "closes", now)
                    self._directory.forget(contact.name, now)

    def leave(self, now: float) -> None:
        for contact in list(self._open.values()):
            self._greet(contact, now, "leaves")

    def _hear(self, contact: Contact, greeting: Greeting, route: Route, now: float) -> None:
        if greeting.sequence <= contact.seen:
            return
        is_first, contact.seen = not contact.seen, greeting.sequence
        self._stirred = True
        if is_first and not self._welcome(contact, now):
            return
        if not contact.dialled:  # a mobile network may have given it a new connection
            contact.route = route
        contact.heard_at, contact.watched = now, greeting.watches
        contact.degree, contact.position = greeting.degree, greeting.position
        contact.revoked, contact.introduced = greeting.revoked, greeting.seen > 0
        self._note(contact, greeting, now)
        if greeting.ending:
            self._drop(contact, now)
            if greeting.ending == "leaves":
                self._directory.forget(contact.name, now)
        else:
            self._weigh_offer(contact, greeting, is_first, now)
        if greeting.revocations is not None:
            self.revoke(greeting.revocations, now)

    def _welcome(self, contact: Contact, now: float) -> bool:
        """If two nodes have just dialled each other, the call from the lower id is the one kept."""
        self._board.open(contact)
        if earlier := self._open.get(contact.name):
            preferred = earlier.dialled == (self.admission.name < contact.name)
            if (
                preferred
                and earlier.dialled != contact.dialled
                and now < earlier.began + self._timeout
            ):
                self._end(contact, "closes", now)
                return False
            self._end(earlier, "closes", now)
        self._open[contact.name], contact.due_at = contact, now
        if contact.dialled and contact.address:
            self._directory.reached(contact.address, now)
        return True

    def _note(self, contact: Contact, greeting: Greeting, now: float) -> None:
        if greeting.address is not None:
            told = Endpoint.parse(greeting.address)
            if told.host != "*" or not contact.dialled:
                host = contact.host if told.host == "*" else told.host
                contact.address = f"tcp://{Endpoint(host, told.port)}"
        if contact.address is not None:
            self._directory.note(Sighting(contact.name, contact.address, contact.position, 0), now)
        for sighting in greeting.sightings:
            self._directory.note(sighting, now)
        if greeting.sightings:
            self._directory.prune(now, self._seeker.position)
            self._seeker.survey_due |= len(self._open) < self._most

    def _weigh_offer(
        self, contact: Contact, greeting: Greeting, is_first: bool, now: float
    ) -> None:
        contact.accepts = bool(greeting.offer)
        contact.answered = greeting.seen >= contact.changed
        if contact.answered or (is_first and not contact.dialled):
            self._seeker.consider(contact, greeting.offer, now)

    def _tick(self, now: float) -> None:
        timeout, directory = self._timeout, self._directory
        paused = now - self._tick_at > timeout / 2  # then the silence may be this node's own
        self._tick_at = now + timeout / TICKS
        self._seeker.tick()
        directory.prune(now, self._seeker.position)
        self._board.forget_callers(now - timeout)
        for contact in list(self._board.contacts.values()):
            if paused:
                contact.heard_at = max(contact.heard_at, now - timeout / 2)
            if now > contact.heard_at + timeout:
                if contact.linked and contact.address:
                    directory.keep_trying(contact.address, now)
                self._drop(contact, now)
                directory.forget(contact.name, now)
            elif contact.linked and self._member.has_given_up(contact.name):
                if contact.address:
                    directory.keep_trying(contact.address, now)
                self._end(contact, "closes", now)
                directory.shun(contact.name, now + timeout)
        self._member.know_of(1 + len(directory.known.keys() | self._open.keys()))
        if now >= self._warn_at:
            self._warn_at = math.inf
            self._say_why_alone()

    def _say_why_alone(self) -> None:
        if self._seeker.lacks_position:
            self._log(
                "warning", "no_position", "its plant has not said where it is, so it has no links"
            )
        elif not (self._open or self._meetings):
            seeds = listed(self._directory.seeds) or "none"
            self._log("warning", "alone", f"no other node has answered; trying on. Seeds: {seeds}")

    def _relink(self, now: float) -> None:
        """Tells the member what has changed, and ends the contacts that no one wants."""
        is_full = len(self._open) > _CONTACTS_PER_LINK * self._most
        for contact in list(self._open.values()):
            linked = bool(contact.offer) and contact.accepts
            if linked:
                assert contact.hello is not None
                self._member.meet(contact.name, contact.hello.weight, contact.degree, now)
            if linked != contact.linked:
                self._set_linked(contact, linked, now)
            watched = contact.watched and not (is_full and contact.sequence == 0)
            if not (contact.offer or now < contact.watch_until or watched):
                self._end(contact, "closes", now)

    def _set_linked(self, contact: Contact, linked: bool, now: float) -> None:
        contact.linked = linked
        if linked:
            self._links.append(contact)
            self._meetings += 1
            if worth_logging(self._meetings):
                text = f"linked with node {contact.name}"
                self._log("info", "linked", text, neighbour=contact.name, count=self._meetings)
        else:
            self._links.remove(contact)
            self._member.part(contact.name)
        for other in self._links:  # their weights follow this node's number of links
            other.due_at = now

    def _speak(self, contact: Contact, now: float) -> None:
        tick = self._timeout / TICKS
        contact.due_at = now + (tick if contact.answered else min(contact.gap, tick))
        contact.gap = min(2 * contact.gap, tick)
        if contact.hello is None:
            self._board.say_hello(contact, now)
        else:
            self._greet(contact, now, "")

    def _greet(self, contact: Contact, now: float, ending: messages.Ending) -> None:
        """News of other nodes goes to a new contact, and otherwise to one contact in so many."""
        contact.sequence += 1
        revocations = self.admission.revocations
        degree = min(len(self._links) + self.other_links, self._most)
        greeting = Greeting(
            contact.sequence,
            contact.seen,
            contact.offer,
            now < contact.watch_until,
            degree,
            len(revocations.keys),
            self._seeker.position,
            ending,
        )
        is_new = not contact.introduced
        if is_new:
            greeting.address = self._address
        if is_new or self._random.random() * len(self._open) < 1:
            greeting.sightings = self._directory.sightings(now, contact.position)
        if contact.seen and contact.revoked < greeting.revoked:
            greeting.revocations, contact.revoked = revocations, greeting.revoked
        self._board.send(contact, messages.encode(greeting), now)

    def _end(self, contact: Contact, ending: messages.Ending, now: float) -> None:
        self._greet(contact, now, ending)
        self._drop(contact, now)

    def _drop(self, contact: Contact, now: float) -> None:
        self._board.close(contact)
        if self._open.get(contact.name) is contact:
            del self._open[contact.name]
        if not self._directory.is_shunned(contact.name, now):
            self._directory.shun(contact.name, now + self._timeout / TICKS)
        if contact.linked:
            self._set_linked(contact, False, now)
