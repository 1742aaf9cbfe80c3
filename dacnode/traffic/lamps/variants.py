"""A signal's own program as a fixed plan, or under SUMO's gap-based control."""

import copy
import itertools
from collections.abc import Collection, Mapping
from xml.etree.ElementTree import Element, SubElement

from sumolib.miscutils import parseTime

from dacnode.traffic.lamps.cycle import USUAL_MIN_GREEN, read_cycle
from dacnode.traffic.lamps.programs import Programs, variant_name

_USUAL_MAX_GREEN = 50  # netconvert's


def variants(
    programs: Programs, crossings: Mapping[str, Collection[int]], actuated: bool
) -> list[Element]:
    """What to load after a scenario, for the signals in `crossings` to run in that way.

    The timetables come too. A signal that runs so already is left as it is.
    """
    changed = {
        name: [_variant(program, actuated, links) for program in programs.in_use(name)]
        for name, links in crossings.items()
        if not all(_is_already(program, actuated) for program in programs.in_use(name))
    }
    return [*itertools.chain(*changed.values()), *programs.timetables((), renamed=changed)]


def _is_already(program: Element, actuated: bool) -> bool:
    return (program.get("type", "static") != "static") == actuated


def _variant(program: Element, actuated: bool, crossings: Collection[int]) -> Element:
    """A copy under another name. Its offset, clearances and minimum greens stay as they are."""
    made = copy.deepcopy(program)
    made.set("programID", variant_name(program.get("programID", "<unknown>")))
    if _is_already(program, actuated):
        return made
    if program.get("type") == "NEMA":  # a call on every phase, always, makes it fixed-time
        names = ",".join(phase.attrib["name"] for phase in made.iterfind("phase"))
        SubElement(made, "param", key="maxRecall", value=names)
        return made
    made.set("type", "actuated" if actuated else "static")
    for phase in read_cycle(made, crossings).extensible if actuated else ():
        duration = parseTime(phase.attrib["duration"])
        phase.set("minDur", phase.get("minDur", str(min(USUAL_MIN_GREEN, duration))))
        phase.set("maxDur", phase.get("maxDur", str(max(_USUAL_MAX_GREEN, duration))))
    return made
