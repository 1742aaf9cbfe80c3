"""Tells a meter's stray readings from the wide but real range of a signal."""

import numpy as np

from dacnode.basics import Floats

_MOST_STRAYS = 0.2  # of the readings, at each end
_GAP = 20.0


def without_outliers(readings: np.ndarray) -> Floats:
    """Sorts each column, and moves every stray reading in to the nearest real one.

    A real signal passes through the values between its extremes. Strays lie beyond a gap that is
    many times as wide as all that comes before it.
    """
    ordered = np.sort(readings, axis=0).astype(float)
    tail = int(_MOST_STRAYS * len(ordered))
    for column in (ordered, ordered[::-1]) if tail else ():
        outer = column[-1 - tail :]
        widths = np.abs(outer[:-1] - column[tail])
        gaps = np.abs(np.diff(outer, axis=0))
        jumps = gaps > _GAP * widths
        jumps &= widths > 0
        last_real = np.take_along_axis(outer, jumps.argmax(0)[None], 0)
        np.copyto(outer[1:], last_real, where=np.logical_or.accumulate(jumps))
    return ordered
