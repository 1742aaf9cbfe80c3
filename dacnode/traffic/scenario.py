"""A user's .sumocfg file, and running it under the rules that every controller shares."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from dacnode.errors import InputError, RunError
from dacnode.traffic.engine import SUMO_ERRORS, sumo
from dacnode.traffic.roads import Signal, read_neighbours, read_signals

HOUR = 3600
_LONGEST_WAIT = 7 * 24 * HOUR  # for the first vehicle of a scenario with no end
_PREFIX = "dacnode-"  # so that detectors in the user's files overwrite none of the user's results
_RULES = {
    # A jam must cost what it costs, and no vehicle may drop out of the count.
    "time-to-teleport": "-1",
    "max-depart-delay": "-1",
    "random": "false",
    "output-prefix": _PREFIX,
    "human-readable-time": "false",
    "verbose": "false",
    "no-warnings": "true",
    "no-step-log": "true",
    "duration-log.statistics": "false",
}
_COUNT_EVERYONE = {
    "device.tripinfo.probability": "1",
    "tripinfo-output.write-unfinished": "true",
    "tripinfo-output.write-undeparted": "true",
}


@dataclass(frozen=True)
class Scenario:
    path: Path
    outputs: tuple[str, ...]
    """The file's own output options, which are switched off."""
    begin: float = 0
    end: float = 0
    signals: tuple[Signal, ...] = ()
    neighbours: tuple[tuple[str, str], ...] = ()

    @contextlib.contextmanager
    def running(self, seed: int, trips: Path | None = None) -> Iterator[None]:
        """SUMO, at `begin`. A process can run one simulation at a time."""
        options = {"seed": str(seed), "begin": str(self.begin), "end": str(self.end)}
        if trips is not None:
            options |= _COUNT_EVERYONE | {"tripinfo-output": str(trips.absolute())}
        with _started(self, options):
            yield
        if trips is not None:
            trips.with_name(_PREFIX + trips.name).replace(trips)


def load_scenario(path: Path, begin: float | None = None, end: float | None = None) -> Scenario:
    """With no end, here or in the file, it lasts an hour from its first vehicle."""
    scenario = Scenario(path, _output_options(path))
    times = {name: str(time) for name, time in (("begin", begin), ("end", end)) if time is not None}
    with _started(scenario, times):
        begin, end = sumo.simulation.getTime(), sumo.simulation.getEndTime()
        signals = read_signals()
        if not signals:
            raise InputError(f"{path}: the network has no traffic signal with two or more greens")
        neighbours = read_neighbours(signals)
        first = _first_departure(end if end >= 0 else begin + _LONGEST_WAIT)
    if first is None:
        when = f"between {begin:g} s and {end:g} s" if end >= 0 else f"after {begin:g} s"
        raise InputError(f"{path}: no vehicles depart {when}; check its route files and times")
    if end < 0:
        begin, end = first, first + HOUR
    return replace(scenario, begin=begin, end=end, signals=signals, neighbours=neighbours)


def _output_options(path: Path) -> tuple[str, ...]:
    try:
        root = ElementTree.parse(path).getroot()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path} is not a SUMO configuration: {error}") from None
    options = [element.tag for element in root.iterfind(".//*") if not len(element)]
    if not {"net-file", "net", "n"}.intersection(options):
        raise InputError(f"{path} names no net-file; give the scenario's .sumocfg file")
    written = "-output", "-dump", "-log"
    return tuple(
        name
        for name in options
        if (name.endswith(written) or name in ("log", "summary")) and name not in _RULES
    )


def _first_departure(until: float) -> float | None:
    while (now := sumo.simulation.getTime()) < until and sumo.simulation.getMinExpectedNumber():
        sumo.simulationStep()
        if sumo.vehicle.getIDCount():
            return float(now)
    return None


@contextlib.contextmanager
def _started(scenario: Scenario, options: dict[str, str]) -> Iterator[None]:
    words = ["sumo", "-c", str(scenario.path.absolute())]
    for name, value in (dict.fromkeys(scenario.outputs, "NUL") | _RULES | options).items():
        words += f"--{name}", value
    try:
        _start(words, scenario.path)
        yield
    except SUMO_ERRORS as error:
        # SUMO reads routes as it goes, so a fault in them may show at any time.
        failure = InputError if "route" in str(error) or not scenario.signals else RunError
        raise failure(f"{scenario.path}: SUMO stopped: {_one_line(str(error))}") from None
    finally:
        sumo.close()


def _start(words: list[str], path: Path) -> None:
    """SUMO prints why it cannot start, and often raises only "Process Error"."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as printed:
        stderr = os.dup(2)
        os.dup2(printed.fileno(), 2)
        try:
            sumo.start(words)
        except SUMO_ERRORS as error:
            printed.seek(0)
            cause = printed.read(600).decode(errors="replace").replace("Error: ", "") or str(error)
            raise InputError(f"{path}: SUMO cannot load it: {_one_line(cause)}") from None
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def _one_line(text: str) -> str:
    return " ".join(text.split())
