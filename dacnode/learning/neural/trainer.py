"""One update of the critic and the actor, from one batch of the replay memory."""

import math

import numpy as np

from dacnode.basics import Singles
from dacnode.learning.neural.caution import CautiousLosses
from dacnode.learning.neural.continuous import ContinuousLosses
from dacnode.learning.neural.discrete import DiscreteLosses
from dacnode.learning.neural.layout import PRIVATE_INPUTS, NeuralLayout
from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.optimiser import Adam, Trailing
from dacnode.learning.neural.perceptron import Perceptron
from dacnode.learning.neural.scales import InputScale, ValueScale
from dacnode.learning.neural.schedule import Schedule
from dacnode.learning.neural.value_offset import ValueOffset, ValueShift
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.tracking import Tracker

BATCH = 64
_TARGET_SHARE = 0.03
_SCALE_SHARE = 0.01
_TEMPERATURE_SHARE = 0.02
_TEMPERATURE_PER_GAP = 0.1
_FIRST_TEMPERATURE, _LOWEST_TEMPERATURE = 0.05, 1e-6
_ENTROPY = -1.0  # what the temperature steers each continuous action's entropy to


class Trainer:
    """The networks at the size of a batch, their optimisers, and the target critic."""

    def __init__(
        self,
        layout: NeuralLayout,
        parameters: Singles,
        memory: Memory,
        input_scale: InputScale,
        schedule: Schedule,
        random: RandomNumbers,
    ) -> None:
        self._layout, self._memory, self._input_scale = layout, memory, input_scale
        self._schedule, self.random = schedule, random
        actor, critic = parameters[layout.actor.span], parameters[layout.critic.span]
        self._moments = parameters[layout.value_scale.span]
        self._temperature = parameters[layout.temperature.span]
        self._private = parameters[layout.private_inputs.span]
        self._target_weights, self._target_moments = Trailing(critic), Trailing(self._moments)
        self._steady_actor = Trailing(actor, parameters[layout.steady_actor.span])

        self.actor = Perceptron(actor, layout.actor_shapes, BATCH)
        self.critic = Perceptron(critic, layout.critic_shapes, BATCH)
        self._later_actor = Perceptron(actor, layout.actor_shapes, BATCH)
        self._target = Perceptron(self._target_weights.weights, layout.critic_shapes, BATCH)
        networks = self.actor, self._later_actor, self.critic, self._target
        self.losses = (
            DiscreteLosses(layout.code.heads, memory, *networks)
            if layout.code.heads
            else ContinuousLosses(random, memory, *networks)
        )
        self._caution = CautiousLosses(layout.code.heads, memory, self.actor, self.critic)
        self.value_scale = ValueScale(self._moments, self.critic.layers[-1])

        self.private_gradient = np.zeros(PRIVATE_INPUTS, np.float32)
        self._private_rows = slice(layout.inputs, layout.inputs + PRIVATE_INPUTS)
        self._actor_adam = Adam(actor, self.actor.gradient, parameters[layout.actor_squares.span])
        self._critic_adam = Adam(critic, self.critic.gradient)
        self._private_adam = Adam(self._private, self.private_gradient)
        rows = slice(0, layout.inputs + PRIVATE_INPUTS * layout.actor_knows_node)
        self._copies = [
            (self.actor.input[rows], self.critic.input[rows]),
            (self._later_actor.input[rows], self._target.input[rows]),
        ]
        for network in self.actor, self._later_actor:
            network.input[self._private_rows] = 0
        self.take_up_private()
        self._returns, self._discounts = np.asarray(memory.returns), np.asarray(memory.discounts)
        self._targets = np.zeros(BATCH)
        self.tracker: Tracker | None = None
        self.updates = 0
        self.value = self.boldness = 0.0
        self._lead = 0.0  # of the policy's actions over those of a controller that it watches
        self._offset, self.shift = ValueOffset(), ValueShift()
        self._target_is_set = False

    @property
    def learning(self) -> bool:
        """Whether any node's rewards have yet told one outcome from another."""
        return self._moments.item(1) > 0

    def forget_target(self) -> None:
        self._target_is_set = False

    def follow_change(self) -> None:
        (self._offset if self._schedule.steady else self.shift).restart()

    def take_up_private(self) -> None:
        for network in self.critic, self._target:
            network.input[self._private_rows] = self._private[:, None]

    def draw(self) -> None:
        """Fills the networks' inputs with a new batch."""
        memory, schedule = self._memory, self._schedule
        memory.draw(self.random, schedule.return_steps, schedule.discount)
        memory.write_inputs(self._input_scale, self.critic.input, self._target.input)
        for to, source in self._copies:
            to[:] = source

    def update(self, weight: float, actor_share: float) -> float:
        """Returns the mean squared TD error.

        `weight` scales the actor's gradient, and `actor_share` its step.
        """
        self.draw()
        if not self._target_is_set and not self._begin():
            if self._schedule.advised and actor_share:
                self._caution.imitate_advice(self.margin())
                self._step_actor(weight, actor_share)
            return 0.0
        schedule, targets, losses = self._schedule, self._targets, self.losses
        self.updates += 1

        if schedule.steady:
            self._offset.take_out(self._returns, self._discounts)
        if shifted := any(self.shift.state.tolist()):
            self.shift.take_out(self._returns, self._discounts)
        losses.evaluate_later(targets)
        self._memory.complete_returns(targets, self._target_moments.weights)
        mean = self.value_scale.follow(targets, _SCALE_SHARE * schedule.taper)
        self.value = self._offset.value + self.shift.state[0] + mean + self._lead
        losses.precision.tolerance = schedule.error_tolerance
        squared_error = losses.differentiate_critic(targets)
        if shifted:
            self.shift.follow(losses.precision.bias / BATCH * float(self._moments[1]))
        if schedule.private_step:
            self.differentiate_private()
            self._private_adam.step(schedule.private_step, 1.0)
        self._critic_adam.step(schedule.step, 1.0)
        self._target_weights.follow(_TARGET_SHARE)
        self._target_moments.follow(_TARGET_SHARE)

        if actor_share:
            self._differentiate_actor()
            self._step_actor(weight, actor_share)
        return squared_error * float(self._moments[1]) ** 2

    def margin(self) -> float:
        """An advantage, on the critic's scale, that its errors could hardly have made up."""
        return float(self.losses.precision.typical * self._schedule.doubt)

    def differentiate_private(self) -> None:
        """They are the same in every sample, so they act as the first layer's bias does."""
        weights, bias_gradient = self.critic.layers[0], self.critic.layer_gradients[0][-1]
        np.dot(weights[self._private_rows], bias_gradient, self.private_gradient)

    def _step_actor(self, weight: float, share: float) -> None:
        if self.tracker is not None:
            self.actor.gradient[:] = self.tracker.track(self.actor.gradient.astype(float), weight)
            weight = 1.0
        self._actor_adam.step(self._schedule.step * share, weight)
        self._steady_actor.follow(self._schedule.steady_share)

    def _differentiate_actor(self) -> None:
        schedule, caution = self._schedule, self._caution
        if schedule.watches:
            self._lead = -caution.imitate_the_better(self.margin()) * float(self._moments[1])
            return
        temperature = float(self._temperature[0])
        if schedule.advised:
            measured = caution.lean_to_advice(
                self.losses, self.margin(), self.boldness, temperature
            )
        else:
            measured = self.losses.differentiate_actor(temperature)
        self._temperature[0] = self._adjusted(temperature, measured)

    def _begin(self) -> bool:
        """Values start at the constant that fits a batch, once some step disagrees with it."""
        if not self.learning:
            mean = self._returns.mean() / max(1e-3, 1 - self._discounts.mean())
            spread = (self._returns + self._discounts * mean).std()
            centre = 0 if self._schedule.steady else mean
            self._moments[:] = centre, spread if spread > 1e-6 * abs(mean) else 0
            self.value = float(mean)
            if not self.learning:
                return False
        if not self._layout.code.heads and not self._temperature[0]:
            self._temperature[0] = _FIRST_TEMPERATURE
        self._target_weights.follow(1.0)
        self._target_moments.follow(1.0)
        self._target_is_set = True
        return True

    def _adjusted(self, temperature: float, measured: float) -> float:
        """`measured` is the gap between discrete actions' values, or continuous ones' entropy."""
        if self._layout.code.heads:
            return temperature + _TEMPERATURE_SHARE * (
                _TEMPERATURE_PER_GAP * measured - temperature
            )
        shortfall = max(-1.0, min(1.0, _ENTROPY - measured))
        return max(_LOWEST_TEMPERATURE, temperature * math.exp(_TEMPERATURE_SHARE / 2 * shortfall))
