"""What a node has done so far, and how well."""

_SMOOTHING = 0.01
_RECENT = 5.0  # reward per step is a mean over about the last fifth of the steps
_SLOWEST = 1e-4


class Progress:
    """Counts steps and episodes, and keeps running means of rewards and errors."""

    def __init__(self) -> None:
        self.steps = 0
        self.episodes = 0
        self.changes = 0
        """How often the task has seemed to change."""
        self.episode_steps = 0
        self.episode_reward = 0.0
        self.mean_length = 1.0
        self.mean_return = 0.0
        self.mean_reward = 0.0
        self.mean_squared_error = 0.0

    def begin_episode(self) -> None:
        self.episode_steps = 0
        self.episode_reward = 0.0

    def count_step(self, reward: float) -> None:
        self.episode_steps += 1
        self.episode_reward += reward
        self.mean_reward += max(_SLOWEST, _RECENT / (self.steps + _RECENT)) * (
            reward - self.mean_reward
        )
        self.steps += 1

    def count_error(self, squared_error: float) -> None:
        self.mean_squared_error += _SMOOTHING * (squared_error - self.mean_squared_error)

    def end_episode(self) -> None:
        self.episodes += 1
        share = max(_SMOOTHING, 1.0 / self.episodes)
        self.mean_return += share * (self.episode_reward - self.mean_return)
        self.mean_length += share * (self.episode_steps - self.mean_length)
