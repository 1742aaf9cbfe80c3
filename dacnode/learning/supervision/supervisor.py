"""The one place that decides which action is applied, for every kind of plant. In order:

1. Outside the envelope, the baseline's.
2. The last one, until it has been kept for `hold` steps.
3. The baseline's, while a reading is missing or unfamiliar.
4. A pinned policy's.
5. The learner's.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from dacnode.basics import worth_logging
from dacnode.learning.arrays import restore
from dacnode.learning.learner import FORCED, UNKNOWN, Learner
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Action, Continuous, Observation, same_action
from dacnode.learning.supervision.decisions import Decisions
from dacnode.learning.supervision.familiar import FamiliarRange
from dacnode.learning.supervision.ledger import Ledger
from dacnode.learning.supervision.safeguards import Safeguards

if TYPE_CHECKING:
    from dacnode.learning.policy import Policy

CAUSES = {
    "unsafe": "a reading is outside `safe`",
    "missing": "a reading is missing",
    "unfamiliar": "a reading is unlike any seen before",
}


class Supervisor:
    """Call `begin`, then `act` and `observe` in turn. It trusts what `Agent` hands it."""

    def __init__(
        self,
        learner: Learner,
        safeguards: Safeguards,
        seed: int,
        warn: Callable[[str, str], None] = lambda event, text: None,
    ) -> None:
        self._learner, self._safeguards, self._warn = learner, safeguards, warn
        self._space, self._hold = learner.space, safeguards.hold
        self.baseline = safeguards.baseline() if safeguards.baseline else None
        size = learner.space.size
        self.familiar = FamiliarRange(size) if size and self.baseline else None
        self.takeovers = dict.fromkeys(CAUSES, 0)
        """By cause, the steps for which the baseline has been in charge."""
        self.pinned: Policy | None = None
        self.needed = self.baseline is not None or self._hold > 1
        """If not, steps may go straight to the learner."""
        self.probability = UNKNOWN
        self._decisions, self.ledger = Decisions(learner), Ledger(self._hold)
        self._random, self._samples = RandomNumbers(seed), False
        self._certain = UNKNOWN if isinstance(self._space.actions, Continuous) else 1.0
        self._applied: Action = None
        self._advice: Action = None
        self._followed: Action = None
        self._filled: Observation = None
        self._unannounced: Observation = None
        self._kept = 0
        self._cause: str | None = None
        self._overdue, self._whole, self._acted = False, True, False
        self._occasions = dict.fromkeys(CAUSES, 0)

    def pin(self, policy: Policy | None, sample: bool = False) -> None:
        """The learner's actor rests meanwhile: a fixed policy's steps cannot improve it."""
        self.pinned, self._samples, self._overdue = policy, sample, True
        self._learner.resting = policy is not None
        self.needed = policy is not None or self.baseline is not None or self._hold > 1
        if policy is not None:
            self.trust(policy.stored.familiar)

    def trust(self, ranges: list[list[float]] | None) -> None:
        """Counts what a saved policy has seen as seen."""
        if self.familiar is not None and ranges is not None:
            self.familiar.widen(*np.array(ranges))

    def arrays(self) -> dict[str, np.ndarray]:
        tables = {"ledger": self.ledger.table} if self.baseline else {}
        return tables | ({"familiar": self.familiar.table} if self.familiar else {})

    def restore(self, saved: dict[str, bytes], takeovers: dict[str, int]) -> None:
        self.takeovers |= takeovers
        restore(self.arrays(), saved)
        self.ledger.reckon()

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        self._decisions.interrupt(first)
        self._see(observation, forbidden, True)

    def keep(self, applied: Action) -> None:
        """After a gap, nothing says how long this action has lasted, so its hold begins anew."""
        self._applied, self._kept = applied, 1

    def act(self) -> Action:
        self.probability, self._acted = self._certain, True
        if self._cause is not None:
            self._count_takeover(self._cause)
            return self._applied if self._cause != "unsafe" and self._holding() else self._advice
        if not self._due():
            return self._applied
        decisions, learner = self._decisions, self._learner
        decisions.close(self._filled, self._forbidden)
        decisions.look(self._filled, self._forbidden)
        self._overdue = False
        if self.pinned is not None:
            action = self._pinned_action(self.pinned)
            decisions.open(action, FORCED)
        else:
            learner.boldness = self.ledger.boldness
            action = learner.act() if self.baseline is None else learner.act_beside(self._advice)
            self.probability = learner.probability
            decisions.open(action, self.probability)
        follows = self.baseline is not None and same_action(self._space, action, self._advice)
        self._followed = self._advice if follows else None
        return action

    def watch(self, action: Action, probability: float) -> None:
        """In place of `act`, where another controller has acted."""
        decisions = self._decisions
        if not self._whole:
            return
        if self._due_by_time() or not same_action(self._space, action, decisions.action):
            decisions.close(self._filled, self._forbidden)
            decisions.look(self._filled, self._forbidden)
            decisions.open(action, probability)
            self._followed = None

    def observe(
        self,
        applied: Action,
        forced: bool,
        reward: float,
        discount: float,
        observation: Observation,
        forbidden: bytes | None,
        ends: bool,
    ) -> None:
        """`reward` is NaN if it is missing."""
        decisions = self._decisions
        same = self._applied is not None and same_action(self._space, applied, self._applied)
        self._applied, self._kept = applied, self._kept + 1 if same else 1
        if math.isnan(reward):
            decisions.interrupt(False)
        elif forced and not decisions.steps:
            decisions.probability = FORCED
        if self._acted and self.baseline is not None and self.pinned is None:
            usual = self._learner.progress.mean_reward
            self.ledger.add(usual if math.isnan(reward) else reward, ends)
        self._acted = False
        self._see(observation, forbidden, not ends)
        decisions.add(reward, discount, self._filled)
        if ends or (self._cause is None and self._due()):
            decisions.close(self._filled, forbidden)
        if ends:
            self._applied = None

    def _see(self, observation: Observation, forbidden: bytes | None, acts: bool) -> None:
        self._forbidden = forbidden
        if self.baseline is None:
            self._filled = observation
            return
        missing = not isinstance(observation, int) and math.isnan(sum(observation.ravel().tolist()))
        known = 0.0 if self._filled is None else self._filled
        self._filled = (
            np.where(np.isnan(observation), known, observation) if missing else observation
        )
        if not acts:
            return
        steps = self._learner.progress.steps
        strange = not (missing or not self.familiar or self.familiar.admits(observation, steps))
        unsafe = self._safeguards.is_unsafe(observation)
        cause = "unsafe" if unsafe else "missing" if missing else "unfamiliar" if strange else None
        self._whole = not missing
        self._unannounced = observation if cause not in (None, self._cause) else None
        self._cause = cause
        failures = self.baseline.failures
        self._advice = self.baseline.advise(observation, self._filled, forbidden, self._applied)
        if self.baseline.failures > failures and worth_logging(failures + 1):
            self._warn("baseline_failed", f"{self.baseline.last_failure}. The last action stays")

    def _count_takeover(self, cause: str) -> None:
        self.takeovers[cause] += 1
        if self._unannounced is not None:
            self._occasions[cause] += 1
            if worth_logging(count := self._occasions[cause]):
                values = [f"{each:.6g}" for each in np.ravel(self._unannounced)]
                if names := self._safeguards.inputs:
                    values = [f"{name} {value}" for name, value in zip(names, values, strict=True)]
                readings = ", ".join(values)
                text = f"the baseline takes over, since {CAUSES[cause]} (time {count})"
                self._warn("takeover", f"{text}: {readings}")

    def _may_keep(self) -> bool:
        return self._applied is not None and not (
            self._forbidden and self._forbidden[self._applied]
        )

    def _holding(self) -> bool:
        return self._kept < self._hold and self._may_keep()

    def _due_by_time(self) -> bool:
        return self._decisions.action is None or self._decisions.steps >= self._hold

    def _due(self) -> bool:
        """A node that follows its baseline changes with it, as soon as `hold` allows."""
        if self._holding():
            return False
        if self._overdue or self._due_by_time() or not self._may_keep():
            return True
        followed = self._followed
        return followed is not None and not same_action(self._space, followed, self._advice)

    def _pinned_action(self, policy: Policy) -> Action:
        if not self._samples:
            return policy.choose(self._filled, self._forbidden)
        self.probability = UNKNOWN
        return policy.choose(self._filled, self._forbidden, self._random)
