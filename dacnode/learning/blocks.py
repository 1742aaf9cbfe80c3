"""Places in a learner's one flat array of parameters."""

from typing import NamedTuple


class Block(NamedTuple):
    """A run of neighbouring parameters."""

    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def span(self) -> slice:
        return slice(self.start, self.end)


class Blocks:
    """A layout that hands out blocks, one after another."""

    size = 0

    def _take(self, size: int) -> Block:
        block = Block(self.size, size)
        self.size += size
        return block
