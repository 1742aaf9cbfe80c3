"""What a task with numbered states has shown of each state's actions.

None of it replaces a step's own mask. It says what a saved policy does when it is given no mask,
and which actions cannot be judged because the controller being watched has never tried them.
"""

import numpy as np


class StateActions:
    """`offered` and `untried` have a row per state and a column per action."""

    def __init__(self, states: int, actions: int) -> None:
        self.offered = np.zeros((states, actions), np.uint8)
        self.untried = np.zeros((states, actions), np.uint8)

    def offer(self, state: int, forbidden: bytes | None) -> None:
        for action in range(self.offered.shape[1]):
            if forbidden is None or not forbidden[action]:
                self.offered[state, action] = 1

    def never_offered(self) -> np.ndarray:
        """The actions that every visit to a state has masked."""
        offered = np.asarray(self.offered, bool)
        return np.asarray(~offered & offered.any(1, keepdims=True))
