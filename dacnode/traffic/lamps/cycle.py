"""One program as greens and the changes between them.

A state has a letter per link, and a link is one movement or crossing. A green is a state that a
controller may choose and hold. Every other phase is part of a change.
"""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from sumolib.miscutils import parseTime

from dacnode.traffic.lamps.programs import parameters

GREEN, YELLOW = "Gg", "yY"
RIGHTS = {"G": 2, "g": 1}  # any other letter has none
USUAL_MIN_GREEN = 5.0  # netconvert's, for a green that states none
_CHANGING = frozenset("yYu")
_BRIEF = 10.0  # seconds; a longer phase that a neighbour covers is still a green of its own

Shown = tuple[str, float]  # a state, and for how long


class Change(NamedTuple):
    """The phases by which a program goes from one green to the next."""

    before: str
    between: tuple[Shown, ...]
    after: str


@dataclass
class Cycle:
    """What a program shows."""

    min_greens: dict[str, float]
    """By green, in the program's order."""
    changes: list[Change]
    longest_red: float
    extensible: list[Element]
    """The phase of each green that an actuated signal would stretch, if it states no range."""


class _Run:
    """Consecutive phases with one state."""

    def __init__(self, state: str, phases: list[Element]) -> None:
        self.state, self.phases = state, phases
        self.following: list[_Run] = []
        self.duration = sum(_seconds(phase, "duration") for phase in phases)
        self.has_range = any(map(_has_range, phases))
        self.states_minimum = any("minDur" in phase.attrib for phase in phases)
        self.longest = max(phases, key=lambda phase: _seconds(phase, "duration"))
        self.is_steady = _CHANGING.isdisjoint(state) and not set(GREEN).isdisjoint(state)

    def min_green(self) -> float:
        if self.states_minimum:
            return sum(_seconds(p, "minDur", _seconds(p, "duration")) for p in self.phases)
        return self.duration - max(0, _seconds(self.longest, "duration") - USUAL_MIN_GREEN)


def read_cycle(program: Element, crossings: Collection[int]) -> Cycle:
    if program.get("type") == "NEMA":
        return _combined_rings(program)
    runs = _runs(program.findall("phase"))
    greens = _greens(runs, crossings)
    min_greens: dict[str, float] = {}
    for run in greens:
        min_greens[run.state] = max(min_greens.get(run.state, 0), run.min_green())
    changes = [
        Change(run.state, between, after.state)
        for run in greens
        for between, after in _paths(run, greens)
    ]
    _serve_the_rest(runs, min_greens)
    extensible = [run.longest for run in greens if not run.has_range]
    return Cycle(min_greens, changes, _longest_red(runs), extensible)


def _greens(runs: list[_Run], crossings: Collection[int]) -> list[_Run]:
    """Those that are steady, last long enough, and do more than clear the junction."""
    steady = [run for run in runs if run.is_steady]
    fleeting = {run for run in steady if run.duration < USUAL_MIN_GREEN and not run.has_range}
    if len(fleeting) < len(steady):  # they are steps of a change, unless the program has no others
        steady = [run for run in steady if run not in fleeting]
    passing = set()
    for run in steady:
        for between, after in _paths(run, steady):
            # A turn that is protected before others' yellow has ended is only being cleared out.
            shown = _strongest([run.state, *(state for state, _ in between)])
            protected = "".join(b if a == "g" else a for a, b in zip(run.state, shown, strict=True))
            if _only_clears(after, protected, after in run.following, crossings):
                passing.add(after)
            elif _only_clears(run, after.state, False, crossings):
                passing.add(run)
    return [run for run in steady if run not in passing]


def _covers(state: str, other: str) -> bool:
    """Whether every link has at least the right that it has in `other`."""
    return all(RIGHTS.get(a, 0) >= RIGHTS.get(b, 0) for a, b in zip(state, other, strict=True))


def _seconds(phase: Element, key: str, default: float = 0) -> float:
    return float(parseTime(phase.attrib[key])) if key in phase.attrib else default


def _has_range(phase: Element) -> bool:
    if "minDur" in phase.attrib and "maxDur" not in phase.attrib:
        return True  # SUMO then sets no limit
    duration = _seconds(phase, "duration")
    return _seconds(phase, "minDur", duration) < _seconds(phase, "maxDur", duration)


def _runs(phases: list[Element]) -> list[_Run]:
    count = len(phases)
    onward = [
        [int(k) for k in phase.get("next", "").split() if 0 <= int(k) < count] or [(at + 1) % count]
        for at, phase in enumerate(phases)
    ]
    jumped_to = {k for at, each in enumerate(onward) for k in each if k != (at + 1) % count}
    firsts = [
        at
        for at in range(count)
        if phases[at].get("state") != phases[at - 1].get("state")
        or onward[at - 1] != [at]
        or at in jumped_to
    ] or [0][:count]
    runs, lasts = {}, {}
    for first, end in zip(firsts, firsts[1:] + [at + count for at in firsts[:1]], strict=True):
        members = [phases[at % count] for at in range(first, end)]
        runs[first], lasts[first] = _Run(members[0].attrib["state"], members), (end - 1) % count
    for first, run in runs.items():
        run.following = [runs[k] for k in onward[lasts[first]] if k in runs]
    return list(runs.values())


