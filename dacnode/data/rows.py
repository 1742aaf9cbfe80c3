"""From a log's blocks to arrays of numbers, with a row for each of its rows."""

import numpy as np

from dacnode.basics import Floats
from dacnode.data.actions import ActionReader
from dacnode.data.blocks import Block
from dacnode.data.cells import CellReader, labels
from dacnode.data.log_columns import LogColumns
from dacnode.data.roles import as_setting, reward_function
from dacnode.data.times import TimeReader
from dacnode.errors import InputError
from dacnode.settings.base import MAX_INPUTS, MAX_READING

Rows = dict[str, np.ndarray]
"""By part, and `line`. A missing number is NaN, and a mask with no columns allows every action."""


def some(rows: Rows, which: np.ndarray | slice) -> Rows:
    if isinstance(which, slice):
        return {part: values[which] for part, values in rows.items()}
    places = np.flatnonzero(which) if which.dtype == bool else which
    return {part: values.take(places, 0) for part, values in rows.items()}


def joined(parts: list[Rows]) -> Rows:
    """A mask may first appear in a later part."""
    for name in "mask", "next_mask":
        width = max(each[name].shape[1] for each in parts)
        for each in (each for each in parts if each[name].shape[1] != width):
            each[name] = np.ones((len(each["line"]), width), bool)
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}


class RowReader:
    """`others` are the columns that only a reward function reads."""

    def __init__(self, columns: LogColumns, action_names: tuple[str, ...] | None) -> None:
        self.columns, self._cells = columns, CellReader()
        self.actions = ActionReader(self._cells, action_names)
        self.times = TimeReader(self._cells, columns.settings.time_format)
        self.others = columns.numeric(columns.unused) if reward_function(columns.settings) else []
        self.inputs: list[str] | None = None
        self._shapes: dict[str, tuple[int, ...]] = {}

    def read(self, block: Block) -> Rows:
        self.columns.add(block)
        found, count = self.columns.found, len(block.lines)
        rows = {"line": block.lines, "state": self._state(block, "state")}
        if "next_state" in found:
            rows["next_state"] = self._state(block, "next_state")
            self._compare_states(rows)
        rows["action"] = self._action(block)
        for role in "reward", "probability", "discount":
            rows[role] = self._cells.single(block, found.get(role, ("",))[0])
        if "probability" not in found and "log_probability" in found:
            logarithms = self._cells.single(block, found["log_probability"][0])
            rows["probability"] = np.exp(logarithms.clip(max=1))
        ends, cut, done, rows["forced"] = (
            self._cells.flags(block, found.get(role, ("",))[0])
            for role in ("terminated", "truncated", "done", "forced")
        )
        # `done` is either kind of end: whichever the other columns leave for it.
        rows["terminated"] = ends if "terminated" in found else done & ~cut
        rows["truncated"] = cut | (done & ~rows["terminated"])
        for role in "mask", "next_mask":
            allowed = self._table(block, found[role]) != 0 if role in found else np.ones((count, 0))
            rows[role] = allowed.astype(bool)
        for role in "episode", "unit":
            rows[role] = np.zeros(count)
            for name in (name for name in found.get(role, ()) if name in block.columns):
                rows[role] = np.pi * rows[role] + labels(block.columns[name])
        if "time" in found:
            rows["time"] = self.times.seconds(block, found["time"])
        if self.others:
            rows["others"] = np.column_stack([self._other(block, name) for name in self.others])
        return rows

    def _state(self, block: Block, role: str) -> Floats:
        names, labelled = self.columns.found[role], self.columns.labels
        try:
            parts = [self._shaped(block, name) for name in names]
        except InputError as error:
            if self.columns.is_plain and not self.columns.numeric(names):
                cure = "Number the states, or name columns of readings, as in "
                raise InputError(f"{error}. {cure}{as_setting('state', 'AB')}") from None
            raise
        if labelled and role == "state" and self.inputs is None:
            self.inputs = [
                f"{label}_{place}" if part.ndim > 1 else label
                for label, part in zip(labelled, parts, strict=True)
                for place in range(part[0].size)
            ]
        if len(parts) == 1 and (self.columns.is_plain or (parts[0].ndim == 3 and not labelled)):
            state = parts[0]
        else:
            state = np.hstack([part.reshape(len(part), -1) for part in parts])
        if state.ndim > 3 or state[0].size > MAX_INPUTS * (state.shape[1] if state.ndim > 2 else 1):
            raise block.error(0, f"a state may be a list of at most {MAX_INPUTS:,} numbers")
        beyond = np.abs(state) > MAX_READING  # as a meter's 9.9e37 for an overload
        return np.where(beyond, np.nan, state) if beyond.any() else state

    def _action(self, block: Block) -> Floats:
        names = self.columns.found["action"]
        if len(names) > 1:
            return self._table(block, names)
        actions = self._same_shape(block, names[0], self.actions.read(block, names[0]))
        return actions.reshape(len(actions), -1) if actions[0].size > 1 else actions.reshape(-1)

    def _table(self, block: Block, names: tuple[str, ...]) -> Floats:
        return np.hstack([self._shaped(block, k).reshape(len(block.lines), -1) for k in names])

    def _shaped(self, block: Block, name: str) -> Floats:
        return self._same_shape(block, name, self._cells.numbers(block, name))

    def _same_shape(self, block: Block, name: str, numbers: Floats) -> Floats:
        shape = self._shapes.setdefault(name, numbers.shape[1:])
        if numbers.shape[1:] == shape:
            return numbers
        if np.isnan(numbers).all():
            return np.full((len(numbers), *shape), np.nan)
        wanted = f"{' rows of '.join(map(str, shape))} numbers" if shape else "one number"
        raise block.error(0, f"{name} must be {wanted}, as it is before this line")

    def _compare_states(self, rows: Rows) -> None:
        state, following = rows["state"], rows["next_state"]
        if np.isnan(following).all():
            rows["next_state"] = np.full(state.shape, np.nan)
        elif following.size == state.size:
            rows["next_state"] = following.reshape(state.shape)
        else:
            sizes = f"the state has {state[0].size} numbers, and the next state {following[0].size}"
            raise self.columns.error(f"{sizes}. Name them, as in {as_setting('next_state', 'AB')}")

    def _other(self, block: Block, name: str) -> Floats:
        """It may be of no use to the function, so what is wrong with it is no error."""
        try:
            return self._cells.single(block, name)
        except InputError:
            return np.full(len(block.lines), np.nan)
