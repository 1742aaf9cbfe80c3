"""What a node does with its neighbours' values: hold them, or use each for exactly one round.

Every value and count from a neighbour is bounded here, before the learner sees it.
"""

from dacnode.basics import Floats, Logger
from dacnode.consensus.link import Link
from dacnode.consensus.neighbours import Neighbours
from dacnode.consensus.wire import Header
from dacnode.learning.shared import NEVER_CHANGED, SharedVector
from dacnode.node.joining import Joining
from dacnode.node.scrutiny import Scrutiny

_NEVER_CHANGED = NEVER_CHANGED  # the C copy
_OPPOSED = 0.3  # the share of a node's push that each of its neighbours cancels
_RECENT, _MOSTLY, _SELDOM = 0.03, 0.8, 0.4  # of the rounds; by chance, any node is now and then


class Inbox:
    """Mixes with fixed weights over each neighbour's last known ŵ.

    Loss and slowness then become delay, which does not move the point that the fleet agrees on.
    """

    def __init__(
        self, shared: SharedVector, round_steps: int, neighbours: Neighbours, log: Logger
    ) -> None:
        self.fleet_steps = 0  # a node adds its own, and takes the largest it hears
        self.most_fleet_steps = 0
        """Up to where it believes that for now, so that no neighbour can age it at once."""
        self.steps_in_company = 0
        self.opposed = False
        """Whether this node's task pulls against all its neighbours."""
        self._against_share = 0.0
        self.flows_due = False
        self._rebalances = 0
        self._shared, self._neighbours = shared, neighbours
        self._joining = Joining(shared, round_steps, neighbours, log)
        self._scrutiny = Scrutiny(shared, neighbours)
        self._apart = self._joining.apart

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        link.finished_hops = header.finished_hops
        if values is not None and (link.values is None or self._share(link, header.turn) > 0):
            link.values = values
            self._hold_whole(link, values)
        self._count(link)

    def mix(self, turn: int) -> None:
        """Eq. 20. The weight of a neighbour that is not mixed stays with the node itself."""
        self._join()
        self.flows_due |= self._rebalances != self._neighbours.rebalances
        self._rebalances = self._neighbours.rebalances
        tracks = self._shared.whole_size > self._shared.brief_size
        if self.flows_due and tracks:
            self._scrutiny.measure()
        self.flows_due |= self._scrutiny.judge(self.fleet_steps, self._apart)
        terms, since_change, reaches = [], _NEVER_CHANGED, None
        for link in self._neighbours.mixed:
            if link.trusted and link.values is not None:
                values = link.values
                if link.far:
                    reaches = self._shared.reaches() if reaches is None else reaches
                    values = self._shared.within_reach(values, reaches)
                terms.append((values, link.weight))
                since_change = min(since_change, link.since_change)
        self._shared.mix(self._shared.trim(terms), 1.0)
        self._shared.heard_since_change = since_change
        if self.flows_due and tracks:
            self._renew_flows()

    def _join(self) -> None:
        if self._neighbours.joining:
            self.fleet_steps = self._joining.follow(self.fleet_steps, self.steps_in_company)
        if not self._neighbours.joining:
            self.steps_in_company = self.fleet_steps

    def _hold_whole(self, link: Link, values: Floats) -> None:
        if len(values) == self._shared.whole_size:
            link.whole, self.flows_due = values, True

    def _count(self, link: Link) -> None:
        if not (link.conduct.convicted or link.is_apart(self.fleet_steps, self._apart)):
            self.fleet_steps = max(self.fleet_steps, min(link.fleet_steps, self.most_fleet_steps))

    def _renew_flows(self) -> None:
        """A link may carry the pull of every node in the fleet, and no more."""
        shared, neighbours = self._shared, self._neighbours
        shared.inflow[:] = 0.0
        least, total_weight, largest, count = 1e300, 0.0, 0.0, 0
        size = max(shared.usual_size, shared.usual_range)
        for link in neighbours.mixed:
            largest = max(largest, size * link.tension_per_size)
            if link.trusted and link.whole is not None and (size > 0.0 or not neighbours.joining):
                overload = self._scrutiny.strain(link) / neighbours.reachable
                least = min(least, shared.add_flow(link.whole, link.weight / max(1.0, overload)))
                total_weight, count = total_weight + link.weight, count + 1
        shared.own_tension = largest
        against = count > 1 and least * total_weight > _OPPOSED
        self._against_share += _RECENT * (against - self._against_share)
        self.opposed = self._against_share > (_SELDOM if self.opposed else _MOSTLY)
        self.flows_due = False

    def _share(self, link: Link, turn: int) -> float:
        return self._neighbours.share(link, turn) if self._neighbours.varies else 1


class LockstepInbox(Inbox):
    """Algorithm 1: round k mixes the values of round k, renormalised over those that arrived."""

    def put(self, link: Link, header: Header, values: Floats | None) -> None:
        if values is None:
            return
        self._hold_whole(link, values)
        if not link.is_apart(self.fleet_steps, self._apart):
            link.queue[header.turn] = header, values
            if len(link.queue) > self._neighbours.span + 2:  # no live neighbour is further ahead
                del link.queue[next(iter(link.queue))]

    def mix(self, turn: int) -> None:
        self._join()
        terms = []
        lost = 0.0
        for link in self._neighbours.mixed:
            weight = link.weight * self._share(link, turn)
            arrived = link.queue.pop(turn, None)
            if arrived is None:
                lost += weight
            else:
                header, values = arrived
                link.values, link.finished_hops = values, header.finished_hops
                heard = min(header.fleet_steps, self.most_fleet_steps)
                self.fleet_steps = max(self.fleet_steps, heard)
                terms.append((values, weight))
        self._shared.mix(terms, 1 / (1 - lost))
