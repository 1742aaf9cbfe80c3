"""The rivals of a learnt policy, and the controller that shadow mode watches."""

from collections.abc import Callable, Mapping

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.policy import Policy
from dacnode.traffic.engine import sumo
from dacnode.traffic.junction import Junction
from dacnode.traffic.roads import Signal, is_green, program_of
from dacnode.traffic.sensing import HALTED

Controller = Callable[[Junction], int]

_CYCLIC_GREEN = 15  # seconds
_RANDOM_SHARE = 0.2
_ACTUATED_GREEN = 5, 50  # netconvert's shortest and longest, for a phase that states none


def wave(junction: Junction) -> int:
    """Serves the most halted and approaching vehicles."""
    return _best(junction, junction.demand())


def max_pressure(junction: Junction) -> int:
    """Serves the movements whose queues most exceed the queues that they lead to."""
    vehicles, beyond, _ = junction.view
    halted = [v.link for v in vehicles if v.speed < HALTED and v.distance >= 0]
    queues = np.bincount(np.array(halted, int), minlength=len(beyond))
    return _best(junction, junction.serves @ (queues - beyond))


def frozen(policies: Mapping[str, Policy]) -> Controller:
    """Each signal takes its policy's likeliest action."""
    return lambda junction: policies[junction.signal.node].act(
        junction.rows(), junction.allowed(), greedy=True
    )


def cyclic_chances(junction: Junction) -> Floats:
    """The greens in turn, with a share of random choices."""
    allowed, lights = np.array(junction.allowed()), junction.lights
    due = lights.phase + (junction.now - lights.green_at >= _CYCLIC_GREEN)
    turn = (due + np.arange(len(allowed))) % len(allowed)
    chances: Floats = _RANDOM_SHARE * allowed / allowed.sum()
    chances[turn[allowed[turn]][0]] += 1 - _RANDOM_SHARE
    return np.minimum(chances, 1)


def run_own_phases(signal: Signal, actuated: bool) -> None:
    """Leaves the signal to SUMO: at its phases' stated durations, or under gap-based control."""
    program = program_of(signal.name)
    static, gap_based = sumo.TRAFFICLIGHT_TYPE_STATIC, sumo.TRAFFICLIGHT_TYPE_ACTUATED
    if program.type in ((static,) if actuated else (gap_based, sumo.TRAFFICLIGHT_TYPE_DELAYBASED)):
        phases = []
        for phase in program.phases:
            limits = phase.minDur, phase.maxDur
            if is_green(phase.state) and phase.minDur == phase.maxDur:
                limits = _ACTUATED_GREEN
            phases.append(sumo.trafficlight.Phase(phase.duration, phase.state, *limits, phase.next))
        logic = sumo.trafficlight.Logic("dacnode", gap_based if actuated else static, 0, phases)
        sumo.trafficlight.setProgramLogic(signal.name, logic)


def _best(junction: Junction, scores: Floats) -> int:
    """A tie keeps the current green."""
    scores[junction.lights.phase] += 0.5
    return int(np.where(junction.allowed(), scores, -np.inf).argmax())
