"""A learnt policy by itself: saved, loaded, used frozen, or made the start of a new run."""

import os
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.linear.layout import Layout, canonical
from dacnode.learning.observations import MASKED, Mask, RowWriter
from dacnode.learning.space import Observation, Space
from dacnode.settings.learning import Actor, Critic


class PolicyFile(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal["dacnode-policy"]
    version: Literal[1]
    space: Space
    actor: Actor
    shared: list[float]
    private: list[float]
    masked: list[int]
    """For a finite task: state × actions + action, for each action that a mask forbids."""


class Policy:
    def __init__(self, stored: PolicyFile) -> None:
        self.stored = stored
        self.space = stored.space
        self._temperature = stored.actor.temperature or 1.0
        self._layout = layout = Layout(
            self.space, stored.actor, Critic(features=stored.actor.features)
        )
        self._parameters = np.zeros(layout.size)
        self._parameters[layout.shared_actor.span] = stored.shared
        self._parameters[layout.private_actor.span] = stored.private
        self._gibbs = layout.gibbs(self._parameters, 1, self._temperature)
        self._writer = RowWriter(layout, self._gibbs)
        self._writer.arrays.forbidden.flat[stored.masked] = MASKED
        self._masks = self._writer.arrays.forbidden.copy()
        self._random = np.random.default_rng()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Policy":
        """Reads a policy file, or the `policy.json` in a node's folder."""
        file = Path(path, "policy.json") if Path(path).is_dir() else Path(path)
        try:
            return cls(msgspec.json.decode(file.read_text("utf-8-sig"), type=PolicyFile))
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}") from None
        except (ValueError, IndexError, RecursionError) as error:
            raise InputError(f"{file} is not a version 1 dacnode policy: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(msgspec.json.encode(self.stored))

    def shared_only(self) -> "Policy":
        """The policy without its private part, to carry to another task."""
        return Policy(replace(self.stored, private=[0.0] * len(self.stored.private)))

    def probabilities(self, observation: Observation, mask: Mask = None) -> Floats:
        row = self._writer.write(observation, mask, 0)
        self._gibbs.evaluate(row)
        self._writer.arrays.forbidden[row] = self._masks[row]
        return np.array(self._gibbs.chances)

    def act(
        self,
        observation: Observation,
        mask: Mask = None,
        *,
        greedy: bool = False,
        random: "np.random.Generator | None" = None,
    ) -> int:
        chances = self.probabilities(observation, mask)
        if greedy:
            return int(chances.argmax())
        return int((random or self._random).choice(len(chances), p=chances))

    def table(self) -> Floats:
        """A row of probabilities per state."""
        if self.space.states is None:
            raise InputError("only a task with numbered states has a policy table")
        table = np.empty((self.space.states, self.space.action_count))
        self._gibbs.table(table)
        return table

    def weights_for(self, layout: Layout, actor: Actor, temperature: float) -> Floats:
        """This policy as parameters of another layout, which may share differently."""
        own = self._layout
        if _meaning(own, self.stored.actor) != _meaning(layout, actor):
            raise InputError(
                "the policy has other observations, actions or features than this node"
            )
        columns = np.arange(own.weights_per_feature)
        scaled = self._parameters * temperature / self._temperature
        shared, private = (
            np.where(at[:, None] >= 0, scaled[at[:, None] + columns], 0)
            for at in (own.shared_at, own.private_at)
        )
        split = (own.shared_at >= 0) & (own.private_at >= 0)
        splits = (layout.shared_at >= 0) & (layout.private_at >= 0)
        kept = (split & splits & (own.correction == layout.correction))[:, None]
        whole = np.where((split & (not own.correction))[:, None], shared, shared + private)
        corrects = (splits & layout.correction)[:, None]
        parameters = np.zeros(layout.size)
        for at, weights in (
            (layout.shared_at, np.where(kept, shared, whole)),
            (layout.private_at, np.where(kept, private, np.where(corrects, 0, whole))),
        ):
            parameters[at[at >= 0, None] + columns] = weights[at >= 0]
        return parameters


def _meaning(layout: Layout, actor: Actor) -> tuple[object, ...]:
    space = replace(layout.space, actions=layout.weights_per_feature, first_state=0)
    return space, canonical(actor.features)
