"""A water tower with a variable-speed pump, and its level controller. A step is five minutes.

The readings are the level in metres, the demand in m³/h, the hour, and the price in €/kWh. The
action is the pump's speed. The reward is minus the euros spent on power, and on a level below 2 m.
"""

import math
import random

FULL_FLOW = 150.0  # m³/h
LIFT, FRICTION = 20.0, 15.0  # kW at full speed; friction grows with the cube of the speed
SHORTAGE = 10.0  # euros for each metre and hour


def level_controller(reading):
    """Half speed at 3.5 m, and faster the lower the level is."""
    return [0.5 + 0.4 * (3.5 - reading[0])]


class Tower:
    """`area` is in m², and `demand` is the daily mean in m³/h."""

    size = 4
    actions = {"low": 0.0, "high": 1.0}

    def __init__(self, area=120.0, demand=60.0, seed=None):
        self.area, self.mean_demand = area, demand
        self.noise = random.Random(seed)
        self.steps, self.level, self.surge = 0, 3.5, 0.0

    def reset(self):
        hour = self.steps % 288 / 12
        daily = 1 - 0.5 * math.cos(math.tau * (hour - 3) / 24)
        tariff = 0.10 if hour < 6 else 0.45 if 16 <= hour < 21 else 0.25
        return [self.level, self.mean_demand * daily * (1 + self.surge), hour, tariff]

    def step(self, action):
        _, demand, _, tariff = self.reset()
        speed = float(action[0])
        self.level += (FULL_FLOW * speed - demand) / self.area / 12
        self.level = min(6.0, max(0.0, self.level))
        self.surge = 0.9 * self.surge + self.noise.gauss(0, 0.04)
        self.steps += 1
        hourly = tariff * (LIFT * speed + FRICTION * speed**3) + SHORTAGE * max(0, 2 - self.level)
        return self.reset(), -hourly / 12
