"""The linear learner's work at the end of a round: replay, and then the actor's step.

Every factor in a shared step, other than the node's weight and mean gradient, is the same across
the fleet: the gradient's usual size is averaged over the network, and the schedule follows the
fleet's steps. Anything else would change the tasks' weights.
"""

import math

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.blocks import Block
from dacnode.learning.linear.actor_step import ActorStep
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import Layout
from dacnode.learning.linear.rule import Rule, tapered
from dacnode.learning.linear.update import Update
from dacnode.learning.progress import Progress

_SHORTEST_ROUND = 20
_PARAMETERS_PER_STEP = 64  # rounds lengthen until the exchange costs about what the steps do
_ROUNDS_PER_STEP_GAINED = 250
_LONGEST_ROUND = 1000
_WARM_UP_ROUNDS = 20
_FEW_STEPS = 1000


class RoundWork:
    """Holds the length of a round, and every step size that depends on time."""

    def __init__(
        self,
        layout: Layout,
        rule: Rule,
        parameters: Floats,
        update: Update,
        experience: Experience,
        progress: Progress,
        round_steps: int | None,
    ) -> None:
        self._rule, self._update, self._experience = rule, update, experience
        self._progress = progress
        self._fixed_round = round_steps or int(not rule.batched)
        exchanged = layout.shared_actor.size or layout.private_actor.size
        self.base_round = round_steps or max(_SHORTEST_ROUND, exchanged // _PARAMETERS_PER_STEP)
        self._replayed = math.ceil(rule.replay * (self._fixed_round or self.base_round))
        self._exact_critic = layout.exact_critic
        self._critic_replays = 0
        self._gradient = np.asarray(update.gradient)
        self._last_gradient = np.zeros(0)
        self._shared_step = self._step(
            layout, parameters, layout.shared_actor, layout.shared_scales
        )
        self._private_step = self._step(
            layout, parameters, layout.private_actor, layout.private_scales
        )

    def steps(self, fleet_steps: int) -> int:
        """Rounds lengthen as the fleet gains experience: late gradients are small and noisy."""
        grown = min(_LONGEST_ROUND, fleet_steps // _ROUNDS_PER_STEP_GAINED)
        return self._fixed_round or max(self.base_round, grown)

    def replay(self) -> None:
        """A few steps, replayed without end, can drive an approximate critic to infinity.

        So while they are few, the critic learns from each only `replay` times. Any more replays
        only give the actor its gradient.
        """
        update, experience, count = self._update, self._experience, self._replayed
        if not self._exact_critic and experience.head < _FEW_STEPS:
            count = min(
                count, max(0, int(self._rule.replay * experience.head) - self._critic_replays)
            )
            self._critic_replays += count
        experience.replay(count)
        critic_step, update.critic_step = update.critic_step, 0.0
        experience.replay(self._replayed - count)
        update.critic_step = critic_step

    def move_actor(self, turn: int, fleet_steps: int, pace: float, weight: float) -> None:
        rule, update = self._rule, self._update
        if not rule.replay:  # then a round with no step of its own reuses the last gradient
            if update.samples:
                self._last_gradient = self._gradient / update.samples
            elif len(self._last_gradient):
                self._gradient[:] = self._last_gradient
        gain = 1.0 / max(update.samples, 1)
        if rule.start_objective:  # the gradient is a sum over an episode
            gain *= self._progress.mean_length
        rounds = 1.0 * fleet_steps / self.base_round
        warmth = min(1.0, rounds / _WARM_UP_ROUNDS)
        step = tapered(rule.actor_step, rule.actor_taper, rounds * _SHORTEST_ROUND) * warmth * pace
        if self._shared_step is not None:
            self._shared_step.take(gain * weight, step, turn)
        if self._private_step is not None:
            self._private_step.take(gain, step, turn)
        update.samples = 0

    def schedule(self, fleet_steps: int, weight: float) -> None:
        rule, update = self._rule, self._update
        update.critic_step = tapered(rule.critic_step, rule.critic_taper, self._progress.steps)
        if not rule.batched:
            update.private_gain = tapered(rule.actor_step, rule.actor_taper, fleet_steps)
            update.shared_gain = update.private_gain * weight

    def _step(
        self, layout: Layout, parameters: Floats, weights: Block, scales: Block
    ) -> ActorStep | None:
        if not scales.size:
            return None
        actions = layout.space.action_count if self._rule.natural else 0
        return ActorStep(
            parameters, self._gradient, *weights, scales.start, actions, self._rule.bound
        )
