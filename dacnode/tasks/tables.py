"""Finite tasks that users write down: inline, in CSV or in .npz."""

import math
import zipfile
import zlib
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.basics import Floats
from dacnode.errors import InputError, SettingError
from dacnode.learning.space import Space
from dacnode.settings.base import MAX_ACTIONS, MAX_PARAMETERS, MAX_REWARD, MAX_STATES, SUM_TOLERANCE
from dacnode.settings.tasks import Table
from dacnode.tasks.model import Model
from dacnode.tasks.spreadsheet import read_rows

COLUMNS = "state", "action", "next_state", "probability", "reward"
MAX_TRANSITIONS = 5_000_000
MAX_NPZ_NUMBERS = 50_000_000
_TOO_LONG = f"a table may have at most {MAX_TRANSITIONS:,} transitions"

Fault = Callable[[int, str], InputError]


def table_model(settings: Table) -> Model:
    if (settings.transitions is None) == (settings.file is None):
        raise SettingError("give exactly one of `transitions` and `file`")
    stored: dict[str, Any] = {}
    if settings.file is None:
        rows = np.array(settings.transitions, float).reshape(-1, 5)
        fault: Fault = lambda row, cause: SettingError(cause, "transitions", row)  # noqa: E731
    elif settings.file.lower().endswith(".npz"):
        rows, stored = _read_npz(Path(settings.file))
        fault = lambda row, cause: InputError(f"{settings.file}: {cause}")  # noqa: E731
    else:
        rows, fault = _read_csv(Path(settings.file))
    if not len(rows):
        raise SettingError("the table has no transitions")
    _check_ranges(rows, fault)
    terminal = stored.get("terminal", []) if settings.terminal is None else settings.terminal
    start = stored.get("start", 0) if settings.start is None else settings.start
    return _model(
        rows, fault, {start: 1.0} if isinstance(start, int) else start, terminal, settings
    )


def _check_ranges(rows: Floats, fault: Fault) -> None:
    lowest = 0, 0, 0, 0, -MAX_REWARD
    highest = MAX_STATES - 1, MAX_ACTIONS - 1, MAX_STATES - 1, 1, MAX_REWARD
    wrong = ~((rows >= lowest) & (rows <= highest))
    wrong[:, :3] |= rows[:, :3] != np.round(rows[:, :3])
    for row, column in np.argwhere(wrong)[:1]:
        kind = "a whole number" if column < 3 else "a number"
        limits = f"{kind} from {lowest[column]:g} to {highest[column]:g}"
        raise fault(int(row), f"{COLUMNS[column]} must be {limits}, not {rows[row, column]:g}")


def _model(
    rows: Floats, fault: Fault, start: dict[int, float], terminal: list[int], settings: Table
) -> Model:
    state, action, next_state = rows[:, :3].astype(np.intp).T
    states, actions = int(max(state.max(), next_state.max())) + 1, int(action.max()) + 1
    if states * actions > MAX_PARAMETERS:
        raise SettingError(f"states × actions may be at most {MAX_PARAMETERS:,}")
    for key, named in ("terminal", terminal), ("start", list(start)):
        if named and not 0 <= min(named) <= max(named) < states:
            raise SettingError(f"the states are 0 to {states - 1}, and it names another", key)
    ends = np.isin(np.arange(states), terminal)

    pair = state * actions + action
    totals = np.bincount(pair, rows[:, 3], states * actions)
    for row in np.flatnonzero(np.abs(totals[pair] - 1) > SUM_TOLERANCE)[:1]:
        which = f"state {state[row]}, action {action[row]}"
        raise fault(int(row), f"the probabilities of {which} sum to {totals[pair[row]]:g}, not 1")
    allowed = totals.reshape(states, actions) > 0
    stuck = ~allowed.any(1)
    for row in np.flatnonzero((stuck & ~ends)[next_state] & (rows[:, 3] > 0))[:1]:
        cause = f"state {next_state[row]} has no transitions; add some, or list it under `terminal`"
        raise fault(int(row), cause)

    chances = np.zeros(states)
    chances[list(start)] = list(start.values())
    if abs(chances.sum() - 1) > SUM_TOLERANCE:
        raise SettingError(f"the probabilities sum to {chances.sum():g}, not 1", "start")
    for first in np.flatnonzero((chances > 0) & (ends | stuck))[:1]:
        raise SettingError(f"state {first} is terminal or has no transitions", "start")
    allowed[stuck] = True
    chances /= chances.sum()
    return Model(
        state,
        action,
        next_state,
        rows[:, 3] / totals[pair],
        rows[:, 4].copy(),
        terminates=ends[next_state],
        space=Space(actions, states),
        start=chances,
        allowed=allowed,
        stops=np.zeros(states, bool),
        scored=chances,
        time_limit=settings.time_limit,
    )


