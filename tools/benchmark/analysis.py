"""How `analyze` and `report` grow with their input, as whole commands."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import dacnode

HIGHWAY = {"env": {"kind": "highway"}, "behavior": [0.6, 0.4]}
TAXI = {"env": {"kind": "gymnasium", "id": "Taxi-v4"}, "discount": 0.99}


def cost(*words: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes. The relay keeps this process's own size out of the peak."""
    relay = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", relay, sys.executable, "-m", "dacnode", *map(str, words)]
    seconds, megabytes = map(float, subprocess.check_output(command).split())
    return seconds, megabytes


def show(label: str, costs: dict[int, tuple[float, float]]) -> None:
    cells = [f"{n:,}: {seconds:.2f} s, {size:.0f} MB" for n, (seconds, size) in costs.items()]
    if len(costs) > 1:
        *_, before, last = costs.values()
        cells.append(
            f"last 10×: {last[0] / before[0]:.1f}× time, {last[1] / before[1]:.1f}× memory"
        )
    print(f"{label:<24}" + " | ".join(cells), flush=True)


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def fleet(kind: str, nodes: int, node: dict[str, object], steps: int = 300) -> Path:
            path = Path(scratch, f"{kind}-{nodes}-{steps}.yaml")
            graph = {"kind": kind}
            path.write_text(
                json.dumps({"steps": steps, "graph": graph, "defaults": node, "nodes": nodes})
            )
            return path

        def reported(path: Path) -> tuple[float, float]:
            dacnode.simulate(path, out=path.with_suffix(""))
            return cost("report", path.with_suffix(""))

        for kind in "random", "ring":
            costs = {n: cost("analyze", fleet(kind, n, HIGHWAY)) for n in (100, 1000, 10_000)}
            show(f"analyze, {kind} graph", costs)
        show("analyze, Taxi-v4", {10: cost("analyze", fleet("ring", 10, TAXI))})
        show("report, highway", {n: reported(fleet("random", n, HIGHWAY)) for n in (10, 100, 1000)})
        show("report, Taxi-v4", {10: reported(fleet("ring", 10, TAXI, 40_000))})
