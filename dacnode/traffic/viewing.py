"""A trained policy at work in sumo-gui."""

import contextlib
import os
import shutil
import sys

import sumolib

from dacnode.errors import InputError, RunError
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.controllers import frozen
from dacnode.traffic.scenario import Scenario
from dacnode.traffic.trained import Trained

_DELAY = "--delay=100"  # milliseconds a step, unless the scenario has its own


def view(scenario: Scenario, trained: Trained, seed: int) -> float:
    """Until the scenario ends, or the window is closed. Returns the seconds shown."""
    import traci  # sumo-gui is a process of its own

    program = sumolib.checkBinary("sumo-gui")
    if not shutil.which(program):
        raise InputError(f"--gui needs sumo-gui: pip install eclipse-sumo=={traci.__version__}")
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("--gui needs a screen, and DISPLAY is not set")
    options = scenario.configuration.options
    extra = [f"--{name}" for name in ("start", "quit-on-end") if name not in options]
    now = scenario.begin
    with scenario.command(seed, "bridge", None) as words:
        try:
            traci.start([program, *words, *extra, *[_DELAY] * ("delay" not in options)])
        except (traci.TraCIException, traci.FatalTraCIError) as error:
            raise RunError(f"sumo-gui did not start: {error}") from None
        with contextlib.suppress(traci.FatalTraCIError), contextlib.closing(traci):
            bridge = Bridge(traci, scenario.layout, seed)
            controller = frozen(trained.policies_for(scenario.layout.signals))
            while (now := traci.simulation.getTime()) < scenario.end:
                bridge.control(controller)
                traci.simulationStep()
    return now - scenario.begin
