"""Trained signals inside the user's own TraCI loop."""

import os
from pathlib import Path

from dacnode.errors import InputError
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.controllers import frozen
from dacnode.traffic.layout import SignalLayout, read_layout
from dacnode.traffic.sensing.loop_layout import LOOPS_FILE, loop_elements
from dacnode.traffic.sensing.view import Sumo
from dacnode.traffic.trained import read_trained
from dacnode.traffic.xml_files import files_in


class SignalControl:
    """Drives the signals of a running simulation by the policies of a `dacnode sumo` run.

    Make it once SUMO has started, and call `step` before every `simulationStep`. It senses and
    keeps the safety times as that run did. On another network it uses the shared weights.
    """

    def __init__(self, sumo: Sumo, run: str | os.PathLike[str], seed: int = 0) -> None:
        """`sumo` is `traci`, one of its connections, or `libsumo`. `seed` picks which vehicles
        are connected."""
        trained, option = read_trained(Path(run)), sumo.simulation.getOption
        net, *additional = files_in(option("net-file")) + files_in(option("additional-files"))
        layout = read_layout(net, additional, trained.setup, sumo.simulation.getDeltaT())
        _check(sumo, layout)
        self.signals = tuple(signal.name for signal in layout.signals)
        """The ids of those that it drives."""
        self._controller = frozen(trained.policies_for(layout.signals))
        self._sumo, self._bridge = sumo, Bridge(sumo, layout, seed)
        self._step, self._stepped_at = sumo.simulation.getDeltaT(), self._bridge.now

    def step(self) -> None:
        """Looks, decides where a decision is due, and sets the lamps for the coming step."""
        now = self._sumo.simulation.getTime()
        if now - self._stepped_at > 1.5 * self._step:
            cause = f"the simulation went from {self._stepped_at:g} s to {now:g} s"
            raise InputError(f"{cause}: call step() before every simulation step")
        self._stepped_at = now
        self._bridge.control(self._controller)


def _check(sumo: Sumo, layout: SignalLayout) -> None:
    for signal in layout.signals:
        if layout.programs.is_switched(signal.name):
            cause = (
                "a WAUT would switch its program in the middle of a change; remove its wautJunction"
            )
            raise InputError(f"signal {signal.name}: {cause}")
    needed = {loop.attrib["id"] for loop in loop_elements(layout.loops)}
    if not needed.issubset(sumo.inductionloop.getIDList()):
        raise InputError(
            f"the run senses by loops: add its {LOOPS_FILE} to SUMO's additional files"
        )
