"""When a node takes its steps, when it is idle, and when it has taken enough."""

from dacnode.basics import Logger
from dacnode.learning.progress import Progress
from dacnode.settings.fleet import FleetSettings
from dacnode.tasks.task import Source

_NEVER = 1e300
_EARLY = 1e-3  # of a step: a timer that fires at a step's due time must find it due
_CATCH_UP_SECONDS = 0.25
_SLICE = 64  # steps


class Pacing:
    """A paced node (a `rate`, or a plant) steps on its own time. Any other steps round by round."""

    def __init__(
        self,
        progress: Progress,
        source: Source | None,
        rate: float | None,
        nominal_rate: float | None,
        log: Logger,
        now: float,
    ) -> None:
        self.source = source
        self.paced = source is None or rate is not None
        self._rate = rate or nominal_rate or 0.0
        self.finished = False
        self.idle = False
        self.slow = False
        """The driver cut a round's steps short, so the others should not wait for all of them."""
        self.earlier_seconds = 0.0
        self._progress, self._log = progress, log
        self._began = now if self.paced else _NEVER
        self._mark = self._stepped_at = now
        self._seen_steps = progress.steps
        self._gap = 0.0

    def limit(self, fleet: FleetSettings) -> None:
        self._most_steps = fleet.steps or 2**62
        self._most_seconds = fleet.seconds or _NEVER
        network = fleet.network
        self._idle_after = network.idle_after
        self._catch_up = _CATCH_UP_SECONDS + network.interval + network.timeout / 10

    def elapsed(self, now: float) -> float:
        """Seconds of running since the first start, without the wait for neighbours."""
        return self.earlier_seconds + max(0.0, now - self._began)

    def open_round(self, now: float) -> None:
        self._began = min(self._began, now)
        if not self.paced:
            self._mark = now

    def run(self, now: float, wanted: int, most: int) -> None:
        """Takes the steps that are due, up to `wanted` for the round and `most` for the driver."""
        progress = self._progress
        if self.source is not None and wanted > 0:
            count = min(wanted, self._most_steps - progress.steps)
            if self._rate:
                if self.paced:
                    self._mark = max(self._mark, now - self._catch_up - 1 / self._rate)
                due = (now - self._mark) * self._rate + _EARLY
                if due < count:
                    count = int(due)
                self._mark += min(count, most) / self._rate
            self.slow = count > most
            self._step(min(count, most))
        if self.paced:
            self._watch(now)
        if self.has_all_steps() or now >= self.ends_at():
            self.finished = True

    def has_all_steps(self) -> bool:
        return bool(self._progress.steps >= self._most_steps)

    def due_at(self, steps: int, now: float) -> float:
        """When `steps` more will be due."""
        if self.source is None or self.finished:
            return _NEVER
        if not self._rate or self.slow:
            return now
        return self._mark + min(steps, self._most_steps - self._progress.steps) / self._rate

    def ends_at(self) -> float:
        if self.finished:
            return _NEVER
        return self._began + self._most_seconds - self.earlier_seconds

    def _step(self, count: int) -> None:
        """A long round stops when the task changes, or it would delay the response."""
        assert self.source is not None
        changes = self._progress.changes
        while count > 0 and not self.finished and self._progress.changes == changes:
            self.finished = not self.source.run(min(count, _SLICE))
            count -= _SLICE

    def _watch(self, now: float) -> None:
        quiet = now - self._stepped_at
        if self._progress.steps != self._seen_steps:
            # A sensor that is slow by nature is not idle between its readings.
            self._gap = min(quiet, 10 * max(self._idle_after, self._gap))
            self._seen_steps, self._stepped_at = self._progress.steps, now
            if self.idle:
                self.idle = False
                self._log("info", "active", "steps are arriving again")
        elif not self.idle and quiet > max(self._idle_after, 3 * self._gap):
            self.idle = True
            self._log(
                "warning", "idle", f"idle: no step for {quiet:.0f} s, so this node only relays"
            )
