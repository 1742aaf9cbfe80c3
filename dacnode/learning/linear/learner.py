"""The linear learner, put together behind the `Learner` interface."""

import msgspec
import numpy as np

from dacnode.basics import Floats
from dacnode.errors import RunError
from dacnode.learning import fairness
from dacnode.learning.arrays import restore
from dacnode.learning.changes import ChangeDetector, is_of_the_task
from dacnode.learning.learner import Learner
from dacnode.learning.linear.behavior import CountedBehavior, FittedBehavior
from dacnode.learning.linear.centring import Centring
from dacnode.learning.linear.departures import Departures
from dacnode.learning.linear.experience import Experience
from dacnode.learning.linear.layout import LinearLayout, RowArrays
from dacnode.learning.linear.masks import StateActions
from dacnode.learning.linear.recollection import recall, recollect
from dacnode.learning.linear.round_work import RoundWork
from dacnode.learning.linear.rule import Rule
from dacnode.learning.linear.untried import behind_the_tried
from dacnode.learning.linear.update import Update
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.progress import Progress
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.shared import NEVER_CHANGED, UNBOUNDED, Section, SharedVector, within
from dacnode.learning.space import Action, Observation
from dacnode.settings.learning import Learning

_NEVER_CHANGED = NEVER_CHANGED  # the C copy
_SMOOTHING = 0.01
_STALE_ROUNDS = 20
_REVIEWED = 12  # times the steps since a change
_MEMORY_STEPS = 32_768
_MEMORY_BYTES = 4_000_000


