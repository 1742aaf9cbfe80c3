"""The graph, with each node's state and each link's loss."""

import numpy as np

from dacnode.analysis.report import svg
from dacnode.analysis.report.health import LINK_KEY, link_colour
from dacnode.analysis.runs import Run
from dacnode.basics import Floats

MOST_LINKS = 3000
_CIRCLE_UP_TO, _LAID_OUT_UP_TO = 12, 300
_NAMED_UP_TO = 40
_WIDTH, _HEIGHT = 560, 330
_NODE_COLOURS = {"failed": svg.RED, "crashed": svg.RED, "idle": svg.AMBER, "absent": svg.MUTED}


def network_picture(run: Run) -> str:
    states = {node.name: node.state for node in run.nodes}
    links = [(sender, node) for node in run.nodes for sender in node.described.senders]
    states |= {sender: "absent" for sender, _ in links if sender not in states}
    index = {name: number for number, name in enumerate(states)}
    named = len(index) <= _NAMED_UP_TO
    inside = named and max(map(len, index)) <= 3
    radius = 13.0 if inside and len(index) <= 20 else 10.0 if inside else 7.0 if named else 3.0
    places = _layout(len(index), [(index[sender], index[node.name]) for sender, node in links])
    at = dict(zip(index, places.tolist(), strict=True))

    strokes: dict[str, list[str]] = {}
    for sender, node in links[:MOST_LINKS]:
        link = node.last.neighbours.get(sender)
        # A neighbour that said goodbye at the end of a run is not a fault.
        alive = link is None or link.alive or states[sender] in ("done", "stopped")
        shade = link_colour(link.received, link.missed, alive) if link else svg.GRID
        start, end = complex(*at[sender]), complex(*at[node.name])
        strokes.setdefault(shade, []).append(_arrow(start, end, radius, named))
    thickness = 1.3 if named else 0.6
    parts = [
        svg.element("path", d="".join(paths), stroke=shade, fill="none", stroke_width=thickness)
        for shade, paths in strokes.items()
    ]
    for name, (x, y) in at.items():
        fill, tip = _NODE_COLOURS.get(states[name], svg.BLUE), f"node {name}: {states[name]}"
        parts.append(svg.element("circle", tip=tip, cx=x, cy=y, r=radius, fill=fill))
        if inside:
            parts.append(svg.text(x, y + 4, name, "middle", fill=svg.PAPER, font_weight=600))
        elif named:
            below = y + 20 if y > _HEIGHT / 2 else y - 11
            parts.append(svg.text(x, below, svg.shortened(name, 16), "middle", fill=svg.INK))
    key = [entry for entry in LINK_KEY if entry[1] in strokes]
    parts.append(svg.legend(key, 8, _HEIGHT - 20, _WIDTH)[0])
    return svg.picture(_WIDTH, _HEIGHT, parts, "the graph")


def _arrow(start: complex, end: complex, radius: float, headed: bool) -> str:
    way = (end - start) / (abs(end - start) or 1)
    aside = 2j * way * headed  # keeps the two directions of a link apart
    start, end = start + way * radius + aside, end - way * (radius + headed) + aside
    corners = [start, end]
    if headed:
        corners += [end - way * (7 - 2.5j), end - way * (7 + 2.5j), end]
    return "M" + "L".join(f"{point.real:.1f} {point.imag:.1f}" for point in corners)


def _layout(count: int, edges: list[tuple[int, int]]) -> Floats:
    angles = 2 * np.pi * np.arange(count) / count
    places = np.column_stack([np.sin(angles), -np.cos(angles)])
    sparse = count > 4 and len(edges) <= 2.5 * count
    if edges and (sparse or count > _CIRCLE_UP_TO) and count <= _LAID_OUT_UP_TO:
        places = _by_hops(places, edges)
    low, high = places.min(0), places.max(0)
    unit = (places - (low + high) / 2) / np.maximum(high - low, 1e-6)
    width = _WIDTH - (200 if count <= _CIRCLE_UP_TO else 90)
    return np.asarray(unit * (width, _HEIGHT - 80) + (_WIDTH / 2, _HEIGHT / 2 - 12))


def _by_hops(circle: Floats, edges: list[tuple[int, int]]) -> Floats:
    """Places nodes so that distances follow hops: classical scaling, then stress majorisation."""
    count = len(circle)
    hops = np.full((count, count), np.inf, np.float32)
    first, second = np.array(edges).T
    hops[first, second] = hops[second, first] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        through = hops[:, via, None] + hops[via]
        np.minimum(hops, through, out=hops)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-0.5 * centring @ hops**2 @ centring)
    lengths = np.sqrt(np.abs(sizes[-2:]))
    plane = axes[:, -2:] * lengths
    plane += 0.1 * circle
    points = plane @ np.array([1j, 1])
    weights = (1 - np.eye(count)) / np.maximum(hops, 1) ** 2
    for _ in range(40):
        pull = weights * hops / np.maximum(np.abs(points[:, None] - points), 1e-6)
        points = ((weights - pull) @ points + pull.sum(1) * points) / weights.sum(1)
    return np.column_stack([points.real, points.imag])
