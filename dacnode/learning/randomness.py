"""A node's random numbers (SplitMix64): the same bits compiled or not, and one integer to save."""

import math

_MASK = 0xFFFFFFFFFFFFFFFF
_GOLDEN = 0x9E3779B97F4A7C15
_MIX_1 = 0xBF58476D1CE4E5B9
_MIX_2 = 0x94D049BB133111EB
_UNIT = 2.0**-53
_TURN = 6.283185307179586


class RandomNumbers:
    """A seeded sequence of draws."""

    def __init__(self, state: int) -> None:
        self.state = state

    def uniform(self) -> float:
        self.state = (self.state + _GOLDEN) & _MASK
        bits = self.state
        bits = ((bits ^ (bits >> 30)) * _MIX_1) & _MASK
        bits = ((bits ^ (bits >> 27)) * _MIX_2) & _MASK
        return ((bits ^ (bits >> 31)) >> 11) * _UNIT

    def normal(self) -> float:
        radius = math.sqrt(-2.0 * math.log(1.0 - self.uniform()))
        return radius * math.cos(_TURN * self.uniform())
