"""A user's scenario as SUMO's options, and a copy of it whose outputs go where one run wants."""

import hashlib
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from dacnode.basics import digest
from dacnode.errors import InputError
from dacnode.traffic.engine import start
from dacnode.traffic.incidents import draw, is_incident
from dacnode.traffic.lamps.programs import SWITCHING_TAGS
from dacnode.traffic.xml_files import files_in, root_tag, top_elements, write_elements

_NOWHERE = "NUL"
_TRUE = "true", "1", "yes", "on", "x", "t"
_REFUSED = {
    "tls.all-off": "switches the signals off",
    "mesosim": "selects the mesoscopic model, which has no lanes, queues or pedestrians to see",
}
_OWN = re.compile(  # what each run sets for itself, or must do without
    r"(tripinfo-output|personinfo-output|save-state|device\.tripinfo|duration-log|output[-.]).*"
    r"|remote-port|num-clients|human-readable-time|random|seed|verbose|print-options"
    r"|time-to-teleport.*|max-depart-delay"
)
_WRITES = re.compile(r".*[-.](output|dump|log)|log|device\.(ssm|toc)\.file")
_READING_TAGS = "rerouter", "variableSpeedSign", "calibrator"  # whose `file` is not an output
_WRITTEN_KEYS, _READ_KEYS = ("file", "dest", "output"), ("imgFile", "edgesFile", "href")


@dataclass(frozen=True)
class Configuration:
    """`options` have SUMO's full names, and absolute paths."""

    path: Path
    options: Mapping[str, str]

    @property
    def net(self) -> Path:
        return self.files("net-file")[0]

    def files(self, option: str) -> list[Path]:
        return files_in(self.options.get(option, ""))

    def describe(self) -> dict[str, object]:
        """For `result.json`. The checksum tells scenarios apart whose files have the same names."""
        kinds = "net-file", "route-files", "additional-files"
        contents = []
        for path in (path for kind in kinds for path in self.files(kind)):
            with path.open("rb") as file:
                contents.append(hashlib.file_digest(file, "blake2b").digest())
        return {
            "scenario": self.path.name,
            "routes": [path.name for path in self.files("route-files")],
            "checksum": f"{digest(*contents):x}",
        }

    def copied(
        self, folder: Path, outputs: Path | None, timetables: bool, seed: int | None
    ) -> tuple[dict[str, str], dict[Path, Path]]:
        """The options for one run, and its additional files, each with the user's original.

        Copies go into `folder`. They lose their `timetables`, and write into `outputs` or nowhere.
        With a `seed`, they keep only one of their incidents.
        """
        places = _Places(outputs)
        options = {
            name: places.of(Path(value)) if _WRITES.fullmatch(name) else value
            for name, value in self.options.items()
        }
        files = [(path, list(top_elements(path))) for path in self.files("additional-files")]
        incidents = [(top, path) for path, tops in files for top, _ in tops if is_incident(top)]
        spared = (
            {top for top, _ in incidents} - {draw(incidents, seed or 0)} if incidents else set()
        )
        originals = {}
        for number, (path, elements) in enumerate(files):
            kept = [
                (top, base)
                for top, base in elements
                if (timetables or top.tag not in SWITCHING_TAGS)
                and (seed is None or top not in spared)
            ]
            for top, base in kept:
                for element in top.iter():
                    _repoint(element, base, places)
            copy = folder / f"{number}.add.xml"
            write_elements(copy, "additional", [element for element, _ in kept])
            originals[copy] = path
        return options, originals


class _Places:
    """Gives each of the user's output files a name of its own in one folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._names = folder, dict[Path, str]()

    def of(self, path: Path) -> str:
        if self._folder is None or path.name in (_NOWHERE, "nul", "null"):
            return _NOWHERE
        if path not in self._names:
            name = path.name.replace(":", "-")  # SUMO would take it for a host and a port
            taken = name in self._names.values()
            self._names[path] = f"{len(self._names)}-{name}" if taken else name
        return str(self._folder / self._names[path])


def read_configuration(
    path: Path,
    routes: Sequence[Path] = (),
    additional: Sequence[Path] = (),
    outputs: Sequence[str] = (),
) -> Configuration:
    """From a .sumocfg file or a network. `routes` replace its own; the others add to its own.

    `outputs` are kinds, such as `queue` for SUMO's `--queue-output`.
    """
    tag = root_tag(path)
    for each in *routes, *additional:
        root_tag(each)
    if tag == "net":
        if not routes:
            raise InputError(f"{path} is a network alone: name its route files after it")
        options = {"net-file": str(path.absolute())}
    elif tag in ("routes", "additional"):
        raise InputError(f"{path} holds {tag}: name the .sumocfg file or the network first")
    else:
        options = _normalised(path)
    if "net-file" not in options:
        raise InputError(f"{path} names no net-file; give the scenario's .sumocfg file")
    for name, cause in _REFUSED.items():
        if options.get(name, "").lower() in _TRUE:
            raise InputError(f"{path}: its option {name} {cause}; remove it")
    for kind in (each.removesuffix("-output") for each in outputs):
        options.setdefault(f"{kind}-output", f"{kind}.xml")
    if routes:
        options["route-files"] = ",".join(str(each.absolute()) for each in routes)
    files = *files_in(options.get("additional-files", "")), *map(Path.absolute, additional)
    options["additional-files"] = ",".join(map(str, files))
    return Configuration(path, {k: v for k, v in options.items() if v and not _OWN.fullmatch(k)})


def _normalised(path: Path) -> dict[str, str]:
    """SUMO writes the file out again, with one name for each option."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "saved.sumocfg")
        start(
            ["-c", str(path.absolute()), "--verbose=false", f"--save-configuration={saved}"], path
        )
        elements = ElementTree.parse(saved).iterfind(".//*[@value]")
        return {each.tag: unquote(each.attrib["value"]) for each in elements}


def _repoint(element: Element, base: Path, places: _Places) -> None:
    for key, value in element.items():
        reads = key in _READ_KEYS or (key == "file" and element.tag in _READING_TAGS)
        if reads and value:
            element.set(key, str(base / value))
        elif key in _WRITTEN_KEYS and value:
            element.set(key, places.of(base / value))
    if element.tag == "param" and re.fullmatch(r"(.*\.)?file", element.get("key", "")):
        element.set("value", places.of(base / element.get("value", _NOWHERE)))
