"""One node's learning: its parameters, its steps, and the actor's move at the end of a round.

Every factor in a shared step, other than the node's weight and mean gradient, is the same across
the fleet: the gradient's usual size is averaged over the network, and the schedule follows the
fleet's clock. Anything else would change the tasks' weights.
"""

import inspect
import math

import msgspec
import numpy as np

from dacnode.basics import Floats
from dacnode.errors import RunError
from dacnode.learning import fairness
from dacnode.learning.linear.ascent import Ascent
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import Block, Layout, RowArrays
from dacnode.learning.linear.rule import UNBOUNDED, Rule, tapered
from dacnode.learning.linear.update import Update
from dacnode.learning.observations import MASKED
from dacnode.learning.policy import PolicyFile
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.vectors import Vectors
from dacnode.settings.learning import Learning

COMPILED = not inspect.isfunction(Update.__init__)

_SHORTEST_ROUND = 20
_PARAMETERS_PER_STEP = 64  # rounds lengthen until the exchange costs about what the steps do
_ROUNDS_PER_STEP_GAINED = 250
_LONGEST_ROUND = 1000
_AVERAGES_MEMORY = 0.02
_WARM_UP_ROUNDS = 20
_MEMORY_STEPS = 32_768
_MEMORY_BYTES = 4_000_000


