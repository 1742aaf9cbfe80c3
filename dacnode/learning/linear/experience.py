"""Acts, keeps the recent past, and feeds live and replayed transitions to the update rule.

The memory is a ring with an entry per observation. Entry t and the row of entry t + 1 make a
transition. The last observation of an episode has no action.
"""

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.linear.centring import Centring
from dacnode.learning.linear.trace import Lane
from dacnode.learning.linear.update import Update
from dacnode.learning.randomness import RandomNumbers

_NO_ACTION = -1
_SMOOTHING = 0.01


class Experience:
    def __init__(
        self,
        update: Update,
        stream: RandomNumbers,
        capacity: int,
        negligible: float,
        behavior: Floats,
        exploration: float,
        discounts: Floats,
    ) -> None:
        """`capacity` is a power of two. `behavior` has no rows, one, or one per state."""
        self.update = update
        self.gibbs = update.gibbs
        self.stream = stream
        self.centring = Centring(self.gibbs)
        self.behavior = behavior
        self.exploration = exploration
        self.discounts = discounts
        self.live = Lane(len(self.gibbs.parameters), negligible)
        self.replayed = Lane(len(self.gibbs.parameters), negligible)
        self.behavior_chances = np.zeros(self.gibbs.actions)
        self.probability = 1.0

        self.wrap = capacity - 1
        self.rows = np.zeros(capacity, np.int32)
        self.firsts = np.zeros(capacity, np.uint8)
        self.taken = np.zeros(capacity, np.int32)
        self.outcomes = np.zeros((capacity, 3))  # behaviour probability, reward, discount
        self.head = -1  # positions count up forever, and are wrapped on use
        self.cursor = -1
        self.beginnings = np.zeros(capacity, np.int64)
        self.oldest_beginning = 0
        self.begun = 0

        self.steps = 0
        self.episodes = 0
        self.episode_steps = 0
        self.episode_reward = 0.0
        self.mean_length = 1.0
        self.mean_return = 0.0
        self.mean_squared_error = 0.0
        self.start_value = 0.0
        self.visited_value = 0.0

    def next_slot(self) -> int:
        """The row that a task without states should write its next observation to."""
        return (self.head + 1) & self.wrap

    def begin(self, row: int, first: bool) -> None:
        """Starts an episode, or with `first` false, picks one up after a gap."""
        self.live.discount = 0.0
        self._push(row, first)
        self.beginnings[self.begun & self.wrap] = self.head
        self.begun += 1
        if first:
            self.episode_steps = 0
            self.episode_reward = 0.0
            share = max(_SMOOTHING, 1.0 / (self.episodes + 1))
            self.start_value += share * (self.gibbs.value(row) - self.start_value)

    def end(self) -> None:
        self.episodes += 1
        share = max(_SMOOTHING, 1.0 / self.episodes)
        self.mean_return += share * (self.episode_reward - self.mean_return)
        self.mean_length += share * (self.episode_steps - self.mean_length)

    def evaluate(self) -> None:
        self.gibbs.evaluate(self.rows[self.head & self.wrap])

    def choose(self) -> int:
        """Draws from the behaviour policy, and leaves the action's chance in `probability`."""
        gibbs = self.gibbs
        row = self.rows[self.head & self.wrap]
        gibbs.evaluate(row)
        allowed = 0
        for action in range(gibbs.actions):
            allowed += 0 if gibbs.forbidden[row, action] else 1
        floor = self.exploration / allowed
        total = 0.0
        for action in range(gibbs.actions):
            if gibbs.forbidden[row, action]:
                chance = 0.0
            elif self.behavior.shape[0] == 0:
                chance = (1.0 - self.exploration) * gibbs.chances[action] + floor
            else:
                chance = self.behavior[row if self.behavior.shape[0] > 1 else 0, action]
            self.behavior_chances[action] = chance
            total += chance
        left = self.stream.uniform() * total
        chosen = 0
        for action in range(gibbs.actions):
            if self.behavior_chances[action] > 0.0 and left >= 0.0:
                chosen = action
                left -= self.behavior_chances[action]
        self.probability = self.behavior_chances[chosen] / total
        return chosen

    def discount_at(self, row: int) -> float:
        return self.discounts[row if self.discounts.shape[0] > 1 else 0]  # type: ignore[no-any-return]

    def learn(
        self, action: int, probability: float, reward: float, discount: float, next_row: int
    ) -> None:
        """One live step. Call `choose` or `evaluate` first, with no change of policy since."""
        slot = self.head & self.wrap
        self.taken[slot] = action
        self.outcomes[slot, 0] = probability
        self.outcomes[slot, 1] = reward
        self.outcomes[slot, 2] = discount
        self._push(next_row, False)
        error = self._step(self.live, self.head - 1)
        if self.gibbs.offset_at >= 0:
            self.centring.follow(self.steps, reward, discount, min(self.live.ratio, 1.0) * error)
        self.steps += 1
        self.episode_steps += 1
        self.episode_reward += reward
        self.mean_squared_error += _SMOOTHING * (error * error - self.mean_squared_error)
        if self.steps & 7 == 0:  # a sample will do, and spares the other steps a dot product
            value = self.gibbs.value(self.rows[slot])
            self.visited_value += _SMOOTHING * (value - self.visited_value)

    def replay(self, count: int) -> None:
        """Learns again from `count` entries of whole, randomly chosen episodes."""
        oldest = max(0, self.head - self.wrap + 1)
        if oldest >= self.head:
            return
        for _ in range(count):
            if not oldest <= self.cursor < self.head:
                self._rewind(oldest)
            slot = self.cursor & self.wrap
            if self.taken[slot] == _NO_ACTION:
                self.cursor = -1
            else:
                self.gibbs.evaluate(self.rows[slot])
                self._step(self.replayed, self.cursor)
                self.cursor += 1

    def _rewind(self, oldest: int) -> None:
        self.replayed.discount = 0.0
        self.oldest_beginning = max(self.oldest_beginning, self.begun - self.wrap)
        while (
            self.oldest_beginning < self.begun
            and self.beginnings[self.oldest_beginning & self.wrap] < oldest
        ):
            self.oldest_beginning += 1
        whole = self.begun - self.oldest_beginning
        # Once the ring has wrapped, the episode that lost its beginning is a choice too.
        choice = int(self.stream.uniform() * (whole + (oldest > 0)))
        if choice == whole:
            self.cursor = oldest
        else:
            self.cursor = self.beginnings[(self.oldest_beginning + choice) & self.wrap]

    def _push(self, row: int, first: bool) -> None:
        self.head += 1
        slot = self.head & self.wrap
        self.rows[slot] = row
        self.firsts[slot] = first
        self.taken[slot] = _NO_ACTION

    def _step(self, lane: Lane, position: int) -> float:
        slot = position & self.wrap
        return self.update.step(
            lane,
            self.firsts[slot],
            self.rows[slot],
            self.taken[slot],
            self.outcomes[slot, 0],
            self.outcomes[slot, 1],
            self.outcomes[slot, 2],
            self.rows[(position + 1) & self.wrap],
        )
