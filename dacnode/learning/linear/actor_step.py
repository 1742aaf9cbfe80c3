"""The stabilised actor's step: a round's mean gradient over that gradient's usual size.

The size must be the same at every node, or it would erase the tasks' weights. A running network
average is not: each copy leans towards its own node. So time is cut into epochs. A node adds its
own sizes to the published scales once, when an epoch begins, and reads the agreed scale only
later, when mixing has evened the copies out.
"""

import numpy as np

from dacnode.basics import Floats

MAX_SCALE = _MAX_SCALE = 1e29  # the second name is the C copy
_FADED = 1e-200  # flushed to zero: arithmetic on denormals is slow
_EARLY_TURNS = 1024
_EARLY_EPOCH = 64  # at most; the first ones are shorter
_LATE_EPOCH = 1024
_MIXING_TURNS = 96
_TURNS_BETWEEN_COPIES = 16
_EPOCHS_SO_FAR = 4
_SHARE = 0.5
_SURPRISE = 10.0  # a gradient more than this many times the agreed size is scaled by its own


def scales_travel(turn: int) -> bool:
    """Late on, scales are sent only while they are being agreed, and now and then for newcomers."""
    agreeing = turn < _EARLY_TURNS or turn % _LATE_EPOCH < _MIXING_TURNS
    return agreeing or turn % _TURNS_BETWEEN_COPIES == 0


class ActorStep:
    """Moves one block of the actor's weights, and keeps the scales of their gradients."""

    def __init__(
        self,
        parameters: Floats,
        gradient: Floats,
        start: int,
        count: int,
        scales: int,
        actions: int,
        bound: float,
    ) -> None:
        """For `count` weights at `start`. `actions` is zero unless the gradient is natural."""
        self.weights = parameters[start : start + count]
        self.gradient = gradient[start : start + count]
        self.published = parameters[scales : scales + count]
        self.agreed = np.zeros(count)
        self.gathered = np.zeros(count)
        self.scale = np.zeros(actions)
        self.count = count
        self.actions = actions
        self.bound = bound
        self.rounds = 0
        self.epoch = 1
        self.read_at = 0
        self.publish_at = 0

    def take(self, gain: float, size: float, turn: int) -> None:
        """Steps along `gain` times the gradient, and clears the gradient."""
        if turn >= self.read_at:
            self.agreed[:] = self.published
            self.read_at = 1 << 62
        self.rounds += 1
        if self.actions:
            for k in range(self.count):
                if self.gradient[k] != 0.0:  # the step clears the whole state's gradient
                    self._step_state(k - k % self.actions, gain, size)
        else:
            for k in range(self.count):
                slope = self.gradient[k] * gain
                if slope != 0.0:
                    self.weights[k] += size * slope / (self._scale(k, slope) + _FADED)
                self.gradient[k] = 0.0
        if turn >= self.publish_at:
            self._publish(turn)

    def _scale(self, k: int, slope: float) -> float:
        self.gathered[k] += abs(slope)
        own: float = self.gathered[k] / self.epoch
        agreed: float = self.agreed[k] if self.agreed[k] > 0.0 else self.published[k]
        return max(agreed, own / _SURPRISE) if agreed > 0.0 else own

    def _step_state(self, first: int, gain: float, size: float) -> None:
        """The likeliest action's advantage is tiny, and largest at the nodes that like it least.

        Scaled up by itself it would give them more say, so it takes the next smallest scale. It
        then hardly moves, and all the state's logits are shifted to make use of the whole box.
        """
        smallest = 1e300
        second = 1e300
        for action in range(self.actions):
            scale = self._scale(first + action, self.gradient[first + action] * gain)
            self.scale[action] = scale
            if scale > 0.0:  # else the action is masked, or no one has seen the state
                second = min(second, max(smallest, scale))
                smallest = min(smallest, scale)
        if second == 1e300:
            second = smallest
        low = 1e300
        high = -1e300
        for action in range(self.actions):
            k = first + action
            if self.scale[action] > 0.0:
                self.weights[k] += size * gain * self.gradient[k] / max(self.scale[action], second)
                low = min(low, self.weights[k])
                high = max(high, self.weights[k])
            self.gradient[k] = 0.0
        shift = min(max(0.0, -self.bound - low), self.bound - high)
        for action in range(self.actions):
            if self.scale[action] > 0.0:
                self.weights[first + action] += shift

    def _publish(self, turn: int) -> None:
        for k in range(self.count):
            own = min(self.gathered[k] / self.rounds, _MAX_SCALE)
            scale = self.published[k] + _SHARE * (own - self.published[k])
            self.published[k] = scale if scale > _FADED else 0.0
            self.gathered[k] = 0.0
        self.rounds = 0
        while self.epoch < _EARLY_EPOCH and self.epoch * _EPOCHS_SO_FAR <= turn:
            self.epoch *= 2
        if turn >= _EARLY_TURNS:
            self.epoch = _LATE_EPOCH
        began = turn - turn % self.epoch
        self.publish_at = began + self.epoch
        mixing = min(self.epoch, _MIXING_TURNS)
        self.read_at = began + mixing - mixing // 8  # a neighbour may be a few turns ahead
