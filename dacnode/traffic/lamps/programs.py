"""The signal programs in a scenario's files, and the switches between them by time of day."""

import copy
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from dacnode.traffic.xml_files import top_elements

SWITCHING_TAGS = "WAUT", "wautJunction"


class Programs:
    """Every `tlLogic`, by signal and program id, in the order that SUMO loads them."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.by_signal: dict[str, dict[str, Element]] = {}
        self._timetables: dict[str, Element] = {}
        self._switched: dict[str, Element] = {}
        for path in files:
            for element, _ in top_elements(path):
                if element.tag == "tlLogic":
                    self._add(element)
                elif element.tag == "WAUT":
                    self._timetables[element.attrib["id"]] = element
                elif element.tag == "wautJunction":
                    self._switched[element.attrib["junctionID"]] = element

    def is_switched(self, signal: str) -> bool:
        return signal in self._switched

    def in_use(self, signal: str) -> list[Element]:
        """The program that was loaded last, or those of the signal's timetable."""
        programs = self.by_signal.get(signal, {})
        if signal not in self._switched:
            return list(programs.values())[-1:]
        timetable = self._timetables[self._switched[signal].attrib["wautID"]]
        names = dict.fromkeys(element.attrib[key] for element, key in _references(timetable))
        return [programs[name] for name in names if name in programs]

    def timetables(self, without: Collection[str], renamed: Collection[str] = ()) -> list[Element]:
        """A timetable for each signal but those `without`. The `renamed` run their variants."""
        elements: list[Element] = []
        for signal, original in self._switched.items():
            if signal in without:
                continue
            member = copy.deepcopy(original)
            timetable = copy.deepcopy(self._timetables[member.attrib["wautID"]])
            timetable.attrib["id"] = member.attrib["wautID"] = signal
            for element, key in _references(timetable) if signal in renamed else ():
                if element.attrib[key] in self.by_signal[signal]:
                    element.attrib[key] = variant_name(element.attrib[key])
            elements += timetable, member
        return elements

    def _add(self, program: Element) -> None:
        programs = self.by_signal.setdefault(program.attrib["id"], {})
        name = program.get("programID", "<unknown>")
        if name in programs and program.find("phase") is None:  # it only amends the earlier one
            if "offset" in program.attrib:
                programs[name].set("offset", program.attrib["offset"])
            programs[name].extend(program)
        else:
            programs[name] = program


def variant_name(program: str) -> str:
    return f"{program}-dacnode"


def parameters(program: Element) -> dict[str, str]:
    return {each.attrib["key"]: each.get("value", "") for each in program.iterfind("param")}


def _references(timetable: Element) -> Iterator[tuple[Element, str]]:
    """Where it names a program."""
    yield timetable, "startProg"
    for switch in timetable.iterfind("wautSwitch"):
        yield switch, "to"
