"""Whether a neighbour keeps to the averaging, as one of its listeners sees it.

An honest node mixes with its neighbours, so it is never far from all of them for long. One link
cannot show that: the border between two camps looks the same. So a listener only accuses a node,
and leaves it out for good when most of its listeners do.
"""

_STRIKES, _STEADY_ROUNDS = 3, 40  # rounds before an accusation, and before a pull counts
_FIRST_PROBATION, _LONGEST_PROBATION = 8, 4096  # rounds in line before it is withdrawn


class Conduct:
    """Call `judge` once a round. `convicted` is set from the whole fleet's accusations."""

    def __init__(self) -> None:
        self.accused = self.convicted = False
        self.left_out = 0
        """The rounds in which its values were not mixed."""
        self._strikes = self._in_line = self._pulling = 0
        self._probation = _FIRST_PROBATION

    def judge(self, sudden: bool, steady: bool, hearing: int) -> bool:
        """Returns whether to mix its values. The flags say how it is out of line, if it is.

        A sudden leap is not mixed for the `hearing` rounds that accusations need to go round.
        """
        self._pulling = self._pulling + 1 if steady else 0
        if sudden or self._pulling > (0 if self.convicted else _STEADY_ROUNDS):
            self._strikes, self._in_line = self._strikes + 1, 0
            self.accused = self._strikes >= _STRIKES
        elif self._strikes:
            self._in_line += 1
            if self._in_line >= self._probation:
                if self.convicted:
                    self._probation = min(2 * self._probation, _LONGEST_PROBATION)
                self._strikes, self.accused = 0, False
        if self.convicted or (sudden and self._strikes <= hearing):
            self.left_out += 1
            return False
        return True
