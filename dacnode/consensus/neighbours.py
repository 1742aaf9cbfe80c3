"""A node's in-neighbours: it screens what each sends, and notices when one falls silent.

Who they are, and their weights, is for `fixed_graph.py` or `open_graph.py` to say.
"""

from collections.abc import Mapping

from dacnode.basics import Floats, Logger
from dacnode.consensus import wire
from dacnode.consensus.compression import Codec
from dacnode.consensus.link import QUARANTINE_SECONDS, Link
from dacnode.consensus.wire import Header, Refused
from dacnode.learning.shared import FAR, OUT_OF_RANGE, SharedVector

_FAR, _OUT_OF_RANGE, _PACKED = FAR, OUT_OF_RANGE, wire.PACKED  # the C copies
_HARMLESS = "replay", "quarantine", "handshake"  # no offence: networks repeat, reorder and fail
_MOST_TURNS, _MOST_LEAD = 2**48, 2**20  # beyond the first, a turn may lead by the second
_MOST_STEPS = 2**56


class Neighbours:
    """All that the exchange knows of the rest of the fleet."""

    def __init__(
        self, name: str, identity: tuple[int, int], shared: SharedVector, log: Logger
    ) -> None:
        """`identity` is the fleet's and the layout's."""
        self.name = name
        self.fleet, self.layout = identity
        self.codec = Codec(shared)
        self.links: dict[str, Link] = {}
        self.mixed: list[Link] = []
        """The live links within this node's part of the graph."""
        self.listeners = 0
        self.reachable, self.span = 1, 0
        """The nodes that it agrees with, itself included, and the most hops between two of them."""
        self.varies = False
        """Whether a link's `share` of its weight changes from round to round."""
        self.packed_reports = b""
        self.joining = True
        """Whether this node is new, or has been alone. See `node/joining.py`."""
        self.convicted: list[str] = []
        """The nodes of the whole fleet that most of their listeners accuse."""
        self.fixed = True
        """Whether all nodes know the graph. Only then can they end together, or convict one."""
        self.leads = True
        """Whether its values are the final ones."""
        self.expected_until = float("-inf")
        """For how long an unpaced node waits for neighbours that it has yet to find."""
        self.rebalances = 0
        self.check_at = 0.0
        self._shared, self._log = shared, log

    def set_timeout(self, timeout: float, now: float) -> None:
        self._timeout = timeout
        self._checked_at = self.check_at = now

    def share(self, link: Link, turn: int) -> float:
        return 1.0

    def screen(
        self, link: Link, data: bytes, turn: int, now: float
    ) -> tuple[Header, Floats | None] | None:
        """Returns a message that passes every check. Counts one that does not."""
        shared = self._shared
        try:
            if now < link.quarantined_until:
                raise Refused("quarantine", "it is in quarantine")
            header, values = wire.decode(data)
            if header.fleet != self.fleet:
                raise Refused("fleet", "it is of another fleet (see `fleet`, `seed`, `defaults`)")
            if header.sender != link.name:
                raise Refused("sender", f"it says that it is from {header.sender[:40]!r}")
            if header.layout != self.layout:
                raise Refused("layout", "its shared parameters have another feature layout")
            link.check_order(header, now)
            if data[3] == _PACKED:
                values = self.codec.unpack(values)
            count = len(values)
            has_values = count in (shared.brief_size, shared.whole_size)
            if count and not has_values:
                raise Refused("size", f"it has {count} values, not {shared.whole_size}")
            if (
                header.turn > max(turn + _MOST_LEAD, _MOST_TURNS)
                or header.fleet_steps > _MOST_STEPS
            ):
                raise Refused("range", "it counts more rounds or steps than any fleet has taken")
            verdict = shared.examine(values) if has_values else _FAR
            if verdict == _OUT_OF_RANGE:
                raise Refused("range", "it has a value that is not finite or is outside the box")
            news = None if header.reports == link.reports else wire.decode_reports(header.reports)
        except Refused as refusal:
            self.drop(link, refusal, now)
            return None
        if link.take(header, now):
            self._log("info", "restarted", f"node {link.name} has restarted", neighbour=link.name)
        link.silent_at = now + self._timeout
        if has_values:
            link.far = verdict == _FAR
        if news is not None:
            link.reports = header.reports
            self._merge(news)
        if not link.alive and header.phase == wire.RUNNING:
            link.alive = True
            self._log("info", "alive", f"node {link.name} is heard again", neighbour=link.name)
            self._rebalance()
        return header, values if has_values else None

    def drop(self, link: Link, refusal: Refused, now: float) -> None:
        reason, name = refusal.reason, link.name
        link.drops[reason] += 1
        if link.drops[reason] == 1 and reason != "quarantine":
            text = f"dropped a message from node {name}: {refusal}. Others like it are only counted"
            level = "info" if reason == "replay" else "warning"
            self._log(level, "dropped", text, neighbour=name, reason=reason)
        if reason not in _HARMLESS and link.offend(now):
            if not link.drops["quarantine"]:
                text = f"node {name} keeps offending: in quarantine for {QUARANTINE_SECONDS:g} s"
                self._log("warning", "quarantined", text, neighbour=name)
            self.lose(link)

    def check(self, now: float) -> None:
        """Finds the neighbours that have been silent too long."""
        timeout = self._timeout
        paused = now - self._checked_at > timeout / 2  # then the silence may be this node's own
        self._checked_at, self.check_at = now, now + timeout / 10
        for link in self.links.values():
            if paused:
                link.silent_at = max(link.silent_at, now + timeout / 2)
            if link.alive and now >= link.silent_at:
                how = (
                    "was never heard"
                    if link.heard_at is None
                    else f"has been silent for {now - link.heard_at:.1f} s"
                )
                self._log(
                    "warning",
                    "silent",
                    f"node {link.name} {how}; going on without it",
                    neighbour=link.name,
                )
                self.lose(link)

    def lose(self, link: Link) -> None:
        if link.alive:
            link.alive = False
            link.forget()
            self._rebalance()

    def accuse(self) -> None:
        """Call it when a case has changed, such as a link's `conduct.case`."""

    def _merge(self, news: wire.Reports) -> None:
        """Takes in a neighbour's reports."""

    def _rebalance(self) -> None:
        """Calls `_weigh`, now that a link has come up or gone down."""
        raise NotImplementedError

    def _weigh(
        self,
        weights: Mapping[str, float],
        declared: Mapping[str, float],
        given: Mapping[str, float],
    ) -> None:
        """By node: its mixing weight here, its `weight`, and the sum of its own links' weights."""
        least = min([each for each in declared.values() if each > 0], default=1.0)
        for name, link in self.links.items():
            link.weight = weights.get(name, 0.0)
            most = max(least, declared[name], declared[self.name])
            link.weight_ratio, link.tension_per_size = most / least, most / (given[name] or 1)
        self.mixed = [link for link in self.links.values() if link.name in weights]
        self.rebalances += 1
