"""Places in a learner's one flat array of parameters."""

from typing import NamedTuple


class ParameterBlock(NamedTuple):
    """A run of neighbouring parameters."""

    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def span(self) -> slice:
        return slice(self.start, self.end)


class BlockLayout:
    """A layout that hands out blocks, one after another."""

    size = 0

    def _take(self, size: int) -> ParameterBlock:
        block = ParameterBlock(self.size, size)
        self.size += size
        return block
