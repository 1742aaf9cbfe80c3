"""The roads and signals that a run's report draws."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dacnode.analysis.curves import spread
from dacnode.analysis.traffic import MAP_FILE, TownMap
from dacnode.storage.files import write_json
from dacnode.traffic.roads import Signal
from dacnode.traffic.xml_files import roads_in

_MOST_CORNERS = 8  # of one road


def write_map(out: Path, net: Path, signals: Sequence[Signal] = ()) -> None:
    """A road is drawn along its outer lane, and a signal amid its stop lines."""
    roads, stop_lines = {}, dict[str, tuple[float, float]]()
    for edge in roads_in(net):
        shapes = {lane.attrib["id"]: _corners(lane.attrib["shape"]) for lane in edge.iter("lane")}
        roads[edge.attrib["id"]] = spread(next(iter(shapes.values())), _MOST_CORNERS)
        stop_lines |= {lane: shape[-1] for lane, shape in shapes.items()}
    places = {}
    for signal in signals:
        lanes = (lane for link in signal.links for lane in link.entries)
        if ends := [stop_lines[lane] for lane in lanes if lane in stop_lines]:
            x, y = np.mean(ends, axis=0).round().tolist()
            places[signal.name] = x, y
    write_json(out / MAP_FILE, TownMap(roads=roads, signals=places))


def _corners(shape: str) -> list[tuple[float, float]]:
    points = (point.split(",") for point in shape.split())
    return [(round(float(x)), round(float(y))) for x, y, *_ in points]
