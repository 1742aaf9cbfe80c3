"""How a node that is new, or has been alone, comes into a fleet.

It takes the fleet's values whole, and its own are not mixed in until then. Nothing ever goes the
other way: a node that has company adopts no one's values, however many steps they claim.
"""

import numpy as np

from dacnode.basics import Logger, lower_median
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector

_ROUNDS_APART = 10
_WAITING_ROUNDS = 32  # for every neighbour's whole vector, which not each message has


class Joining:
    """It is under way while `neighbours.joining` is set."""

    def __init__(
        self, shared: SharedVector, round_steps: int, neighbours: Neighbours, log: Logger
    ) -> None:
        self._shared, self._neighbours, self._log = shared, neighbours, log
        self.apart = _ROUNDS_APART * round_steps
        """Two counts of the fleet's steps that differ by more are not of one history."""
        self._waited = 0

    def follow(self, fleet_steps: int, steps_in_company: int) -> int:
        """Call it once a round. Returns the fleet's steps, which an adoption changes."""
        neighbours = self._neighbours
        offers = [link for link in neighbours.mixed if link.whole is not None]
        self._waited += bool(offers)
        heard_all = len(offers) == len(neighbours.mixed) or self._waited > _WAITING_ROUNDS
        ahead = [link for link in offers if self._leads(link, fleet_steps, steps_in_company)]
        if ahead and heard_all and 2 * len(ahead) >= len(offers):
            self._adopt(ahead, offers)
            fleet_steps = lower_median([link.fleet_steps for link in ahead])
        elif self._waited <= 2 * _WAITING_ROUNDS + neighbours.span:
            return fleet_steps  # the fleet may yet reach it through others that are joining
        neighbours.joining, self._waited = False, 0
        return fleet_steps

    def _leads(self, link: Link, fleet_steps: int, steps_in_company: int) -> bool:
        if link.conduct.convicted or abs(link.fleet_steps - fleet_steps) <= self.apart:
            return False
        if link.joining:
            return not steps_in_company and link.fleet_steps > 2 * fleet_steps
        return 2 * link.fleet_steps >= steps_in_company

    def _adopt(self, ahead: list[Link], offers: list[Link]) -> None:
        """The one nearest to all the others, so that a single neighbour cannot choose."""
        vectors = {link: link.whole for link in offers if link.whole is not None}
        brief = slice(self._shared.brief_size)

        def remoteness(link: Link) -> tuple[float, int]:
            own = vectors[link][brief]
            total = sum(np.abs(own - other[brief]).sum() for other in vectors.values())
            return float(total), -link.fleet_steps

        chosen = min(ahead, key=remoteness)
        self._shared.adopt(vectors[chosen])
        for link in offers:
            link.offset.clear()  # it was measured from the values that this node had before
        text = f"took up the fleet's shared policy, from node {chosen.name}"
        self._log("info", "adopted", text, neighbour=chosen.name)
