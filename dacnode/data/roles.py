"""Which of a file's columns plays which part: as `columns` says, or else by the usual names."""

import difflib
import re
from collections.abc import Iterable

import numpy as np

from dacnode.basics import listed
from dacnode.data.blocks import Block, Cells
from dacnode.data.cells import is_numeric
from dacnode.data.words import number_in
from dacnode.errors import InputError
from dacnode.learning.names import as_yaml, name_key
from dacnode.settings.base import is_import_path
from dacnode.settings.tasks import Columns

STATE_WORDS = "state", "states", "observation", "observations", "obs"
_CHANCES = "probability", "probabilities", "prob", "probs"
_UNITS = (
    "unit",
    "machine",
    "device",
    "asset",
    "plant",
    "site",
    "building",
    "house",
    "room",
    "vehicle",
    "env",
    "agent",
)
USUAL = {
    "state": STATE_WORDS,
    "next_state": tuple(
        form.format(word) for word in STATE_WORDS for form in ("next_{}", "new_{}", "{}_next")
    ),
    "action": ("action", "actions", "act", "acts"),
    "reward": ("reward", "rewards", "rew", "rews"),
    "probability": (
        *(
            whose + word
            for whose in ("", "action_", "behavior_", "behaviour_")
            for word in _CHANCES
        ),
        "propensity",
    ),
    "log_probability": ("log_probability", "action_logp", "logp", "log_prob", "log_probs"),
    "terminated": (
        *("terminated", "terminateds", "termination", "terminations"),
        *("terminal", "terminals", "is_terminal"),
    ),
    "truncated": (
        *("truncated", "truncateds", "truncation", "truncations", "timeout", "timeouts"),
        *("time_limit_truncated", "info_time_limit_truncated", "infos_time_limit_truncated"),
    ),
    "done": ("done", "dones", "is_done"),
    "episode": (
        *("episode", "episodes", "episode_id", "episode_index", "eps_id", "ep"),
        *("trajectory", "trajectory_id", "traj_id"),
    ),
    "unit": tuple(word + ending for word in _UNITS for ending in ("", "_id", "_name")),
    "mask": ("mask", "action_mask"),
    "next_mask": ("next_mask", "next_action_mask"),
    "discount": ("discount",),
    "forced": ("forced",),
}
_ALL_USUAL = {name for names in USUAL.values() for name in names}
_MAY_BE_NUMBERED = "state", "next_state", "action", "mask", "next_mask"
_OF_AN_END = re.compile(
    r"done|termin|trunc|finish|game_?over|(^|_)(end|ends|ended|last|reset)(_|$)|^masks$"
)


