"""A room with a heater, for `thermostat.yaml`. Put your own sensor and relay in its place."""

import random


class Room:
    actions = 2  # heater off, heater on
    size = 1  # the observation is one number, the temperature, which needs no scaling

    def __init__(self, outside=5.0, wanted=20.0, seed=None):
        self.outside, self.wanted = outside, wanted
        self.random = random.Random(seed)
        self.temperature = 15.0

    def reset(self):
        """The first reading, and the first after a failure. Methods may also be `async`."""
        return [self.temperature]

    def step(self, action):
        """Applies the action, and returns the next reading and its reward."""
        too_hot = self.temperature > 26  # a safety rule overrides the policy
        heating = 0 if too_hot else action
        self.temperature += 0.05 * (self.outside - self.temperature) + 1.5 * heating
        self.temperature += self.random.gauss(0, 0.1)
        reward = -abs(self.temperature - self.wanted)
        if too_hot:
            return {"state": [self.temperature], "reward": reward, "action": 0, "forced": True}
        return [self.temperature], reward

    def close(self):
        """Called when the node ends: switch the heater off here."""
