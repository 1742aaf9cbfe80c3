import subprocess
from pathlib import Path

import pytest
import sumo

from support import TOPOLOGIES

pytest.importorskip("libsumo", exc_type=ImportError)  # it links libGL and X11
from dacnode.traffic.scenario import load_scenario


@pytest.fixture(scope="session")
def town_file():
    return TOPOLOGIES / "town" / "town.sumocfg"


@pytest.fixture(scope="session")
def town(town_file):
    return load_scenario(town_file, end=300)


@pytest.fixture
def crossings():
    """Writes a scenario of crossings that no road joins. Arms are `{id}w`, `{id}e` and so on."""

    def write(routes, ids=("x",), arm=150, options=(), kind="traffic_light", extra=None):
        nodes, edges = [], []
        for number, name in enumerate(ids):
            short, x = name[0], 1000 * number
            nodes.append(f'<node id="{short}" x="{x}" y="0" type="{kind}" tl="{name}"/>')
            for side, dx, dy in ("w", -arm, 0), ("e", arm, 0), ("n", 0, arm), ("s", 0, -arm):
                end = short + side
                nodes.append(f'<node id="{end}" x="{x + dx}" y="{dy}"/>')
                edges.append(f'<edge id="{end}" from="{end}" to="{short}"/>')
                edges.append(f'<edge id="-{end}" from="{short}" to="{end}"/>')
        Path("c.nod.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
        Path("c.edg.xml").write_text(f"<edges>{''.join(edges)}</edges>")
        netconvert = Path(sumo.SUMO_HOME, "bin", "netconvert")
        words = ["-n", "c.nod.xml", "-e", "c.edg.xml", "-o", "c.net.xml", "--no-turnarounds"]
        subprocess.run([netconvert, *words, *options], check=True, capture_output=True)
        Path("c.rou.xml").write_text(f"<routes>{routes}</routes>")
        Path("c.sumocfg").write_text(
            '<configuration><net-file value="c.net.xml"/><route-files value="c.rou.xml"/>'
            + ('<end value="300"/>' if extra is None else extra)
            + "</configuration>"
        )
        return Path("c.sumocfg")

    return write
