"""All that a node needs to resume. Traces and the replay memory start afresh."""

from typing import Annotated, Any

import msgspec
import numpy as np

from dacnode.basics import digest
from dacnode.consensus.wire import Tally
from dacnode.learning.linear.layout import canonical
from dacnode.learning.linear.learner import Learner
from dacnode.learning.observations import MASKED
from dacnode.topology.topology import Topology

_MEANS = "mean_length", "mean_return", "mean_squared_error", "start_value", "visited_value"


class Run(msgspec.Struct, frozen=True):
    """What must be the same for a snapshot to be resumed. The field names go into the refusal."""

    node: str
    seed: int
    algorithm: str
    objective: str
    task: int
    feature_layout: int


class Snapshot(msgspec.Struct, frozen=True, kw_only=True):
    run: Run
    steps: Tally
    episodes: Tally
    rounds: Tally
    turn: Tally
    clock: Tally
    seconds: Annotated[float, msgspec.Meta(ge=0, le=1e15)]
    settled: bool
    limits: tuple[int | None, float | None]
    means: tuple[float, float, float, float, float]
    parameters: bytes
    masks: bytes


def describe_run(topology: Topology, name: str) -> Run:
    plan, fleet = topology.plan(name), topology.fleet
    layout, actor, critic = plan.layout, plan.settings.actor, plan.settings.critic
    features = map(canonical, (actor.features, critic.features, critic.private_features))
    sharing = layout.shared_at.astype("<i8").tobytes(), layout.private_at.astype("<i8").tobytes()
    return Run(
        name,
        fleet.seed,
        fleet.algorithm,
        fleet.objective,
        digest(plan.task.fingerprint, plan.settings.discount),
        digest(
            msgspec.json.encode(layout.space),
            layout.size,
            layout.shared_size,
            plan.rule.temperature,
            *features,
            *sharing,
        ),
    )


def take_snapshot(learner: Learner, **node_state: Any) -> Snapshot:
    experience = learner.experience
    finite = learner.layout.space.states is not None
    return Snapshot(
        steps=int(experience.steps),
        episodes=int(experience.episodes),
        means=tuple(float(getattr(experience, name)) for name in _MEANS),  # type: ignore[arg-type]
        parameters=learner.parameters.astype("<f8").tobytes(),
        masks=np.packbits(learner.rows.forbidden & MASKED).tobytes() if finite else b"",
        **node_state,
    )


def restore_learner(snapshot: Snapshot, learner: Learner) -> None:
    experience, forbidden = learner.experience, learner.rows.forbidden
    learner.parameters[:] = np.frombuffer(snapshot.parameters, "<f8")
    learner.vectors.project()  # the bound may have been lowered since
    if snapshot.masks:
        forbidden.flat[:] = np.unpackbits(
            np.frombuffer(snapshot.masks, np.uint8), count=forbidden.size
        )
    experience.steps, experience.episodes = snapshot.steps, snapshot.episodes
    for name, value in zip(_MEANS, snapshot.means, strict=True):
        setattr(experience, name, value)
