"""The neural learner, put together behind the `Learner` interface.

Acting and observing only touch the actor and the memory, so they are quick. Each step adds to a
backlog of updates, which `practise` works off one at a time. The networks compute in float32 on
their own copy of the shared vector, and the two are reconciled once a round.
"""

import math
from collections.abc import Callable

import numpy as np

from dacnode.basics import Floats, Singles
from dacnode.errors import RunError
from dacnode.learning import fairness
from dacnode.learning.learner import UNKNOWN, USUAL, Learner
from dacnode.learning.neural.actor import NeuralActor
from dacnode.learning.neural.events import has_events
from dacnode.learning.neural.exploration import Explorer
from dacnode.learning.neural.layout import NeuralLayout
from dacnode.learning.neural.memory import Memory
from dacnode.learning.neural.network import layers_of
from dacnode.learning.neural.optimiser import Reconciler
from dacnode.learning.neural.recollection import recall, recollect
from dacnode.learning.neural.scales import InputScale
from dacnode.learning.neural.schedule import UPDATES_PER_ROUND, Schedule
from dacnode.learning.neural.trainer import BATCH, Trainer
from dacnode.learning.neural.wiring import find_reversed
from dacnode.learning.policy_file import PolicyFile, StoredNetwork
from dacnode.learning.progress import Progress
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.shared import UNBOUNDED, SharedVector
from dacnode.learning.space import Action, Observation
from dacnode.settings.learning import Learning

