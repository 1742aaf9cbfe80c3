"""SVG elements, colours and axes. Text is escaped here, and nowhere else in a figure."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from dacnode.basics import Floats

INK, MUTED, GRID, PAPER = "#1b2430", "#66717f", "#e6e9ee", "#ffffff"
BLUE, ORANGE, GREEN, RED, AMBER = "#2166c4", "#e8731a", "#1a9367", "#cf3340", "#e5ab1f"
PALETTE = BLUE, ORANGE, GREEN, "#9455c7", RED, "#1ba3bd", AMBER, "#d95fa6", "#7d6247", "#7f9222"
FONT = "system-ui,Segoe UI,Helvetica,Arial,sans-serif"
LETTER = 6.7  # a letter's mean width at the figures' font size
_MOST_TICKS = 8


def element(tag: str, inner: str = "", tip: str = "", **attributes: object) -> str:
    """`inner` is markup. `tip` is text, shown on hover."""
    listed = "".join(
        f' {key.replace("_", "-")}="{round(v, 2) if isinstance(v, float) else escape(str(v))}"'
        for key, v in attributes.items()
    )
    inner += f"<title>{escape(tip)}</title>" if tip else ""
    return f"<{tag}{listed}>{inner}</{tag}>" if inner else f"<{tag}{listed}/>"


def text(x: float, y: float, words: str, anchor: str = "start", **attributes: object) -> str:
    style = {"text_anchor": anchor, "fill": MUTED} | attributes
    return element("text", escape(words), "", x=x, y=y, **style)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = GRID) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke)


def box(x: float, y: float, width: float, height: float, fill: str, tip: str = "") -> str:
    return element("rect", tip=tip, x=x, y=y, width=width, height=height, fill=fill)


def picture(width: float, height: float, parts: Iterable[str], description: str) -> str:
    return element(
        "svg",
        box(0, 0, width, height, PAPER) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        font_family=FONT,
        font_size=12,
        role="img",
        aria_label=description,
    )


def legend(
    entries: Sequence[tuple[str, str]], left: float, top: float, right: float
) -> tuple[str, float]:
    """Labels and their colours, wrapped. Returns the markup and where it ends below."""
    parts, x, y = [], left, top
    for label, colour in entries:
        label = shortened(label, int((right - left) / LETTER) - 4)
        width = 32 + LETTER * len(label)
        if x > left and x + width > right + 14:
            x, y = left, y + 18
        parts += [box(x, y + 3, 11, 11, colour), text(x + 16, y + 13, label, fill=INK)]
        x += width
    return "".join(parts), y + 20 * bool(entries)


def blend(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def compact(number: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(number) < 1e12:
            return f"{number / size:.4g}{suffix}"
    return f"{number + 0.0:{'.0e' if number == 1e-4 else '.5g'}}".replace("e-0", "e-").replace(
        "-", "−"
    )


@dataclass(frozen=True)
class Axis:
    label: str
    log: bool = False
    unit: str = ""
    floor: float = -math.inf
    """Lower figures are drawn here."""
    includes: tuple[float, ...] = ()
    """Figures that it spans besides the data's, so that charts side by side look alike."""


class Scale:
    """Maps the range of `figures` onto the pixels from `start` to `end`."""

    def __init__(
        self, axis: Axis, figures: Floats, start: float, end: float, margin: float = 0.0
    ) -> None:
        self._axis, self._start, self._end = axis, start, end
        known = self._straightened(np.r_[figures, axis.includes])
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        flat = high - low <= 1e-9 * max(abs(low), abs(high), 1e-100)
        pad = max(abs(high) * 0.05, 0.5) if flat else margin * (high - low)
        self._low, self._high = low - pad, high + pad

    def __call__(self, figures: Floats) -> Floats:
        return self._pixels(self._straightened(figures))

    def at(self, figure: float) -> float:
        return float(self(np.array(figure)))

    def ticks(self) -> list[tuple[float, str]]:
        low, high, unit = self._low, self._high, self._axis.unit
        if not self._axis.log:
            figures = _round_numbers(low, high)
        elif high - low < 0.8:
            figures = _round_numbers(10**low, 10**high)
        else:
            stride = math.ceil((high - low) / _MOST_TICKS)
            powers = range(math.floor(low), math.ceil(high) + 1, stride)
            every = [m * 10.0**p for p in powers for m in ((1, 2, 5) if high - low < 2.6 else (1,))]
            figures = [each for each in every if low - 1e-9 <= math.log10(each) <= high + 1e-9]
        return [
            (self.at(figure), f"{figure:,g}{unit}" if unit else compact(figure))
            for figure in figures
            if figure >= self._axis.floor
        ]

    def _straightened(self, figures: Floats) -> Floats:
        figures = np.maximum(figures, self._axis.floor)
        return np.log10(np.where(figures > 0, figures, np.nan)) if self._axis.log else figures

    def _pixels(self, straight: Floats) -> Floats:
        share = (straight - self._low) / (self._high - self._low)
        return self._start + share * (self._end - self._start)


def _round_numbers(low: float, high: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(m * unit for m in (1, 2, 5, 10) if (high - low) / (m * unit) <= _MOST_TICKS)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
