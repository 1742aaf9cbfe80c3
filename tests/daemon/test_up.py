"""`dacnode up`, with real processes and sockets."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from benchmark import scenarios
from benchmark.scenarios import EXPERIMENT_2
from support import (
    TOPOLOGIES,
    background,
    command,
    eventually,
    logged,
    read_json,
    read_lines,
    write_topology,
)

STARTER = TOPOLOGIES / "starter.yaml"
ENDLESS = "--set", "steps=", "--set", "defaults.rate=500"


def policies(out):
    return np.array([node["policy"] for node in read_json(f"{out}/result.json")["nodes"].values()])


def started(out, names="123"):
    return [eventually(lambda n=n: logged(f"{out}/node-{n}", "started"))[0]["pid"] for n in names]


def running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_ten_processes_learn_experiment_2_and_agree():
    shown = command("up", EXPERIMENT_2, "--out", "run").stdout
    result = read_json("run/result.json")
    assert result["gap"] <= 3 and np.ptp(policies("run"), axis=0).max() < 0.001
    assert {node["steps"] for node in result["nodes"].values()} == {5000}
    assert len(set(started("run", result["nodes"]))) == 10
    assert all(word in shown for word in ("optimum", "disagreement", "-8.935", "report.html"))


def test_the_papers_algorithm_gives_the_same_bits_as_in_the_simulator():
    for verb in "up", "simulate":
        command(
            verb,
            TOPOLOGIES / "experiment-1.yaml",
            "--set",
            "algorithm=paper",
            "--set",
            "steps=300",
            "--out",
            verb,
        )
    assert (policies("up") == policies("simulate")).all()
    assert np.ptp(policies("up")) > 0.01


@pytest.mark.parametrize(("weight", "action"), [(1, 0), (2, 1)])
def test_a_fast_central_node_has_only_its_declared_say(weight, action):
    command("up", write_topology(scenarios.outvoted(weight, seconds=3)), "--out", "run")
    assert policies("run")[:, 0, action].min() > 0.9


def test_the_files_own_crashes_and_faults_happen():
    crashes = "{node: 2, at: 0.5, restart: 1, wipe: true}"
    faults = f"faults={{loss: 0.2, delay: 0.005, duplicate: 0.2, crashes: [{crashes}]}}"
    command(
        "up",
        STARTER,
        "--set",
        "defaults.rate=2000",
        "--set",
        faults,
        "--set",
        "network.timeout=30",
        "--out",
        "run",
    )
    assert (
        logged("run/node-2", "crashed")
        and logged("run/node-2", "adopted")
        and logged("run/node-3", "restarted")
    )
    link = read_json("run/result.json")["nodes"]["1"]["neighbours"]["3"]
    assert link["missed"] and link["drops"]["replay"]
    assert np.ptp(policies("run"), axis=0).max() < 0.001


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_node_outlives_the_launcher(number):
    with background("up", STARTER, *ENDLESS, "--out", "run") as launcher:
        pids = started("run")
        launcher.send_signal(number)
        assert launcher.wait(60) == (-9 if number == signal.SIGKILL else 0)
    eventually(lambda: not any(map(running, pids)))
    assert read_json("run/node-1/result.json")["nodes"]["1"]["state"] == "stopped"
    assert Path("run/result.json").exists() == (number != signal.SIGKILL)


def test_a_killed_node_is_named_and_the_others_finish():
    words = (
        "--set",
        "defaults.rate=1500",
        "--set",
        "graph.kind=complete",
        "--set",
        "network.timeout=2",
    )
    with background(
        "up", STARTER, *words, "--out", "run", stderr=subprocess.PIPE, text=True
    ) as launcher:
        eventually(lambda: len(read_lines("run/node-2/history.jsonl")) > 3)
        os.kill(started("run")[1], signal.SIGKILL)
        assert "node 2 was killed" in launcher.communicate(timeout=90)[1]
    assert launcher.returncode == 1
    assert [node["state"] for node in read_json("run/result.json")["nodes"].values()] == [
        "done",
        "crashed",
        "done",
    ]


def test_a_rerun_resumes_and_another_run_is_refused():
    command("up", STARTER, "--set", "steps=400", "--out", "run")
    assert (
        "resumed at step 400" in command("up", STARTER, "--set", "steps=800", "--out", "run").stderr
    )
    before = Path("run/result.json").read_bytes()
    assert "another seed" in command("up", STARTER, "--seed", 2, "--out", "run", status=2).stderr
    assert Path("run/result.json").read_bytes() == before


def test_ids_stay_text_in_paths_and_commands():
    names = ["../up", "-x", "$(a) <b>"]
    fleet = {
        "steps": 100,
        "nodes": names,
        "graph": {"kind": "ring"},
        "defaults": {"env": {"kind": "highway"}},
    }
    command("up", write_topology(fleet), "--out", "run")
    assert list(read_json("run/result.json")["nodes"]) == names
    assert len(list(Path("run").glob("node-*"))) == 3 and not Path("up").exists()


def test_a_diverging_node_fails_with_its_cause_and_publishes_nothing_bad():
    words = (
        "algorithm=paper",
        "defaults.behavior=[0.5,0.5]",
        "nodes.2.critic.step=1e9",
        "graph.kind=complete",
        "steps=500",
    )
    failed = command("up", STARTER, *(f"--set={word}" for word in words), "--out", "run", status=1)
    assert "no longer finite" in failed.stderr
    assert (
        "range" not in read_json("run/node-1/result.json")["nodes"]["1"]["neighbours"]["2"]["drops"]
    )
