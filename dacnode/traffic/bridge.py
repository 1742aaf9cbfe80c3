"""Steps a running simulation from one decision to the next."""

import math

from dacnode.traffic.engine import sumo
from dacnode.traffic.junction import Junction
from dacnode.traffic.lights import Timing
from dacnode.traffic.scenario import Scenario
from dacnode.traffic.sensing import Sensors

_STUCK_SECONDS = 300
_FEWEST_IN_A_GRIDLOCK = 5  # fewer may only be waiting for a gap in a main road


def decisions_in(scenario: Scenario, timing: Timing) -> int:
    return math.ceil((scenario.end - scenario.begin) / timing.interval)


class Bridge:
    """Make one inside `Scenario.running`."""

    def __init__(self, scenario: Scenario, timing: Timing) -> None:
        self.now = scenario.begin
        self.junctions = [Junction(signal, timing, self.now) for signal in scenario.signals]
        self._scenario, self._timing = scenario, timing
        self._sensors = Sensors(scenario.signals)

    @property
    def longest_red(self) -> float:
        return max(junction.lights.reds.longest for junction in self.junctions)

    def gridlocked(self) -> bool:
        waits = map(sumo.vehicle.getWaitingTime, sumo.vehicle.getIDList())
        stuck = max(_STUCK_SECONDS, 2 * self._timing.max_red)
        return sum(wait > stuck for wait in waits) >= _FEWEST_IN_A_GRIDLOCK

    def drive(self, phases: list[int | None]) -> None:
        """Asks for a green at each signal, and runs until the next decision."""
        timing, start = self._timing, self.now
        for junction, phase in zip(self.junctions, phases, strict=True):
            junction.lights.request(phase, start)
        for seconds in sorted({timing.yellow, timing.yellow + timing.all_red, timing.interval}):
            for junction in self.junctions:
                state = junction.lights.state(self.now)
                sumo.trafficlight.setRedYellowGreenState(junction.signal.name, state)
                junction.lights.reds.see_lamps(state, self.now)
            self._run_until(start + seconds)
        self._look()

    def watch(self) -> None:
        """Runs until the next decision under SUMO's own programs."""
        for _ in range(self._timing.interval):
            self._run_until(self.now + 1)
            for junction in self.junctions:
                state = sumo.trafficlight.getRedYellowGreenState(junction.signal.name)
                junction.lights.reds.see_lamps(state, self.now - 1)
        self._look()

    def _run_until(self, time: float) -> None:
        self.now = min(time, self._scenario.end)
        if self.now > sumo.simulation.getTime():
            sumo.simulationStep(self.now)

    def _look(self) -> None:
        for junction, view in zip(self.junctions, self._sensors.look(), strict=True):
            junction.see(view, self.now)
