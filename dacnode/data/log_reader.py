"""One pass over a log, from its file to its steps."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import Floats
from dacnode.data.blocks import Block
from dacnode.data.formats import DataFile
from dacnode.data.header import LogHeader
from dacnode.data.log_columns import LogColumns
from dacnode.data.roles import as_setting, known_keys
from dacnode.data.rows import RowReader, Rows, joined, some
from dacnode.data.steps import Linker, intervals
from dacnode.errors import InputError, describe_failure
from dacnode.learning.names import named, own_form, places_of
from dacnode.settings.tasks import Log, action_names

RewardFunction = Callable[[Any, Any, Any], Any]
MAX_NUMBERS = 200_000_000
_MOST_NOTED = 100_000
_OUT_OF_ORDER = 1 / 3  # of the rows


class LogReader:
    """With `needs_reward` off, a log that has none is read with rewards of 0."""

    def __init__(
        self, settings: Log, edition: int, reward: RewardFunction | None, needs_reward: bool = True
    ) -> None:
        self.settings, self.file = settings, DataFile(Path(settings.file), settings.sheet)
        self.header: LogHeader | None = None
        self.skipped: list[tuple[int, str]] = []
        self.was_sorted = False
        self._reward = reward
        blocks = self._blocks()
        if (first := next(blocks, None)) is None:
            raise InputError(f"{self.file.path} has no transitions")
        self.columns = LogColumns(first, settings, edition, needs_reward)
        self._own_names = action_names(settings.actions)
        if self.header and self.header.names.actions:  # a recording has their numbers
            self._own_names = self.header.names.actions
        self.rows = RowReader(self.columns, None if self.header else self._own_names)
        rewards = self._rewards if reward else None if needs_reward else _no_rewards
        self.linker = Linker(settings.period, rewards)
        self._all = map(self.rows.read, itertools.chain([first], blocks))

    @property
    def inputs(self) -> tuple[str, ...] | None:
        stored = self.header and self.header.names.inputs
        return tuple(self.settings.inputs or stored or self.rows.inputs or ()) or None

    @property
    def action_names(self) -> tuple[str, ...] | None:
        """By the number that a step has for its action."""
        return self._own_names or tuple(self.rows.actions.names) or None

    def steps(self) -> Iterator[Rows]:
        for rows in itertools.chain(self._in_order(), [None]):
            try:
                steps = self.linker.link(rows)
            except InputError as error:
                if str(error).startswith(str(self.file.path)):
                    raise
                cure = as_setting("ignore", self.columns.found["unit"])
                raise self.columns.error(f"{error}. If they are none, write {cure}") from None
            if steps is not None and len(steps["line"]):
                yield steps

    def _blocks(self) -> Iterator[Block]:
        known = known_keys(self.settings.columns, self.settings.inputs or ())
        for block in self.file.blocks(lambda key: known.match(key) is not None):
            self.header = self.header or block.header
            self.skipped += block.skipped[: _MOST_NOTED - len(self.skipped)]
            if len(block.lines):
                yield block

    def _in_order(self) -> Iterator[Rows]:
        """Clocks that are put back make a gap. Only a file that is far out of order is sorted."""
        first = next(self._all)
        every = itertools.chain([first], self._all)
        if "time" not in first or "next_state" in first:
            return every
        waits, time = intervals(first), self.columns.found["time"]
        if len(waits) and (waits == 0).mean() > _OUT_OF_ORDER:
            other = next(iter(self.columns.ignored), "NAME")
            raise self.columns.error(
                f"many rows have the same `{time[-1]}`. If they are of several machines, name the "
                f"column that says which, as in `columns: {{unit: {other}}}`. If each just follows "
                f"the one before, write {as_setting('ignore', time)}"
            )
        if self.columns.counts_steps or not len(waits) or (waits < 0).mean() <= _OUT_OF_ORDER:
            return every
        parts, numbers = [], 0
        for rows in every:
            parts.append(rows)
            if (numbers := numbers + sum(each.size for each in rows.values())) > MAX_NUMBERS:
                raise self.columns.error("it is too large to sort here; put its oldest row first")
        rows, self.was_sorted = joined(parts), True
        return iter([some(rows, np.argsort(rows["time"], kind="stable"))])

    def _rewards(self, steps: Rows) -> Floats:
        function, names = self._reward, self.action_names
        assert function is not None
        inputs = self.inputs or [
            f"state_{k}" for k in range(np.prod(steps["state"].shape[1:], dtype=int))
        ]
        places = places_of([*inputs, *self.rows.others])

        def observations(side: str) -> Iterator[Any]:
            states = steps[f"{side}state"]
            flat = states.reshape(len(states), len(inputs))
            values = np.hstack([flat, steps[f"{side}others"]]) if self.rows.others else flat
            if states.ndim == 1 and not self.rows.others:
                return map(_plain, states.tolist())
            own = (flat if states.ndim == 1 else states).copy()
            return map(named, own, itertools.repeat(places), values.tolist())

        taken = steps["action"]
        actions = list(taken) if taken.ndim > 1 else list(map(_plain, taken.tolist()))
        if names is not None:
            actions = [own_form(names[int(k)]) if k in range(len(names)) else k for k in actions]
        rewards: list[float] = []
        try:
            for step in zip(observations(""), actions, observations("next_"), strict=True):
                reward = function(*step)
                rewards.append(np.nan if reward is None else float(reward))
        except Exception as error:  # the function is the user's own code
            place = f"{self.file.path}:{steps['line'][len(rewards)]}"
            raise InputError(f"{place}: the reward failed: {describe_failure(error)}") from None
        return np.array(rewards)


def _plain(number: float) -> int | float:
    return int(number) if number.is_integer() else number


def _no_rewards(steps: Rows) -> Floats:
    return np.zeros(len(steps["line"]))
