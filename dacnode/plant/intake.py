"""Cuts overlong MQTT packets short as they arrive. MQTT 3.1.1 cannot ask a broker to."""

_MOST_LENGTH_BYTES = 4
_MORE = 0x80  # in a byte of a packet's length, which has seven bits in each


class Intake:
    """A stream of packets. One longer than `limit` comes out as its first `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.ready = bytearray()
        self._limit = limit
        self._header = bytearray()
        self._to_keep = self._to_skip = 0

    def feed(self, data: bytes) -> None:
        at = 0
        while at < len(data):
            if self._to_keep:
                kept = data[at : at + self._to_keep]
                self.ready += kept
                self._to_keep -= len(kept)
                at += len(kept)
            elif self._to_skip:
                skipped = min(self._to_skip, len(data) - at)
                self._to_skip -= skipped
                at += skipped
            else:
                self._header.append(data[at])
                if len(self._header) > 1 and not data[at] & _MORE:
                    self._begin_packet()
                elif len(self._header) > _MOST_LENGTH_BYTES:
                    raise ConnectionError("it does not speak MQTT")
                at += 1

    def take(self, count: int) -> bytes:
        """As `recv` does on a socket that does not block."""
        if not self.ready:
            raise BlockingIOError
        taken = bytes(self.ready[:count])
        del self.ready[:count]
        return taken

    def _begin_packet(self) -> None:
        kind, *digits = self._header
        self._header.clear()
        length = sum((digit & ~_MORE) << 7 * place for place, digit in enumerate(digits))
        self._to_keep = rest = min(length, self._limit)
        self._to_skip = length - rest
        self.ready.append(kind)
        while rest >= _MORE:
            rest, digit = divmod(rest, _MORE)
            self.ready.append(digit | _MORE)
        self.ready.append(rest)
