"""A whole log in memory, for the jobs that go over it many times."""

from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dacnode.basics import Floats
from dacnode.errors import InputError
from dacnode.learning.observations import checked_mask, checked_observation
from dacnode.learning.space import Space, checked_action
from dacnode.tasks.log_format import Transition, read_log

MAX_NUMBERS = 200_000_000


@dataclass(frozen=True, eq=False)
class LogArrays:
    """Each array has a row per step. A mask is 1 where an action is forbidden."""

    states: np.ndarray
    actions: np.ndarray
    rewards: Floats
    next_states: np.ndarray
    masks: np.ndarray
    next_masks: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    """Also where the next row is of another episode, and this one did not terminate."""


def load_log(path: Path, space: Space) -> LogArrays:
    """Checks every row against `space`."""
    states, actions, rewards, next_states = (array("d") for _ in range(4))
    masks, next_masks, terminated, truncated = (bytearray() for _ in range(4))
    all_allowed = bytes(space.actions if isinstance(space.actions, int) else 0)
    episode = None
    for line, step in read_log(path):
        if not isinstance(step, Transition):
            continue
        try:
            states.frombytes(_numbers(checked_observation(space, step.state)))
            next_states.frombytes(_numbers(checked_observation(space, step.next_state)))
            actions.frombytes(_numbers(checked_action(space, step.action)))
            masks += checked_mask(space, step.mask) or all_allowed
            next_masks += checked_mask(space, step.next_mask, True) or all_allowed
            if len(states) > MAX_NUMBERS:
                raise InputError(f"here, a log may have at most {MAX_NUMBERS:,} readings")
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        if rewards and step.episode != episode and not terminated[-1]:
            truncated[-1] = 1
        episode = step.episode
        rewards.append(step.reward)
        terminated.append(step.terminated)
        truncated.append(step.truncated and not step.terminated)
    if not (count := len(rewards)):
        raise InputError(f"{path} has no transitions")
    shape = (space.actions, len(space.features)) if space.features else (space.size,)

    def observations(numbers: "array[float]") -> np.ndarray:
        flat = np.asarray(numbers)
        return flat.astype(int) if space.states else flat.reshape(count, *shape)

    taken = np.asarray(actions)
    return LogArrays(
        observations(states),
        taken.astype(int) if isinstance(space.actions, int) else taken.reshape(count, -1),
        np.asarray(rewards),
        observations(next_states),
        *(
            np.array(each, np.uint8).reshape(count, len(all_allowed))
            for each in (masks, next_masks)
        ),
        *(np.array(each, bool) for each in (terminated, truncated)),
    )


def _numbers(value: int | np.ndarray) -> bytes:
    return np.asarray(value, float).tobytes()
