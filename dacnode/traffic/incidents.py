"""Random incidents. Of the elements that a scenario marks as one, each run keeps one."""

import random
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from sumolib.miscutils import parseTime

from dacnode.errors import InputError

MARK = "dacnode.incident"
_TIMES = "time", "begin", "end"


def is_incident(element: Element) -> bool:
    return element.find(f"param[@key='{MARK}']") is not None


def draw(incidents: Sequence[tuple[Element, Path]], seed: int) -> Element:
    """Returns one, put off by up to as many seconds as its mark says. Each comes with its file."""
    stream = random.Random(seed)
    latest = [_latest(*each) for each in incidents]
    number = stream.randrange(len(incidents))
    chosen, delay = incidents[number][0], round(stream.uniform(0, latest[number]))
    for element in chosen.iter():
        for key in element.attrib.keys() & _TIMES:
            element.set(key, str(parseTime(element.attrib[key]) + delay))
    return chosen


def _latest(incident: Element, path: Path) -> float:
    text = next(each for each in incident.iter("param") if each.get("key") == MARK).get("value", "")
    if not text.replace(".", "", 1).isdecimal():
        cause = f"the value of {MARK} must be the most seconds to put it off by, not {text!r:.40}"
        raise InputError(f"{path}: {incident.tag} {incident.get('id')}: {cause}")
    return float(text)