class Roles:
    """Each `find` takes its columns out of `unused`. `found` has them by part."""

    def __init__(self, block: Block, settings: Columns) -> None:
        self.path, self.settings, self.cells = block.path, settings, dict(block.columns)
        self.found: dict[str, tuple[str, ...]] = {}
        self._ignored = set(map(name_key, settings.ignore))
        self._spoken_for = self._ignored | _given_keys(settings)
        self.unused = dict.fromkeys(name for name in self.cells if name not in self._ignored)

    @property
    def ignored(self) -> list[str]:
        """Those that have no part, but not empty columns with no name."""
        return [
            name
            for name, cells in self.cells.items()
            if (name in self.unused or name in self._ignored)
            and (not name.startswith("unnamed_") or any(str(cell).strip() for cell in cells))
        ]

    def free(self) -> list[str]:
        """The columns that the settings do not name, and that have no part yet."""
        return [name for name in self.unused if name not in self._spoken_for]

    def add(self, block: Block) -> bool:
        """Whether it has new columns: a record may leave out what it does not need."""
        new = [name for name in block.columns if name not in self.cells]
        self.cells |= {name: block.columns[name] for name in new}
        self.unused |= dict.fromkeys(name for name in new if name not in self._ignored)
        return bool(new)

    def take(self, role: str, names: Iterable[str]) -> tuple[str, ...]:
        if taken := tuple(names):
            self.found[role] = taken
            for name in taken:
                self.unused.pop(name, None)
        return taken

    def given(self, role: str) -> tuple[str, ...]:
        """The columns that the settings name for it. One name may stand for `name_0` and on."""
        written = getattr(self.settings, role, None)
        columns: list[str] = []
        for name in [written] if isinstance(written, str) else written or ():
            key = name_key(name)
            own = [key] if key in self.cells else numbered(key, self.cells)
            if not own:
                raise self.lacking(f"`columns.{role}` is {name}, but there is no such column")
            columns += own
        return tuple(columns)

    def find(self, role: str) -> tuple[str, ...]:
        if role in self.found:
            return self.found[role]
        if given := self.given(role):
            return self.take(role, given)
        free = self.free()
        candidates = [
            own
            for name in USUAL[role]
            if (own := numbered(name, free) * (role in _MAY_BE_NUMBERED) or [name] * (name in free))
        ]
        if len(candidates) > 1 and candidates[0][0].rstrip("_0123456789") != role:
            first, second = candidates[0][0], candidates[1][0]
            cure = f"`columns: {{{role}: {first}}}`"
            raise self.error(
                f"both `{first}` and `{second}` may be the {role}. Choose, as in {cure}"
            )
        return self.take(role, candidates[0] if candidates else ())

    def require(self, role: str, hint: str = "") -> tuple[str, ...]:
        if not self.find(role):
            close = difflib.get_close_matches(role, self.free(), 1, 0.5) or ["NAME"]
            cure = f"`columns: {{{role}: {close[0]}}}`{hint}"
            raise self.lacking(f"there is no column for the {role.replace('_', ' ')}", cure)
        return self.found[role]

    def refuse_near_misses(self, optional: Iterable[str]) -> None:
        """Other columns may be ignored, but a missed end or probability changes the task."""
        absent = sorted(set(optional) - self.found.keys())
        has_end = "terminated" not in absent or "done" in self.found
        for name in self.free():
            meant = difflib.get_close_matches(name, absent, 1, 0.85)
            if not has_end and _OF_AN_END.search(name) and _are_flags(self.cells[name]):
                meant = ["truncated" if "trunc" in name else "terminated"]
            elif "probability" in absent and re.search(r"(^|_)prob(s|a|abilit\w+)?(_|$)", name):
                meant = ["probability"] * (np.ndim(self.cells[name]) == 1)
            for role in meant:
                sense = " if it is true where an episode ends" * (role == "terminated")
                raise self.error(
                    f"it is not clear what the column `{name}` is. Write "
                    f"`columns: {{{role}: {name}}}`{sense}, or `columns: {{ignore: [{name}]}}`"
                )

    def lacking(self, cause: str, cure: str = "") -> InputError:
        columns = f"The columns are {listed(self.cells)}"
        return self.error(f"{cause}. {columns}" + f". Name it, as in {cure}" * bool(cure))

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}")

    def numeric(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if is_numeric(self.cells[name])]


def known_keys(settings: Columns, inputs: Iterable[str] = ()) -> re.Pattern[str]:
    """Matches the keys of the columns that would have a part, which mark a header."""
    names = _ALL_USUAL - set(USUAL["unit"]) | _given_keys(settings) | set(map(name_key, inputs))
    return re.compile(rf"({'|'.join(map(re.escape, sorted(names)))})(_?\d+)?\Z")


def numbered(stem: str, names: Iterable[str]) -> list[str]:
    """`stem_0`, `stem_1` and so on, in order."""
    pattern = re.compile(rf"{re.escape(stem)}_?(\d+)")
    found = {name: int(match[1]) for name in names if (match := pattern.fullmatch(name))}
    return sorted(found, key=found.__getitem__)


def as_setting(role: str, names: Iterable[str]) -> str:
    return f"`columns: {{{role}: {as_yaml(names)}}}`"


def reward_function(settings: Columns) -> str | None:
    return settings.reward if is_import_path(settings.reward or "") else None


def _given_keys(settings: Columns) -> set[str]:
    roles = set(settings.__struct_fields__) - {"ignore", "time_format"}
    written = (getattr(settings, role) or [] for role in roles)
    return {name_key(k) for each in written for k in ([each] if isinstance(each, str) else each)}


def _are_flags(cells: Cells) -> bool:
    numbers = (number_in(cell) for cell in cells[:1000])
    return all(each is not None and (each in (0, 1) or each != each) for each in numbers)
