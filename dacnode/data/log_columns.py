"""The parts of a log's columns, and above all which of them make up the state."""

import re
from collections.abc import Sequence

import numpy as np

from dacnode.data.blocks import Block
from dacnode.data.cells import is_numeric
from dacnode.data.roles import STATE_WORDS, USUAL, Roles, as_setting, numbered, reward_function
from dacnode.data.times import looks_like_time
from dacnode.learning.names import as_yaml, name_key
from dacnode.settings.tasks import Log

_OPTIONAL = (
    *("probability", "log_probability", "terminated", "truncated", "done", "episode"),
    *("mask", "next_mask", "discount", "forced"),
)
_MAY_BE_MISSPELT = "terminated", "truncated", "probability", "episode", "discount", "forced"
_TIME = re.compile(r"(time_?stamp|date_?time|time|date|ts|epoch)(_(s|ms|us|ns|utc|local|unix))?")
_STEP = "t", "step", "timestep", "time_step", "step_index"
_INDEX = re.compile(r"index|id|row|unnamed_\d+|(index_)?level_\d+|unroll_id|agent_index")
_FEWEST_TURNS = 3


class LogColumns(Roles):
    """In `edition` 1, a column that release did not know has no part."""

    def __init__(self, block: Block, settings: Log, edition: int, needs_reward: bool) -> None:
        super().__init__(block, settings.columns)
        self._inputs, self._edition = settings.inputs, edition
        self.labels: list[str] | None = None
        """A name for each of the state's columns, if it has names of its own."""
        self.is_plain = False
        """Whether the state is one column that may hold state numbers."""
        self.counts_steps = False
        """Whether the time is only a step's number."""
        self.require("action")
        if needs_reward and not reward_function(self.settings):
            self.require("reward", ", or name a function, as in `columns: {reward: costs:reward}`")
        self._find_optional()
        if self.settings.unit or edition > 1:
            self._find_unit()
        self.take("time", self.given("time"))
        times = [name for name in self.free() if self._is_time(name)]
        self.refuse_near_misses(_MAY_BE_MISSPELT)
        self._find_state(times)
        if "next_state" not in self.found:
            self._find_time(times)
            self._refuse_turns()

    def add(self, block: Block) -> bool:
        if new := super().add(block):
            self._find_optional()
            self.refuse_near_misses(_MAY_BE_MISSPELT)
        return new

    def _find_optional(self) -> None:
        for role in _OPTIONAL:
            own = self.find(role)
            if "mask" in role and len(own) == 1 and self._is_single(own[0]):
                self.unused[self.found.pop(role)[0]] = None  # as for padding: not one of actions

    def _is_single(self, name: str) -> bool:
        cells = self.cells[name]
        if isinstance(cells, np.ndarray):
            return cells.ndim == 1
        return not any(isinstance(cell, list) or "[" in str(cell) for cell in cells)

    def _find_unit(self) -> None:
        """`room` may as well be a room's temperature, and `unit` a reading's."""
        inputs = set(map(name_key, self._inputs or ()))
        names = [k for k in self.free() if k in USUAL["unit"] and k not in inputs]
        self.take("unit", self.given("unit") or [k for k in names if self._is_label(k)])

    def _is_label(self, name: str) -> bool:
        cells = self.cells[name]
        if name.endswith("_id") or not is_numeric(cells):
            return True
        texts = [str(cell).strip().removesuffix(".0") for cell in cells[:1000]]
        return all(text.isdecimal() for text in texts) and 2 * len(set(texts)) <= len(texts)

    def _is_time(self, name: str) -> bool:
        return bool(_TIME.fullmatch(name)) or looks_like_time(self.cells[name])

    def _find_time(self, times: list[str]) -> None:
        times = [name for name in times if name in self.unused]
        steps = [name for name in self.free() if name in _STEP and self._is_count(name)]
        if "time" in self.found:
            return
        written = [name for name in times if looks_like_time(self.cells[name])]
        clocks = [name for name in written if ":" in str(self.cells[name][0])[:3]]
        if len(written) == 2 and len(clocks) == 1:  # a date, and a time of day
            self.take("time", sorted(written, key=clocks.__contains__))
        else:
            self.take("time", sorted(times, key=lambda k: (k == "date", k not in written))[:1])
            self.counts_steps = not times and bool(self.take("time", steps[:1]))

    def _is_count(self, name: str) -> bool:
        """`t` may as well be a temperature."""
        try:
            numbers = np.array(self.cells[name][:1000], float)
        except ValueError, TypeError:
            return False
        return bool((numbers == numbers.round()).all() and (np.diff(numbers) >= 0).mean() >= 0.5)

    def _find_state(self, times: list[str]) -> None:
        parts = self._state_group()
        labelled = {label: name for name, label in parts.items()}
        wanted = [labelled.get(key, key) for key in map(name_key, self._inputs or ())]
        if columns := list(self.given("state")):
            self.is_plain = isinstance(self.settings.state, str) and len(columns) == 1
            whole = columns == numbered(name_key(str(self.settings.state)), columns)
            self.labels = None if self.is_plain or whole else columns
        elif wanted and all(name in self.cells for name in wanted):
            columns = wanted
        elif parts and not (wanted and any(parts.values())):
            columns = list(parts)
            self.is_plain = len(columns) == 1 and columns[0] in STATE_WORDS
            if any(parts.values()):
                self.labels = [label or name for name, label in parts.items()]
        elif wanted:
            lacked = next(name for name in wanted if name not in self.cells)
            raise self.lacking(
                f"`inputs` has {lacked}, but no column has", as_setting("state", wanted)
            )
        else:
            columns = self.labels = self._sensors(times)
        self.take("state", columns)
        self._find_next(columns)

    def _state_group(self) -> dict[str, str]:
        """`state` itself, or `state_0`, `state_price` and the like, with the names in those."""
        free = [name for name in self.free() if name not in USUAL["next_state"]]
        for word in STATE_WORDS:
            plain = numbered(word, free) or [word] * (word in free)
            others = [k for k in free if k.startswith(f"{word}_") and k not in plain]
            others = [k for k in self.numeric(others) if not self._is_next(k) and self._edition > 1]
            if plain or others:
                return dict.fromkeys(plain, "") | {k: k.removeprefix(f"{word}_") for k in others}
        return {}

    def _sensors(self, times: list[str]) -> list[str]:
        sensors = [
            name
            for name in self.numeric(self.free())
            if not (name in times or _INDEX.fullmatch(name) or self._is_next(name))
            and not (name in _STEP and self._is_count(name))
        ]
        if not sensors:
            raise self.lacking(
                "no column of numbers is left for the state", as_setting("state", "AB")
            )
        return sensors

    def _is_next(self, name: str) -> bool:
        return any(name in _successors(other) for other in self.cells)

    def _find_next(self, state: Sequence[str]) -> None:
        if self.take("next_state", self.given("next_state")):
            return
        free = set(self.free())
        partners = {name: next(iter(free & _successors(name)), None) for name in state}
        paired = [name for name in state if partners[name]]
        if paired and len(paired) < len(state):
            lone = next(name for name in state if not partners[name])
            raise self.error(
                f"`{paired[0]}` has its next value in `{partners[paired[0]]}`, but `{lone}` has "
                f"none. Leave it out with {as_setting('ignore', [lone])}, or take all from the "
                f"next row with `columns: {{ignore: {as_yaml(filter(None, partners.values()))}}}`"
            )
        if not self.take("next_state", filter(None, partners.values())):
            self.find("next_state")

    def _refuse_turns(self) -> None:
        """Where machines take turns, the next row is another's."""
        if self.found.keys() & {"unit", "time"}:
            return
        for name in set(self.free()) - set(self.numeric(self.free())):
            cells = list(map(str, self.cells[name]))
            count = len(set(cells))
            if 1 < count <= len(cells) // _FEWEST_TURNS and cells[count:] == cells[:-count]:
                raise self.error(
                    f"the values of `{name}` take turns, as machines in one file would. Write "
                    f"`columns: {{unit: {name}}}` if they are, or {as_setting('ignore', [name])}"
                )


def _successors(name: str) -> set[str]:
    """What the column with its next value may be called."""
    names = {f"next_{name}", f"new_{name}", f"{name}_next"}
    for word in STATE_WORDS:
        if re.fullmatch(rf"{word}(_.+|\d*)", name):
            names |= {each + name.removeprefix(word) for each in USUAL["next_state"]}
    return names
