"""Learning from recorded transitions: one pass to survey the file, then passes to learn."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import counted, digest, listed
from dacnode.data.log_reader import LogReader
from dacnode.data.roles import as_setting, reward_function
from dacnode.data.rows import Rows, some
from dacnode.errors import InputError, RunError, SettingError
from dacnode.learning.agent import Agent
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.tasks import Log
from dacnode.tasks.log_account import account_of, gaps_of
from dacnode.tasks.log_survey import Survey
from dacnode.tasks.task import Task, import_reward

Step = tuple[Any, ...]
_EXAMPLES = 5
_STEPS_AT_ONCE = 1024
_PARTS = (
    *("state", "mask", "action", "probability", "reward", "next_state", "next_mask", "discount"),
    *("terminated", "truncated", "forced", "cut", "unit", "episode_number"),
)
_NO_EXPLORATION = (
    "cannot tell whether any policy is better than its controller, which never varies. "
    "The policy learnt from it stays with that controller"
)


def log_task(settings: Log, folder: Path, fleet: FleetSettings) -> Task:
    try:
        function = reward_function(settings.columns)
        reward = import_reward(function, folder) if function else None
    except SettingError as error:
        raise error.under("columns", "reward") from None
    survey = Survey(lambda: LogReader(settings, fleet.edition, reward), fleet.edition == 1)
    space, path = survey.space, survey.path
    estimates = []
    if survey.unknown_probabilities:
        rows = f"{survey.unknown_probabilities} of {survey.tally.steps} rows"
        estimates.append(f"{path}: {rows} have no probability, so it is estimated")
    counts, untried, lacks = _coverage(survey)
    if _NO_EXPLORATION in lacks and not space.states:
        estimates.append(f"{path}: a linear policy on features may stray from that controller")
    passes = settings.passes or (None if fleet.steps or fleet.seconds else 1)

    def source(agent: Agent, seed: int) -> _Replay:
        if space.states and isinstance(space.actions, int):
            agent.learner.expect(counts, untried)
        return _Replay(agent, _passes(survey, passes, agent.progress.steps))

    return Task(
        space,
        digest(survey.opening()),
        source=source,
        warnings=(*_doubts(survey), *(f"{path} {lack}" for lack in lacks)),
        linear_warnings=tuple(estimates),
        names=survey.names,
        account=tuple(account_of(survey)),
        logged=survey.steps,
        ends_itself=passes is not None,
    )


def _doubts(survey: Survey) -> Iterator[str]:
    path, tally, columns = survey.path, survey.tally, survey.reader.columns
    if tally.episodes > tally.units and not survey.endings:
        yield f"{path}: no row is `terminated`, so every episode counts as cut short"
    if tally.gaps:
        yield f"{path} has {counted(tally.gaps, 'gap')}: {gaps_of(survey)}"
    unused = [k for k in columns.ignored if k in columns.unused and "unnamed" not in k]
    unused = [name for name in unused if name not in survey.reader.rows.others]
    guessed = not (columns.settings.state or survey.reader.settings.inputs)
    if unused and guessed and "next_state" not in columns.found:
        state = f"the state is {listed(columns.found['state'])}, without {listed(unused)}"
        yield f"{path}: {state}. If that is meant, write {as_setting('ignore', unused)}"


def _coverage(survey: Survey) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """By state and action: how often it was tried, and whether never. Then what the log lacks."""
    counts, totals, lacks = survey.counts(), survey.actions.totals(), []
    names = np.array(survey.names.actions or range(len(totals)), str)
    untried = (counts == 0) & counts.any(1, keepdims=True)
    for state, mask in survey.actions.offered.items() if counts.size else ():
        untried[state] &= mask
    never = names[totals == 0]
    if untried.any():
        lacks.append(f"teaches nothing about actions never tried: {_untried_text(untried, names)}")
    elif len(never) and not (survey.space.features or survey.actions.offered):
        named = f"action{'s' * (len(never) > 1)} {listed(never)}"
        lacks.append(f"teaches nothing about {named}, never tried")
    if lacks and never.tolist() == ["0"] and not survey.reader.settings.actions:
        own = ", ".join(f'"{name}"' for name in names[1:])
        lacks[0] += f". If its actions count from 1, write `actions: [{own}]`"
    if not survey.explores():
        lacks.append(_NO_EXPLORATION)
    return counts, untried, lacks


def _untried_text(untried: np.ndarray, names: np.ndarray) -> str:
    states = np.flatnonzero(untried.any(1))
    named = [f"action {listed(names[untried[k]])} in state {k}" for k in states[:_EXAMPLES]]
    more = len(states) - len(named)
    return "; ".join(named) + (f"; and others in {more} more states" if more else "")


def _passes(survey: Survey, passes: int | None, done: int) -> Iterator[Step | None]:
    """Pass after pass, from where a resumed node left off. None ends a pass."""
    passed, skip = divmod(done, survey.tally.steps)
    discrete = isinstance(survey.space.actions, int)
    for _ in itertools.count() if passes is None else range(passed, passes):
        for steps in survey.steps():
            count = len(steps["line"])
            for start in range(skip, count, _STEPS_AT_ONCE):
                yield from _one_by_one(some(steps, slice(start, start + _STEPS_AT_ONCE)), discrete)
            skip = max(0, skip - count)
        yield None


def _one_by_one(steps: Rows, discrete: bool) -> Iterator[Step]:
    for part in "probability", "discount":
        known = ~np.isnan(steps[part]) & (discrete or part == "discount")
        steps[part] = np.where(known, steps[part].astype(object), None)  # type: ignore[call-overload]
    for part in "mask", "next_mask":
        if not steps[part].size:
            steps[part] = np.full(len(steps["line"]), None)
    return zip(*(steps[part].tolist() for part in _PARTS), strict=True)


class _Replay:
    def __init__(self, agent: Agent, steps: Iterator[Step | None]) -> None:
        self._agent, self._steps = agent, steps
        self._expected: tuple[object, ...] | None = None
        self._episodes: dict[float, int] = {}

    def run(self, count: int) -> bool:
        try:
            for step in self._steps:
                if step is None:
                    self._expected, self._episodes = None, {}
                    continue
                self._learn(step)
                if (count := count - 1) <= 0:
                    return True
        except InputError as error:
            raise RunError(str(error)) from None
        return False

    def _learn(self, step: Step) -> None:
        state, mask, action, chance, reward, next_state, next_mask, discount, *rest = step
        terminated, truncated, forced, cut, unit, episode = rest
        agent = self._agent
        if self._expected != (state, mask, unit, episode) or not agent.in_episode:
            first = not agent.in_episode or self._episodes.get(unit) != episode
            agent.begin(state, mask, first=first)
            self._episodes[unit] = episode
        agent.observe(
            reward,
            next_state,
            next_mask,
            terminated=terminated,
            truncated=truncated,
            discount=discount,
            action=action,
            probability=chance,
            forced=forced,
        )
        self._expected = None if cut else (next_state, next_mask, unit, episode)
