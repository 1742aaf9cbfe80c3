"""Between a running simulation and its signals' controllers."""

from collections.abc import Callable

from dacnode.traffic.interlock import interlocks
from dacnode.traffic.junction import Junction
from dacnode.traffic.lamps.lights import EARLY
from dacnode.traffic.layout import SignalLayout
from dacnode.traffic.sensing.loops import Loops
from dacnode.traffic.sensing.tracks import Tracks
from dacnode.traffic.sensing.view import Sensors, Sumo

Controller = Callable[[Junction], int]


class Bridge:
    """Before each step of the simulation, call `due`, `choose` at those junctions, and `show`."""

    def __init__(self, sumo: Sumo, layout: SignalLayout, seed: int) -> None:
        self._sumo, self._interval, signals = sumo, layout.timing.interval, layout.signals
        self.now = self.looked_at = self._look_at = now = sumo.simulation.getTime()
        self.sensors: Sensors = (
            Loops(sumo, signals, layout.loops, now)
            if layout.sensing.kind == "loops"
            else Tracks(sumo, signals, layout.sensing, seed)
        )
        self.junctions = [Junction(each, self.sensors, self._interval, now) for each in signals]
        self._interlocks = list(interlocks(self.junctions))
        self._under_own_program = self.junctions
        self._take_over(at_once=not (sumo.vehicle.getIDCount() or sumo.person.getIDCount()))

    def due(self) -> list[Junction]:
        """The junctions that have a choice to make now."""
        now = self.now = self._sumo.simulation.getTime()
        if self._under_own_program:
            self._take_over(at_once=False)
        self.sensors.sense(now)
        if now + EARLY < self._look_at:
            return []
        self.looked_at, self._look_at = now, now + self._interval
        views = self.sensors.look(now, [each.lights.state for each in self.junctions])
        for junction, view in zip(self.junctions, views, strict=True):
            junction.see(view, now)
        for interlock in self._interlocks:
            interlock.restrict(now)
        return [junction for junction in self.junctions if junction.has_choice()]

    def show(self) -> None:
        now = self.now
        for junction in self.junctions:
            if now + EARLY >= junction.lights.changes_at:
                state = junction.lights.advance(now)
                self._sumo.trafficlight.setRedYellowGreenState(junction.signal.name, state)

    def control(self, controller: Controller) -> None:
        """All that is needed before one step."""
        for junction in self.due():
            junction.choose(controller(junction))
        self.show()

    def _take_over(self, at_once: bool) -> None:
        """With anyone on the roads, a program first finishes the change that it is in."""
        junctions, self._under_own_program = self._under_own_program, []
        for junction in junctions:
            greens = junction.signal.plan.greens
            state = self._sumo.trafficlight.getRedYellowGreenState(junction.signal.name)
            if state in greens or at_once:
                junction.lights.take_over(greens.index(state) if state in greens else 0, self.now)
            else:
                self._under_own_program.append(junction)
