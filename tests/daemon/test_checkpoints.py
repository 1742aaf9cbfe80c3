"""Saving and resuming."""

import random
import resource
import shutil
import subprocess
import time
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.scenarios import greedy_return, gymnasium
from dacnode import InputError, Policy, load
from dacnode.storage import checkpoint
from dacnode.storage.folder import NodeFolder
from support import command, eventually, logged, read_json, write_topology

RELEASED = Path(__file__).parent / "format-1"
SAVED = Path("run/node-a/checkpoint")


def files():
    return {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}


def saved_steps():
    try:
        return checkpoint.decode(SAVED.read_bytes()).steps
    except FileNotFoundError:
        return 0


def test_sigterm_saves_every_step_and_steps_count_from_the_first_start(fleet):
    fleet.write("a")
    node = fleet.start("a")
    eventually(saved_steps)
    assert "another process is using" in command(*fleet.words("a"), status=2).stderr
    node.terminate()
    assert node.wait(60) == 0
    steps = read_json("run/node-a/result.json")["nodes"]["a"]["steps"]
    assert (
        f"resumed at step {steps},"
        in command(*fleet.words("a"), f"--set=steps={steps + 50}").stderr
    )
    assert saved_steps() == steps + 50


def test_a_kill_at_any_moment_leaves_a_whole_checkpoint(fleet):
    fleet.write("a", checkpoint_every=0.001)
    draw, before = random.Random(1), 0
    for _ in range(6):
        node = fleet.start("a")
        eventually(lambda before=before: saved_steps() > before)
        time.sleep(draw.uniform(0, 0.02))
        node.kill()
        node.wait()
        before = max(before, saved_steps())
    assert logged("run/node-a", "resumed") and not logged("run/node-a", "damaged")


def test_a_damaged_checkpoint_falls_back_to_the_one_before(fleet):
    fleet.write("a")
    for steps in 50, 100:
        command(*fleet.words("a"), f"--set=steps={steps}", "--set=checkpoint_every=100")
    SAVED.write_bytes(SAVED.read_bytes()[:-9])
    # The second run may have saved once on its way, at whichever step it had reached.
    earlier = checkpoint.decode(SAVED.with_suffix(".previous").read_bytes()).steps
    said = command(*fleet.words("a"), "--set=steps=120").stderr
    assert "is damaged: its checksum is wrong; resuming from the one before" in said
    assert earlier >= 50 and f"resumed at step {earlier}," in said

    for path in SAVED, SAVED.with_suffix(".previous"):
        path.write_bytes(b"")
    before = files()
    assert "Move the folder away" in command(*fleet.words("a"), status=2).stderr
    assert files() == before


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("seed=5", "seed"),
        ("defaults.env.exit_stuck=0.9", "task"),
        ("defaults.actor.shared_states=[2]", "feature layout"),
    ],
)
def test_another_runs_checkpoint_is_refused_and_left_alone(fleet, change, named):
    fleet.write("a", steps=20)
    command(*fleet.words("a"))
    before = files()
    assert (
        f"a run with another {named}"
        in command(*fleet.words("a"), "--set", change, status=2).stderr
    )
    assert files() == before


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_loses_nothing_saved_and_does_not_stop_the_node(fleet):
    fleet.write("a")
    node = fleet.start("a", stderr=subprocess.PIPE, text=True)
    eventually(saved_steps)
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    assert any("cannot write the checkpoint" in line for line in node.stderr)
    steps = saved_steps()
    assert steps and node.poll() is None
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    eventually(lambda: saved_steps() > steps)
    assert logged("run/node-a", "started")


def test_what_version_0_1_stored_still_opens():
    """Users have folders like this one. Never remake it: write a migration."""
    topology = load({"seed": 1, "nodes": {1: {"env": {"kind": "highway"}}}})
    snapshot = NodeFolder(RELEASED, "1").resume(topology, print)
    assert snapshot.steps == 1000
    stored = read_json(RELEASED / "node-1/result.json")["nodes"]["1"]["policy"]
    assert Policy.load(RELEASED / "node-1").table() == pytest.approx(np.array(stored))


@given(st.integers(0, 1500), st.integers(0, 9), st.binary(max_size=9))
def test_any_damage_is_found(at, cut, inserted):
    whole = (RELEASED / "node-1/checkpoint").read_bytes()
    damaged = whole[:at] + inserted + whole[at + cut :]
    if damaged != whole:
        with pytest.raises(checkpoint.Damaged):
            checkpoint.decode(damaged)


def test_a_later_format_is_refused_not_taken_for_damage(monkeypatch):
    snapshot = checkpoint.decode((RELEASED / "node-1/checkpoint").read_bytes())
    with monkeypatch.context() as later:
        later.setattr(checkpoint, "VERSION", checkpoint.VERSION + 1)
        data = checkpoint.encode(snapshot)
    with pytest.raises(InputError, match="from a later dacnode"):
        checkpoint.decode(data)


@pytest.mark.parametrize("name", ["car", "lake", "log", "tank", "trap"])
def test_a_run_from_version_0_1_resumes_with_the_defaults_it_began_with(name):
    shutil.copytree(RELEASED.with_name("edition-1"), "run")
    folder, words = (
        Path("run", f"node-{name}"),
        ["--id", name, "--config=run/fleet.yaml", "--out=run"],
    )
    before = Policy.load(folder).stored
    assert "resumed at step 600" in command(*words).stderr
    after = Policy.load(folder).stored
    assert (after.shared, after.masked, after.space) == (before.shared, before.masked, before.space)

    assert "resumed at step 600" in command(*words, "--set=steps=700").stderr
    settings = read_json(folder / "settings.json")["settings"]
    assert (settings["discount"], settings["neural"]) == (0.9, None)
    assert read_json(folder / "result.json")["steps"] == 700


def test_up_resumes_a_whole_fleet_from_version_0_1_even_a_node_that_lost_its_folder():
    shutil.copytree(RELEASED.with_name("edition-1"), "run")
    shutil.rmtree("run/node-car")
    command("up", "run/fleet.yaml", "--out=run", "--set=steps=650")
    assert Policy.load("run/node-car").stored.network is None
    assert {node["steps"] for node in read_json("run/result.json")["nodes"].values()} == {650}


def test_a_neural_node_resumes_with_its_skill_and_keeps_it():
    write_topology(gymnasium("Pendulum-v1", 4000, {"nodes": 1, "seed": 1}))
    words = ["--id=1", "--config=fleet.yaml", "--out=run"]
    command(*words)
    before = Policy.load("run/node-1").stored
    command(*words)
    assert Policy.load("run/node-1").stored == before
    assert "resumed at step 4000" in command(*words, "--set=steps=4400").stderr
    assert greedy_return(Policy.load("run/node-1"), gym.make("Pendulum-v1"), 20) > -250
