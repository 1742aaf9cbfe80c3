"""Each person's delay, from SUMO's own trip file."""

from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from dacnode.traffic.audit import Census
from dacnode.traffic.xml_files import top_elements

MODES = "drivers", "riders", "pedestrians"


class Trips(NamedTuple):
    """A walk or a ride is one trip, so a person who changes buses makes several."""

    delays: dict[str, list[float]]
    """By mode: the seconds lost on each trip."""
    unfinished: int
    uninserted: int


def read_trips(path: Path, census: Census) -> Trips:
    """Every scheduled vehicle counts, so that locking vehicles out never pays."""
    delays: dict[str, list[float]] = {mode: [] for mode in MODES}
    unfinished = uninserted = 0
    loss_rates, open_rides = {}, []
    for element, _ in top_elements(path):
        if element.tag == "tripinfo":
            name, lost = element.attrib["id"], _number(element, "timeLoss")
            delay = lost + _number(element, "departDelay")
            delays["drivers"].append(delay)
            delays["riders"] += [delay] * census.riders.get(name, 0)
            if _number(element, "depart") < 0:
                uninserted += 1
            elif _number(element, "arrival") < 0:
                unfinished += 1
                loss_rates[name] = lost / max(1, _number(element, "duration"))
        for leg in element if element.tag == "personinfo" else ():
            if leg.tag not in ("walk", "ride") or _number(leg, "depart") < 0:
                continue
            ended = _number(leg, "arrival") >= 0
            if leg.tag == "walk":  # SUMO works out a walk's loss only at its end
                delays["pedestrians"].append(_number(leg, "timeLoss" if ended else "waitingTime"))
            elif census.drivers.get(leg.attrib["vehicle"]) == element.attrib["id"]:
                continue
            elif ended:
                delays["riders"].append(_number(leg, "timeLoss"))
            else:
                open_rides.append((leg.attrib["vehicle"], _number(leg, "duration")))
    delays["riders"] += [loss_rates.get(name, 0) * seconds for name, seconds in open_rides]
    return Trips(delays, unfinished, uninserted)


def _number(element: Element, key: str) -> float:
    return float(element.attrib[key])
