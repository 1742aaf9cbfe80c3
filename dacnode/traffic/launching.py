"""Running a user's scenario under the rules that every controller shares."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from dacnode.errors import InputError, RunError
from dacnode.traffic.configuration import Configuration
from dacnode.traffic.engine import SUMO_ERRORS, one_line, start, sumo
from dacnode.traffic.xml_files import write_elements

HOUR = 3600
MAX_SEEDS = 100
_SEED_BLOCKS, _BLOCK = 2000, 1_000_000  # SUMO's seed is a 32-bit integer
_LONGEST_WAIT = 7 * 24 * HOUR  # for the first vehicle of a scenario with no end
_RULES = {
    # A jam must cost what it costs, and no vehicle may drop out of the count.
    "time-to-teleport": "-1",
    "no-warnings": "true",
    "no-step-log": "true",
}
_COUNT_EVERYONE = {
    "tripinfo-output.write-unfinished": "true",
    "tripinfo-output.write-undeparted": "true",
}


class Files(NamedTuple):
    """What one evaluation leaves in a run's folder."""

    run: Path
    label: str
    by_road: bool = False
    """Whether that includes the traffic on each road."""

    def of(self, kind: Literal["trips", "lamps", "riders", "roads", "outputs"]) -> Path:
        suffix = {"riders": ".json", "outputs": ""}.get(kind, ".xml")
        return self.run / kind / (self.label + suffix)


class Window(NamedTuple):
    """The time that every run covers, and SUMO's step."""

    begin: float
    end: float
    step: float


def window_options(begin: float, end: float, seed: int) -> dict[str, str]:
    return {"seed": str(seed), "begin": str(begin), "end": str(end)}


def first_seed(seed: int) -> int:
    """SUMO's, for the first evaluation. Training's start after the last that there can be."""
    return seed % _SEED_BLOCKS * _BLOCK + 1


def find_window(configuration: Configuration, begin: float | None, end: float | None) -> Window:
    """With no end, here or in the file, it lasts an hour from its first vehicle."""
    times = {name: str(time) for name, time in (("begin", begin), ("end", end)) if time is not None}
    with command(configuration, times) as words, started(words, configuration, trial=True):
        begin, end = sumo.simulation.getTime(), sumo.simulation.getEndTime()
        step = sumo.simulation.getDeltaT()
        first = _first_departure(end if end >= 0 else begin + _LONGEST_WAIT)
    if first is None:
        when = f"between {begin:g} s and {end:g} s" if end >= 0 else f"after {begin:g} s"
        cause = f"no vehicles depart {when}; check its route files and times"
        raise InputError(f"{configuration.path}: {cause}")
    return Window(begin, end, step) if end >= 0 else Window(first, first + HOUR, step)


def _first_departure(until: float) -> float | None:
    while (now := sumo.simulation.getTime()) < until and sumo.simulation.getMinExpectedNumber():
        sumo.simulationStep()
        if sumo.vehicle.getIDCount() or sumo.person.getIDCount():
            return float(now)
    return None


@contextlib.contextmanager
def command(
    configuration: Configuration,
    own: dict[str, str],
    files: Files | None = None,
    additions: Sequence[Element] | None = None,
) -> Iterator[list[str]]:
    """SUMO's arguments. Close SUMO within the block: its `files` are collected afterwards.

    `additions` are for the signals. With none, the scenario keeps its own timetables.
    """
    # An output that cannot be moved, such as one that the network names, gets only the prefix.
    prefix = f"dacnode-{files.label}-" if files else "dacnode-"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (outputs := folder / "outputs").mkdir()
        seed = int(own["seed"]) if "seed" in own else None
        options, originals = configuration.copied(
            folder, files and outputs, additions is None, seed
        )
        elements = list(additions or ())
        if files is not None:
            options |= _COUNT_EVERYONE | {"tripinfo-output": str(folder / "trips")}
        if files is not None and additions is not None:
            lamps = str(folder / "lamps")
            elements.append(Element("timedEvent", type="SaveTLSSwitchStates", dest=lamps))
        if files is not None and files.by_road:
            elements.append(Element("edgeData", id="dacnode", file=str(folder / "roads")))
        write_elements(ours := folder / "dacnode.add.xml", "additional", elements)
        options["additional-files"] = ",".join(map(str, (*originals, ours)))
        options |= _RULES | own | {"output-prefix": prefix}
        try:
            yield [f"--{name}={value}" for name, value in options.items()]
        except InputError as error:
            text = str(error)
            for copy, original in originals.items():
                text = text.replace(str(copy), str(original))
            raise InputError(text) from None
        if files is not None:
            _move(folder / f"{prefix}trips", files.of("trips"))
            if additions is not None:
                _move(folder / f"{prefix}lamps", files.of("lamps"))
            if files.by_road:
                _move(folder / f"{prefix}roads", files.of("roads"))
            for path in outputs.iterdir():
                _move(path, files.of("outputs") / path.name.removeprefix(prefix))


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


@contextlib.contextmanager
def started(words: list[str], configuration: Configuration, trial: bool = False) -> Iterator[None]:
    try:
        start(words, configuration.path)
        yield
    except SUMO_ERRORS as error:
        # SUMO reads routes as it goes, so a fault in them may show at any time.
        failure = InputError if trial or "route" in str(error) else RunError
        raise failure(f"{configuration.path}: SUMO stopped: {one_line(str(error))}") from None
    finally:
        sumo.close()
