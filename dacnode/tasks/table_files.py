"""A table's transitions from its file: rows in any format that a log may have, or .npz arrays."""

from pathlib import Path

import numpy as np

from dacnode.basics import Floats, counted, listed
from dacnode.data.account import account_lines
from dacnode.data.actions import ActionReader
from dacnode.data.binary import MAX_ARRAY_NUMBERS, npz_arrays
from dacnode.data.blocks import Block
from dacnode.data.cells import CellReader
from dacnode.data.formats import DataFile, reading
from dacnode.data.roles import Roles, known_keys
from dacnode.errors import InputError
from dacnode.settings.base import MAX_STATES
from dacnode.settings.tasks import Table
from dacnode.tasks.transitions import COLUMNS, Transitions

MAX_TRANSITIONS = 5_000_000
_TOO_LONG = "a table may have at most {:,} transitions"


def read_table(settings: Table, path: Path, edition: int) -> Transitions:
    if path.suffix.lower() != ".npz":
        return _RowReader(settings, DataFile(path, settings.sheet), edition).read()
    with reading(path, "NumPy arrays"):
        return _from_arrays(path, "state_first" if edition == 1 else settings.axes)


class _RowReader:
    def __init__(self, settings: Table, file: DataFile, edition: int) -> None:
        self._settings, self._file, self._cells = settings, file, CellReader()
        self._actions = ActionReader(self._cells, tuple(settings.actions or ()) or None)
        self._optional = ["probability"] + ["terminated", "done"] * (edition > 1)

    def read(self) -> Transitions:
        path, known = self._file.path, known_keys(self._settings.columns)
        roles, parts, lines, skipped, count = None, [], [], [], 0
        for block in self._file.blocks(lambda key: known.match(key) is not None):
            skipped += block.skipped
            if not len(block.lines):
                continue
            if count + len(block.lines) > MAX_TRANSITIONS:
                raise block.error(MAX_TRANSITIONS - count, _TOO_LONG.format(MAX_TRANSITIONS))
            if roles is None or roles.add(block):
                roles = self._with_parts(roles or Roles(block, self._settings.columns))
            parts.append(self._numbers(block, roles))
            lines.append(block.lines)
            count += len(block.lines)
        if roles is None:
            raise InputError(f"{path} has no transitions")
        rows, line = np.vstack(parts), np.concatenate(lines)
        names = self._actions.names
        if not self._actions.are_declared and names:
            order = self._actions.alphabetical()
            rows[:, 1], names = np.argsort(order)[rows[:, 1].astype(int)], [names[k] for k in order]
        found = {role: listed(columns) for role, columns in roles.found.items()}
        found.setdefault("probability", "none, so each is 1")
        found["action"] += f": {listed(names)}" * bool(names)
        heading = f"{path}, as {self._file.format}: {counted(count, 'transition')}"
        return Transitions(
            rows[:, :5],
            lambda row, cause: InputError(f"{path}:{line[row]}: {cause}"),
            rows[:, 5] > 0,
            action_names=tuple(names) or None,
            account=account_lines(heading, found, roles.ignored, skipped),
        )

    def _with_parts(self, roles: Roles) -> Roles:
        for role in "state", "action", "next_state", "reward":
            if len(roles.require(role)) > 1:
                raise roles.error(
                    f"a table's {role} is one number, not {listed(roles.found[role])}"
                )
        for role in self._optional:
            roles.find(role)
        roles.refuse_near_misses(self._optional[:2])
        return roles

    def _numbers(self, block: Block, roles: Roles) -> Floats:
        found, columns = roles.found, []
        for role in COLUMNS:
            if role not in found:
                columns.append(np.ones(len(block.lines)))
                continue
            (name,) = found[role]
            read = self._actions.read if role == "action" else self._cells.single
            columns.append(read(block, name))
            for row in np.flatnonzero(np.isnan(columns[-1]))[:1]:
                raise block.error(row, f"{name} is missing, and a table needs every number")
        (ends,) = found.get("terminated") or found.get("done") or ("",)
        return np.column_stack([*columns, self._cells.flags(block, ends)])


def _from_arrays(path: Path, axes: str | None) -> Transitions:
    limits = {"transitions": 5 * MAX_TRANSITIONS, "terminal": MAX_STATES, "start": MAX_STATES}
    arrays = npz_arrays(path, limits | dict.fromkeys("PR", MAX_ARRAY_NUMBERS))
    if "transitions" in arrays and arrays["transitions"].shape[1:] == (5,):
        rows, parts = arrays["transitions"].astype(float), {"transitions": listed(COLUMNS)}
    elif "P" in arrays and "R" in arrays:
        rows, parts = _dense_rows(arrays["P"], arrays["R"], axes)
    else:
        raise ValueError("it needs `transitions` (n × 5), or `P` and `R`")
    table = Transitions(rows, lambda row, cause: InputError(f"{path}: {cause}"))
    if (terminal := arrays.get("terminal")) is not None:
        # A list of states that is as long as that would have every one of them.
        one_each = terminal.size == rows[:, [0, 2]].max(initial=0) + 1
        flags = terminal.dtype == bool or (one_each and np.isin(terminal, (0, 1)).all())
        table.terminal = (
            np.flatnonzero(terminal) if flags else terminal.astype(int).ravel()
        ).tolist()
        parts["terminal"] = (
            f"states {listed(map(str, table.terminal))}" if table.terminal else "none"
        )
    if (start := arrays.get("start")) is not None:
        table.start = dict(enumerate(start.ravel().tolist())) if start.ndim else int(start)
        parts["start"] = "a probability for each state" if start.ndim else f"state {start}"
    table.account = account_lines(f"{path}: {counted(len(rows), 'transition')}", parts, None, [])
    return table


def _dense_rows(chance: Floats, reward: Floats, axes: str | None) -> tuple[Floats, dict[str, str]]:
    """pymdptoolbox has the action first in P, and in an R of three axes, but last in one of two."""
    if chance.ndim != 3 or chance.shape[2] not in chance.shape[:2]:
        raise ValueError(f"P must be states × actions × states, not {chance.shape}")
    if np.count_nonzero(chance) > MAX_TRANSITIONS:
        raise ValueError(f"{_TOO_LONG.format(MAX_TRANSITIONS)}, and P has more that are not 0")
    if chance.shape[0] != chance.shape[1]:
        axes = "state_first" if chance.shape[0] == chance.shape[2] else "action_first"
    elif axes is None and len(chance) > 1:
        raise ValueError(
            "it has as many actions as states, so the order of P's axes is ambiguous. Write "
            "`axes: state_first` for (state, action, next state), or `axes: action_first` for "
            "(action, state, next state), as in pymdptoolbox"
        )
    if axes == "action_first":
        chance = chance.swapaxes(0, 1)
        reward = reward.swapaxes(0, 1) if reward.ndim == 3 else reward
    if reward.shape != chance.shape[: reward.ndim] or not reward.ndim:
        raise ValueError(f"R must be by state and action, {chance.shape[:2]}, or as P is")
    where = np.nonzero(chance)
    rows = np.column_stack([*where, chance[where], reward[where[: reward.ndim]]]).astype(float)
    first = "action, state" if axes == "action_first" else "state, action"
    return rows, {"P": f"by {first} and next state"}
