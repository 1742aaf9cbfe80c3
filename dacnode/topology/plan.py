"""One node's settings, checked against its task, and the learner that follows from them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import msgspec
import numpy as np

from dacnode.basics import Floats, digest
from dacnode.learning.fairness import Weighting
from dacnode.learning.learner import Learner
from dacnode.learning.linear.layout import LinearLayout, canonical
from dacnode.learning.linear.learner import LinearLearner
from dacnode.learning.linear.rule import Rule
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.supervision.safeguards import Safeguards
from dacnode.settings.fleet import FleetSettings, NodeSettings
from dacnode.settings.learning import Neural
from dacnode.settings.tasks import Log
from dacnode.tasks.task import Task

if TYPE_CHECKING:
    from dacnode.learning.neural.layout import NeuralLayout


@dataclass(frozen=True, eq=False)
class Plan(ABC):
    """`settings` have their defaults filled in. `rule` has the learner's constants."""

    settings: NodeSettings
    task: Task
    layout: LinearLayout | NeuralLayout
    rule: Rule | Neural
    warnings: tuple[str, ...]
    safeguards: Safeguards
    wire: ClassVar[str]
    """The precision that values are sent in, unless `network.wire` says otherwise."""

    @property
    def watches(self) -> bool:
        """Whether all its steps are another controller's."""
        env = self.settings.env
        return isinstance(env, Log) or getattr(env, "mode", None) == "shadow"

    @property
    def shared_identity(self) -> int:
        """Neighbours must have the same."""
        names = self.task.names
        telling = self.layout.shared_policy_size and (names.inputs or names.actions)
        return digest(self.layout.fingerprint, names.keys()) if telling else self.layout.fingerprint

    @abstractmethod
    def learner(self, fleet: FleetSettings, seed: int, weighting: Weighting | None) -> Learner: ...

    @abstractmethod
    def meaning(self) -> int:
        """Equal for two plans when one can resume from the other's parameters."""

    @abstractmethod
    def actor_step(self) -> object:
        """Neighbours must have the same."""


@dataclass(frozen=True, eq=False)
class LinearPlan(Plan):
    """For the paper's learner."""

    layout: LinearLayout
    rule: Rule
    initial: Floats | None
    wire = "float64"

    def learner(
        self, fleet: FleetSettings, seed: int, weighting: Weighting | None = None
    ) -> LinearLearner:
        learner = LinearLearner(
            self.settings, self.layout, self.rule, seed, fleet.network.round_steps, weighting
        )
        if self.initial is not None:
            learner.parameters[:] = self.initial
        if self.task.model is not None:
            np.asarray(learner.state_actions.offered)[:] = self.task.model.allowed
        return learner

    def meaning(self) -> int:
        layout, actor, critic = self.layout, self.settings.actor, self.settings.critic
        return digest(
            msgspec.json.encode(layout.space),
            layout.size,
            layout.shared_size,
            self.rule.temperature,
            *map(canonical, (actor.features, critic.features, critic.private_features)),
            *(at.astype("<i8").tobytes() for at in (layout.shared_at, layout.private_at)),
        )

    def actor_step(self) -> object:
        return self.rule.actor_step, self.rule.actor_taper


@dataclass(frozen=True, eq=False)
class NeuralPlan(Plan):
    """For the neural learner."""

    layout: NeuralLayout
    rule: Neural
    initial: PolicyFile | None
    wire = "float32"

    def learner(
        self, fleet: FleetSettings, seed: int, weighting: Weighting | None = None
    ) -> Learner:
        from dacnode.learning.neural.learner import NeuralLearner

        shared = digest(fleet.seed, "weights"), fleet.network.round_steps, weighting
        return NeuralLearner(self.settings, self.layout, seed, *shared, self.initial, self.watches)

    def meaning(self) -> int:
        return self.layout.identity

    def actor_step(self) -> object:
        return self.rule.step, self.rule.updates
