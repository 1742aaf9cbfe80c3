"""What a figure shows, as data. charts.js draws it, and gives each `Colour` its value."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from dacnode.analysis.curves import Curve
from dacnode.basics import Floats

Colour = int | str  # a place in the palette, or the name of a variable in page.css
Point = tuple[float, float]


class Axis(Struct, frozen=True, omit_defaults=True):
    """Figures below `floor` are drawn at it. With no `span`, it fits the figures."""

    label: str
    log: bool = False
    unit: str = ""
    floor: float | None = None
    span: Point | None = None


class Line(Struct, frozen=True, omit_defaults=True):
    """A faint one is left out of the legend. `band` has a low and a high for each point."""

    label: str
    points: list[Point]
    colour: Colour = 0
    style: Literal["bold", "faint", "dashed"] = "bold"
    band: list[Point] | None = None


class Mark(Struct, frozen=True):
    """Something that happened at a point of a curve."""

    label: str
    at: Point
    colour: Colour


class Bar(Struct, frozen=True):
    """With whiskers from `low` to `high`, if it has them."""

    label: str
    mean: float
    low: float | None = None
    high: float | None = None
    colour: Colour = 0


class Dot(Struct, frozen=True):
    """A node or a junction. `kind` is an entry of its figure's key."""

    name: str
    at: Point
    kind: str
    tip: str
    size: float = 1.0


class Figure(
    Struct, frozen=True, tag_field="kind", tag=lambda name: name.removesuffix("Chart").lower()
):
    """Any of those below."""


class LineChart(Figure, frozen=True):
    """Curves over one pair of axes."""

    x: Axis
    y: Axis
    lines: Sequence[Line]
    marks: Sequence[Mark] = ()
    small: bool = False


class BarChart(Figure, frozen=True):
    """Horizontal bars, from the top down."""

    axis: Axis
    bars: Sequence[Bar]


class NetworkChart(Figure, frozen=True):
    """Each arrow is a sender, a listener, an entry of `key`, and a tip."""

    key: dict[str, Colour]
    nodes: Sequence[Dot]
    arrows: Sequence[tuple[str, str, str, str]]


class TimelineChart(Figure, frozen=True):
    """Each spell is a lane's number, a start, an end, an entry of `key`, and a tip."""

    key: dict[str, Colour]
    axis: Axis
    lanes: Sequence[str]
    spells: Sequence[tuple[int, float, float, str, str]]


class CellChart(Figure, frozen=True):
    """Each cell is an entry of `key`, a strength from 0 to 1, and its text."""

    key: dict[str, Colour]
    across: str
    columns: Sequence[str]
    rows: Sequence[str]
    cells: Sequence[Sequence[tuple[str, float, str]]]


class MapChart(Figure, frozen=True):
    """`roads` are listed under their entry of `key`."""

    key: dict[str, Colour]
    roads: dict[str, list[list[Point]]]
    dots: Sequence[Dot]


def points(x: Floats, y: Floats) -> list[Point]:
    """To five digits, which keeps the page small."""
    pairs = np.column_stack([x, y]).tolist()
    return [(float(f"{a:.7g}"), float(f"{b:.5g}")) for a, b in pairs]


def horizontal_line(label: str, figure: float, beside: Sequence[Line]) -> Line:
    """A horizontal line, with a point wherever the last of the others has one."""
    return Line(label, [(x, figure) for x, _ in beside[-1].points], "ink", "dashed")


def banded(label: str, curve: Curve, low: Floats, high: Floats, colour: Colour = 0) -> Line:
    return Line(label, points(*curve), colour, band=points(low, high))