def _read_csv(path: Path) -> tuple[Floats, Fault]:
    numbers, lines = array("d"), array("q")
    for line, row in read_rows(path, COLUMNS):
        try:
            if len(lines) == MAX_TRANSITIONS:
                raise InputError(_TOO_LONG)
            numbers.extend(map(row.number, COLUMNS))
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        lines.append(line)
    rows = np.array(numbers).reshape(-1, 5)
    return rows, lambda row, cause: InputError(f"{path}:{lines[row]}: {cause}")


def _read_npz(path: Path) -> tuple[Floats, dict[str, Any]]:
    try:
        arrays = _npz_arrays(path)
        stored: dict[str, Any] = {}
        if "terminal" in arrays:
            terminal = arrays["terminal"]
            listed = np.flatnonzero(terminal) if terminal.dtype == bool else terminal.astype(int)
            stored["terminal"] = listed.ravel().tolist()
        if "start" in arrays:
            start = arrays["start"]
            stored["start"] = dict(enumerate(start.tolist())) if start.ndim else int(start)
        return _npz_rows(arrays), stored
    except (OSError, ValueError, TypeError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _npz_arrays(path: Path) -> dict[str, np.ndarray]:
    """Each array's header gives its size, so one that is too large is never unpacked."""
    limits = {"transitions": 5 * MAX_TRANSITIONS, "P": MAX_NPZ_NUMBERS, "R": MAX_NPZ_NUMBERS}
    limits |= {"terminal": MAX_STATES, "start": MAX_STATES}
    arrays, npy = {}, np.lib.format
    with zipfile.ZipFile(path) as archive:
        for name, limit in limits.items():
            if f"{name}.npy" not in archive.namelist():
                continue
            with archive.open(f"{name}.npy") as file:
                old = npy.read_magic(file) == (1, 0)
                shape, _, kind = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
                    file
                )
                if kind.kind not in "biuf":
                    raise ValueError(f"{name} must hold real numbers, not {kind.name}")
                if (count := math.prod(shape)) > limit:
                    raise ValueError(
                        f"{name} has {count:,} numbers, and may have at most {limit:,}"
                    )
                file.seek(0)
                arrays[name] = npy.read_array(file, allow_pickle=False)
    return arrays


def _npz_rows(arrays: dict[str, np.ndarray]) -> Floats:
    if "transitions" in arrays and arrays["transitions"].shape[1:] == (5,):
        return arrays["transitions"].astype(float)
    if "P" not in arrays or "R" not in arrays:
        raise ValueError(
            "it needs `transitions` (n × 5), or `P` (state, action, next state) and `R`"
        )
    chance, reward = arrays["P"], arrays["R"]
    if chance.ndim != 3 or chance.shape[0] != chance.shape[2]:
        raise ValueError(f"P must be states × actions × states, not {chance.shape}")
    if reward.shape not in (chance.shape, chance.shape[:2]):
        raise ValueError(f"R must be {chance.shape[:2]} or {chance.shape}, not {reward.shape}")
    if np.count_nonzero(chance) > MAX_TRANSITIONS:
        raise ValueError(f"{_TOO_LONG}, and P has more entries that are not 0")
    where = np.nonzero(chance)
    return np.column_stack([*where, chance[where], reward[where[: reward.ndim]]]).astype(float)