_MOST_STEPS, _USUAL_BYTES, _FEWEST_STEPS, _MOST_BYTES = 100_000, 4_900_000, 15_000, 32_000_000
_MOST_BACKLOG = 20_000
_MOST_UPDATES_PER_OWN_STEP = 64
_OVERLAP = 32
_HEAD_START = 10_000
_CRITIC_FIRST = 1000  # updates for which an initial policy waits until it has a critic
_SAMPLE = 256
_ACTOR_EVERY = 2
_FLEET_STEP, _COMMON_STEP = 0.5, 0.1  # shares of the actor's step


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
    ) -> None:
        neural, code = settings.neural, layout.code
        assert neural is not None
        self.layout, self._settings, self._width = layout, settings, neural.width
        self.parameters = parameters = _first_parameters(layout, fleet_seed, initial)
        values = np.zeros(layout.shared_size)
        limits = [(layout.first_positive, -UNBOUNDED, UNBOUNDED), (len(values), 0.0, UNBOUNDED)]
        shared = SharedVector(values, limits, len(values), layout.shared_policy_size, 1.0)
        super().__init__(layout.space, shared, Progress())
        self.overlap = _OVERLAP
        self._reconciler = Reconciler(parameters[: len(values)], values, layout.first_positive)
        self._mixes = self._adoptions = self._moved_after = 0

        self._random = RandomNumbers(seed)
        maskable = layout.space.actions if isinstance(layout.space.actions, int) else 0
        capacity = _capacity(4 * (layout.inputs + code.size + 2) + maskable + 1)
        self.memory = Memory(capacity, layout.inputs, code.size, maskable, BATCH)
        self._scale = InputScale(parameters[layout.centres.span], parameters[layout.spreads.span])
        self._private = np.zeros(layout.private_inputs.size + layout.reversed.size, np.float32)
        self._actor = NeuralActor(
            layout.space, neural.width, parameters[layout.actor.span], self._scale, self._private
        )
        self._schedule = Schedule(settings, neural, bool(code.heads), _HEAD_START * bool(initial))
        self.trainer = Trainer(
            layout, parameters, self.memory, self._scale, self._schedule, self._random
        )
        self._explorer = Explorer(code, self._random, settings.behavior)
        self._fairness = fairness.FairWeight(
            weighting, parameters[layout.averages.span], settings.weight
        )
        self._discounts = settings.discount if isinstance(settings.discount, list) else None
        self._fixed_round, self._weight = round_steps, settings.weight
        self._actor_waits = _CRITIC_FIRST * bool(initial)
        self._on_policy, self._has_initial = False, initial is not None
        self._survey_at = self._most_behind = 0
        self._members, self._value, self._eventful = 1, 0.0, False
        self._follow(0)

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        self._explorer.interrupt()
        self._remember(observation, forbidden)

    def act(self) -> Action:
        actor, explorer = self._actor, self._explorer
        self._take_up_shared()
        actor.look(self._reading, self._forbidden)
        code = explorer.step(actor.standardised, self._observation, self._forbidden)
        # Before there is a policy, the explorer is all that returns can be about.
        self._on_policy = code is None or not self.trainer.learning
        if code is None:
            code = actor.choose(self._random)
        self.probability = explorer.chance(actor.chance_of(code)) if actor.code.heads else UNKNOWN
        return actor.action_of(code)

    def observe(
        self,
        action: Action,
        probability: float,
        reward: float,
        discount: float,
        observation: Observation,
        forbidden: bytes | None,
    ) -> None:
        if discount == USUAL and self._discounts is not None:
            discount = self._discounts[observation]
        self.memory.add_outcome(self._actor.code_of(action), self._on_policy, reward, discount)
        self._on_policy = False
        self._remember(observation, forbidden)
        self.progress.count_step(reward)
        self._owe(1)

    def practise(self) -> bool:
        if self.backlog < 1:
            return False
        self._take_up_shared()
        if self.progress.steps >= self._survey_at:
            self._survey()
            return True
        self.backlog -= 1
        trainer = self.trainer
        self.progress.count_error(trainer.update(self._weight, self._actor_share()))
        self._value += max(0.01, 1 / max(1, trainer.updates)) * (trainer.value - self._value)
        return True

    def round_steps(self, fleet_steps: int) -> int:
        return self._fixed_round or max(
            1, round(UPDATES_PER_ROUND / self._schedule.updates_per_step)
        )

    def end_round(self, turn: int, fleet_steps: int, members: int, pace: float) -> None:
        self._take_up_shared()
        if pace > 0 and self.trainer.updates:
            self._weight = self._fairness.weight(self._value, turn, pace)
        self._keep_pace(fleet_steps, pace > 0)
        self._members = members if self.shared.whole_size else 1
        if not self.finite():
            steps = self.progress.steps
            raise RunError(f"the networks' weights are no longer finite after {steps} steps")
        self._reconcile(self._reconciler.merge)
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
        return NeuralActor.load(self.policy()).table(none_forbidden)

    def snapshot(self) -> dict[str, bytes]:
        """With a sample of the memory, or else a few new steps would undo what it has learnt."""
        self._take_up_shared()
        return {"parameters": self.parameters.astype("<f4").tobytes()} | recollect(self.memory)

    def restore(self, arrays: dict[str, bytes]) -> None:
        self.parameters[:] = np.frombuffer(arrays["parameters"], "<f4")
        self._reconcile(self._reconciler.give)
        recall(self.memory, arrays)
        self._eventful = has_events(self.memory)
        self._actor_waits = 0
        self._follow(self.progress.steps)

    def _actor_share(self) -> float:
        """The share of a full step that the actor takes in the next update.

        In a fleet it is less, or a node would unlearn what only the others have seen. Nodes with
        one policy between them may also pull it different ways, and several steps in a round would
        take each to its own optimum, whatever its weight. So each takes one small step, from the
        weights that they have just mixed.
        """
        updates = self.trainer.updates
        if self._settings.actor.frozen or updates < self._actor_waits:
            return 0.0
        if self._members == 1:
            return float(updates % _ACTOR_EVERY == 0)
        if self.layout.actor_knows_node:
            return _FLEET_STEP * (updates % _ACTOR_EVERY == 0)
        if self.shared.mixes == self._moved_after:
            return 0.0
        self._moved_after = self.shared.mixes
        return _COMMON_STEP

    def _remember(self, observation: Observation, forbidden: bytes | None) -> None:
        self._observation, self._forbidden = observation, forbidden
        self._reading = self._actor.reading(observation)
        self.memory.add_observation(self._reading, forbidden)

    def _owe(self, steps: float) -> None:
        if self.memory.transitions >= BATCH:
            due = steps * (self._schedule.updates_per_step if self.trainer.learning else 1)
            self.backlog = min(_MOST_BACKLOG, self.backlog + due)

    def _keep_pace(self, fleet_steps: int, active: bool) -> None:
        """A slow node keeps pace from memory. Otherwise the faster ones' tasks would weigh more."""
        steps, updates = self.progress.steps, self.trainer.updates
        behind = fleet_steps - steps
        missed = min(_OVERLAP, behind - self._most_behind)
        self._most_behind = max(self._most_behind, behind)
        if active and missed > 0 and 0 < updates < _MOST_UPDATES_PER_OWN_STEP * steps:
            self._owe(missed)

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
        scale, layout = self.trainer.value_scale, self.layout
        scale.to_rewards_unit()
        how()
        scale.from_rewards_unit(layout.critic.start < layout.shared_size)

    def _follow(self, fleet_steps: int) -> None:
        layout, schedule, trainer = self.layout, self._schedule, self.trainer
        schedule.follow(self.progress, fleet_steps, self._members, trainer.learning, self._eventful)
        self._explorer.plan(schedule.exploring, schedule.longest_burst)
        if layout.actor_knows_node:
            self._private[:] = self.parameters[layout.private_inputs.start : layout.reversed.end]
            self._actor.take_up_private()
        trainer.take_up_private()

    def _survey(self) -> None:
        """Brings the inputs' scale, and the wiring, up to date with the memory."""
        steps, layout, memory = self.progress.steps, self.layout, self.memory
        self._survey_at = steps + max(1, min(200, steps // 16))
        self._eventful = self._eventful or has_events(memory)
        if self._settings.actor.frozen:
            return
        slots = memory.sample(self._random, _SAMPLE)
        unknown = not self._scale.spreads.any()
        fixed = self._has_initial and not self.trainer.learning
        share = 1.0 if unknown else 0.0 if fixed else self._schedule.scale_share
        self._scale.follow(np.asarray(memory.readings)[slots], share)
        if layout.responses.size and self._members > 1:
            fleet = self.parameters[layout.responses.span].reshape(layout.reversed.size, -1)
            wrong = find_reversed(memory, slots, fleet)
            if wrong.any():
                flags = self.parameters[layout.reversed.span]
                flags[wrong] = 1 - flags[wrong]
                np.asarray(memory.actions)[: memory.count, wrong] *= -1
                self._private[layout.private_inputs.size :] = flags
                self._actor.take_up_private()


def _capacity(entry_bytes: int) -> int:
    """The memory stays small, unless readings are so many that it would hold too few steps."""
    steps = max(_FEWEST_STEPS, _USUAL_BYTES // entry_bytes)
    return min(steps, _MOST_STEPS, _MOST_BYTES // entry_bytes)


def _first_parameters(layout: NeuralLayout, seed: int, initial: PolicyFile | None) -> Singles:
    """The last layers start at zero: a policy with no preference, and values with no noise."""
    parameters, random = np.zeros(layout.size, np.float32), RandomNumbers(seed)
    for block, shapes in (layout.actor, layout.actor_shapes), (layout.critic, layout.critic_shapes):
        for layer in layers_of(parameters[block.span], shapes)[:-1]:
            draws = np.fromiter(iter(random.uniform, None), float, layer.size)
            layer.flat[:] = (2 * draws - 1) / math.sqrt(len(layer))
    if initial is not None and initial.network is not None:
        parameters[layout.actor.span] = initial.shared
        parameters[layout.centres.span] = initial.network.centres
        parameters[layout.spreads.span] = initial.network.spreads
        parameters[layout.private_inputs.start : layout.reversed.end] = initial.private
    parameters[layout.steady_actor.span] = parameters[layout.actor.span]
    return parameters
