"""Small Gymnasium environments and plant classes whose best policy is known."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class Tank(gym.Env):
    """A pump adds 40 litres a step, and 20 always drain. The level should be 1,000.

    The best policy scores about −1,100 an episode, and coin flips about −4,000.
    """

    def __init__(self, bound=np.inf, idle_sensors=0, unit=1.0, offset=0.0, stray=None):
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.Box(-bound, bound, (1 + idle_sensors,), np.float64)
        self.idle = [230.0, 50.0, 0.0, 101_325.0, -7.0, 1e-6, 12.0, 3.0][:idle_sensors]
        self.unit, self.offset, self.stray, self.steps = unit, offset, stray, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.level, self.age = self.np_random.uniform(800, 1200), 0
        return np.array([self.level, *self.idle]), {}

    def step(self, action):
        self.level = min(1300, max(700, self.level + 40 * action - 20))
        self.age, self.steps = self.age + 1, self.steps + 1
        strays = self.stray if self.steps == 150 else None
        seen = np.array([1e9 if strays == "reading" else self.level, *self.idle])
        reward = -1e9 if strays == "reward" else -abs(self.level - 1000)
        return seen, self.unit * reward + self.offset, False, self.age >= 40, {}


class Aim(gym.Env):
    """One step. Each of two actions, in units of its own, should be what the dials ask for."""

    observation_space = spaces.Dict(
        {"dial": spaces.Box(0, 1, (1,)), "side": spaces.Discrete(2, start=5)}
    )
    action_space = spaces.Box(np.float32([[100, -1]]), np.float32([[300, 1]]))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = {
            "dial": np.float32([self.np_random.random()]),
            "side": self.np_random.integers(5, 7),
        }
        return self.seen, {}

    @staticmethod
    def best(seen):
        return np.array([[150 + 100 * seen["dial"][0], seen["side"] - 5.5]])

    def step(self, action):
        assert self.action_space.contains(action)
        return (
            self.seen,
            -float((((action - self.best(self.seen)) / [100, 1]) ** 2).sum()),
            True,
            False,
            {},
        )


class Gears(gym.Env):
    """One step. Each of three choices pays 1 if it suits the reading."""

    observation_space = spaces.Box(0, 3, (1,))
    action_space = spaces.MultiDiscrete([3, 9, 4], start=[-1, 0, 10])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = np.float32([self.np_random.integers(3)])
        return self.seen, {}

    @staticmethod
    def best(seen):
        return [seen[0] - 1, 8 - 3 * seen[0], 12]

    def step(self, action):
        assert self.action_space.contains(action)
        return self.seen, float(sum(action == self.best(self.seen))), True, False, {}


class Odd(gym.Env):
    """Counts from −1, pays in an array, and allows nothing once it has been cut short."""

    observation_space, action_space = spaces.Discrete(2, start=-1), spaces.Discrete(3, start=-1)

    def reset(self, *, seed=None, options=None):
        return -1, {}

    def step(self, action):
        return 0, np.array([float(action == -1)]), False, True, {"action_mask": [0, 0, 0]}


class Worded(Tank):
    def __init__(self):
        super().__init__()
        self.observation_space = spaces.Dict(
            {"level": self.observation_space, "note": spaces.Text(9)}
        )

    def reset(self, **options):
        return {"level": super().reset(**options)[0], "note": "full"}, {}

    def step(self, action):
        level, *rest = super().step(action)
        return {"level": level, "note": "full"}, *rest


class Patience(gym.Env):
    """Action 0 pays 1 at once. Action 1 pays 2, but only after 30 more steps."""

    observation_space, action_space = spaces.Box(0, 31, (1,)), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.age = 0
        return np.float32([0]), {}

    def step(self, action):
        self.age += 1
        hasty, over = self.age == 1 and action == 0, self.age > 30
        return np.float32([self.age]), hasty + 2.0 * over, bool(hasty or over), False, {}


class Valve:
    """A plant class that never ends. The flow should be half of the pressure, which wanders."""

    size, actions = 1, {"low": 0, "high": 500}

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)

    def reset(self):
        self.pressure = self.random.uniform(200, 800)
        return [self.pressure]

    def step(self, action):
        reward = -abs(action[0] - self.pressure / 2)
        return self.reset(), reward


class Switches(Valve):
    """The first switch should be on at high pressure, and the second in its middle position."""

    actions = (2, 3)

    def step(self, action):
        reward = float(action[0] == (self.pressure > 500)) + float(action[1] == 1)
        return self.reset(), reward


class Vote:
    """One step, in which each action has its own reward."""

    size, actions = 1, 2

    def __init__(self, rewards):
        self.rewards = rewards

    def reset(self):
        return [1.0]

    def step(self, action):
        return [1.0], self.rewards[action], True


class Meters:
    """Readings in very different units, and a reward that depends on them and on the action."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)

    def reset(self):
        self.seen = self.random.normal([20, 3000, 0], [2, 1000, 0.01])
        return self.seen

    def step(self, action):
        wanted = (self.seen[0] > 20) + (self.seen[1] > 3000)
        return self.reset(), -abs(float(np.sum(action)) - wanted)


class Offers(Meters):
    """A row of two features for each of three actions."""

    def reset(self):
        self.seen = self.random.normal(size=(3, 2))
        return self.seen

    def step(self, action):
        reward = self.seen[action] @ [1, -0.5]
        return self.reset(), float(reward)


class Boiler:
    """Water loses heat in proportion to its temperature, and below 58 °C it is too cold.

    It reads °C and mains volts. `fault` is two steps, and what the volts read between them.
    """

    actions, size = 2, 2
    latest = None

    def __init__(self, fault=(0, 0, None), pace=1, seed=0):
        self.random, self.fault, self.pace = np.random.default_rng(seed), fault, pace
        self.degrees, self.readings, self.applied = 66.0, [], []
        Boiler.latest = self

    def reset(self):
        first, end, shown = self.fault
        volts = shown if first <= len(self.applied) < end else self.random.normal(230, 2)
        self.seen = [self.degrees, volts]
        return self.seen

    def step(self, action):
        self.readings.append(self.seen)
        self.applied.append(action)
        change = 2 * action - 0.04 * (self.degrees - 45) + self.random.normal(0, 0.1)
        self.degrees += self.pace * change
        return self.reset(), -action - max(0, 58 - self.degrees)


def boiler_rule(reading):
    """Safe, but hotter than it need be."""
    return int(reading[0] < 66)


def balance(seen):
    return int(seen @ [0.05, 0.1, 1, 0.5] > 0)


def always_0(observation):
    return 0


def broken_rule(observation):
    return 1 // 0


class Lottery:
    """Action 0 pays 1. Action 1 pays 2,000 once in 500 times, and so is four times as good."""

    states, actions = 1, 2

    def __init__(self, seed):
        self.draw = np.random.default_rng(seed)

    def reset(self):
        return 0

    def step(self, action):
        return 0, 2000.0 * (self.draw.random() < 0.002) if action else 1.0


class Shuttle:
    """It drives to and fro, and only ever sees one of the states."""

    states, actions = 3, 2

    def __init__(self, state, start=0.0, speed=0.0, turn=1e9):
        self.state, self.start, self.speed, self.turn, self.steps = state, start, speed, turn, 0

    def reset(self):
        return self.state

    def step(self, action):
        self.steps += 1
        driven = self.speed * self.steps / 20
        x = self.start + self.turn - abs(driven % (2 * self.turn) - self.turn)
        return {"state": self.state, "reward": float(action), "position": [x, 0]}