class Learner:
    def __init__(
        self,
        settings: Learning,
        layout: Layout,
        rule: Rule,
        seed: int,
        round_steps: int | None = None,
        weighting: fairness.Weighting | None = None,
    ) -> None:
        self.layout, self.rule, self._actor = layout, rule, settings.actor
        self.weight, self.weighting = settings.weight, weighting
        space = layout.space
        self.parameters = np.zeros(layout.size)
        self.shared = self.parameters[: layout.shared_size]
        capacity = _capacity(layout) if rule.replay else 4
        self.gibbs = layout.gibbs(self.parameters, capacity, rule.temperature)
        self.rows = RowArrays.of(self.gibbs)
        self.update = Update(self.gibbs, rule, layout.shared_size)
        self.experience = Experience(
            self.update,
            RandomNumbers(seed),
            capacity,
            rule.negligible,
            np.array(settings.behavior or [], float).reshape(-1, space.action_count),
            0.0 if settings.actor.frozen else settings.exploration,
            np.array(settings.discount, float).reshape(-1),
        )
        self.vectors = Vectors(self.parameters, layout, rule.bound)
        self._fixed_round = round_steps or int(not rule.batched)
        exchanged = layout.shared_actor.size or layout.private_actor.size
        self._base_round = round_steps or max(_SHORTEST_ROUND, exchanged // _PARAMETERS_PER_STEP)
        self._replayed = math.ceil(rule.replay * (self._fixed_round or self._base_round))
        self._gradient = np.asarray(self.update.gradient)
        self._shared_ascent = self._ascent(layout.shared_actor, layout.shared_scales)
        self._private_ascent = self._ascent(layout.private_actor, layout.private_scales)
        self._last_gradient = np.zeros(0)
        self._factor = 1.0
        self._schedule(0)

    def round_steps(self, clock: int) -> int:
        """Rounds lengthen as the fleet gains experience: late gradients are small and noisy."""
        grown = min(_LONGEST_ROUND, clock // _ROUNDS_PER_STEP_GAINED)
        return self._fixed_round or max(self._base_round, grown)

    @property
    def value(self) -> float:
        """The critic's estimate of the objective."""
        experience = self.experience
        return experience.start_value if self.rule.start_objective else experience.visited_value

    def adapt(self, turn: int, clock: int, pace: float, active: bool) -> None:
        """Ends a round: turns w̄ into ŵ (eq. 20).

        `clock` counts the fleet's steps, and `pace` is the share of a full round's worth that it
        has lately been taking. An inactive node only relays.
        """
        rule = self.rule
        if active:
            if self.weighting is not None:
                share = pace * max(_AVERAGES_MEMORY, 1 / (1 + 1.0 * clock / self._base_round))
                averages = self.parameters[self.layout.averages.span]
                self._factor = fairness.track(
                    self.weighting, averages, self.value, self.weight, share
                )
            self.experience.replay(self._replayed)
            if rule.batched:
                self._ascend(turn, clock, pace)
        if not rule.batched or rule.critic_taper is not None:
            self._schedule(clock)
        if not self.vectors.finite():
            raise RunError(self._divergence())
        self.vectors.project()

    def policy_table(self) -> Floats | None:
        space = self.layout.space
        if space.states is None:
            return None
        table = np.empty((space.states, space.action_count))
        hidden = self.rows.forbidden.copy()
        self.rows.forbidden[:] &= MASKED
        self.gibbs.table(table)
        self.rows.forbidden[:] = hidden
        return table

    def policy(self) -> PolicyFile:
        layout, finite = self.layout, self.layout.space.states is not None
        return PolicyFile(
            format="dacnode-policy",
            version=1,
            space=layout.space,
            actor=msgspec.structs.replace(
                self._actor, temperature=self.rule.temperature, initial=None
            ),
            shared=self.parameters[layout.shared_actor.span].tolist(),
            private=self.parameters[layout.private_actor.span].tolist(),
            masked=np.flatnonzero(self.rows.forbidden & MASKED).tolist() if finite else [],
        )

    def _ascent(self, weights: Block, scales: Block) -> Ascent | None:
        if not scales.size:
            return None
        actions = self.layout.space.action_count if self.rule.natural else 0
        return Ascent(
            self.parameters, self._gradient, *weights, scales.start, actions, self.rule.bound
        )

    def _ascend(self, turn: int, clock: int, pace: float) -> None:
        rule, update = self.rule, self.update
        if not rule.replay:  # then a round with no step of its own reuses the last gradient
            if update.samples:
                self._last_gradient = self._gradient / update.samples
            elif len(self._last_gradient):
                self._gradient[:] = self._last_gradient
        gain = 1.0 / max(update.samples, 1)
        if rule.start_objective:  # the gradient is a sum over an episode
            gain *= self.experience.mean_length
        rounds = 1.0 * clock / self._base_round
        warmth = min(1.0, rounds / _WARM_UP_ROUNDS)
        step = tapered(rule.actor_step, rule.actor_taper, rounds * _SHORTEST_ROUND) * warmth * pace
        if self._shared_ascent is not None:
            self._shared_ascent.step(gain * self.weight * self._factor, step, turn)
        if self._private_ascent is not None:
            self._private_ascent.step(gain, step, turn)
        update.samples = 0

    def _schedule(self, clock: int) -> None:
        rule, update = self.rule, self.update
        update.critic_step = tapered(rule.critic_step, rule.critic_taper, self.experience.steps)
        if not rule.batched:
            update.private_gain = tapered(rule.actor_step, rule.actor_taper, clock)
            update.shared_gain = update.private_gain * self.weight * self._factor

    def _divergence(self) -> str:
        layout = self.layout
        critic = np.r_[
            self.parameters[layout.shared_critic.span], self.parameters[layout.private_critic.span]
        ]
        part = "actor" if (np.abs(critic) < UNBOUNDED).all() else "critic"
        remedy = "" if self.rule.batched else ", or drop `algorithm` for the stabilised default"
        return (
            f"the {part}'s parameters are no longer finite after {self.experience.steps} steps "
            f"(follow-on trace {self.experience.live.follow_on:.3g}); lower {part}.step{remedy}"
        )


def _capacity(layout: Layout) -> int:
    if layout.space.states:
        return _MEMORY_STEPS
    affordable = max(64, _MEMORY_BYTES // (12 * layout.row_entries))
    return min(_MEMORY_STEPS, 1 << affordable.bit_length() - 1)
