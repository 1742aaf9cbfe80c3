"""A user's scenario with its signals."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from dacnode.traffic.configuration import Configuration
from dacnode.traffic.lamps.variants import variants
from dacnode.traffic.launching import Files, command, find_window, started, window_options
from dacnode.traffic.layout import SignalLayout, read_layout
from dacnode.traffic.sensing.loop_layout import loop_elements
from dacnode.traffic.setup import Setup

Operation = Literal["bridge", "fixed", "actuated"]  # what changes the lamps


@dataclass(frozen=True)
class Scenario:
    """The files, the signals in them, and the window of time that every run covers."""

    configuration: Configuration
    layout: SignalLayout
    begin: float
    end: float

    @contextlib.contextmanager
    def running(
        self, seed: int, operation: Operation = "bridge", files: Files | None = None
    ) -> Iterator[None]:
        """SUMO, at `begin`. A process can run one simulation at a time."""
        with self.command(seed, operation, files) as words, started(words, self.configuration):
            yield

    def command(
        self, seed: int, operation: Operation, files: Files | None
    ) -> contextlib.AbstractContextManager[list[str]]:
        options = window_options(self.begin, self.end, seed)
        return command(self.configuration, options, files, self._additions(operation))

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
    window = find_window(configuration, begin, end)
    additional = configuration.files("additional-files")
    layout = read_layout(configuration.net, additional, setup, window.step)
    return Scenario(configuration, layout, window.begin, window.end)
