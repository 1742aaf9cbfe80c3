"""What watching costs a node, and how long `docker stop` takes."""

import asyncio
import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dacnode import load
from dacnode.testbed.ports import reserve_port
from dacnode.testbed.watch import survey, targets_of_topology

DACNODE = [sys.executable, "-m", "dacnode"]
HIGHWAY = Path(__file__).parents[2] / "topologies" / "experiment-2.yaml"
GAPS = {"unwatched": None, "asked once a second": 1.0, "asked without pause": 0.0}


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        watching(Path(folder))
        if (
            shutil.which("docker")
            and subprocess.run(["docker", "info"], capture_output=True).returncode == 0
        ):
            stopping(Path(folder, "testbed"))


def watching(folder: Path) -> None:
    """Steps per CPU second of one unpaced node, in turns, so that load hits all alike."""
    with contextlib.ExitStack() as stack:
        own = {"address": f"tcp://{reserve_port(stack)}", "metrics": str(reserve_port(stack))}
        config = folder / "one.yaml"
        config.write_text(json.dumps({"nodes": {1: own | {"env": {"kind": "highway"}}}}))
        words = [*DACNODE, "--id=1", f"--config={config}", f"--out={folder}"]
        node = stack.enter_context(subprocess.Popen(words, stderr=subprocess.DEVNULL))
        stack.callback(node.terminate)
        targets = targets_of_topology(load(config))

        def look() -> tuple[int, float]:
            while not (found := asyncio.run(survey(targets))["1"])["live"]:
                assert node.poll() is None, "the node has ended"
                time.sleep(0.1)
            nanoseconds = Path(f"/proc/{node.pid}/schedstat").read_text().split()[0]
            return found["steps"], int(nanoseconds) / 1e9

        speeds: dict[str, list[float]] = {case: [] for case in GAPS}
        for _ in range(7):
            for case, gap in GAPS.items():
                before, until = look(), time.monotonic() + 2
                while time.monotonic() < until:
                    time.sleep(2 if gap is None else gap)
                    after = look()
                speeds[case].append((after[0] - before[0]) / (after[1] - before[1]))
        for case, found in speeds.items():
            ratio = statistics.median(
                a / b for a, b in zip(found, speeds["unwatched"], strict=True)
            )
            print(f"{case}: {ratio:.3f} of the unwatched steps per CPU second")


def stopping(out: Path) -> None:
    words = ["compose", HIGHWAY, "--set=steps=", "--set=defaults.rate=100", "--out", out]
    subprocess.run([*DACNODE, *words], check=True, capture_output=True)

    def docker(*words: str) -> str:
        return subprocess.run(
            ["docker", *words], cwd=out, check=True, capture_output=True, text=True
        ).stdout

    try:
        docker("compose", "up", "--wait", *(f"node-{number}" for number in range(1, 11)))
        took = []
        for container in docker("compose", "ps", "--quiet").split():
            time.sleep(4)  # by now it is looking for the neighbours that have gone
            began = time.monotonic()
            docker("stop", container)
            took.append(time.monotonic() - began)
        print(f"docker stop: median {statistics.median(took):.2f} s, most {max(took):.2f} s")
    finally:
        docker("compose", "down", "--volumes")
