"""Line and bar charts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dacnode.analysis.curves import Curve, on_one_grid
from dacnode.analysis.report import svg
from dacnode.analysis.report.svg import Axis, Scale, element, text
from dacnode.basics import Floats

STEPS = Axis("steps per node", log=True)
GAP = Axis("gap to the optimum", log=True, unit="%", floor=0.01)
_STROKES: dict[str, dict[str, object]] = {
    "bold": {"stroke_width": 2.4},
    "thin": {"stroke_width": 1.4},
    "faint": {"stroke_width": 1.1, "stroke_opacity": 0.35},
    "dashed": {"stroke_width": 1.5, "stroke_dasharray": "6 4"},
}


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    colour: str = svg.BLUE
    style: Literal["bold", "thin", "faint", "dashed"] = "bold"
    """A faint line is left out of the legend."""
    band: tuple[Floats, Floats] | None = None


def over_seeds(label: str, curves: Sequence[Curve], colour: str) -> Series:
    """The median, in a band from the first to the third quartile, or over all of a few seeds."""
    steps, rows = on_one_grid(curves)
    outer = 25 if len(curves) >= 8 else 0
    low, median, high = np.percentile(rows, [outer, 50, 100 - outer], axis=0)
    return Series(label, steps, median, colour, band=(low, high) if len(curves) > 1 else None)


def level(label: str, figure: float, beside: Sequence[Series]) -> Series:
    """A horizontal line as wide as the other series."""
    ends = np.concatenate([series.x for series in beside])
    ends = np.array([ends[ends > 0].min(), ends.max()]) if ends.any() else ends
    return Series(label, ends, np.full(len(ends), figure), svg.INK, "dashed")


def line_chart(
    series: Sequence[Series],
    x_axis: Axis,
    y_axis: Axis,
    title: str = "",
    size: tuple[int, int] = (560, 330),
) -> str:
    width, height = size
    left, right = 64, width - 20
    heading = text(left, 22, title, fill=svg.INK, font_size=14, font_weight=600) if title else ""
    named = [(each.label, each.colour) for each in series if each.style != "faint"]
    key, top = svg.legend(named, left, 32 if title else 4, right)
    top, bottom = top + 8, height - 44
    heights = [part for each in series for part in (each.y, *(each.band or ()))]
    x = Scale(x_axis, np.concatenate([each.x for each in series]), left, right)
    y = Scale(y_axis, np.concatenate(heights), bottom, top, margin=0.05)
    parts = [heading, key]
    for at, label in y.ticks():
        parts += [svg.line(left, at, right, at), text(left - 7, at + 4, label, "end")]
    parts += horizontal_axis(x, x_axis.label, left, right, bottom)
    turned = f"rotate(-90 14 {(top + bottom) / 2:g})"
    parts.append(text(14, (top + bottom) / 2, y_axis.label, "middle", transform=turned))
    for each in series:
        if each.band is not None:
            outline = np.r_[each.x, each.x[::-1]], np.r_[each.band[0], each.band[1][::-1]]
            points = _points(x(outline[0]), y(outline[1]))
            parts.append(element("polygon", points=points, fill=each.colour, opacity=0.14))
    for each in series:
        points = _points(x(each.x), y(each.y))
        stroke = {"stroke": each.colour, "stroke_linejoin": "round"} | _STROKES[each.style]
        if points and " " not in points:  # a single point shows as a dot
            points = f"{points} {points}"
            stroke |= {"stroke_width": 7, "stroke_linecap": "round"}
        parts.append(element("polyline", "", each.label, points=points, fill="none", **stroke))
    return svg.picture(width, height, parts, title or f"{y_axis.label} by {x_axis.label}")


def horizontal_axis(x: Scale, label: str, left: float, right: float, y: float) -> list[str]:
    parts = [svg.line(left, y, right, y, svg.MUTED)]
    for at, figure in x.ticks():
        parts += [svg.line(at, y, at, y + 4, svg.MUTED), text(at, y + 18, figure, "middle")]
    return [*parts, text((left + right) / 2, y + 36, label, "middle")]


def bar_chart(figures: Mapping[str, float], marked: str, unit: str, width: int = 560) -> str:
    """A bar per figure, smallest first."""
    left = 16 + svg.LETTER * min(28, max(map(len, figures)))
    longest = max(figures.values()) or 1.0
    parts = []
    for place, (label, figure) in enumerate(sorted(figures.items(), key=lambda pair: pair[1])):
        y, length = 8 + 34 * place, max(0.0, figure / longest) * (width - left - 70)
        parts += [
            text(left - 8, y + 17, svg.shortened(label, 28), "end", fill=svg.INK),
            svg.box(left, y, length, 25, svg.BLUE if label == marked else "#b9c2ce"),
            text(left + length + 6, y + 17, f"{figure:.1f}{unit}", fill=svg.INK),
        ]
    return svg.picture(width, 12 + 34 * len(figures), parts, "bar chart")


def _points(x: Floats, y: Floats) -> str:
    pairs = np.column_stack([x, y])[np.isfinite(x + y)]
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in pairs.tolist())
