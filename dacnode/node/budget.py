"""The bytes that a node has sent, and when it can afford more."""

_SAVED_SECONDS = 1.0  # or the time for two rounds' messages, if that is longer


class Budget:
    """A token bucket that starts empty, so that a run's mean is within the rate from the start."""

    def __init__(self, now: float) -> None:
        self.rate = 0.0
        """Bytes a second. Zero is no limit."""
        self.sent = 0
        self._paid_until, self._largest = now, 0

    def affords_at(self, size: int) -> float:
        return self._paid_until + size / self.rate if self.rate else -1e300

    def save_for(self, size: int) -> float:
        """Returns when it can afford that, and sees that smaller messages do not prevent it."""
        self._largest = size
        return self.affords_at(size)

    def spend(self, size: int, now: float) -> None:
        self.sent += size
        if self.rate:
            saved = max(_SAVED_SECONDS, 2 * self._largest / self.rate)
            self._paid_until = max(self._paid_until, now - saved) + size / self.rate
