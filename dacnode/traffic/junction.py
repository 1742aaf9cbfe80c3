"""One signal in one simulation: its lights, and what it sees."""

from dacnode.basics import Floats
from dacnode.traffic.features import FEATURES, Features
from dacnode.traffic.history import History
from dacnode.traffic.lamps.lights import Lights
from dacnode.traffic.roads import Signal
from dacnode.traffic.sensing.view import HALTED, RoadUser, Sensors


class Junction:
    """What a controller decides from."""

    def __init__(self, signal: Signal, sensors: Sensors, interval: float, now: float) -> None:
        lights = Lights(signal.plan)
        self.signal, self.lights, self.now = signal, lights, now
        self.users: list[RoadUser] = []
        self.allowed = [green == lights.green for green in range(len(signal.plan.greens))]
        """The greens that may be asked for now."""
        self.is_free = False
        """Whether its green was old enough to end, at the last look."""
        self.history = History(signal, lights, now)
        self._interval = interval
        self._sensors, self._features = sensors, Features(signal, lights, self.history, interval)

    def see(self, users: list[RoadUser], now: float) -> None:
        self.users, self.now, lights = users, now, self.lights
        self.history.follow(users, now)
        if self._sensors.sees_every_queue:
            queued = [user.link for user in users if user.speed < HALTED and user.distance >= 0]
            lights.reds.see_queues(queued, now)
        else:  # someone unseen may be waiting anywhere
            lights.reds.see_queues(range(len(self.signal.links)), now)
        if users and users[0].distance < 0:
            stranded = (user.link for user in users if user.distance < 0)
            lights.let_clear(stranded, now, now + self._interval)
        self.is_free = lights.may_change(now)
        if self.is_free and (users or lights.reds.since):
            self.refresh()
        else:
            self._features.see([])
            self.allowed = [green == lights.green for green in range(len(self.allowed))]

    def has_choice(self) -> bool:
        """If only one green is allowed, it asks for that."""
        if self.allowed.count(True) > 1:
            return True
        if self.is_free:
            self.lights.request(self.allowed.index(True), self.now)
        return False

    def refresh(self) -> None:
        """Brings `allowed` and `rows` up to the last look."""
        self._features.see(self.users)
        self.allowed = self.lights.allowed(self._features.called(), self.now)

    def choose(self, green: int | None) -> int:
        """What is not allowed becomes the current green, or failing that the first allowed."""
        allowed = self.allowed
        if green is None or not 0 <= green < len(allowed) or not allowed[green]:
            green = self.lights.green if allowed[self.lights.green] else allowed.index(True)
        self.lights.request(green, self.now)
        return green

    def queues_beyond(self) -> list[tuple[int, float]]:
        return self._sensors.queues_beyond(self.signal)

    def rows(self) -> Floats:
        return self._features.rows(self.queues_beyond(), self.allowed, self.now)

    def delays(self, greens: list[bool]) -> Floats:
        """The forecast for each of these greens, in a unit that all junctions share."""
        rows = self._features.rows(self.queues_beyond(), greens, self.now)
        return -rows[:, FEATURES.index("saving")]

    def close_calls(self) -> tuple[Floats, list[bool]]:
        """The rows, and the allowed greens that the forecast cannot tell from the best."""
        return self.rows(), self._features.close_calls
