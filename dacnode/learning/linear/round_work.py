"""The linear learner's work at the end of a round: replay, and then the actor's step.

Steps shrink and rounds lengthen with the task's age: the fleet's steps since it last changed.
"""

import math

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.actor_step import MOST_STEPS, ActorStep
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import LinearLayout
from dacnode.learning.linear.rule import Rule
from dacnode.learning.linear.step_size import StepSize
from dacnode.learning.linear.update import Update
from dacnode.learning.progress import Progress
from dacnode.learning.shared import SharedVector
from dacnode.learning.tracking import WELL_MIXED, Tracker

_SHORTEST_ROUND = 20
_PARAMETERS_PER_STEP = 64  # rounds lengthen until the exchange costs about what the steps do
_ROUNDS_PER_STEP_GAINED = 250
_WELL_MIXED = WELL_MIXED  # the C copy; on a slower graph rounds lengthen that much later
_LONGEST_ROUND = 1000
_WARM_UP_ROUNDS = 20
_FEW_STEPS = 1000
_YOUNG_ROUNDS = 1024  # until then every message has the potentials
_ROUNDS_BETWEEN_POTENTIALS = 16  # on a quick graph; a slow one cannot spare them
# The share of a gradient that its own round steps along: at first, for how many rounds, and at
# last. Spreading it over more rounds takes out the noise by which neighbours differ.
_DRAIN, _DRAIN_ROUNDS, _LEAST_DRAIN = 0.5, 250.0, 0.03
_REACH = 2 * MOST_STEPS  # steps from a neighbour's weight that are still in line


class RoundWork:
    """Holds the length of a round, and every step size that depends on time."""

    def __init__(
        self,
        layout: LinearLayout,
        rule: Rule,
        parameters: Floats,
        update: Update,
        experience: Experience,
        progress: Progress,
        shared: SharedVector,
        round_steps: int | None,
    ) -> None:
        self._update, self._experience = update, experience
        self._batched, self._replays = rule.batched, rule.replay
        self._start_objective, self._bound = rule.start_objective, rule.bound
        self._actor_size = StepSize(rule.actor_step, rule.actor_taper)
        self._critic_size = StepSize(rule.critic_step, rule.critic_taper)
        self._progress, self._shared = progress, shared
        self._fixed_round = round_steps or int(not rule.batched)
        exchanged = layout.shared_actor.size or layout.private_actor.size
        usual = exchanged // _PARAMETERS_PER_STEP
        # A move is several passes over all weights, which a few new steps do not repay.
        spared = usual // round_steps if round_steps and rule.batched else 1
        self._rounds_per_move = max(1, min(_ROUNDS_BETWEEN_POTENTIALS, spared))
        self.base_round = (round_steps or max(_SHORTEST_ROUND, usual)) * self._rounds_per_move
        self._paces = 0.0
        self._replayed = math.ceil(rule.replay * (self._fixed_round or self.base_round))
        self._exact_critic = layout.exact_critic
        self._critic_replays = self._rounds = 0
        self._gradient = np.asarray(update.gradient)
        self._last_gradient = np.zeros(0)
        self.whole = True
        """Whether this round's message has the potentials."""
        self.tracker = Tracker(shared)
        actions = layout.space.action_count if rule.natural else 0
        block = layout.shared_actor.span if rule.batched else slice(0)
        self._shared_gradient = self._gradient[block]
        self.shared_step = ActorStep(
            parameters[block],
            self._shared_gradient,
            np.zeros(layout.potentials.size),
            (shared.inflow, self.tracker.refused),
            actions,
            rule.bound,
        )
        block = layout.private_actor.span if rule.batched else slice(0)
        self.private_step = ActorStep(
            parameters[block],
            self._gradient[block],
            parameters[layout.private_scales.span],
            tuple(np.zeros((2, layout.private_scales.size))),
            actions,
            rule.bound,
        )

    def steps(self, age: int) -> int:
        """Rounds lengthen as the fleet gains experience: late gradients are small and noisy."""
        grown = min(_LONGEST_ROUND, int(age / self._slowness()) // _ROUNDS_PER_STEP_GAINED)
        return self._fixed_round or max(self.base_round, grown)

    def restart(self, own_task: bool) -> None:
        """A task has changed, this node's own or another's."""
        self._rounds = 0
        if own_task:
            self.shared_step.measured = self.private_step.measured = 0
            self.tracker.restart()

    def replay(self) -> None:
        """A few steps, replayed without end, can drive an approximate critic to infinity.

        So while they are few, the critic learns from each only `replay` times. Any more replays
        only give the actor its gradient.
        """
        update, experience, count = self._update, self._experience, self._replayed
        if not self._exact_critic and experience.head - experience.oldest < _FEW_STEPS:
            earned = int(self._replays * (experience.head - experience.oldest))
            count = min(count, max(0, earned - self._critic_replays))
            self._critic_replays += count
        else:
            self._critic_replays = 0
        experience.replay(count)
        critic_step, update.critic_step = update.critic_step, 0.0
        experience.replay(self._replayed - count)
        update.critic_step = critic_step

    def move_actor(self, turn: int, fleet_steps: int, age: int, pace: float, weight: float) -> None:
        """With no `pace`, or a frozen actor, it only passes its neighbours' flows on."""
        update, rounds = self._update, self._rounds_per_move
        self._paces, self.whole = self._paces + pace, False
        if (turn + 1) % rounds:
            return
        pace, self._paces = min(1.0, self._paces / rounds), 0.0
        if not self._replays:  # then a round with no step of its own reuses the last gradient
            if update.samples:
                self._last_gradient = self._gradient / update.samples
            elif len(self._last_gradient):
                self._gradient[:] = self._last_gradient
        gain = 1.0 / max(update.samples, 1)
        if self._start_objective:  # the gradient is a sum over an episode
            gain *= self._progress.mean_length
        update.samples = 0
        step = self._actor_size.at(1.0 * age * _SHORTEST_ROUND / self.base_round)
        self._shared.set_reach(_REACH * step if step > 0.0 else self._bound)
        step *= pace * min(1.0, fleet_steps / (1.0 * _WARM_UP_ROUNDS * self.base_round))
        youth = min(1.0, _DRAIN_ROUNDS * self.base_round / (1.0 + age))
        self._drain = max(_LEAST_DRAIN, _DRAIN * youth)
        self._rounds += 1
        period = max(1, int(_ROUNDS_BETWEEN_POTENTIALS / (rounds * self._slowness())))
        self.whole = self._rounds < _YOUNG_ROUNDS or turn // rounds % period == 0
        shared_gain = self.tracker.feed(self._shared_gradient, gain, weight if step > 0.0 else 0.0)
        self._move(self.shared_step, shared_gain, step)
        self._move(self.private_step, gain, step)
        if self.whole:
            self.tracker.forgive(self.shared_step.scales)
            self.tracker.publish()

    def schedule(self, fleet_steps: int, own_age: int, weight: float) -> None:
        update = self._update
        update.critic_step = self._critic_size.at(own_age)
        if not self._batched:
            update.private_gain = self._actor_size.at(fleet_steps)
            update.shared_gain = update.private_gain * weight

    def _move(self, block: ActorStep, gain: float, step: float) -> None:
        if step == 0.0:
            block.discard()
            return
        block.gather(gain)
        if self.whole:
            block.rescale()
        block.take(step, self._drain)

    def _slowness(self) -> float:
        return max(1.0, self._shared.mixing_turns / _WELL_MIXED)
