"""The safety rules. A controller only ever proposes a green; this decides what the lamps show."""

from collections.abc import Iterable
from dataclasses import dataclass

from dacnode.errors import InputError
from dacnode.traffic.roads import GREEN, Signal

_STOP = "ryYu"


@dataclass(frozen=True)
class Timing:
    """In whole seconds."""

    interval: int = 10
    yellow: int = 3
    all_red: int = 0
    min_green: int = 5
    max_red: int = 60

    def __post_init__(self) -> None:
        if self.yellow + self.all_red >= self.interval:
            raise InputError("--interval must be longer than --yellow and --all-red together")
        if self.max_red < self.yellow + self.all_red + self.min_green:
            raise InputError("--max-red must cover --yellow, --all-red and --min-green together")


class Reds:
    """How long each link has kept someone waiting at red."""

    def __init__(self, signal: Signal) -> None:
        self.since: dict[int, float] = {}
        self.longest = 0.0
        self._state = signal.greens[0]
        self._servable = {
            link for green in signal.greens for link, lamp in enumerate(green) if lamp not in _STOP
        }

    def see_queues(self, links: Iterable[int], now: float) -> None:
        self._measure(now)
        self.since = {
            link: self.since.get(link, now)
            for link in links
            if self._state[link] in _STOP and link in self._servable
        }

    def see_lamps(self, state: str, now: float) -> None:
        if state != self._state:
            self._state = state
            self.see_queues(self.since, now)

    def _measure(self, now: float) -> None:
        self.longest = max(self.longest, now - min(self.since.values(), default=now))


class Lights:
    def __init__(self, signal: Signal, timing: Timing, now: float) -> None:
        self.phase = 0
        self.green_at = now
        self.reds = Reds(signal)
        self._greens, self._timing = signal.greens, timing
        self._before = self._greens[0]

    def allowed(self, now: float) -> list[bool]:
        """A young green stays. Otherwise the longest overdue queues must be served."""
        phases = list(range(len(self._greens)))
        if now - self.green_at < self._timing.min_green:
            phases = [self.phase]
        for since, link in sorted((since, link) for link, since in self.reds.since.items()):
            if now - since >= self._timing.max_red:
                phases = [k for k in phases if self._greens[k][link] not in _STOP] or phases
        return [phase in phases for phase in range(len(self._greens))]

    def request(self, phase: int | None, now: float) -> None:
        """What is not allowed becomes the current green, or failing that the first allowed."""
        allowed = self.allowed(now)
        if phase is None or not 0 <= phase < len(allowed) or not allowed[phase]:
            phase = self.phase if allowed[self.phase] else allowed.index(True)
        if phase != self.phase:
            self._before, self.phase = self._greens[self.phase], phase
            self.green_at = now + self._timing.yellow + self._timing.all_red

    def state(self, now: float) -> str:
        green = self._greens[self.phase]
        if now >= self.green_at:
            return green
        ending = "y" if now < self.green_at - self._timing.all_red else "r"
        return "".join(
            ending if _loses_right(old, new) else old
            for old, new in zip(self._before, green, strict=True)
        )


def _loses_right(old: str, new: str) -> bool:
    """A protected turn that must now give way gets its yellow too."""
    return old in GREEN and new not in ("G", old)
