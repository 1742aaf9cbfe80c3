"""Tables whose episodes get stuck, as one does whose end state loops to itself.

A node that fell into such a trap would never see the start again, and so never learn it.
"""

from dataclasses import replace

import numpy as np

from dacnode.tasks.model import Flags, Model

_STEPS_PER_STATE, _FEWEST_STEPS = 10, 100


def with_restarts(model: Model) -> Model:
    """A trap that pays nothing is terminal. Any other gives a time limit to a task with none."""
    possible = model.probability > 0
    onward = possible & ~model.terminates
    ways_out = model.start > 0
    ways_out[model.state[possible & model.terminates]] = True
    trapped = ~_leading_to(model, onward, ways_out)
    if not trapped[model.next_state[onward]].any():
        return model
    paying = np.zeros_like(trapped)
    paying[model.state[possible & (model.reward != 0)]] = True
    ends = trapped & ~_leading_to(model, onward, paying)
    terminates = model.terminates | ends[model.next_state]
    stuck = (trapped & ~ends)[model.next_state[onward]].any()
    limit = max(_FEWEST_STEPS, _STEPS_PER_STATE * len(trapped)) if stuck else None
    return replace(model, terminates=terminates, time_limit=model.time_limit or limit)


def _leading_to(model: Model, outcomes: Flags, goals: Flags) -> Flags:
    """The states from which some chain of these outcomes reaches one of `goals`."""
    order = np.argsort(model.next_state[outcomes], kind="stable")
    sources = model.state[outcomes][order].tolist()
    firsts = np.searchsorted(model.next_state[outcomes][order], np.arange(len(goals) + 1)).tolist()
    found, waiting = goals.tolist(), np.flatnonzero(goals).tolist()
    while waiting:
        state = waiting.pop()
        for source in sources[firsts[state] : firsts[state + 1]]:
            if not found[source]:
                found[source] = True
                waiting.append(source)
    return np.array(found)
