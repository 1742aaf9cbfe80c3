"""A controller only ever proposes a green. This decides what the lamps show."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from dacnode.traffic.lamps.plan import SignalPlan

EARLY = 1e-4  # seconds: SUMO counts in thousandths, so a time this close has come
_STOP = "ryYu"
_LONGEST_EXTENSION = 8.0  # of an all-red


class Reds:
    """How long each link has kept someone waiting at red."""

    def __init__(self, greens: Sequence[str]) -> None:
        self.since: dict[int, float] = {}
        self.longest = 0.0
        self._state = greens[0]
        self._servable = {
            link for green in greens for link, lamp in enumerate(green) if lamp not in _STOP
        }

    def see_queues(self, links: Iterable[int], now: float) -> None:
        if self.since:
            self.longest = max(self.longest, now - min(self.since.values()))
        self.since = {
            link: self.since.get(link, now)
            for link in links
            if link in self._servable and self._state[link] in _STOP
        }

    def see_lamps(self, state: str, now: float) -> None:
        if state != self._state:
            self._state = state
            self.see_queues(self.since, now)


class Lights:
    """One signal's lamps. Call `request` for a green, and `advance` when `changes_at` has come."""

    def __init__(self, plan: SignalPlan) -> None:
        """Until `take_over`, it leaves the lamps to the signal's own program."""
        self.green, self.green_at = 0, math.inf
        """The green that is showing or on its way, and from when."""
        self.state, self.changes_at = plan.greens[0], math.inf
        self.reds = Reds(plan.greens)
        self._plan, self._coming = plan, list[tuple[float, str]]()
        self._switch = plan.switches[0][0]
        self._opens_at = self._opens_by = -math.inf
        self._free_at = math.inf
        self._ended_at = np.full(plan.rights[0].shape, -math.inf)

    def take_over(self, green: int, now: float) -> None:
        """For all that is known, the green has only just begun, and every other just ended."""
        self.green, self.state = green, self._plan.greens[green]
        self.green_at = self.changes_at = now
        self._coming = [(now, self.state)]
        self._ended_at = np.where(self._plan.rights[green], -math.inf, now)
        self._free_at = now + float(self._plan.min_greens[green])

    @property
    def change_length(self) -> float:
        """That of the change that led to this green."""
        return self._switch.length

    def may_change(self, now: float) -> bool:
        return now + EARLY >= self._free_at

    def allowed(self, called: Sequence[bool], now: float) -> list[bool]:
        """A young green stays. Then the longest overdue queues, or else any that is `called`."""
        plan = self._plan
        if not self.may_change(now):
            return [green == self.green for green in range(len(called))]
        overdue = sorted(
            (at, link) for link, at in self.reds.since.items() if now - at >= plan.max_red
        )
        if not overdue:
            return [is_called or green == self.green for green, is_called in enumerate(called)]
        greens = list(range(len(called)))
        for _, link in overdue:
            greens = [k for k in greens if plan.greens[k][link] not in _STOP] or greens
        return [green in greens for green in range(len(called))]

    def request(self, wanted: int, now: float) -> None:
        """Starts the change towards that green, unless the current one is too young to end."""
        plan = self._plan
        green = plan.towards[self.green][wanted]
        if green == self.green or not self.may_change(now):
            return
        switch = plan.switches[self.green][green]
        begins = max(now, float((self._ended_at + switch.lead).max()))
        self._ended_at = np.maximum(self._ended_at, begins + switch.ends)
        self._coming = [(begins + time, state) for time, state in reversed(switch.lamps)]
        self.green, self.green_at, self.changes_at = green, begins + switch.length, begins
        self._switch, self._opens_at = switch, begins + switch.all_red[0]
        self._opens_by = self._opens_at + _LONGEST_EXTENSION
        self._free_at = self.green_at + float(plan.min_greens[green])

    def let_clear(self, stranded: Iterable[int], now: float, until: float) -> None:
        """Prolongs the all-red while vehicles of these links stand inside the junction.

        Traffic that drove in across them could lock it for good.
        """
        opens_at = self._opens_at
        wait = min(until, self._opens_by) - opens_at
        if (
            now > opens_at + EARLY
            or not wait > EARLY
            or self._switch.must_clear.isdisjoint(stranded)
        ):
            return
        later = [(time + wait, state) for time, state in self._coming if time + EARLY >= opens_at]
        self._coming = [*later, (opens_at, self._switch.all_red[1]), *self._coming[len(later) :]]
        self._opens_at += wait
        self.green_at += wait
        self._free_at += wait

    def advance(self, now: float) -> str:
        """Returns the state to show from now on."""
        _, self.state = self._coming.pop()
        self.changes_at = self._coming[-1][0] if self._coming else math.inf
        self.reds.see_lamps(self.state, now)
        return self.state
