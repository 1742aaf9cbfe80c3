"""A scenario's signals and detectors, read from its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dacnode.consensus.graph import Edge
from dacnode.errors import InputError
from dacnode.traffic.lamps.programs import Programs
from dacnode.traffic.roads import Signal, read_neighbours, read_network, read_signals
from dacnode.traffic.sensing.loop_layout import WatchedLane, lay_loops
from dacnode.traffic.setup import Sensing, Setup, Timing


@dataclass(frozen=True)
class SignalLayout:
    """All that a bridge needs, apart from the simulation itself."""

    timing: Timing
    sensing: Sensing
    programs: Programs
    signals: tuple[Signal, ...]
    neighbours: tuple[Edge, ...]
    loops: tuple[WatchedLane, ...]


def read_layout(net: Path, additional: Sequence[Path], setup: Setup, step: float) -> SignalLayout:
    """SUMO has loaded these files already, so they are sound."""
    timing, sensing = setup.timing, setup.sensing
    network, programs = read_network(net), Programs([net, *additional])
    signals = read_signals(network, programs, timing, step)
    if not signals:
        cause = "the network has no traffic signal with two or more greens"
        raise InputError(f"{net}: {cause}. For routes, add --learners vehicles")
    loops = lay_loops(network, signals) if sensing.kind == "loops" else ()
    return SignalLayout(
        timing, sensing, programs, signals, read_neighbours(network, signals), loops
    )
