"""A node's recorded transitions: the newest two parts, within a limit and the disk's room."""

import itertools
import os
from pathlib import Path

from dacnode.storage.files import append_lines, drop_torn_line, free_bytes, size_of

_PIECE_BYTES = 32_000  # between looks at the disk, where other nodes may be taking the same room


class Recording:
    """Each part is a whole log with its header, and takes up to half of the room.

    `gave_way` says whether it has ever lost rows for want of room on the disk.
    """

    def __init__(self, folder: Path) -> None:
        self.newer, self.older = folder / "transitions.jsonl", folder / "transitions.1.jsonl"
        self._folder, self.gave_way = folder, False

    def append(self, header: bytes, lines: bytes, limit: int, reserve: int) -> None:
        """Leaves `reserve` bytes of the disk free."""
        start = 0
        while start < len(lines):
            size, spare = size_of(self.newer), free_bytes(self._folder) - reserve
            room = int(min(limit, size + size_of(self.older) + spare))
            first = lines.index(b"\n", start) + 1 - start
            if len(header) + first > room // 2:
                self.gave_way = True
                return
            head = b"" if size else header
            fits = min(room // 2 - size - len(head), max(first, _PIECE_BYTES))
            if fits >= first:
                piece = lines[start : lines.rindex(b"\n", start, start + fits) + 1]
                self._cut(self.older, reserve + len(head) + len(piece))
                append_lines(self.newer, head + piece)
                start += len(piece)
            else:
                self.gave_way |= room < limit and self.older.exists()
                self.newer.replace(self.older)

    def set_aside_if_over(self, limit: int) -> None:
        """One that was made with no limit, or a higher one, is kept and not rotated away."""
        if size_of(self.newer) > limit // 2:
            names = (self._folder / f"transitions.kept-{k}.jsonl" for k in itertools.count(1))
            self.newer.replace(next(path for path in names if not path.exists()))

    def give_way(self, needed: int) -> None:
        """Shrinks until `needed` bytes of the disk are free."""
        for part in self.older, self.newer:
            self._cut(part, needed)

    def _cut(self, part: Path, needed: int) -> None:
        """From its end, since only that needs no room. A header without a row is no log."""
        short, size = needed - free_bytes(self._folder), size_of(part)
        if size and short > 0:
            self.gave_way = True
            os.truncate(part, int(max(0, size - short)))
            drop_torn_line(part)
            with part.open("rb") as file:
                has_rows = bool(file.readline() and file.read(1))
            if not has_rows:
                part.unlink()
