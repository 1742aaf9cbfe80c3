"""The one update rule: a GTD(1) critic and its actor, with optional stabilisers.

Each trace here is the paper's times the current ratio, so eq. 6 reads θ += α δ (ρe). With no
cut, cap or decay that is the same recursion. With a cut, an action's own ratio stays whole and
only the steps after it are cut, so an exact critic still gives an exact gradient.
"""

import numpy as np

from dacnode.learning.linear.gibbs import Gibbs
from dacnode.learning.linear.rule import Rule
from dacnode.learning.linear.trace import Trace, Traces

_RAREST = 1e-30  # a natural score divides by the action's probability


class Update:
    """Applies the rule to one transition at a time."""

    def __init__(self, gibbs: Gibbs, rule: Rule, shared_end: int) -> None:
        self.gibbs = gibbs
        self.shared_end = shared_end
        self.critic_decay = rule.critic_decay
        self.actor_decay = rule.actor_decay
        self.emphasis_decay = rule.emphasis_decay
        self.ratio_cut = rule.ratio_cut
        self.follow_on_cap = rule.follow_on_cap
        self.implicit = rule.implicit
        self.natural = rule.natural
        self.later_interest = 0.0 if rule.start_objective else 1.0
        self.critic_step = rule.critic_step
        # The actor's increments go straight into the parameters, or into a round's gradient.
        self.gradient = np.zeros(len(gibbs.parameters)) if rule.batched else gibbs.parameters
        self.shared_gain = 1.0
        self.private_gain = 1.0
        self.samples = 0

    def step(
        self,
        traces: Traces,
        first: bool,
        row: int,
        action: int,
        behavior: float,
        reward: float,
        discount: float,
        next_row: int,
    ) -> float:
        """Learns from one transition and returns its TD error.

        `gibbs.chances` must hold the policy at `row`. `discount` is that of the next state, and
        zero if it is terminal. A `behavior` probability of zero marks a forced action, which
        counts as part of the task's own dynamics.
        """
        gibbs = self.gibbs
        ratio = gibbs.chances[action] / behavior if behavior > 0.0 else 1.0
        error = reward + discount * gibbs.value(next_row) - gibbs.value(row)  # eq. 7
        onward = traces.discount * min(ratio, self.ratio_cut)
        carried = traces.discount * traces.ratio
        traces.emphasis = 1.0 + carried * (traces.emphasis - self.emphasis_decay)
        interest = 1.0 if first else self.later_interest
        traces.follow_on = min(  # eq. 15
            interest * traces.emphasis + carried * self.emphasis_decay * traces.follow_on,
            self.follow_on_cap,
        )

        trace = traces.critic  # eqs. 6 and 8
        trace.fade(onward * self.critic_decay)
        overlap = 0.0
        for k in range(gibbs.critic_width):
            feature = gibbs.critic_value[row, k]
            entry = trace.add(gibbs.critic_index[row, k], ratio * traces.emphasis * feature)
            overlap += abs(entry * feature)
        size = self.critic_step
        if self.implicit:
            size /= 1.0 + size * overlap
        size *= error
        for k in range(trace.count):
            gibbs.parameters[trace.index[k]] += size * trace.value[k]

        trace = traces.actor  # eqs. 18 to 21
        trace.fade(onward * self.actor_decay)
        if behavior > 0.0:
            self._add_score(trace, row, action, ratio * traces.follow_on)
        if self.emphasis_decay < 1.0:
            self._follow_emphasis(traces, row, action, behavior, ratio, carried)
        for k in range(trace.count):
            parameter = trace.index[k]
            gain = self.shared_gain if parameter < self.shared_end else self.private_gain
            self.gradient[parameter] += gain * error * trace.value[k]

        traces.ratio = ratio
        traces.discount = discount
        self.samples += 1
        return error

    def _add_score(self, trace: Trace, row: int, taken: int, amount: float) -> None:
        """Adds `amount` times ∇log π (eq. 45).

        With one feature per state, dividing each action's part by its probability gives the
        natural gradient, which does not vanish as the policy becomes certain.
        """
        gibbs = self.gibbs
        for action in range(gibbs.actions):
            if gibbs.forbidden[action]:
                continue
            if not self.natural:
                score = (1.0 if action == taken else 0.0) - gibbs.chances[action]
            elif action == taken:
                score = 1.0 / max(gibbs.chances[action], _RAREST) - 1.0
            else:
                score = -1.0
            score *= amount
            for k in range(gibbs.actor_width):
                feature = gibbs.actor_value[row, action, k]
                trace.add(gibbs.actor_index[row, action, k], score * feature)

    def _follow_emphasis(
        self, traces: Traces, row: int, action: int, behavior: float, ratio: float, carried: float
    ) -> None:
        """Emphatic-AC's extra term: z = γρ′[(m′ − λ)g′ + z′], added to the actor's trace."""
        extra = traces.emphasis_gradient
        extra.fade(carried)
        for k in range(extra.count):
            traces.actor.add(extra.index[k], ratio * extra.value[k])
        if behavior > 0.0:
            self._add_score(extra, row, action, traces.emphasis - self.emphasis_decay)
