"""The neural learner, put together behind the `Learner` interface.

Acting and observing only touch the actor and the memory, so they are quick. Each step adds to a
backlog of updates, which `practise` works off one at a time. The networks compute in float32 on
their own copy of the shared vector, and the two are reconciled once a round.
"""

from collections.abc import Callable

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.errors import RunError
from dacnode.learning import fairness
from dacnode.learning.arrays import restore
from dacnode.learning.changes import ChangeDetector
from dacnode.learning.learner import UNKNOWN, USUAL, Learner
from dacnode.learning.neural.actor import NeuralActor
from dacnode.learning.neural.departures import Referee, Trials
from dacnode.learning.neural.events import has_events
from dacnode.learning.neural.exploration import Explorer
from dacnode.learning.neural.layout import NeuralLayout
from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.optimiser import Reconciler
from dacnode.learning.neural.perceptron import randomise
from dacnode.learning.neural.polarity import find_reversed
from dacnode.learning.neural.recollection import forget, recall, recollect
from dacnode.learning.neural.scales import InputScale
from dacnode.learning.neural.schedule import UPDATES_PER_ROUND, Schedule
from dacnode.learning.neural.trainer import BATCH, Trainer
from dacnode.learning.neural.workload import OVERLAP, Workload
from dacnode.learning.policy_file import PolicyFile, StoredNetwork
from dacnode.learning.progress import Progress
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.shared import UNBOUNDED, SharedVector
from dacnode.learning.space import Action, Observation
from dacnode.learning.tracking import Tracker
from dacnode.settings.learning import Learning

_MOST_BACKLOG = 20_000
_HEAD_START = 10_000
_CRITIC_FIRST = 1000  # updates for which an initial policy waits until it has a critic
_SAMPLE = 256
_STRETCH = 8
_RECOVERY = 10  # steps after a burst of exploration


