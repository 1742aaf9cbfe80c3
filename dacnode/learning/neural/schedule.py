"""Everything about the neural learner that changes as experience grows.

It follows the fleet's steps and size, which all nodes know alike, so that they move at one pace.
"""

import math

from dacnode.learning.progress import Progress
from dacnode.settings.learning import Learning

UPDATES_PER_ROUND = 8
_EARLY_UPDATES, _EARLY_STEPS, _LATE_UPDATES, _MOST_UPDATES = 2.0, 2000, 1.0, 8.0
_HURRIED_STEPS = 50_000  # of all nodes together; a fleet's extra updates then fade
_TAPER_STEPS, _SMALLEST_STEP = 10_000, 0.1
_SHORTEST_HORIZON, _LONGEST_HORIZON = 100, 333
_STEADY_HORIZON, _DECISIONS_AHEAD = 200, 100  # it is at least so many steps, and so many decisions
_DOUBTFUL_STEPS, _LEAST_DOUBT = 300, 0.03  # until then, a gain must exceed the critic's usual error
_TRIALS = 0.15, 5000, 0.01  # beside a baseline, in place of the bursts below
_RETURN_STEPS = 3  # per shortest horizon
_HELD_RETURNS = 2  # times as many, with `hold`
_TOLERANT_STEPS, _LATE_TOLERANCE = 10_000, 0.5
_AVERAGED, _MOST_AVERAGED = 0.03, 800  # actor steps in its recent average: per update, and at most
_FLEET_SHARE, _LATE_FLEET_SHARE, _BOLD_STEPS = 0.5, 0.25, 2000  # of the actor's step, in a fleet
_PRIVATE_STEPS = 2500
_PRIVATE_GAIN = 10.0  # four numbers have to keep up with thousands of weights
# The share of steps in bursts: at first, the steps that halve it, and the least.
_DISCRETE_BURSTS, _CONTINUOUS_BURSTS = (0.5, 2000, 0.02), (0.5, 500, 0.0)
_UNEVENTFUL = 0.02  # what a step counts as while rewards are only the actions' costs
_BURST_PER_SHARE, _LONGEST_BURST = 400, 200


class Schedule:
    """Call `follow` once a round. The attributes then hold until the next."""

    def __init__(self, settings: Learning, discrete: bool, head_start: int, watches: bool) -> None:
        """`head_start` is the steps' worth of experience that an initial policy counts as."""
        assert settings.neural is not None
        self._settings, self._neural, self._discrete = settings, settings.neural, discrete
        self.watches, self.advised = watches, settings.baseline is not None
        self.steady = self.advised or settings.hold > 1
        """Whether a decision may last several steps. It keeps its discount, so that must stay."""
        self._head_start = head_start
        self._explored = float(head_start)
        self._age = self._changed_at = 0
        self.follow(Progress(), 0, 0, 1, False, False)

    def follow(
        self,
        progress: Progress,
        fleet_steps: int,
        changed_at: int,
        members: int,
        learning: bool,
        eventful: bool,
    ) -> None:
        """When the task changes, at fleet step `changed_at`, the schedule begins again.

        `learning` says whether rewards have told the critic anything yet, and `eventful` whether
        they have depended on anything but the action.
        """
        if changed_at != self._changed_at:
            self._changed_at, self._explored, self._age = changed_at, 0.0, 0
        age, lifetime = fleet_steps - changed_at, self._head_start + fleet_steps * members
        experience = age * members if changed_at else lifetime
        self._plan_horizon(progress)
        own_steps = progress.steps // self._settings.hold
        self._plan_updates(experience, min(own_steps, age) if changed_at else own_steps, members)
        self.steady_share = 1 / max(
            1.0, min(_MOST_AVERAGED, _AVERAGED * age * self.updates_per_step)
        )
        self.scale_share = max(0.02, min(0.5, 500 / (1 + lifetime))) if learning else 1.0
        fresh, self._age = age - self._age, age
        self._explored += fresh * members * learning * (1 if eventful else _UNEVENTFUL)
        self._plan_bursts(own_steps * members, learning)
        if self.advised:
            self._plan_trials(age * members)
        self.doubt = max(_LEAST_DOUBT, math.sqrt(_DOUBTFUL_STEPS / (1 + age * members)))

    def _plan_updates(self, experience: int, own_steps: int, members: int) -> None:
        alone = max(_LATE_UPDATES, _EARLY_UPDATES / (1 + experience / _EARLY_STEPS))
        # A fleet has more data for each update, and gains from it only by making more of them.
        gain = max(1.0, min(members, _MOST_UPDATES) / max(1.0, experience / _HURRIED_STEPS))
        self.updates_per_step = self._neural.updates or min(_MOST_UPDATES, alone * gain)
        # Averaging also takes noise out of its gradients, so its steps can stay large for longer.
        age = experience / math.sqrt(members) / _TAPER_STEPS
        self.taper = max(_SMALLEST_STEP, 1 / math.sqrt(1 + age))
        self.step = self._neural.step * self.taper
        # Alone, a node would unlearn what only the others have seen, and more so as they see more.
        self.fleet_share = max(_LATE_FLEET_SHARE, min(_FLEET_SHARE, _BOLD_STEPS / (1 + experience)))
        # Early on, private inputs would only tell the nodes' few samples apart.
        ripeness = min(1.0, own_steps / _PRIVATE_STEPS) ** 4
        self.private_step = _PRIVATE_GAIN * self.step * ripeness * (members > 1)
        # At first a large error is ignorance, which needs learning, and not noise.
        self.error_tolerance = max(_LATE_TOLERANCE, _TOLERANT_STEPS / (1 + experience))

    def _plan_horizon(self, progress: Progress) -> None:
        discount, hold = self._settings.discount, self._settings.hold
        if isinstance(discount, int | float):
            horizon = 1 / max(1 - discount, 1e-9)
            self.discount = float(discount)
        elif self.steady:
            horizon = max(_STEADY_HORIZON, _DECISIONS_AHEAD * hold)
            self.discount = 1 - 1 / horizon
        else:
            # An episode that has not ended may never do so, and then only the long run counts.
            span = 0 if progress.episodes else progress.steps / 10
            horizon = max(_SHORTEST_HORIZON, min(_LONGEST_HORIZON, span))
            self.discount = 1 - 1 / horizon
        reach = max(1, min(horizon / hold, _LONGEST_HORIZON) / _SHORTEST_HORIZON)
        self.return_steps = round(_RETURN_STEPS * reach) * (_HELD_RETURNS if hold > 1 else 1)

    def _plan_bursts(self, steps: int, learning: bool) -> None:
        most, halved_after, least = _DISCRETE_BURSTS if self._discrete else _CONTINUOUS_BURSTS
        share = max(least, most / (1 + self._explored / halved_after))
        if not (learning or self._head_start):
            share = 1.0
        self._explore(share)
        self.longest_burst = max(2, min(_LONGEST_BURST, steps / 8, _BURST_PER_SHARE * share))

    def _plan_trials(self, experience: int) -> None:
        most, halved_after, least = _TRIALS
        self._explore(max(least, most / (1 + experience / halved_after)))

    def _explore(self, share: float) -> None:
        settings = self._settings
        limit = 1.0 if settings.exploration is None else settings.exploration
        self.exploring = 0.0 if settings.actor.frozen else min(share, limit)
