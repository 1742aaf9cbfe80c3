"""Draws steps from a finite model."""

import numpy as np

from dacnode.learning.linear.experience import Experience
from dacnode.learning.randomness import RandomNumbers
from dacnode.tasks.model import Model


class Sampler:
    def __init__(self, model: Model, stream: RandomNumbers) -> None:
        self.stream = stream
        self.actions = model.space.action_count
        pairs = model.state * self.actions + model.action
        possible = np.flatnonzero(model.probability > 0)
        order = possible[np.argsort(pairs[possible], kind="stable")]
        self.first_outcome = np.searchsorted(pairs[order], np.arange(model.allowed.size + 1))
        self.probability = model.probability[order]
        self.next_state = model.next_state[order].astype(np.int32)
        self.rewards = model.reward[order]
        self.terminates = model.terminates[order].astype(np.uint8)
        self.stops = model.stops.astype(np.uint8)
        self.start_states = np.flatnonzero(model.start).astype(np.int32)
        self.start_ladder = np.cumsum(model.start[model.start > 0])
        self.time_limit = model.time_limit or -1
        self.state = 0
        self.age = 0
        self.reward = 0.0
        self.terminated = False
        self.over = True

    def reset(self) -> None:
        drawn = self.stream.uniform()
        low = 0
        high = self.start_states.shape[0] - 1
        while low < high:
            middle = (low + high) // 2
            if drawn < self.start_ladder[middle]:
                high = middle
            else:
                low = middle + 1
        self.state = self.start_states[low]
        self.age = 0
        self.over = False

    def step(self, action: int) -> None:
        pair = self.state * self.actions + action
        outcome = self.first_outcome[pair]
        last = self.first_outcome[pair + 1] - 1
        left = self.stream.uniform()
        while outcome < last and left >= self.probability[outcome]:
            left -= self.probability[outcome]
            outcome += 1
        self.state = self.next_state[outcome]
        self.reward = self.rewards[outcome]
        self.terminated = self.terminates[outcome]
        self.age += 1
        self.over = self.terminated or self.stops[self.state] or self.age == self.time_limit

    def run(self, experience: Experience, count: int) -> None:
        """Takes `count` steps without leaving compiled code."""
        for _ in range(count):
            if self.over:
                self.reset()
                experience.begin(self.state, True)
            action = experience.choose()
            self.step(action)
            discount = 0.0 if self.terminated else experience.discount_at(self.state)
            experience.learn(action, experience.probability, self.reward, discount, self.state)
            if self.over:
                experience.end()
