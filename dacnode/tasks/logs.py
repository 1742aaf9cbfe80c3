"""Learning from recorded transitions: one pass to survey the file, then passes to learn."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dacnode.basics import digest
from dacnode.errors import InputError, RunError
from dacnode.learning.agent import Agent
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.tasks import Log
from dacnode.tasks.log_format import Transition, read_log
from dacnode.tasks.log_survey import Survey
from dacnode.tasks.task import Task

_EXAMPLES = 5
_NO_EXPLORATION = (
    "cannot tell whether any policy is better than its controller, which never varies. "
    "The policy learnt from it stays with that controller"
)


def log_task(settings: Log, fleet: FleetSettings) -> Task:
    survey = Survey(settings, strays_count=fleet.edition == 1)
    space, path = survey.space, survey.path
    warnings, estimates = [], []
    if survey.unknown_probabilities:
        rows = f"{survey.unknown_probabilities} of {survey.rows} rows"
        estimates.append(f"{path}: {rows} have no probability, so it is estimated")
    if survey.new_episodes and not survey.endings:
        warnings.append(f"{path}: no row is `terminated`, so every episode counts as cut short")
    counts, untried, gaps = _coverage(survey)
    warnings += [f"{path} {gap}" for gap in gaps]
    if _NO_EXPLORATION in gaps and not space.states:
        estimates.append(f"{path}: a linear policy on features may stray from that controller")
    passes = settings.passes or (None if fleet.steps or fleet.seconds else 1)

    def source(agent: Agent, seed: int) -> _Replay:
        if space.states and isinstance(space.actions, int):
            agent.learner.expect(counts, untried)
        return _Replay(agent, _steps(path, survey.rows, passes, agent.progress.steps))

    return Task(
        space,
        digest(survey.opening),
        source=source,
        warnings=tuple(warnings),
        linear_warnings=tuple(estimates),
    )


def _coverage(survey: Survey) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """By state and action: how often it was tried, and whether never. Then what the log lacks."""
    space, gaps = survey.space, []
    counts = np.zeros((space.states or 0, space.actions if isinstance(space.actions, int) else 0))
    for pair, count in survey.tried.items():
        counts[pair] = count
    untried = (counts == 0) & counts.any(1, keepdims=True)
    for state, mask in survey.offered.items():
        untried[state] &= np.array(mask, bool)
    never = sorted(set(range(counts.shape[1])) - survey.actions_seen)
    if untried.any():
        gaps.append(f"teaches nothing about actions never tried: {_untried_text(untried)}")
    elif never and not (space.features or survey.offered):
        named = f"action{'s' * (len(never) > 1)} {', '.join(map(str, never))}"
        gaps.append(f"teaches nothing about {named}, never tried")
    if not survey.explores():
        gaps.append(_NO_EXPLORATION)
    return counts, untried, gaps


def _untried_text(untried: np.ndarray) -> str:
    states = np.flatnonzero(untried.any(1))
    named = [
        f"action {' and '.join(map(str, np.flatnonzero(untried[state])))} in state {state}"
        for state in states[:_EXAMPLES]
    ]
    more = len(states) - len(named)
    return "; ".join(named) + (f"; and others in {more} more states" if more else "")


def _steps(path: Path, rows: int, passes: int | None, done: int) -> Iterator[Transition | None]:
    """The surveyed rows, pass after pass, from where a resumed node left off. None ends a pass."""
    passed, skip = divmod(done, rows)
    for _ in itertools.count() if passes is None else range(passed, passes):
        records = (record for _, record in read_log(path) if isinstance(record, Transition))
        read = skip
        for record in itertools.islice(records, skip, rows):
            read += 1
            yield record
        if read < rows:
            raise InputError(f"{path} became shorter during the run")
        skip = 0
        yield None


class _Replay:
    def __init__(self, agent: Agent, steps: Iterator[Transition | None]) -> None:
        self._agent, self._steps = agent, steps
        self._last: Transition | None = None

    def run(self, count: int) -> bool:
        try:
            for step in self._steps:
                if step is not None:
                    self._learn(step)
                    count -= 1
                self._last = step
                if count <= 0:
                    return True
        except InputError as error:
            raise RunError(str(error)) from None
        return False

    def _learn(self, step: Transition) -> None:
        agent, last = self._agent, self._last
        first = last is None or not agent.in_episode or last.episode != step.episode
        if first or last is None or last.next_state != step.state or last.next_mask != step.mask:
            agent.begin(step.state, step.mask, first=first)
        agent.observe(
            step.reward,
            step.next_state,
            step.next_mask,
            terminated=bool(step.terminated),
            truncated=bool(step.truncated),
            discount=step.discount,
            action=step.action,
            probability=step.probability,
            forced=bool(step.forced),
        )
