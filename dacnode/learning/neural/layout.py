"""Where each of the neural learner's parameters lives in its one flat array.

    shared:  actor | its recent average | centres | responses | averages | [critic] |
             value scale | spreads | temperature | the actor's mean squared gradients |
             [potentials]
    private: private inputs | reversed actions | [critic]

The critic is in one part or the other. The potentials are only in the shared vector, and only where
all nodes must have the very same policy.
"""

import math

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.learning import fairness
from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.neural.perceptron import layer_shapes
from dacnode.learning.parameter_blocks import BlockLayout
from dacnode.learning.shared import Section
from dacnode.learning.space import Space
from dacnode.settings.base import MAX_INPUTS, MAX_PARAMETERS
from dacnode.settings.learning import Neural

PRIVATE_INPUTS = 4
_MOST_RESPONDING_INPUTS = 32
_REACH = 64  # steps of Adam that a neighbour's weight may be away, and still be in line
_SCALE_REACH = 8  # the same for a scale, in units of the node's own


class NeuralLayout(BlockLayout):
    """The networks' shapes and blocks, from a task's space and the node's settings."""

    def __init__(
        self, space: Space, settings: Neural, shares: bool, shares_critic: bool, averages: int
    ) -> None:
        self.space, self.code = space, ActionCode(space)
        self.inputs = inputs = space.size or space.states or 0
        if inputs > MAX_INPUTS:
            raise SettingError(f"a network may have at most {MAX_INPUTS:,} inputs or states", "env")
        code, width = self.code, settings.width
        continuous = 0 if code.heads else code.size
        self.actor_knows_node = settings.private
        self.actor_shapes = layer_shapes(inputs + PRIVATE_INPUTS, width, code.outputs)
        self.critic_shapes = layer_shapes(
            inputs + PRIVATE_INPUTS + continuous, width, 2 + sum(code.heads)
        )
        actor_size, critic_size = (
            sum(rows * columns for rows, columns in shapes)
            for shapes in (self.actor_shapes, self.critic_shapes)
        )
        if actor_size + critic_size > MAX_PARAMETERS:
            raise SettingError(f"a node may have at most {MAX_PARAMETERS:,} parameters", "neural")
        self.responding_inputs = min(inputs, _MOST_RESPONDING_INPUTS) * settings.private

        self.actor = self._take(actor_size)
        self.steady_actor = self._take(actor_size)
        self.centres = self._take(inputs)
        self.responses = self._take(continuous * self.responding_inputs)
        self.averages = self._take(averages)
        shared_critic = self._take(critic_size * shares_critic)
        self.value_scale = self._take(2)
        self.first_positive = self.size - 1
        self.spreads = self._take(inputs)
        self.temperature = self._take(1)
        self.actor_squares = self._take(actor_size + 1)
        self.mixed_size = self.size * shares
        self.shared_size = (self.size + actor_size * (not settings.private)) * shares
        self.shared_policy_size = actor_size * shares
        self.private_inputs = self._take(PRIVATE_INPUTS)
        self.reversed = self._take(continuous)
        self.shares_critic = shares and shares_critic
        self.critic = shared_critic if shares_critic else self._take(critic_size)

        task = space.states, space.size, repr(space.actions)
        self.identity = digest(task, width, settings.private, shares, shares_critic, averages)
        """Equal for two layouts whose parameters mean the same."""
        self.fingerprint = self.identity if shares else 0

    def sections(self, step: float) -> list[Section]:
        """Those of the shared vector, for Adam's first `step`."""
        if not self.mixed_size:
            return [Section(0)]
        reach, critic_end = _REACH * step, self.value_scale.start
        to_spreads = self.spreads.start - self.centres.start
        last_layer = math.prod(self.critic_shapes[-1]) * self.shares_critic
        return [
            Section(self.steady_actor.end, reach=reach, bits=8),
            Section(self.centres.end, relative=_SCALE_REACH, unit_offset=to_spreads, trimmed=True),
            Section(self.responses.end, reach=2),
            Section(self.averages.end, relative=fairness.REACH, weight_power=1),
            Section(critic_end - last_layer, reach=reach, bits=8),
            Section(critic_end, relative=_SCALE_REACH, summed=True),
            Section(self.first_positive, relative=_SCALE_REACH, unit_offset=1),
            Section(self.temperature.end, low=0, relative=_SCALE_REACH, trimmed=True),
            Section(
                self.mixed_size,
                low=0,
                relative=_SCALE_REACH**2,
                summed=True,
                weight_power=2,
                trimmed=True,
                bits=8,
                logarithmic=True,
            ),
        ]
