"""The stabilised actor's step: a round's mean gradient and inflow, over their usual size.

Each node has its own sizes. With gradient tracking they set only how fast it moves, and not where
the fleet ends. No weight moves far in one round: the rest of a large step waits for the next ones,
so that a rare large gradient still counts in full.
"""

import numpy as np

from dacnode.basics import Floats

MOST_STEPS = _MOST_STEPS = 2.0  # in one round; the second name is the C copy
_SLOWEST = 0.01
_LEAST_SIZE = 0.3  # of a node's own gradient, however well its inflow cancels that
_OUTDATED, _QUICK = 1e-3, 0.2  # a gradient this far below its scale brings that down quickly
_FADED = 1e-200  # flushed to zero: arithmetic on denormals is slow


class ActorStep:
    """Moves one block of the actor's weights. Call `gather`, now and then `rescale`, and `take`."""

    def __init__(
        self,
        weights: Floats,
        gradient: Floats,
        scales: Floats,
        flows: tuple[Floats, ...],
        actions: int,
        bound: float,
    ) -> None:
        """`flows` are the inflow, and where to count the steps that `bound` stops.

        `actions` is zero unless the gradient is natural.
        """
        self.weights, self.gradient = weights, gradient
        self.inflow, self.refused = flows
        self.scales, self.pending = scales, np.zeros(len(weights))
        self._gathered, self._units, self._gains = np.zeros((3, len(weights)))
        self._actions, self._bound = actions, bound
        self._rounds = self.measured = 0

    def gather(self, gain: float) -> None:
        """Takes `gain` times the gradient in, and clears it."""
        gradient = self.gradient
        for k in range(gradient.shape[0]):
            if gradient[k] != 0.0:
                self.pending[k] += gain * gradient[k]
                slope, flow = gain * gradient[k], self.inflow[k]
                self._gathered[k] += max(abs(slope + flow), _LEAST_SIZE * abs(slope)) - abs(flow)
                gradient[k] = 0.0
        self._rounds += 1

    def discard(self) -> None:
        self.gradient[:] = 0.0

    def rescale(self) -> None:
        """Brings the usual sizes up to date with the rounds since the last time."""
        scales, gathered, inflow = self.scales, self._gathered, self.inflow
        self.measured += self._rounds
        share = min(0.5, _SLOWEST * self._rounds)
        share, per_round = max(share, 1.0 * self._rounds / self.measured), 1.0 / self._rounds
        for k in range(scales.shape[0]):
            size = abs(gathered[k] * per_round + abs(inflow[k]))
            outdated = gathered[k] != 0.0 and size < _OUTDATED * scales[k]
            scale = scales[k] + (max(share, _QUICK) if outdated else share) * (size - scales[k])
            scales[k] = self._units[k] = scale if scale > _FADED else 0.0
            gathered[k] = 0.0
        self._rounds = 0
        for state in range(scales.shape[0] // self._actions if self._actions else 0):
            self._level_state(state * self._actions)
        for k in range(scales.shape[0]):
            self._gains[k] = 1.0 / self._units[k] if self._units[k] > 0.0 else 0.0

    def take(self, size: float, drain: float) -> None:
        """Steps along the share `drain` of what is pending, and refuses what leaves the box."""
        weights, pending, inflow, refused = self.weights, self.pending, self.inflow, self.refused
        units, gains = self._units, self._gains
        bound, most, per_size = self._bound, _MOST_STEPS, 1.0 / size
        for k in range(weights.shape[0]):
            due, unit = pending[k] + inflow[k] + _FADED, units[k] * per_size
            room = max(-(bound + weights[k]) * unit, min((bound - weights[k]) * unit, due))
            steps = max(-most, min(most, drain * room * gains[k]))
            refused[k] += due - room
            pending[k] = room - steps * units[k]
            weights[k] = max(-bound, min(bound, weights[k] + size * steps))

    def _level_state(self, first: int) -> None:
        """The likeliest action's advantage is tiny, and scaled up by itself it would be noise.

        So it takes the next smallest scale. It then hardly moves, and the state's logits are
        centred to make use of the whole box.
        """
        smallest, second, low, high = 1e300, 1e300, 1e300, -1e300
        for k in range(first, first + self._actions):
            scale = self.scales[k]
            if scale > 0.0:  # else the action is masked, or no one has seen the state
                second = min(second, max(smallest, scale))
                smallest = min(smallest, scale)
                low, high = min(low, self.weights[k]), max(high, self.weights[k])
        for k in range(first, first + self._actions):
            if self.scales[k] > 0.0:
                self._units[k] = max(self.scales[k], second if second < 1e300 else 0.0)
                self.weights[k] -= (low + high) / 2