class LinearLearner(Learner):
    """A Gibbs policy and a GTD(1) critic. `settings` have their defaults filled in."""

    def __init__(
        self,
        settings: Learning,
        layout: LinearLayout,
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
        parts = self.parameters, self.update, self.experience, self.progress, self.shared
        self._work = RoundWork(layout, rule, *parts, round_steps)
        self._tracker = self._work.tracker
        self._centring = Centring(self.gibbs)
        self._rows = RowArrays.of(self.gibbs)
        self._numbered = space.states is not None
        self._discounts = np.array(settings.discount, float).reshape(-1)
        self._estimate: CountedBehavior | FittedBehavior | None = None
        self._fairness = fairness.FairWeight(
            weighting, self.parameters[layout.averages.span], settings.weight
        )
        self._weight, self._fairly_weighted = settings.weight, weighting is not None
        self._actor_end, self._bound = layout.shared_actor.end, rule.bound
        self._private_start, self._private_end = (
            layout.private_actor.start,
            layout.private_actor.end,
        )
        self._hold, self._departures = settings.hold, None
        most_trials = 0.0 if settings.actor.frozen else settings.exploration or 0.0
        if settings.baseline is not None:
            self._departures = Departures(
                self.gibbs, layout.exact_actor, rule.temperature, most_trials
            )
        self._start_value = self._visited_value = 0.0
        self._chosen_after = -1  # how many changes to `shared` came before `gibbs`'s chances
        self._detector, self._batched = ChangeDetector(), rule.batched
        self._changed_at, self._own_changed_at, self._changes, self._members = -1, 0, 0, 0
        self._work.schedule(0, 0, self._weight)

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
        row = self.experience.newest_row()
        action = self._departures.choose(row, advice, self.boldness, self._random)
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
        departure = 1.0 - float(self.gibbs.chances[taken]) if probability > 0.0 else 0.0
        error = experience.learn(taken, probability, reward, discount, next_row, forbidden)
        if self.gibbs.offset_at >= 0:
            credited = min(experience.live.ratio, 1.0) * error
            self._centring.follow(progress.steps, reward, discount, credited)
        if self._departures is not None and probability > 0.0:
            self._departures.count(row, taken, reward + discount * self.gibbs.value(next_row))
        progress.count_error(error * error)
        if self._batched:
            self._tracker.note_reward(reward)
            ends, regret = discount == 0.0, departure * error
            since = self._detector.add(reward, ends, regret)
            if since and is_of_the_task(experience.review(_REVIEWED * since), since):
                experience.oldest, self._own_changed_at = experience.head - since, progress.steps
                progress.changes += 1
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
        return self._work.steps(self._age(fleet_steps)) * self._hold

    def end_round(self, turn: int, fleet_steps: int, members: int, pace: float) -> None:
        work = self._work
        self._chosen_after = -1
        self._follow_changes(fleet_steps, members)
        age = self._age(fleet_steps)
        fleet_steps //= self._hold
        if pace > 0.0:
            if self._fairly_weighted:
                self._weight = self._fairness.weight(
                    self.value(), age / (1.0 * work.base_round), pace
                )
            work.replay()
        if self._batched:
            work.move_actor(turn, fleet_steps, age, 0.0 if self.resting else pace, self._weight)
            self.sends_whole = work.whole
        work.schedule(fleet_steps, self.progress.steps - self._own_changed_at, self._weight)
        if not self.finite():
            raise RunError(self._divergence())
        if not self._batched:
            self._project()

    def finite(self) -> bool:
        """The potentials are left out: they go wrong only if the critic does."""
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

    def arrays(self) -> dict[str, np.ndarray]:
        offered = np.packbits(self.state_actions.offered)
        return self._arrays() | {"offered": offered} | recollect(self.experience, self._own_rows())

    def restore(self, saved: dict[str, bytes]) -> None:
        arrays, work = self._arrays(), self._work
        restore(arrays, saved)
        if "scales" not in saved:  # release 0.1 had them where the potentials are
            arrays["scales"][:] = self.parameters[self.layout.potentials.span]
            self.parameters[self.layout.potentials.span] = 0
        self._project()  # the bound may have been lowered since
        self._start_value, self._visited_value = arrays["values"].tolist()
        self._changed_at, self._own_changed_at = arrays["changed at"].tolist()
        work.shared_step.measured = work.private_step.measured = self.progress.steps
        self._centring.restore(arrays["centring"])
        offered = np.asarray(self.state_actions.offered)
        offered.flat[:] = np.unpackbits(np.frombuffer(saved["offered"], np.uint8))[: offered.size]
        recall(self.experience, self._own_rows(), saved)

    def _arrays(self) -> dict[str, np.ndarray]:
        evidence = {} if self._departures is None else {"evidence": self._departures.evidence}
        return (evidence | self._detector.arrays()) | {
            "parameters": self.parameters,
            "scales": np.asarray(self._work.shared_step.scales),
            "values": np.array([self._start_value, self._visited_value]),
            "changed at": np.array([self._changed_at, self._own_changed_at], np.int64),
            "centring": self._centring.state(),
        }

    def _own_rows(self) -> RowArrays | None:
        return None if self._numbered else self._rows

    def _age(self, fleet_steps: int) -> int:
        """In decisions."""
        return max(0, fleet_steps - max(0, self._changed_at)) // self._hold

    def _follow_changes(self, fleet_steps: int, members: int) -> None:
        """Another node's change counts too, as does its coming or going: each moves the optimum."""
        shared, own = self.shared, self.progress.changes != self._changes
        age = fleet_steps - max(0, self._changed_at)
        heard = shared.heard_since_change < age // 2 - _STALE_ROUNDS * self._work.base_round
        here = own or 0 < self._members != members
        self._members = members
        if here or heard:
            self._changes = self.progress.changes
            self._changed_at = fleet_steps - (0 if here else shared.heard_since_change)
            self._work.restart(own)
        since = max(0, fleet_steps - self._changed_at)
        shared.since_change = _NEVER_CHANGED if self._changed_at < 0 else since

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


def _shared_vector(parameters: Floats, layout: LinearLayout, rule: Rule) -> SharedVector:
    sections = [
        Section(layout.shared_actor.end, -rule.bound, rule.bound, UNBOUNDED, bits=16),
        Section(layout.shared_critic.end, relative=1, summed=True),
        Section(layout.averages.end, relative=fairness.REACH, weight_power=1),
    ]
    if not rule.batched:  # Algorithm 1 mixes whatever is finite
        sections[1:] = [Section(layout.averages.end, reach=UNBOUNDED)]
    values = parameters[: layout.shared_size]
    return SharedVector(values, sections, layout.shared_actor.end, rule.temperature)


def _capacity(layout: LinearLayout) -> int:
    if layout.space.states:
        return _MEMORY_STEPS
    affordable = max(64, _MEMORY_BYTES // (12 * layout.row_entries))
    return min(_MEMORY_STEPS, 1 << affordable.bit_length() - 1)


def _clip(values: Floats, start: int, end: int, bound: float) -> None:
    for k in range(start, end):
        values[k] = max(min(values[k], bound), -bound)
