"""The same source, compiled or not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dacnode
from benchmark.scenarios import EXPERIMENT_2, gymnasium
from support import DACNODE, command, write_topology


def interpreted(*words):
    shutil.copytree(
        Path(dacnode.__file__).parent, "plain/dacnode", ignore=shutil.ignore_patterns("*.so")
    )
    environment = os.environ | {"PYTHONPATH": "plain"}
    done = subprocess.run([*DACNODE, *words], env=environment, capture_output=True, text=True)
    assert "running interpreted" in done.stderr
    return done.stderr


def test_without_the_extensions_it_says_so_and_gives_the_same_bytes():
    words = ["simulate", EXPERIMENT_2, "--set", "steps=200", "--out"]
    command(*words, "compiled")
    interpreted(*words, "interpreted")
    assert Path("interpreted/result.json").read_bytes() == Path("compiled/result.json").read_bytes()


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1"])
def test_without_the_extensions_a_network_learns_the_same_but_for_rounding(name):
    write_topology(gymnasium(name, 70, {"nodes": 1}) | {"seed": 1})
    words = ["simulate", "fleet.yaml", "--set", "defaults.neural.width=8", "--out"]
    command(*words, "compiled")
    assert "Warning" not in interpreted(*words, "interpreted")
    weights, expected = (
        dacnode.Policy.load(f"{run}/node-1").stored.shared for run in ("interpreted", "compiled")
    )
    assert any(expected[-2:]) and weights == pytest.approx(expected, abs=1e-4)


def test_a_node_imports_nothing_heavy():
    script = (
        "import sys; from dacnode.cli.main import main;"
        f"main(['--id=1', '--config={EXPERIMENT_2}', '--set=graph.kind=none']); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "dacnode.node.node" in loaded
    assert not {"scipy", "gymnasium", "aiomqtt", "pandas", "Cython", "dacnode.analysis"} & set(
        loaded
    )


def test_recording_does_not_change_what_is_learnt():
    plain, recorded = (
        dacnode.simulate(EXPERIMENT_2, {"steps": 500, "defaults.record": on})
        for on in (False, True)
    )
    assert plain.summary == recorded.summary
