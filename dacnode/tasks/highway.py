"""The paper's highway: 15 states, where staying is cheap but jams more the further one gets."""

import numpy as np

from dacnode.errors import SettingError
from dacnode.learning.space import Space
from dacnode.settings.tasks import Highway
from dacnode.tasks.model import Model

STATES = 15
_STAY, _EXIT = 0, 1


def highway_model(settings: Highway) -> Model:
    if settings.start >= settings.stop:
        raise SettingError(f"must come before stop, which is {settings.stop}", "start")
    goal = STATES - 1
    outcomes = []
    for state in range(goal):
        moves = (
            (_STAY, state + 1, 1 / (state + 1), -1.0),
            (
                _EXIT,
                min(state + settings.exit_jump, goal),
                1 - settings.exit_stuck,
                settings.exit_reward,
            ),
        )
        for action, ahead, chance, reward in moves:
            outcomes += [
                (state, action, ahead, chance, reward),
                (state, action, state, 1 - chance, reward),
            ]
    state_, action_, next_state, probability, rewards = map(np.array, zip(*outcomes, strict=True))
    states = np.arange(STATES)
    return Model(
        state_,
        action_,
        next_state,
        probability,
        rewards.astype(float),
        terminates=next_state == goal,
        space=Space(actions=2, states=STATES, first_state=1),
        start=(states == settings.start - 1).astype(float),
        allowed=np.ones((STATES, 2), bool),
        stops=states >= settings.stop - 1,
        scored=(states < goal) / goal,
    )
