"""SUMO's XML files, which may be gzipped and may include each other."""

import contextlib
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from dacnode.errors import InputError

_DEEPEST_INCLUDE = 20


@contextlib.contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """A fault in reading or parsing it becomes an InputError that names the file."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (ElementTree.ParseError, ValueError, LookupError, EOFError) as error:
        raise InputError(f"{path} is not one of SUMO's XML files: {error}") from None


def files_in(option: str) -> list[Path]:
    return [Path(name.strip()) for name in option.split(",") if name.strip()]


def root_tag(path: Path) -> str:
    with opened(path) as file:
        return str(next(ElementTree.iterparse(file, ["start"]))[1].tag)


def top_elements(path: Path, depth: int = 0) -> Iterator[tuple[Element, Path]]:
    """Each child of the root, with the folder that its relative paths start from."""
    if depth > _DEEPEST_INCLUDE:
        raise InputError(f"{path}: includes nest more than {_DEEPEST_INCLUDE} deep")
    with opened(path) as file:
        open_elements: list[Element] = []
        for event, element in ElementTree.iterparse(file, ["start", "end"]):
            if event == "start":
                open_elements.append(element)
                continue
            open_elements.pop()
            if len(open_elements) != 1:
                continue
            open_elements[0].clear()  # a city's network need not be held whole
            if element.tag == "include":
                yield from top_elements(path.parent / element.get("href", ""), depth + 1)
            else:
                yield element, path.parent


def write_elements(path: Path, root: str, elements: list[Element]) -> None:
    document = Element(root)
    document.extend(elements)
    ElementTree.ElementTree(document).write(path, "utf-8")


def roads_in(net: Path) -> Iterator[Element]:
    """Its edges, without crossings and the insides of junctions."""
    for edge, _ in top_elements(net):
        if edge.tag == "edge" and edge.get("function", "normal") == "normal":
            yield edge
