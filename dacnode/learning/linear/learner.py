"""The linear learner, put together behind the `Learner` interface."""

import msgspec
import numpy as np

from dacnode.basics import Floats
from dacnode.errors import RunError
from dacnode.learning import fairness
from dacnode.learning.learner import Learner
from dacnode.learning.linear.actor_step import MAX_SCALE, scales_travel
from dacnode.learning.linear.behavior import CountedBehavior, FittedBehavior
from dacnode.learning.linear.centring import Centring
from dacnode.learning.linear.departures import Departures, behind_the_tried
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import Layout, RowArrays
from dacnode.learning.linear.masks import StateActions
from dacnode.learning.linear.round_work import RoundWork
from dacnode.learning.linear.rule import Rule
from dacnode.learning.linear.update import Update
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.progress import Progress
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.shared import UNBOUNDED, SharedVector, within
from dacnode.learning.space import Action, Observation
from dacnode.settings.learning import Learning

_SMOOTHING = 0.01
_MEMORY_STEPS = 32_768
_MEMORY_BYTES = 4_000_000


class LinearLearner(Learner):
    """A Gibbs policy and a GTD(1) critic. `settings` have their defaults filled in."""

    def __init__(
        self,
        settings: Learning,
        layout: Layout,
        rule: Rule,
        seed: int,
        round_steps: int | None = None,
        weighting: fairness.Weighting | None = None,
    ) -> None:
        space = layout.space
        self.layout, self.rule, self._actor = layout, rule, settings.actor
        self.parameters = self._parameters = np.zeros(layout.size)
        Learner.__init__(self, space, _shared_vector(self.parameters, layout, rule), Progress())
        self.needs_probabilities = True
        capacity = _capacity(layout) if rule.replay else 4
        self.gibbs = layout.gibbs(self.parameters, capacity, rule.temperature)
        self.update = Update(self.gibbs, rule, layout.shared_size)
        self.state_actions = StateActions(space.states or 0, space.action_count)
        self._random = RandomNumbers(seed)
        self.experience = Experience(
            self.update,
            self._random,
            capacity,
            rule.negligible,
            np.array(settings.behavior or [], float).reshape(-1, space.action_count),
            0.0 if settings.actor.frozen else settings.exploration or 0.0,
            self.state_actions,
        )
        parts = self.parameters, self.update, self.experience, self.progress
        self._work = RoundWork(layout, rule, *parts, round_steps)
        self._centring = Centring(self.gibbs)
        self._rows = RowArrays.of(self.gibbs)
        self._numbered = space.states is not None
        self._discounts = np.array(settings.discount, float).reshape(-1)
        self._estimate: CountedBehavior | FittedBehavior | None = None
        self._fairness = fairness.FairWeight(
            weighting, self.parameters[layout.averages.span], settings.weight
        )
        self._weight = settings.weight
        self._actor_end, self._bound = layout.shared_actor.end, rule.bound
        self._private_start, self._private_end = (
            layout.private_actor.start,
            layout.private_actor.end,
        )
        self._hold, self._departures = settings.hold, None
        most_trials = 0.0 if settings.actor.frozen else settings.exploration or 0.0
        if settings.baseline is not None:
            self._departures = Departures(
                self._rows, self.parameters, layout.exact_actor, rule.temperature, most_trials
            )
        self._start_value = self._visited_value = 0.0
        self._chosen_after = -1  # how many changes to `shared` came before `gibbs`'s chances
        self._work.schedule(0, self._weight)

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        row = self._row(observation)
        if self._numbered:
            self.state_actions.offer(row, forbidden)
        self.experience.begin(row, forbidden, first)
        self._chosen_after = -1
        if first:
            share = max(_SMOOTHING, 1.0 / (self.progress.episodes + 1))
            self._start_value += share * (self.gibbs.value(row) - self._start_value)

    def act(self) -> Action:
        action = self.experience.choose()
        self.probability = self.experience.probability
        self._chosen_after = self.shared.mixes + self.shared.adoptions
        return action

    def act_beside(self, advice: Action) -> Action:
        assert self._departures is not None
        self.experience.evaluate()
        row, forbidden = self.experience.newest_row(), np.asarray(self.gibbs.forbidden)
        action = self._departures.choose(row, advice, forbidden, self.boldness, self._random)
        self.probability, self._chosen_after = self._departures.probability, -1
        return action

    def observe(
        self,
        action: Action,
        probability: float,
        reward: float,
        discount: float,
        observation: Observation,
        forbidden: bytes | None,
    ) -> None:
        experience, progress, taken = self.experience, self.progress, action
        row, next_row = experience.newest_row(), self._row(observation)
        if self._numbered and discount != 0.0:
            self.state_actions.offer(next_row, forbidden)
        if probability < 0.0:
            probability = self._estimated(row, taken)
        if experience.hides_untried and probability > 0.0:
            self.state_actions.untried[row, taken] = 0
        changes = self.shared.mixes + self.shared.adoptions
        if experience.hides_untried or self._chosen_after != changes:
            experience.evaluate()
        self._chosen_after = -1
        if discount < 0.0:
            discount = self._discounts[next_row if self._discounts.shape[0] > 1 else 0]
        error = experience.learn(taken, probability, reward, discount, next_row, forbidden)
        if self.gibbs.offset_at >= 0:
            credited = min(experience.live.ratio, 1.0) * error
            self._centring.follow(progress.steps, reward, discount, credited)
        if self._departures is not None and probability > 0.0:
            self._departures.count(row, taken, reward + discount * self.gibbs.value(next_row))
        progress.count_error(error * error)
        if progress.steps & 7 == 7 or self._hold > 1:  # a sample spares most a dot product
            self._visited_value += _SMOOTHING * (self.gibbs.value(row) - self._visited_value)

    def discount(self, observation: Observation) -> float:
        return float(
            np.asarray(self._discounts)[observation if self._discounts.shape[0] > 1 else 0]
        )

    def expect(self, counts: Floats, untried: Floats) -> None:
        self._estimate = CountedBehavior(counts, complete=True)
        np.asarray(self.state_actions.untried)[:] = untried
        self.experience.hides_untried = bool(untried.any())

    def round_steps(self, fleet_steps: int) -> int:
        return self._work.steps(fleet_steps // self._hold) * self._hold

    def end_round(self, turn: int, fleet_steps: int, members: int, pace: float) -> None:
        rule, work = self.rule, self._work
        self._chosen_after = -1
        fleet_steps //= self._hold
        if pace > 0.0:
            if self._fairness.weighting is not None:
                rounds = 1.0 * fleet_steps / work.base_round
                self._weight = self._fairness.weight(self.value(), rounds, pace)
            work.replay()
            if rule.batched:
                work.move_actor(turn, fleet_steps, 0.0 if self.resting else pace, self._weight)
        if not rule.batched or rule.critic_taper is not None:
            work.schedule(fleet_steps, self._weight)
        if not self.finite():
            raise RunError(self._divergence())
        self._project()

    def sends_whole(self, turn: int) -> bool:
        return scales_travel(turn)

    def finite(self) -> bool:
        """The shared scales are left out: they go wrong only if their weights do."""
        values, shared, largest = self._parameters, self.shared, UNBOUNDED
        return within(values, 0, shared.brief_size, -largest, largest) and within(
            values, shared.whole_size, values.shape[0], -largest, largest
        )

    def value(self) -> float:
        return self._start_value if self.rule.start_objective else self._visited_value

    def policy(self) -> PolicyFile:
        parameters = self._for_use()
        actor = msgspec.structs.replace(
            self._actor, temperature=self.rule.temperature, initial=None
        )
        return PolicyFile(
            space=self.space,
            actor=actor,
            shared=parameters[self.layout.shared_actor.span].tolist(),
            private=parameters[self.layout.private_actor.span].tolist(),
            masked=np.flatnonzero(self.state_actions.never_offered()).tolist(),
        )

    def policy_table(self) -> Floats | None:
        if not self._numbered:
            return None
        usable, learnt = self._for_use(), self.parameters.copy()
        self.parameters[:], self._chosen_after = usable, -1
        table = self.gibbs.table(self.state_actions.never_offered().view(np.uint8))
        self.parameters[:] = learnt
        return table

    def snapshot(self) -> dict[str, bytes]:
        """Traces and the replay memory start afresh."""
        evidence = () if self._departures is None else self._departures.evidence
        return {
            "evidence": np.array(evidence, "<f8").tobytes(),
            "parameters": self.parameters.astype("<f8").tobytes(),
            "values": np.array([self._start_value, self._visited_value], "<f8").tobytes(),
            "offered": np.packbits(self.state_actions.offered).tobytes(),
        }

    def restore(self, arrays: dict[str, bytes]) -> None:
        self.parameters[:] = np.frombuffer(arrays["parameters"], "<f8")
        self._project()  # the bound may have been lowered since
        self._start_value, self._visited_value = np.frombuffer(arrays["values"], "<f8").tolist()
        if self._departures is not None and arrays.get("evidence"):
            self._departures.evidence.flat[:] = np.frombuffer(arrays["evidence"], "<f8")
        offered = np.asarray(self.state_actions.offered)
        offered.flat[:] = np.unpackbits(np.frombuffer(arrays["offered"], np.uint8))[: offered.size]

    def _row(self, observation: Observation) -> int:
        if self._numbered:
            return observation  # type: ignore[no-any-return]
        slot = self.experience.next_slot()
        self.layout.write(self._rows, slice(slot, slot + 1), observation[None])
        return slot

    def _estimated(self, row: int, action: int) -> float:
        if self._estimate is None and self._numbered:
            self._estimate = CountedBehavior(np.zeros(np.shape(self.state_actions.untried)))
            self.experience.hides_untried = True
        elif self._estimate is None:
            self._estimate = FittedBehavior(self._rows, self.layout.size)
        if isinstance(self._estimate, FittedBehavior):
            self.experience.evaluate()
            return self._estimate.probability(row, action, np.asarray(self.gibbs.forbidden))
        if not self._estimate.counts[row].any():
            np.asarray(self.state_actions.untried)[row] = 1
        return self._estimate.probability(row, action)

    def _for_use(self) -> Floats:
        """The parameters of a policy that does nothing for which there is no evidence."""
        if self._departures is not None:
            self._departures.restrain_all()
            self._project()
        untried = np.asarray(self.state_actions.untried, bool)
        if not (self.layout.exact_actor and untried.any()):
            return self.parameters
        return behind_the_tried(self.parameters, self._rows, untried, self.rule.temperature)

    def _project(self) -> None:
        """Remark 2."""
        if self._bound < UNBOUNDED:
            _clip(self._parameters, 0, self._actor_end, self._bound)
            _clip(self._parameters, self._private_start, self._private_end, self._bound)

    def _divergence(self) -> str:
        layout = self.layout
        critic = np.r_[
            self.parameters[layout.shared_critic.span], self.parameters[layout.private_critic.span]
        ]
        part = "actor" if (np.abs(critic) < UNBOUNDED).all() else "critic"
        remedy = "" if self.rule.batched else ", or drop `algorithm` for the stabilised default"
        return (
            f"the {part}'s parameters are no longer finite after {self.progress.steps} steps "
            f"(follow-on trace {self.experience.live.follow_on:.3g}); lower {part}.step{remedy}"
        )


def _shared_vector(parameters: Floats, layout: Layout, rule: Rule) -> SharedVector:
    actor_end, brief_size = layout.shared_actor.end, layout.shared_scales.start
    limits = [
        (actor_end, -rule.bound, rule.bound),
        (brief_size, -UNBOUNDED, UNBOUNDED),
        (layout.shared_size, 0.0, MAX_SCALE),
    ]
    values = parameters[: layout.shared_size]
    return SharedVector(values, limits, brief_size, actor_end, rule.temperature)


def _capacity(layout: Layout) -> int:
    if layout.space.states:
        return _MEMORY_STEPS
    affordable = max(64, _MEMORY_BYTES // (12 * layout.row_entries))
    return min(_MEMORY_STEPS, 1 << affordable.bit_length() - 1)


def _clip(values: Floats, start: int, end: int, bound: float) -> None:
    for k in range(start, end):
        values[k] = max(min(values[k], bound), -bound)
