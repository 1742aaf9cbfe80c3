"""Learning from recorded transitions: one pass to survey the file, then passes to learn."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from dacnode.basics import digest
from dacnode.errors import InputError, RunError
from dacnode.learning.agent import Agent, check_step
from dacnode.learning.linear.behavior import Counted
from dacnode.learning.observations import UNTRIED, checked_mask, checked_numbers, checked_state
from dacnode.learning.space import Space
from dacnode.settings.base import MAX_ACTIONS, MAX_PARAMETERS, MAX_STATES
from dacnode.settings.tasks import Log
from dacnode.tasks.log_format import Header, Transition, read_log
from dacnode.tasks.task import Task, declared_space

_EXAMPLES = 5
_FINGERPRINTED_ROWS = 100  # so that a log may grow between runs


class _Survey:
    """Checks every row, and finds what the settings leave out."""

    def __init__(self, settings: Log) -> None:
        self.settings, self.path = settings, Path(settings.file)
        self.rows = self.unknown_probabilities = self.highest_state = 0
        self.endings = self.new_episodes = 0
        self._episode: object = None
        self.tried: Counter[tuple[int, int]] = Counter()
        self.offered: dict[int, list[int]] = {}
        self.actions_seen: set[int] = set()
        self.opening: list[object] = []
        self._header: Space | None = None
        self._widest: Space | None = None
        self._extremes: np.ndarray | None = None
        for line, record in read_log(self.path):
            try:
                if isinstance(record, Header):
                    self._header = record.space
                else:
                    self._add(record)
            except InputError as error:
                raise InputError(f"{self.path}:{line}: {error}") from None
        if self._widest is None:
            raise InputError(f"{self.path} has no transitions")
        self.space: Space = self._narrowed(self._widest)

    def _add(self, step: Transition) -> None:
        space = self._widest = self._widest or self._widest_space(step)
        check_step(
            space.action_count,
            step.action,
            None if step.forced else step.probability,
            step.reward,
            step.discount,
        )
        for mask in (step.mask, None if step.terminated else step.next_mask):
            if mask is not None:
                checked_mask(space, mask)
        if space.states:
            state = checked_state(space, step.state)
            self.highest_state = max(
                self.highest_state, state, checked_state(space, step.next_state)
            )
            self.tried[state, step.action] += not step.forced
            if step.mask is not None:
                self.offered[state] = list(map(int, step.mask))
        else:
            numbers = checked_numbers(space, step.state)
            checked_numbers(space, step.next_state)
            low, high = (numbers, numbers) if self._extremes is None else self._extremes
            self._extremes = np.array([np.minimum(low, numbers), np.maximum(high, numbers)])
        self.actions_seen.add(step.action)
        self.endings += step.terminated or step.truncated
        self.new_episodes += self.rows > 0 and step.episode != self._episode
        self._episode = step.episode
        self.unknown_probabilities += step.probability is None and not step.forced
        self.rows += 1
        if self.rows <= _FINGERPRINTED_ROWS:
            self.opening.append((step.state, step.action, step.reward))

    def _widest_space(self, first: Transition) -> Space:
        """What the rows are checked against while the largest state and action are unknown."""
        settings, state = self.settings, first.state
        declared = settings.states or settings.size or settings.low or settings.features
        if self._header is not None and not declared:
            return replace(self._header, actions=settings.actions or self._header.actions)
        actions = settings.actions or len(first.mask or ()) or MAX_ACTIONS
        if isinstance(state, list) and state and isinstance(state[0], list):
            names = settings.features or [str(column) for column in range(len(state[0]))]
            return Space(len(state), features=tuple(names))
        if declared:
            return declared_space(replace(settings, actions=actions))
        return (
            Space(actions, MAX_STATES)
            if isinstance(state, int)
            else Space(actions, size=len(state))
        )

    def _narrowed(self, space: Space) -> Space:
        if space.action_count == MAX_ACTIONS and not self.settings.actions:
            space = replace(space, actions=max(2, max(self.actions_seen) + 1))
        if space.states == MAX_STATES and not self.settings.states:
            space = replace(space, states=self.highest_state + 1)
        if space.size and space.low is None and self._extremes is not None and not self._header:
            low, high = map(tuple, self._extremes.tolist())
            space = replace(space, low=low, high=high)
        if (space.states or 1) * space.action_count > MAX_PARAMETERS:
            raise InputError(f"{self.path}: states × actions may be at most {MAX_PARAMETERS:,}")
        return space


def log_task(settings: Log, bounded_run: bool) -> Task:
    survey = _Survey(settings)
    space, path = survey.space, survey.path
    never = sorted(set(range(space.action_count)) - survey.actions_seen)
    if never and not (space.features or survey.offered):
        cause = f"action{'s' * (len(never) > 1)} {', '.join(map(str, never))} never tried"
        raise InputError(f"{path} has too little exploration to learn from: {cause}")
    warnings = []
    if survey.unknown_probabilities:
        rows = f"{survey.unknown_probabilities} of {survey.rows} rows"
        warnings.append(f"{path}: {rows} have no probability, so it is estimated")
    if survey.new_episodes and not survey.endings:
        warnings.append(f"{path}: no row is `terminated`, so every episode counts as cut short")
    counts = np.zeros((space.states or 0, space.action_count))
    for pair, count in survey.tried.items():
        counts[pair] = count
    untried = (counts == 0) & counts.any(1, keepdims=True)
    for state, mask in survey.offered.items():
        untried[state] &= np.array(mask, bool)
    if untried.any():
        missing = _untried_text(untried)
        if ((counts > 0).sum(1) <= 1).all():
            cause = f"no state has more than one action. Never tried: {missing}"
            raise InputError(f"{path} has too little exploration to learn from: {cause}")
        warnings.append(f"{path} teaches nothing about actions never tried: {missing}")
    passes = settings.passes or (None if bounded_run else 1)

    def source(agent: Agent, seed: int) -> _Replay:
        if space.states:
            agent.estimate = Counted(counts, complete=True)
            agent.learner.rows.forbidden[untried] |= UNTRIED
        return _Replay(agent, _steps(path, survey.rows, passes, agent.experience.steps))

    return Task(space, digest(survey.opening), source=source, warnings=tuple(warnings))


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
            step.action,
            step.probability,
            step.reward,
            step.next_state,
            step.next_mask,
            terminated=bool(step.terminated),
            truncated=bool(step.truncated),
            discount=step.discount,
            forced=bool(step.forced),
        )
