"""Writing files so that a crash or a full disk loses nothing that was already saved."""

import contextlib
import errno
import fcntl
import itertools
import math
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from dacnode.errors import InputError, RunError

RUNS = Path("runs")


def write_whole(
    path: Path, data: bytes | Iterable[bytes | memoryview], durable: bool = False
) -> None:
    """Replaces `path` atomically."""
    write_draft(path, data)
    commit_draft(path, durable)


def write_draft(path: Path, data: bytes | Iterable[bytes | memoryview]) -> None:
    """The quick half of `write_whole`: it does not wait for the disk."""
    with _draft(path) as draft, draft.open("wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)


def commit_draft(path: Path, durable: bool, keep_as: Path | None = None) -> None:
    """With `keep_as`, the old file moves there."""
    with _draft(path) as draft:
        if durable:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
    if keep_as is not None and path.exists():
        path.replace(keep_as)
    draft.replace(path)
    if durable:
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextlib.contextmanager
def _draft(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def write_json(path: Path, data: Any) -> None:
    write_whole(path, msgspec.json.encode(data) + b"\n")


def read_json(path: Path) -> Any:
    try:
        return msgspec.json.decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def append_lines(path: Path, data: bytes) -> None:
    """All of `data` or none, so that no line is left half written."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while data:
                data = data[file.write(data) :]
        except OSError:
            file.truncate(size)
            raise


def drop_torn_line(path: Path) -> None:
    """Removes what a killed process left of a last line."""
    with contextlib.suppress(FileNotFoundError), path.open("r+b") as file:
        end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - 65_536))
            newline = file.read(end - start).rfind(b"\n")
            end = start + newline + 1
            if newline >= 0:
                break
        file.truncate(end)


def thin_lines(path: Path) -> None:
    """Keeps every second line, from the first."""
    with path.open("rb") as file:
        write_whole(path, itertools.islice(file, 0, None, 2), durable=True)


def size_of(path: Path) -> int:
    """0 if there is no such file."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def free_bytes(folder: Path) -> float:
    """Infinite on a file system that has no size."""
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else math.inf


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes `folder` and holds it for this process. The lock dies with the process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        # A service manager tries a failed run again, but not bad input.
        failure = RunError if error.errno in (errno.ENOSPC, errno.EDQUOT) else InputError
        raise failure(f"cannot use {folder} as a folder: {error.strerror}") from None
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another process is using {folder}; choose another --out") from None
        yield
    finally:
        os.close(handle)


def new_run_folder(label: str) -> Path:
    """A folder under runs/ that no other run has."""
    stem = f"{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    folder, number = RUNS / stem, 1
    while True:
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            number += 1
            folder = RUNS / f"{stem}-{number}"
        else:
            return folder
