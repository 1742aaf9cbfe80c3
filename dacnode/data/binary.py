"""Parquet, workbooks, NumPy and HDF5 arrays, and Minari datasets."""

import math
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dacnode.data.blocks import (
    NUMBERS_AT_ONCE,
    Block,
    Cells,
    array_blocks,
    block_of,
    equally_long,
    keys_of,
)
from dacnode.data.header import LogHeader
from dacnode.data.sheets import MOST_TITLE_LINES, IsKnown, block_of_rows, header_score
from dacnode.errors import InputError
from dacnode.learning.space import Continuous, Space

MAX_ARRAY_NUMBERS = 50_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked
_PARQUET_ROWS = 16_384


def parquet_blocks(path: Path) -> Iterator[Block]:
    """`path` may be a folder of parts."""
    import pyarrow.parquet

    for part in sorted(path.rglob("*.parquet")) if path.is_dir() else [path]:
        start = 1
        with pyarrow.parquet.ParquetFile(part, pre_buffer=False, buffer_size=2**20) as file:
            for batch in file.iter_batches(_PARQUET_ROWS, use_threads=False):
                columns = dict(zip(batch.schema.names, map(_cells, batch.columns), strict=True))
                yield block_of(part, columns, np.arange(start, start := start + len(batch)))


def _cells(column: Any) -> Cells:
    from pyarrow import types

    kind = column.type
    if types.is_integer(kind) or types.is_floating(kind) or types.is_timestamp(kind):
        return np.asarray(column.to_numpy(zero_copy_only=False))
    if types.is_boolean(kind):
        return _cells(column.cast("int8"))
    if (types.is_list(kind) or types.is_large_list(kind)) and not column.null_count:
        inner = _cells(column.flatten())
        if isinstance(inner, np.ndarray) and not np.ptp(np.diff(column.offsets)):
            return inner.reshape(len(column), len(inner) // len(column), *inner.shape[1:])
    if types.is_dictionary(kind):
        return _cells(column.dictionary_decode())
    if types.is_string(kind) or types.is_large_string(kind):
        texts: list[str | None] = column.to_numpy(zero_copy_only=False).tolist()  # the quicker way
        return texts
    return list(column.to_pylist())


def workbook_blocks(path: Path, is_known: IsKnown, sheet: str | None) -> Iterator[Block]:
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise ValueError(f"a workbook may unpack to at most {MAX_WORKBOOK_BYTES:,} bytes")
    book = CalamineWorkbook.from_path(path)
    if sheet is not None and sheet not in book.sheet_names:
        raise ValueError(f"there is no sheet {sheet}; it has {', '.join(book.sheet_names)}")
    scores = {}
    for name in [sheet] if sheet else book.sheet_names:
        head = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            False, MOST_TITLE_LINES
        )
        scores[name] = [header_score(row, is_known) for row in head] or [(0, 0)]
    best = max(map(max, scores.values()))
    name, *rivals = (name for name, own in scores.items() if best in own)
    if rivals and best[0]:
        listed = ", ".join([name, *rivals])
        raise ValueError(f"the sheets {listed} all look like it. Choose one with `sheet: {name}`")
    chosen = book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
    rows, at = chosen.to_python(False), scores[name].index(best)
    # A cell that is merged down a column, as a machine's name may be, holds for each of its rows.
    for (top, column), (bottom, _) in chosen.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if top > at else ():
            row[column : column + 1] = rows[top][column : column + 1]
    if rows:
        keys = keys_of(rows[at], f"{path}:{at + 1}")
        yield block_of_rows(path, keys, list(rows[at + 1 :]), range(at + 2, len(rows) + 1))


def npz_arrays(path: Path, limits: Mapping[str, int] | None = None) -> dict[str, np.ndarray]:
    """All of them, or those that have `limits`. One that is too large is never unpacked."""
    arrays, npy, room = {}, np.lib.format, 4 * MAX_ARRAY_NUMBERS
    with zipfile.ZipFile(path) as archive:
        for name in (each.removesuffix(".npy") for each in archive.namelist()):
            if limits is not None and name not in limits:
                continue
            with archive.open(f"{name}.npy") as file:
                old = npy.read_magic(file) == (1, 0)
                read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
                shape, _, kind = read_header(file)
                if kind.kind not in "biuf":
                    raise ValueError(f"{name} must hold real numbers, not {kind.name}")
                count, limit = math.prod(shape), room if limits is None else limits[name]
                if count > limit:
                    cause = f"{name} has {count:,} numbers, and may have at most {limit:,}"
                    raise ValueError(cause)
                file.seek(0)
                arrays[name], room = npy.read_array(file, allow_pickle=False), room - count
    return arrays


def npz_blocks(path: Path) -> Iterator[Block]:
    return array_blocks(path, {k: each for k, each in npz_arrays(path).items() if each.ndim})


def hdf5_blocks(path: Path) -> Iterator[Block]:
    """An array for each column, as in D4RL."""
    import h5py

    with h5py.File(path, "r") as file:
        arrays = {k: each for k, each in file.items() if getattr(each, "ndim", 0)}
        yield from array_blocks(path, arrays)


def minari_blocks(folder: Path) -> Iterator[Block]:
    import minari

    dataset = minari.MinariDataset(folder)
    header = _declared(dataset.observation_space, dataset.action_space)
    episodes: list[dict[str, np.ndarray]] = []
    start = numbers = 0
    for count, episode in enumerate(dataset.iterate_episodes(), 1):
        parts = ("observations", "actions", "rewards", "terminations", "truncations")
        arrays = _leaves({part: getattr(episode, part) for part in parts})
        episodes.append(equally_long(arrays | {"episode": np.full(len(episode), episode.id)}))
        numbers += sum(each.size for each in episodes[-1].values())
        if numbers >= NUMBERS_AT_ONCE or count == len(dataset):
            columns = {k: np.concatenate([each[k] for each in episodes]) for k in episodes[0]}
            lines = np.arange(start, start := start + len(columns["episode"])) + 1
            block = block_of(folder, columns, lines)
            block.header, episodes, numbers = header, [], 0
            yield block


def _leaves(tree: Any, path: str = "") -> dict[str, np.ndarray]:
    """The arrays of a `Dict` or `Tuple` space, each as a row of numbers per step."""
    if not isinstance(tree, dict | tuple):
        array = np.asarray(tree)
        return {path: array.reshape(len(array), -1) if array.ndim > 2 else array}
    branches = tree.items() if isinstance(tree, dict) else enumerate(tree)
    found = (_leaves(each, f"{path}/{key}".lstrip("/")) for key, each in branches)
    return {name: array for leaves in found for name, array in leaves.items()}


def _declared(observations: Any, actions: Any) -> LogHeader:
    """A vector's size is left to the data."""
    from gymnasium import spaces

    states = None
    if isinstance(observations, spaces.Discrete) and observations.start == 0:
        states = int(observations.n)
    if isinstance(actions, spaces.Discrete) and actions.start == 0:
        space = Space(int(actions.n), states)
    elif isinstance(actions, spaces.MultiDiscrete) and not actions.start.any():
        space = Space(tuple(actions.nvec.ravel().tolist()), states)
    elif isinstance(actions, spaces.Box) and actions.is_bounded():
        low, high = (tuple(each.ravel().tolist()) for each in (actions.low, actions.high))
        space = Space(Continuous(low, high), states)
    else:
        raise InputError(f"its actions are {actions}, and must count from 0 or have bounds")
    return LogHeader("dacnode-log", 1, space)
