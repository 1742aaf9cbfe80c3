"""Scores a policy by running it on a task, under the node's own `baseline`, `safe` and `hold`."""

import statistics
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from dacnode.analysis.evaluation.score import Score
from dacnode.analysis.intervals import mean_and_interval
from dacnode.learning.agent import Agent
from dacnode.learning.learner import Learner
from dacnode.learning.policy import Policy
from dacnode.learning.progress import Progress
from dacnode.learning.shared import Section, SharedVector
from dacnode.learning.space import Action, Observation, Space
from dacnode.learning.supervision.safeguards import Safeguards
from dacnode.learning.supervision.supervisor import Supervisor
from dacnode.tasks.task import Task

_BATCHES = 10


class _Bystander(Learner):
    """Learns nothing, and never leaves the baseline."""

    def __init__(self, space: Space) -> None:
        super().__init__(space, SharedVector(np.zeros(0), [Section(0)], 0, 1.0), Progress())

    def begin(self, observation: Observation, forbidden: bytes | None, first: bool) -> None:
        pass

    def act_beside(self, advice: Action) -> Action:
        return advice

    def observe(self, *step: Any, **named: Any) -> None:
        pass

    def discount(self, observation: Observation) -> float:
        return 1.0


def score_on_task(
    task: Task, safeguards: Safeguards, policy: Policy, seed: int, episodes: int, steps: int
) -> Score:
    """An episode is cut off after `steps`. If the first one is, the task counts as endless."""
    samples, per = _roll_out(task, safeguards, policy, seed, episodes, steps)
    score = Score(*_interval(samples), per)
    if safeguards.baseline is None:
        return score
    own, own_per = _roll_out(task, safeguards, None, seed, episodes, steps)
    if own_per != per:
        return score
    _, low, high = _interval([one - other for one, other in zip(samples, own, strict=True)])
    return replace(score, baseline=statistics.fmean(own), lead=(low, high))


def _roll_out(
    task: Task, safeguards: Safeguards, policy: Policy | None, seed: int, episodes: int, steps: int
) -> tuple[list[float], Literal["episode", "step"]]:
    assert task.source is not None
    learner = _Bystander(task.space)
    agent = Agent(learner, None, Supervisor(learner, safeguards, seed))
    agent.pin(policy, policy is not None and policy.stored.actor.sample)
    source, progress = task.source(agent, seed), agent.progress
    returns: list[float] = []
    while len(returns) < episodes:
        ended = progress.episodes
        totals: list[float] = []
        while progress.episodes == ended and len(totals) < steps:
            source.run(1)
            totals.append(progress.episode_reward)
        if progress.episodes == ended and not returns:
            # Rewards that follow each other are alike, so the interval is over long stretches.
            stretches = np.array_split(np.diff(totals, prepend=0), _BATCHES)
            return [float(each.mean()) for each in stretches], "step"
        agent.in_episode = False
        returns.append(totals[-1])
    return returns, "episode"


def _interval(samples: list[float]) -> tuple[float, float, float]:
    mean, low, high = mean_and_interval(samples)
    assert low is not None and high is not None
    return mean, low, high