def _paths(start: _Run, ends: Collection[_Run]) -> Iterator[tuple[tuple[Shown, ...], _Run]]:
    """What is shown on each way from `start` to the next of `ends`."""
    for first in start.following:
        queue: list[tuple[tuple[Shown, ...], _Run]] = [((), first)]
        seen = {first}
        for between, run in queue:
            if run in ends:
                yield between, run
                continue
            shown = *between, (run.state, run.duration)
            queue += [(shown, each) for each in run.following if each not in seen]
            seen.update(run.following)


def _only_clears(run: _Run, beside: str, follows_it: bool, crossings: Collection[int]) -> bool:
    """A crossing's clearance, an early start or a late end adds nothing to the state beside it."""
    if run.has_range or _covers(run.state, beside) or not _covers(beside, run.state):
        return False
    pairs = enumerate(zip(run.state, beside, strict=True))
    for_walkers = all(link in crossings for link, (own, other) in pairs if own != other)
    return (for_walkers and follows_it) or run.duration <= _BRIEF


def _serve_the_rest(runs: list[_Run], min_greens: dict[str, float]) -> None:
    """A link that is green only while others change would otherwise never be served."""
    for run in runs if min_greens else ():
        links = (link for link, lamp in enumerate(run.state) if lamp in GREEN)
        if any(all(green[link] not in GREEN for green in min_greens) for link in links):
            state = "".join("r" if lamp in _CHANGING else lamp for lamp in run.state)
            min_greens[state] = run.min_green()


def _longest_red(runs: list[_Run]) -> float:
    longest = 0.0
    for lamps in zip(*(run.state for run in runs), strict=True):
        red = 0.0
        for lamp, run in zip(lamps * 2, runs * 2, strict=True) if set(lamps) & set(GREEN) else ():
            red = 0 if lamp in GREEN else red + run.duration
            longest = max(longest, red)
    return longest


def _combined_rings(program: Element) -> Cycle:
    """A NEMA green is a phase from each ring, both on one side of the barrier."""
    phases = {phase.get("name"): phase for phase in program.iterfind("phase")}
    settings = parameters(program)
    second = settings.get("barrier2Phases") or settings.get("coordinatePhases", "")
    barriers = [text.replace(" ", "").split(",") for text in (settings["barrierPhases"], second)]
    rings = []
    for number, key in enumerate(("ring1", "ring2")):
        names = [name for name in settings[key].replace(" ", "").split(",") if name in phases]
        after = names.index(barriers[0][number]) + 1
        names = names[after:] + names[:after]
        middle = names.index(barriers[1][number]) + 1
        rings.append((names[:middle], names[middle:]))
    pairs = [
        (side, (i, j), (phases[one], phases[two]))
        for side in (0, 1)
        for (i, one), (j, two) in itertools.product(*(enumerate(ring[side]) for ring in rings))
    ]
    ends = {side: place for side, place, _ in pairs}
    changes = []
    for (side, place, old), (next_side, next_place, new) in itertools.permutations(pairs, 2):
        steps = {b - a for a, b in zip(place, next_place, strict=True)}
        crosses = place == ends[side] and next_place == (0, 0)
        if steps <= {0, 1} if side == next_side else crosses:
            changes.append(_ring_change(old, new))
    min_greens = {
        _together(pair): max(_seconds(p, "minDur", USUAL_MIN_GREEN) for p in pair)
        for _, _, pair in pairs
    }
    return Cycle(min_greens, changes, 0, [])


def _together(phases: Collection[Element]) -> str:
    return _strongest([phase.attrib["state"] for phase in phases])


def _strongest(states: Collection[str]) -> str:
    lamps = zip(*states, strict=True)
    return "".join(max(each, key=lambda lamp: (RIGHTS.get(lamp, 0), lamp)) for each in lamps)


def _ring_change(old: Collection[Element], new: Collection[Element]) -> Change:
    before, after = _together(old), _together(new)
    ending = [phase for phase in old if phase not in new] or list(old)
    yellow, red = (max(_seconds(phase, key) for phase in ending) for key in ("yellow", "red"))
    lost = [RIGHTS.get(a, 0) > RIGHTS.get(b, 0) for a, b in zip(before, after, strict=True)]
    between = tuple(
        ("".join(lamp if ends else was for was, ends in zip(before, lost, strict=True)), seconds)
        for lamp, seconds in (("y", yellow), ("r", red))
    )
    return Change(before, between, after)
