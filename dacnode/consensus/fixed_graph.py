"""Neighbours in a graph that the file gives, and a view of which of its links are up.

No one hears an out-neighbour die. So each node reports which of its own in-neighbours are silent,
every message carries the newest report of every node that ever made one, and each node balances
the part of the graph that those reports leave it in. A report also names the
in-neighbours that are out of line (see `conduct.py`). A healthy fleet has no reports.
"""

import itertools
from collections.abc import Mapping

from dacnode.basics import Logger, listed, worth_logging
from dacnode.consensus import wire
from dacnode.consensus.convictions import convictions
from dacnode.consensus.link import Link
from dacnode.consensus.mixing import Mixer
from dacnode.consensus.neighbours import Neighbours
from dacnode.learning.shared import SharedVector
from dacnode.settings.fleet import Network

_SAY_WAITING_AFTER = 2.0
_NO_REPORT: tuple[int, list[str], wire.Accusations] = 0, [], []


class FixedNeighbours(Neighbours):
    """Call `set_graph` before anything else."""

    def __init__(
        self, name: str, identity: tuple[int, int], shared: SharedVector, log: Logger
    ) -> None:
        super().__init__(name, identity, shared, log)
        self._convictions = 0
        self._reports: wire.Reports = {}
        self._members: list[str] | None = None

    def set_graph(
        self, mixer: Mixer, declared: Mapping[str, float], network: Network, now: float
    ) -> None:
        """Takes up a graph at the start or a reload, with its own and its senders' `weight`."""
        self._declared, self.mixer, self.varies = declared, mixer, mixer.varies
        graph = mixer.graph
        self.listeners = len(graph.receivers[self.name])
        patience = max(network.start_timeout, network.timeout)
        self.links = {
            sender: self.links.get(sender) or Link(sender, now + patience)
            for sender in graph.senders[self.name]
        }
        for link in self.links.values():
            link.reports = b""  # its reports may name nodes that this one has only now learnt of
        self._reports = {k: report for k, report in self._reports.items() if k in graph.index}
        self._announce_at = now + _SAY_WAITING_AFTER
        self.set_timeout(network.timeout, now)
        self._members = None
        self._rebalance()

    def share(self, link: Link, turn: int) -> float:
        return self.mixer.share(link.name, self.name, turn)

    def check(self, now: float) -> None:
        super().check(now)
        if now >= self._announce_at:
            self._announce_at = float("inf")
            if unheard := [
                k for k, link in self.links.items() if link.alive and link.heard_at is None
            ]:
                self._log(
                    "info",
                    "waiting",
                    f"node {listed(unheard)} is silent so far",
                    neighbours=unheard,
                )

    def accuse(self) -> None:
        self._report()
        self._convict()

    def _merge(self, news: wire.Reports) -> None:
        senders = self.mixer.graph.senders
        changed = relinked = False
        for reporter, (version, silent, accused) in news.items():
            held = self._reports.get(reporter, _NO_REPORT)
            if reporter in senders and version >= held[0] and (version, silent, accused) != held:
                heard = set(senders[reporter])
                silent = sorted(heard.intersection(silent))
                accused = sorted(each for each in dict(accused).items() if each[0] in heard)
                if (version, silent, accused) > held:
                    self._reports[reporter], changed = (version, silent, accused), True
                    relinked |= silent != held[1]
        if relinked:
            self._rebalance()
        elif changed:
            self.accuse()

    def _report(self) -> None:
        silent = sorted(name for name, link in self.links.items() if not link.alive)
        cases = {name: link.conduct.case for name, link in self.links.items() if link.alive}
        accused = sorted((name, case) for name, case in cases.items() if case is not None)
        version, *reported = self._reports.get(self.name, _NO_REPORT)
        if reported != [silent, accused]:  # this also outbids a report from before a restart
            self._reports[self.name] = min(version + 1, 2**60), silent, accused
        self.packed_reports = wire.encode_reports(self._reports)

    def _rebalance(self) -> None:
        self._report()
        down = frozenset((s, r) for r, (_, names, _) in self._reports.items() for s in names)
        self.part = self.mixer.part(self.name, down)
        self.span, self.reachable = self.part.span, len(self.part.members)
        self.leads = self.part.members[0] == self.name
        self._shared.mixing_turns = self.span**2 / 4  # as on a line, the slowest of graphs
        rows = self.part.weights
        given = {name: sum(rows.get(name, {}).values()) for name in self.links}
        self._weigh(rows[self.name], self._declared, given)
        self.joining |= not self.mixed
        self._convict()
        before, self._members = self._members, self.part.members
        if before is not self._members and (before or down) and before != self._members:
            self._report_members()

    def _convict(self) -> None:
        accusers = {name: accused for name, (_, _, accused) in self._reports.items() if accused}
        convicted = convictions(self.part, accusers)
        disputed: dict[str, set[int]] = {name: set() for name in self.links}
        for name, (is_open, charges) in itertools.chain.from_iterable(accusers.values()):
            if is_open and name in disputed:
                disputed[name].update(abs(charge) for charge in charges)
        for name, link in self.links.items():
            link.conduct.disputed = disputed[name]
            if name in convicted and not link.conduct.convicted:
                self._convictions += 1
                if worth_logging(self._convictions):
                    text = f"node {name} is far from all its neighbours, and is left out until it"
                    self._log("warning", "left_out", f"{text} is back in line", neighbour=name)
            link.conduct.convicted = name in convicted
        self.convicted, self._shared.left_out = convicted, self.name in convicted

    def _report_members(self) -> None:
        members, everyone = set(self.part.members), self.mixer.part(self.name).members
        if lost := [name for name in everyone if name not in members]:
            text = f"the graph is split: agreeing with {len(members)} of {len(everyone)} nodes, "
            text += f"cut off from {listed(lost)}"
            self._log("warning", "split", text, members=len(members))
        else:
            self._log(
                "info", "whole", f"the graph is whole: {len(members)} nodes", members=len(members)
            )
