"""Runs a built-in or Gymnasium task as a node's plant."""

import numpy as np

from dacnode.basics import digest
from dacnode.errors import InputError, RunError, SettingError, describe_failure
from dacnode.learning.observations import Mask
from dacnode.learning.space import (
    Action,
    Observation,
    checked_action,
    describe_space,
    random_action,
)
from dacnode.plant.client import Plant
from dacnode.plant.metronome import Metronome
from dacnode.settings.plants import Mqtt
from dacnode.tasks.external import served_task
from dacnode.topology.topology import Topology


class ServedTask:
    """Where the node gives no action, its `behavior` does, or else a uniform choice."""

    def __init__(self, topology: Topology, name: str) -> None:
        plan = topology.plan(name)
        self.name, self.steps = name, 0
        settings = plan.settings
        self._metronome = Metronome(settings.rate)
        if not isinstance(settings.env, Mqtt) or settings.env.plant is None:
            raise InputError(
                f"{topology.source}: node {name} has nothing to serve. It needs an `env` such as "
                "{kind: mqtt, plant: {kind: highway}}"
            )
        self._shadow, self._deadline = settings.env.mode == "shadow", settings.env.deadline
        try:
            task = served_task(settings.env, topology.folder, topology.fleet)
        except SettingError as error:
            raise InputError(f"{topology.source}: node {name}: {error.under('env')}") from None
        declared, found = describe_space(plan.task.space), describe_space(task.space)
        if declared != found:
            cause = f"declares {declared}, but its plant has {found}"
            raise InputError(f"{topology.source}: node {name} {cause}")
        assert task.environment is not None
        seed = digest(topology.fleet.seed, name, "plant")
        self._environment, self._random = task.environment(seed), np.random.default_rng(seed)
        self._behavior = None if settings.behavior is None else np.atleast_2d(settings.behavior)
        self._space = task.space

    async def run(self, plant: Plant) -> None:
        """Until the node is done."""
        await plant.ready(self.name)
        try:
            while await self._episode(plant):
                pass
        except InputError, RunError:
            raise
        except Exception as error:  # the environment may be the user's own code
            cause = describe_failure(error)
            raise RunError(f"node {self.name}'s task failed: {cause}") from error

    async def _episode(self, plant: Plant) -> bool:
        state, mask = self._environment.reset()
        reply = await plant.observe(self.name, state, mask=mask, deadline=self._deadline)
        terminated = truncated = False
        while not (reply.done or terminated or truncated):
            action, chance = reply.action, None
            if action is None:
                action, chance = self._own_choice(state, mask)
            await self._metronome.wait()
            state, mask, reward, terminated, truncated = self._environment.step(
                checked_action(self._space, action)
            )
            self.steps += 1
            reply = await plant.observe(
                self.name,
                state,
                np.asarray(reward).item(),
                mask=mask,
                terminated=terminated,
                truncated=truncated,
                action=action,
                probability=chance if self._shadow else None,
                deadline=self._deadline,
            )
        return not reply.done

    def _own_choice(self, state: Observation, mask: Mask) -> tuple[Action, float | None]:
        if not isinstance(self._space.actions, int):
            return random_action(self._space, self._random), None
        behavior = np.ones((1, self._space.actions)) if self._behavior is None else self._behavior
        chances = behavior[state if len(behavior) > 1 else 0]
        chances = chances * (1 if mask is None else np.asarray(mask, bool))
        chances /= chances.sum()
        action = int(self._random.choice(len(chances), p=chances))
        return action, float(chances[action])
