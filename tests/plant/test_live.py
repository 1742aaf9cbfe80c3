"""The guide to live equipment, with its own files, a real broker and a real daemon."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from dacnode import Plant
from dacnode.daemon.prometheus import exposition
from dacnode.node.status import status
from dacnode.plant.access import broker_of
from dacnode.storage.versions import PolicyVersions
from support import TOPOLOGIES, background, command, eventually, logged, read_json, read_lines


@pytest.fixture
def houses():
    shutil.copytree(TOPOLOGIES / "houses", ".", dirs_exist_ok=True)


def test_history_is_imitated_and_not_oversold(houses):
    subprocess.run([sys.executable, "history.py"], check=True)
    rows = Path("history.csv").read_text().splitlines(keepends=True)
    Path("history.csv").write_text("".join(rows[:4321]))
    command("simulate", "history.yaml", "--out", "imitation", "--set", "steps=4320")
    assert "cannot tell" in command("evaluate", "history.yaml", "--policy", "imitation").stdout


async def test_from_shadow_mode_to_a_rollback_and_a_node_that_is_down(houses, broker):
    node = "--id", "home", "--config", "home.yaml", "--out", "home"
    node += "--set", f"mqtt={{host: 127.0.0.1, port: {broker.port}}}"

    def fallbacks(minutes):
        words = sys.executable, "wiring.py", str(minutes), "--port", str(broker.port)
        printed = subprocess.run(words, check=True, capture_output=True, text=True, timeout=100)
        return int(re.search(r"acted in (\d+)", printed.stdout)[1])

    for starts, (more, acted) in enumerate([((), 1500), (("--overlay", "live.yaml"), 0)], 1):
        with background(*node, *more) as process:
            eventually(lambda: len(logged("home/node-home", "broker_joined")) == starts)  # noqa: B023
            assert acted <= fallbacks(1500) <= acted + 2
            process.terminate()
            assert process.wait() == 0
    assert len(read_lines("home/node-home/transitions.jsonl")) > 2990
    assert read_json("home/node-home/result.json")["steps"] > 2990
    # Each stop makes a version, and on a slow machine so do the checkpoints between them.
    *_, earlier, _ = PolicyVersions(Path("home/node-home")).origins()
    assert f"pinned to version {earlier.number}," in command("policy", "rollback", "home").stdout
    assert fallbacks(2) == 2


async def test_null_readings_over_mqtt_go_to_the_baseline_and_are_counted(broker, running):
    own = {"env": {"kind": "mqtt", "actions": 2, "size": 2}, "baseline": "environments:boiler_rule"}
    own["safe"] = {"low": [55, None]}
    document = {"mqtt": {"host": "127.0.0.1", "port": broker.port}, "nodes": {"a": own}}
    async with running(document) as daemon, Plant(["a"], broker_of(daemon.topology)) as plant:
        await plant.observe("a", [60, 230])
        assert (await plant.observe("a", [70, None], float("nan"))).action == 0
        assert (await plant.observe("a", [50, 230], -1)).action == 1
        text = exposition("a", status(daemon.node, 0))
    (family,) = (each for each in text_string_to_metric_families(text) if "takeover" in each.name)
    counts = {sample.labels["cause"]: sample.value for sample in family.samples}
    assert counts == {"unsafe": 1, "missing": 1, "unfamiliar": 0}
