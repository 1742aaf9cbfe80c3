"""A user's scenario, and running it under the rules that every controller shares."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from dacnode.errors import InputError, RunError
from dacnode.traffic.configuration import Configuration
from dacnode.traffic.engine import SUMO_ERRORS, one_line, start, sumo
from dacnode.traffic.lamps.variants import variants
from dacnode.traffic.layout import Layout, read_layout
from dacnode.traffic.sensing.loop_layout import loop_elements
from dacnode.traffic.setup import Setup
from dacnode.traffic.xml_files import write_elements

HOUR = 3600
Operation = Literal["bridge", "fixed", "actuated"]  # what changes the lamps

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

    def of(self, kind: Literal["trips", "lamps", "riders", "outputs"]) -> Path:
        suffix = {"riders": ".json", "outputs": ""}.get(kind, ".xml")
        return self.run / kind / (self.label + suffix)


@dataclass(frozen=True)
class Scenario:
    """The files, the signals in them, and the window of time that every run covers."""

    configuration: Configuration
    layout: Layout
    begin: float
    end: float

    @contextlib.contextmanager
    def running(
        self, seed: int, operation: Operation = "bridge", files: Files | None = None
    ) -> Iterator[None]:
        """SUMO, at `begin`. A process can run one simulation at a time."""
        with self.command(seed, operation, files) as words, _started(words, self.configuration):
            yield

    @contextlib.contextmanager
    def command(self, seed: int, operation: Operation, files: Files | None) -> Iterator[list[str]]:
        """SUMO's arguments. Close SUMO within the block: its `files` are collected afterwards."""
        options = {"seed": str(seed), "begin": str(self.begin), "end": str(self.end)}
        with _command(self.configuration, options, self._additions(operation), files) as words:
            yield words

    def _additions(self, operation: Operation) -> list[Element]:
        layout = self.layout
        if operation == "bridge":  # a switch by the time of day would cut into its clearances
            taken = {signal.name for signal in layout.signals}
            return layout.programs.timetables(without=taken) + loop_elements(layout.loops)
        crossings = {signal.name: signal.conflicts.crossings for signal in layout.signals}
        return variants(layout.programs, crossings, actuated=operation == "actuated")


def load_scenario(
    configuration: Configuration,
    setup: Setup,
    begin: float | None = None,
    end: float | None = None,
) -> Scenario:
    """With no end, here or in the file, it lasts an hour from its first vehicle."""
    times = {name: str(time) for name, time in (("begin", begin), ("end", end)) if time is not None}
    with _command(configuration, times, None, None) as words, _started(words, configuration, True):
        begin, end = sumo.simulation.getTime(), sumo.simulation.getEndTime()
        step = sumo.simulation.getDeltaT()
        first = _first_departure(end if end >= 0 else begin + _LONGEST_WAIT)
    additional = configuration.files("additional-files")
    layout = read_layout(configuration.net, additional, setup, step)
    if first is None:
        when = f"between {begin:g} s and {end:g} s" if end >= 0 else f"after {begin:g} s"
        cause = f"no vehicles depart {when}; check its route files and times"
        raise InputError(f"{configuration.path}: {cause}")
    if end < 0:
        begin, end = first, first + HOUR
    return Scenario(configuration, layout, begin, end)


def _first_departure(until: float) -> float | None:
    while (now := sumo.simulation.getTime()) < until and sumo.simulation.getMinExpectedNumber():
        sumo.simulationStep()
        if sumo.vehicle.getIDCount() or sumo.person.getIDCount():
            return float(now)
    return None


@contextlib.contextmanager
def _command(
    configuration: Configuration,
    own: dict[str, str],
    additions: list[Element] | None,
    files: Files | None,
) -> Iterator[list[str]]:
    """With no `additions`, the scenario keeps its own timetables."""
    # An output that cannot be moved, such as one that the network names, gets only the prefix.
    prefix = f"dacnode-{files.label}-" if files else "dacnode-"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (outputs := folder / "outputs").mkdir()
        options, originals = configuration.copied(folder, files and outputs, additions is None)
        elements = list(additions or ())
        if files is not None:
            options |= _COUNT_EVERYONE | {"tripinfo-output": str(folder / "trips")}
            lamps = str(folder / "lamps")
            elements.append(Element("timedEvent", type="SaveTLSSwitchStates", dest=lamps))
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
            _move(folder / f"{prefix}lamps", files.of("lamps"))
            for path in outputs.iterdir():
                _move(path, files.of("outputs") / path.name.removeprefix(prefix))


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


@contextlib.contextmanager
def _started(words: list[str], configuration: Configuration, trial: bool = False) -> Iterator[None]:
    try:
        start(words, configuration.path)
        yield
    except SUMO_ERRORS as error:
        # SUMO reads routes as it goes, so a fault in them may show at any time.
        failure = InputError if trial or "route" in str(error) else RunError
        raise failure(f"{configuration.path}: SUMO stopped: {one_line(str(error))}") from None
    finally:
        sumo.close()