class NeuralLearner(Learner):
    """Nodes with the same `fleet_seed` start from the same weights, as averaging them needs."""

    def __init__(
        self,
        settings: Learning,
        layout: NeuralLayout,
        seed: int,
        fleet_seed: int,
        round_steps: int | None = None,
        weighting: fairness.Weighting | None = None,
        initial: PolicyFile | None = None,
        watches: bool = False,
    ) -> None:
        """A learner that `watches` gets all its steps from another controller."""
        neural, code = settings.neural, layout.code
        assert neural is not None
        self.layout, self._settings, self._width = layout, settings, neural.width
        self.parameters = parameters = _first_parameters(layout, fleet_seed, initial)
        values, mixed = np.zeros(layout.shared_size), slice(layout.mixed_size)
        shared = SharedVector(values, layout.sections(neural.step), layout.shared_policy_size, 1.0)
        Learner.__init__(self, layout.space, shared, Progress())
        self.overlap, self.stretch = OVERLAP * settings.hold, _STRETCH
        self._reconciler = Reconciler(parameters[mixed], values[mixed], layout.first_positive)
        self._mixes = self._adoptions = 0

        self._random = RandomNumbers(seed)
        maskable = layout.space.actions if isinstance(layout.space.actions, int) else 0
        self.memory = Memory(layout.inputs, code.size, maskable, BATCH)
        self._scale = InputScale(parameters[layout.centres.span], parameters[layout.spreads.span])
        self._private = np.zeros(layout.private_inputs.size + layout.reversed.size, np.float32)
        self._actor = NeuralActor(
            layout.space, neural.width, parameters[layout.actor.span], self._scale, self._private
        )
        self._schedule = Schedule(settings, bool(code.heads), _HEAD_START * bool(initial), watches)
        self.trainer = Trainer(
            layout, parameters, self.memory, self._scale, self._schedule, self._random
        )
        if shared.whole_size > shared.brief_size:
            self.trainer.tracker = Tracker(shared)
        self._explorer = Explorer(self._actor, self._random, settings.behavior)
        self._referee = Referee(layout, parameters)
        self._trials = Trials(code, self._random, settings.hold)
        self._fairness = fairness.FairWeight(
            weighting, parameters[layout.averages.span], settings.weight
        )
        self._discounts = settings.discount if isinstance(settings.discount, list) else None
        self._fixed_round, self._weight = round_steps, settings.weight
        self._workload = Workload(shared, layout.actor_knows_node, _CRITIC_FIRST * bool(initial))
        self._on_policy, self._has_initial = False, initial is not None
        self._advised: Floats | None = None
        self._survey_at, self._value, self._eventful = 0, 0.0, False
        self._detector, self._changed_at, self._changes = ChangeDetector(), 0, 0
        self._since_burst = 0
        self._follow(0)

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        self._explorer.interrupt()
        self._trials.interrupt()
        self._remember(observation, forbidden)

    def act(self) -> Action:
        actor, explorer = self._actor, self._explorer
        self._take_up_shared()
        actor.look()
        explores = explorer.step(self._observation, self._forbidden)
        # Before there is a policy, the explorer is all that returns can be about.
        self._on_policy = not (explores and self.trainer.learning)
        if not explores:
            actor.choose(self._random)
        elif self._settings.behavior is None:
            self._since_burst = 0
        self.probability = explorer.chance(actor.chance()) if actor.code.heads else UNKNOWN
        return actor.action()

    def act_beside(self, advice: Action) -> Action:
        actor, trainer, code = self._actor, self.trainer, np.asarray(self._actor.chosen)
        self._take_up_shared()
        actor.look()
        actor.choose(None)
        own = code.copy()
        actor.adopt(advice)
        chosen = advised = self._advised = code.copy()
        boldness = trainer.boldness = self.boldness
        if boldness and trainer.learning and (own != advised).any():
            gain = self._referee.advantage(np.asarray(actor.standardised), own, advised)
            chosen = own if gain > trainer.margin() * (1.0 / boldness - 1) else advised
        code[:] = self._trials.vary(chosen, self._schedule.exploring, boldness, self._forbidden)
        self.probability = self._trials.chance if actor.code.heads else UNKNOWN
        return advice if (code == advised).all() else actor.action()

    def observe(
        self,
        action: Action,
        probability: float,
        reward: float,
        discount: float,
        observation: Observation,
        forbidden: bytes | None,
    ) -> None:
        if self._discounts is not None and discount == USUAL:
            discount = self.discount(observation)
        memory, actor = self.memory, self._actor
        actor.adopt(action)
        if self._schedule.advised:
            advised, self._advised = self._advised, None
            np.asarray(memory.advice)[memory.newest] = actor.chosen if advised is None else advised
        memory.add_outcome(actor.chosen, self._on_policy, reward, discount)
        self._on_policy = False
        self._remember(observation, forbidden)
        self._watch_for_change(reward, discount == 0)
        self._owe(1)

    def discount(self, observation: Observation) -> float:
        return self._schedule.discount if self._discounts is None else self._discounts[observation]

    def practise(self) -> bool:
        if self.backlog < 1:
            return False
        self._take_up_shared()
        if self._decisions() >= self._survey_at:
            self._survey()
            return True
        self.backlog -= 1
        trainer = self.trainer
        moves = not (self._settings.actor.frozen or self.resting)
        share = moves * self._workload.actor_share(trainer.updates, self._schedule.fleet_share)
        self.progress.count_error(trainer.update(self._weight, share))
        self._value += max(0.01, 1.0 / max(1, trainer.updates)) * (trainer.value - self._value)
        return True

    def round_steps(self, fleet_steps: int) -> int:
        usual = max(1, round(UPDATES_PER_ROUND / self._schedule.updates_per_step))
        return (self._fixed_round or usual) * self._settings.hold

    def end_round(self, turn: int, fleet_steps: int, members: int, pace: float) -> None:
        self._take_up_shared()
        if pace > 0 and self.trainer.updates:
            self._weight = self._fairness.weight(self._value, turn, pace)
        fleet_steps //= self._settings.hold
        if self._changes != self.progress.changes:
            self._changes, self._changed_at = self.progress.changes, fleet_steps
        missed = self._workload.missed_steps(self._decisions(), fleet_steps, self.trainer.updates)
        self._owe(missed * (pace > 0))
        self._workload.members = members if self.shared.whole_size else 1
        if not self.finite():
            steps = self.progress.steps
            raise RunError(f"the networks' weights are no longer finite after {steps} steps")
        self._reconcile(self._reconciler.merge)
        if self.trainer.tracker is not None:
            self.trainer.tracker.publish()
        self._follow(fleet_steps)

    def finite(self) -> bool:
        return bool(np.abs(self.parameters).max() <= UNBOUNDED)

    def value(self) -> float:
        return self._value

    def policy(self) -> PolicyFile:
        """The actor's recent average. One set of weights may be from a passing bad moment."""
        self._take_up_shared()
        scale = self._scale.centres.tolist(), self._scale.spreads.tolist()
        return PolicyFile(
            space=self.space,
            shared=self.parameters[self.layout.steady_actor.span].tolist(),
            private=self._private.tolist(),
            network=StoredNetwork(self._width, *scale),
        )

    def policy_table(self) -> Floats | None:
        space = self.space
        if space.states is None or not isinstance(space.actions, int):
            return None
        none_forbidden = np.zeros((space.states, space.actions), np.uint8)
        self._take_up_shared()
        steady = self.parameters[self.layout.steady_actor.span]
        actor = NeuralActor(space, self._width, steady, self._scale, self._private)
        return actor.table(none_forbidden)

    def arrays(self) -> dict[str, np.ndarray]:
        self._take_up_shared()
        return self._arrays() | recollect(self.memory, self._schedule.advised)

    def restore(self, saved: dict[str, bytes]) -> None:
        arrays = self._arrays()
        restore(arrays, saved)
        self._changed_at = int(arrays["changed at"])
        self._reconcile(self._reconciler.give)
        recall(self.memory, saved, self._schedule.advised)
        self._eventful = has_events(self.memory)
        self._workload.actor_waits = 0
        self._follow(self._decisions())

    def _watch_for_change(self, reward: float, terminates: bool) -> None:
        """The cost of exploring would hide a fall in the rewards."""
        self._since_burst += 1
        if self._since_burst > _RECOVERY and (since := self._detector.add(reward, terminates, 0)):
            forget(self.memory, min(since, self.memory.count), self._schedule.advised)
            self.trainer.follow_change()
            self.progress.changes += 1

    def _arrays(self) -> dict[str, np.ndarray]:
        return self._detector.arrays() | {
            "parameters": self.parameters,
            "potentials": self.shared.values[self.shared.brief_size :],
            "level shift": self.trainer.shift.state,
            "changed at": np.array(self._changed_at, np.int64),
        }

    def _decisions(self) -> int:
        """What the schedule calls steps."""
        return int(self.progress.steps) // self._settings.hold

    def _remember(self, observation: Observation, forbidden: bytes | None) -> None:
        self._observation, self._forbidden = observation, forbidden
        self._actor.see(observation, forbidden)
        self.memory.add_observation(self._actor.reading, forbidden)

    def _owe(self, steps: float) -> None:
        if self.memory.transitions >= BATCH:
            due = steps * (self._schedule.updates_per_step if self.trainer.learning else 1)
            self.backlog = min(_MOST_BACKLOG, self.backlog + due)

    def _take_up_shared(self) -> None:
        shared = self.shared
        if shared.adoptions != self._adoptions:
            self._reconcile(self._reconciler.take)
            self.trainer.forget_target()
        elif shared.mixes != self._mixes:
            self._reconcile(self._reconciler.merge)
        self._mixes, self._adoptions = shared.mixes, shared.adoptions

    def _reconcile(self, how: Callable[[], None]) -> None:
        """The shared vector has the critic's last layer in the rewards' unit, where it averages
        exactly. On each node's own scale, averaging would inflate it a little in every round."""
        scale = self.trainer.value_scale
        scale.to_rewards_unit()
        how()
        scale.from_rewards_unit(self.layout.shares_critic)

    def _follow(self, fleet_steps: int) -> None:
        layout, schedule, trainer = self.layout, self._schedule, self.trainer
        members = self._workload.members
        steps = fleet_steps, min(self._changed_at, fleet_steps)
        schedule.follow(self.progress, *steps, members, trainer.learning, self._eventful)
        self._explorer.plan(schedule.exploring, schedule.longest_burst)
        if layout.actor_knows_node:
            self._private[:] = self.parameters[layout.private_inputs.start : layout.reversed.end]
            self._actor.take_up_private()
        trainer.take_up_private()

    def _survey(self) -> None:
        """Brings the inputs' scale, and the wiring, up to date with the memory."""
        steps, layout, memory = self._decisions(), self.layout, self.memory
        self._survey_at = steps + max(1, min(200, steps // 16))
        self._eventful = self._eventful or has_events(memory)
        if self._settings.actor.frozen:
            return
        slots = memory.sample(self._random, _SAMPLE)
        unknown = not self._scale.spreads.any()
        fixed = self._has_initial and not self.trainer.learning
        share = 1.0 if unknown else 0.0 if fixed else self._schedule.scale_share
        self._scale.follow(np.asarray(memory.readings)[slots], share)
        if layout.responses.size and self._workload.members > 1:
            fleet = self.parameters[layout.responses.span].reshape(layout.reversed.size, -1)
            wrong = find_reversed(memory, slots, fleet)
            if wrong.any():
                flags = self.parameters[layout.reversed.span]
                flags[wrong] = 1 - flags[wrong]
                np.asarray(memory.actions)[: memory.count, wrong] *= -1
                if self._schedule.advised:
                    np.asarray(memory.advice)[: memory.count, wrong] *= -1
                self._private[layout.private_inputs.size :] = flags
                self._actor.take_up_private()


def _first_parameters(layout: NeuralLayout, seed: int, initial: PolicyFile | None) -> Singles:
    parameters, random = np.zeros(layout.size, np.float32), RandomNumbers(seed)
    for block, shapes in (layout.actor, layout.actor_shapes), (layout.critic, layout.critic_shapes):
        randomise(parameters[block.span], shapes, random)
    if initial is not None and initial.network is not None:
        parameters[layout.actor.span] = initial.shared
        parameters[layout.centres.span] = initial.network.centres
        parameters[layout.spreads.span] = initial.network.spreads
        parameters[layout.private_inputs.start : layout.reversed.end] = initial.private
    parameters[layout.steady_actor.span] = parameters[layout.actor.span]
    return parameters
