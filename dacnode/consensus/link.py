"""One in-neighbour: what was last heard from it, and whether to believe the next header."""

from collections import Counter

from dacnode.basics import Floats
from dacnode.consensus.conduct import Conduct
from dacnode.consensus.offset import Offset
from dacnode.consensus.wire import Header, Refused

UNHEARD = -(2**60)
QUARANTINE_SECONDS = 60.0
OFFENCES_ALLOWED = 10  # within that time
_REMEMBERED_BOOTS = 16
_HANDOVER_SECONDS = 1.0


class Link:
    """The state of the link from one neighbour."""

    def __init__(self, name: str, silent_at: float) -> None:
        self.name = name
        self.alive = True
        self.silent_at = silent_at
        self.heard_at: float | None = None
        self.weight = 0.0
        self.turn = UNHEARD
        self.finished_hops = 0
        self.fleet_steps = self.since_change = 0
        self.gradient_size = self.reward_range = 0.0
        self.joining = self.opposed = False
        self.values: Floats | None = None
        self.whole: Floats | None = None
        """The latest values that had the potentials."""
        self.measured: Floats | None = None
        self.far = self.pulls = self.stands_out = self.was_far = self.leapt = False
        self.remoteness, self.offset = 0.0, Offset()
        """How far those two are from this node's own. See `node/scrutiny.py`."""
        self.weight_ratio = self.tension_per_size = 1.0
        """What its declared weight allows."""
        self.conduct = Conduct()
        self.trusted = self.lagging = False
        self.queue: dict[int, tuple[Header, Floats]] = {}  # lock-step only, by turn
        self.reports = b""
        self.boot: int | None = None
        self.sequence = -1
        self.received = 0
        self.missed = 0
        self.drops: Counter[str] = Counter()
        self.may_lead_at = self.quarantined_until = float("-inf")
        self._offences: list[float] = []
        self._earlier_boots: dict[int, int] = {}

    def check_order(self, header: Header, now: float) -> None:
        if header.boot == self.boot:
            replayed = header.sequence <= self.sequence
        elif header.boot in self._earlier_boots:
            # Two boots can arrive in the wrong order. The real one outlasts the other.
            talking = self.heard_at is not None and now - self.heard_at < _HANDOVER_SECONDS
            replayed = talking or header.sequence <= self._earlier_boots[header.boot]
        else:
            replayed = False
        if replayed:
            raise Refused("replay", "it repeats or comes before a message already taken")

    def take(self, header: Header, now: float) -> bool:
        """Returns whether the neighbour has restarted."""
        restarted = False
        if header.boot == self.boot:
            self.missed += header.sequence - self.sequence - 1
        else:
            if self.boot is not None:
                restarted = True
                self._earlier_boots[self.boot] = self.sequence
                if len(self._earlier_boots) > _REMEMBERED_BOOTS:
                    del self._earlier_boots[next(iter(self._earlier_boots))]
            self.boot = header.boot
            self.forget()
        self.sequence = header.sequence
        self.turn, self.fleet_steps = header.turn, header.fleet_steps
        self.since_change = header.since_change
        self.gradient_size, self.reward_range = header.gradient_size, header.reward_range
        self.joining, self.opposed = header.joining, header.opposed
        self.heard_at = now
        self.received += 1
        return restarted

    def is_apart(self, fleet_steps: int, margin: int) -> bool:
        """Whether it is still joining, with values from another history than this node's."""
        return self.joining and abs(self.fleet_steps - fleet_steps) > margin

    def forget(self) -> None:
        self.values = self.whole = None
        self.far = False
        self.offset.clear()
        self.finished_hops = 0
        self.queue.clear()

    def offend(self, now: float) -> bool:
        """Returns whether this offence starts a quarantine."""
        self._offences = [*self._offences[1 - OFFENCES_ALLOWED :], now]
        if len(self._offences) < OFFENCES_ALLOWED or now - self._offences[0] > QUARANTINE_SECONDS:
            return False
        self._offences = []
        self.quarantined_until = now + QUARANTINE_SECONDS
        return True
