"""The shared vector in fewer bytes, for a node with a bandwidth budget.

Each block of values is sent as its two extremes and a whole-number level for each value. The sender
adds what rounding took from one message to the next, so the errors cancel over time and bias
nothing. A message stands alone: a receiver needs no earlier one, and may miss any.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from dacnode.basics import Floats
from dacnode.consensus.wire import Refused
from dacnode.learning.shared import Section, SharedVector

_BLOCK = 64
_SINGLE = np.dtype("<f4")
_SMALLEST = 1e-30  # on a logarithmic scale; anything less is sent as zero


class _Run(NamedTuple):
    """One section's place in the vector."""

    span: slice
    section: Section

    @property
    def length(self) -> int:
        return int(self.span.stop - self.span.start)

    @property
    def starts(self) -> np.ndarray:
        return np.arange(0, self.length if self.section.bits < 32 else 0, _BLOCK)

    @property
    def size(self) -> int:
        return 2 * _SINGLE.itemsize * len(self.starts) + self.length * self.section.bits // 8


class Codec:
    """Packs a node's own vector, and unpacks its neighbours', which have the same sections."""

    def __init__(self, shared: SharedVector) -> None:
        self._shared = shared
        self._owed: Floats | None = None

    def size(self, whole: bool) -> int:
        return self._sizes[whole]

    def pack(self, whole: bool) -> np.ndarray:
        if self._owed is None:
            self._owed = np.zeros(self._shared.whole_size)
        pieces = []
        for run in self._runs[whole]:
            wanted = self._shared.values[run.span] + self._owed[run.span]
            wanted = wanted.clip(run.section.low, run.section.high)
            pieces.append(_packed(run, wanted))
            self._owed[run.span] = wanted - _unpacked(run, pieces[-1])
        return np.frombuffer(b"".join(pieces), np.uint8)

    def unpack(self, data: np.ndarray) -> Floats:
        whole = len(data) == self.size(True)
        if not whole and len(data) != self.size(False):
            raise Refused("size", f"it has {len(data)} packed bytes, not {self.size(True)}")
        values, at = np.empty(self._shared.whole_size if whole else self._shared.brief_size), 0
        with np.errstate(all="ignore"):  # the range check refuses what is not finite
            for run in self._runs[whole]:
                values[run.span] = _unpacked(run, data[at : at + run.size].tobytes())
                at += run.size
        return values

    @cached_property
    def _runs(self) -> dict[bool, list[_Run]]:
        """By whether the message is whole. Only a node that packs or unpacks needs them."""
        sections = self._shared.sections
        whole = [*sections, Section(self._shared.whole_size)]
        return {False: _runs_of(sections), True: _runs_of(whole)}

    @cached_property
    def _sizes(self) -> dict[bool, int]:
        return {whole: sum(run.size for run in runs) for whole, runs in self._runs.items()}


def _runs_of(sections: list[Section]) -> list[_Run]:
    starts = [0] + [section.end for section in sections]
    runs = (_Run(slice(at, each.end), each) for at, each in zip(starts, sections, strict=False))
    return [run for run in runs if run.length]


def _packed(run: _Run, values: Floats) -> bytes:
    bits, logarithmic = run.section.bits, run.section.logarithmic
    if bits == 32:
        return values.astype(_SINGLE).tobytes()
    is_zero = logarithmic & (values < _SMALLEST)
    scaled = np.log(np.maximum(values, _SMALLEST)) if logarithmic else values
    high = np.maximum.reduceat(scaled, run.starts)
    low = np.minimum.reduceat(np.where(is_zero, np.inf, scaled), run.starts).clip(max=high)
    ends = np.array([low, high], _SINGLE)
    origin, step = _grid(run, ends)
    levels = np.rint((scaled - origin) / np.where(step > 0, step, np.inf)).clip(0, 2**bits - 2) + 1
    return ends.tobytes() + np.where(is_zero, 0, levels).astype(f"<u{bits // 8}").tobytes()


def _unpacked(run: _Run, data: bytes) -> Floats:
    if run.section.bits == 32:
        return np.array(np.frombuffer(data, _SINGLE), float)
    ends = np.frombuffer(data, _SINGLE, 2 * len(run.starts))
    levels = np.frombuffer(data, f"<u{run.section.bits // 8}", offset=ends.nbytes)
    origin, step = _grid(run, ends.reshape(2, -1))
    scaled = origin + step * (levels - 1.0)
    values = np.exp(scaled) if run.section.logarithmic else scaled
    return np.asarray(np.where(levels == 0, 0.0, values))


def _grid(run: _Run, ends: np.ndarray) -> tuple[Floats, Floats]:
    """For each value: what level 1 stands for, and the step to the next. Level 0 is zero."""
    low, high = np.repeat(ends.astype(float), _BLOCK, axis=1)[:, : run.length]
    return low, (high - low) / (2**run.section.bits - 2)
