"""Whether a neighbour keeps to the averaging, as one of its listeners sees it.

An honest node mixes with its neighbours, so it never stays far to one side of them all. One link
cannot show that: the border between two camps looks the same. So a listener only makes charges,
and `convictions.py` compares them. A charge is a value's place, counted from 1, and is negative if
the neighbour's value is the lower. The charge 0 says that it keeps leaping from side to side.
"""

from collections import deque

import numpy as np

from dacnode.basics import Floats
from dacnode.consensus.wire import MOST_CHARGES, Case

_STRIKES, _STEADY_ROUNDS = 3, 40  # rounds before an accusation, and before a pull counts
_FIRST_PROBATION, _LONGEST_PROBATION = 8, 4096  # rounds in line before it is withdrawn
_CHARGED, _TELLING = 0.25, 0.5  # of the largest difference
_ERRATIC = 4  # changes of side
_LAPSE = 32  # rounds out of line in which a charge has not held


class Conduct:
    """Each round, call `judge`, `charge` if that leaves `wanting` set, and `is_mixed`."""

    def __init__(self) -> None:
        self.convicted = self.wanting = False
        self.case: Case | None = None
        """Whether this listener holds the case open, and its charges."""
        self.disputed: set[int] = set()
        """The places named by those of the neighbour's listeners that hold the case open."""
        self._strikes = self._in_line = self._pulling = self._heard = self._open_for = 0
        self._held_at: dict[int, int] = {}
        self._flips: deque[int] = deque(maxlen=_ERRATIC)
        self._probation = _FIRST_PROBATION

    def judge(self, leapt: bool, pulls: bool, stands_out: bool) -> None:
        """The neighbour has `leapt` out of line, or `pulls` in a way that must last to count.

        A pull that does not stand out from this node's other links only answers in an open case.
        """
        self._pulling, self.wanting = self._pulling + 1 if pulls else 0, False
        steady = self._pulling > (0 if self.convicted else _STEADY_ROUNDS)
        opens = leapt or (steady and stands_out)
        if opens or (steady and len(self.disputed) > 0):
            self._strikes, self._in_line = self._strikes + 1, 0
            self._open_for = _LAPSE if opens else self._open_for - 1
            self.wanting = self._strikes >= _STRIKES
        else:
            self._in_line += 1
        if self._strikes and self._in_line >= self._probation:
            if self.convicted:
                self._probation = min(2 * self._probation, _LONGEST_PROBATION)
            self._strikes, self._open_for, self.case, self._held_at = 0, 0, None, {}
            self._flips.clear()

    def is_mixed(self, leapt: bool, hearing: int) -> bool:
        """After a leap it is not, for the `hearing` rounds that charges need to go round."""
        self._heard = self._heard + 1 if leapt else 0
        return not (self.convicted or 0 < self._heard <= hearing)

    def charge(self, direction: Floats) -> None:
        """`direction` is the neighbour's less this node's, scaled to a largest size of 1.

        Listeners answer for the same places, so that their charges can be compared.
        """
        places = [place for place in self.disputed if 0 < place <= len(direction)]
        if not any(abs(direction[place - 1]) >= _TELLING for place in places):
            places.append(int(np.abs(direction).argmax()) + 1)
        for place in places:
            if abs(direction[place - 1]) >= _CHARGED:
                charge = place if direction[place - 1] > 0 else -place
                if self._held_at.pop(-charge, None):
                    self._flips.append(self._strikes)
                self._held_at[charge] = self._strikes
        if len(self._flips) == _ERRATIC:
            self._held_at[0] = self._flips[0]
        latest = sorted(((at, k) for k, at in self._held_at.items()), reverse=True)[:MOST_CHARGES]
        self._held_at = {k: at for at, k in latest if self._strikes - at < _LAPSE}
        self.case = self._open_for > 0, sorted(self._held_at)
