"""Whom a node of an open fleet offers a link to, and whom it keeps in touch with.

- A node looks for two thirds of `graph.links`, and accepts the rest. One that insists is accepted
  in place of another link. That is how the lonely get in, and how split fleets grow together.
- With `graph.range`, only nodes in range are linked. A node also keeps watch on the nearest
  others, and on a few anywhere, so that it learns in time who is coming.
"""

import math
from collections.abc import Mapping, Sequence
from random import Random

from dacnode.peering.contact import Contact
from dacnode.peering.directory import SAMPLED, Directory, Known, first_ranked, nearest
from dacnode.peering.messages import Offer
from dacnode.peering.switchboard import Switchboard
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.position import Point

TICKS = 5  # in a timeout
_RENEWAL = 12  # timeouts between new links, which keep the graph a random one
_FEWEST_LINKS = 2  # with fewer, a node insists
_WATCHED_ANYWHERE = 2
_NOTABLE_MOVE = 0.1  # of the range


class Seeker:
    """It dials, and sets each contact's `offer` and `watch_until`. `Peering` does the talking."""

    def __init__(
        self,
        board: Switchboard,
        directory: Directory,
        opened: Mapping[str, Contact],
        links: Sequence[Contact],
        random: Random,
    ) -> None:
        """`opened` and `links` are the caller's own, which it keeps up to date."""
        self._board, self._directory, self._random = board, directory, random
        self._open, self._links = opened, links
        self.position: Point | None = None
        self.survey_due = True
        self._told_position: Point | None = None
        self._dials_left, self._insists_at = 0, -math.inf

    def set_fleet(self, fleet: FleetSettings, now: float) -> None:
        self._most, self._range = fleet.graph.links, fleet.graph.range
        self._timeout = fleet.network.timeout
        self._renew_at = now + _RENEWAL * self._timeout * self._random.random()

    @property
    def lacks_position(self) -> bool:
        return self._range is not None and self.position is None

    def move(self, position: Point) -> bool:
        """Returns whether it has gone far enough to tell its contacts."""
        if self._range is None:
            return False
        self.position, told = position, self._told_position
        if told is not None and math.dist(position, told) <= _NOTABLE_MOVE * self._range:
            return False
        self._told_position, self.survey_due = position, True
        self._dials_left = max(1, self._dials_left)
        return True

    def tick(self) -> None:
        self._dials_left, self.survey_due = 2 * self._most, True

    def consider(self, contact: Contact, offer: Offer, now: float) -> None:
        """Answers the other end's `offer`, or its want of one."""
        if offer and not contact.offer:
            has_room = len(self._offered()) < self._most or offer == "insists"
            if has_room and self._reaches(contact.position):
                self._offer(contact, "asks")
            contact.due_at = now
        elif contact.offer and not offer:
            contact.set_offer("")
            self._directory.shun(contact.name, now + self._timeout / TICKS)

    def advance(self, now: float) -> None:
        if self._range is not None:
            self._keep_watch(now)
        self._try_addresses(now)
        self._seek(now)
        self._make_room(None)

    def _try_addresses(self, now: float) -> None:
        """Those of the seeds, and of peers that fell silent."""
        directory, contacts = self._directory, self._board.contacts.values()
        for address in self._board.own_addresses:
            directory.never_try(str(address))
        for address in directory.due(
            now, {each.address for each in contacts} | self._board.dialled
        ):
            is_crowded = address in directory.seeds and len(directory.known) >= SAMPLED
            heals = bool(self._links) and not is_crowded and self._range is None
            self._dial(address, "", "insists" if heals else "asks", now)

    def _seek(self, now: float) -> None:
        contacts = self._board.contacts.values()
        # A dial that has had no answer for a while may be to a node that is gone, or behind NAT.
        hopeful = now - self._timeout / TICKS
        offers = sum(
            bool(each.offer) and (each.seen > 0 or each.began > hopeful) for each in contacts
        )
        lacking = (2 * self._most + 2) // 3 - offers
        if lacking <= 0 and now < self._renew_at:
            return
        candidates = self._candidates(now)
        self._random.shuffle(candidates)
        is_lonely = len(self._links) < _FEWEST_LINKS and now >= self._insists_at
        for known in candidates[: max(1, lacking)]:
            # Only the last of a tick's dials insists, so that free places are tried first.
            is_last = self._dials_left == 1 or len(candidates) == 1
            insists = lacking <= 0 or (is_lonely and is_last)
            if insists:
                is_lonely, self._insists_at = False, now + self._timeout / TICKS
            self._approach(known, "insists" if insists else "asks", now)
        if now >= self._renew_at:
            self._renew_at = now + _RENEWAL * self._timeout * self._random.uniform(0.5, 1.5)

    def _candidates(self, now: float) -> list[Known]:
        busy = {each.name for each in self._board.contacts.values() if each.offer or not each.seen}
        return [
            each
            for each in self._directory.known.values()
            if each.name not in busy
            and not self._directory.is_shunned(each.name, now)
            and self._reaches(each.position)
        ]

    def _approach(self, known: Known, offer: Offer, now: float) -> None:
        if contact := self._open.get(known.name):
            self._offer(contact, offer)
        elif self._dials_left > 0 and known.address not in self._board.dialled:
            self._dials_left -= 1
            self._dial(known.address, known.name, offer, now)

    def _dial(self, address: str, name: str, offer: Offer, now: float) -> None:
        contact = self._board.dial(address, name, now)
        contact.offer = offer
        if self._range is not None:
            contact.watch_until = now + self._timeout

    def _keep_watch(self, now: float) -> None:
        if self.survey_due:
            self.survey_due = False
            self._choose_watched(now)
        for contact in self._open.values():
            if not self._reaches(contact.position):
                if contact.offer:
                    contact.set_offer("")
            elif self._directory.comes_near(contact.name, now) and not contact.offer:
                self._offer(contact, "insists")  # the meeting may be brief

    def _choose_watched(self, now: float) -> None:
        directory, linked = self._directory, {each.name for each in self._links}
        others = [
            each
            for each in directory.known.values()
            if each.name in self._open or not directory.is_shunned(each.name, now)
        ]
        near = nearest([k for k in others if k.name not in linked], self.position, self._most)
        in_contact = {each.name for each in self._board.contacts.values()}
        for known in near + first_ranked(others, _WATCHED_ANYWHERE):
            if contact := self._open.get(known.name):
                contact.watch_until = now + self._timeout
            elif known.name not in in_contact:
                self._approach(known, "", now)
        for contact in self._links:
            contact.watch_until = now + self._timeout

    def _offered(self) -> list[Contact]:
        """Its links, and the contacts that may soon be."""
        return [each for each in self._open.values() if each.offer]

    def _offer(self, contact: Contact, offer: Offer) -> None:
        contact.set_offer(offer)
        self._make_room(contact)

    def _make_room(self, kept: Contact | None) -> None:
        """At the cost of a neighbour that has many other links."""
        while len(offered := self._offered()) > self._most:
            others = [each for each in offered if each is not kept]
            max(others, key=lambda each: each.degree + 2 * self._random.random()).set_offer("")

    def _reaches(self, position: Point | None) -> bool:
        if self._range is None:
            return True
        return bool(
            position and self.position and math.dist(position, self.position) <= self._range
        )
