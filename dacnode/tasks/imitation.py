"""A policy that acts as the controller behind a log did."""

from pathlib import Path

import numpy as np

from dacnode.errors import InputError
from dacnode.learning.neural.cloning import clone
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Space
from dacnode.tasks.log_arrays import load_log

_CERTAINTY = 20.0  # a logit's lead


def imitate_log(path: Path, space: Space, seed: int) -> Policy:
    if space.features is not None:
        raise InputError("only a task with readings or numbered states can imitate a log")
    log = load_log(path, space)
    if space.states is None or not isinstance(space.actions, int):
        return Policy(clone(space, log.states, log.actions, log.masks, seed))
    counts = np.zeros((space.states, space.actions))
    np.add.at(counts, (log.states, log.actions), 1)
    counts += counts.sum(0) / (counts.sum() + 1)  # where the log never was, its commonest action
    logits = _CERTAINTY * (counts == counts.max(1, keepdims=True))
    return Policy(PolicyFile(space=space, shared=logits.ravel().tolist(), private=[]))
