"""Small and full disks, and all that could grow in a node's folder."""

import contextlib
import json
import shutil
import subprocess
import tracemalloc
import urllib.error
import urllib.request
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from dacnode import load, simulate
from dacnode.daemon.saving import Saver
from dacnode.node.journal import Journal
from dacnode.node.node import Node
from dacnode.storage import checkpoint
from dacnode.storage import folder as folders
from dacnode.storage.folder import NodeFolder
from dacnode.testbed.ports import reserve_port
from support import command, eventually, logged, read_json, read_lines

NODE = Path("run/node-a")
RECORDING = {"record": True, "replay": 0}  # a full memory is a third of the disk
ALONE = {"nodes": ["a"], "defaults": {"env": {"kind": "highway"}}}


@pytest.fixture
def disk():
    """Makes `run` a tmpfs of 3 MB. It is in a namespace that ends with the test."""
    if not shutil.which("unshare"):
        pytest.skip("needs unshare")
    Path("disk").mkdir()
    script = "mount -t tmpfs -o size=3m,nr_inodes=200 small disk && echo mounted && cat"
    with subprocess.Popen(
        ["unshare", "-rm", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no tmpfs")
        Path("run").symlink_to(f"/proc/{holder.pid}/cwd/disk")
        yield


def fill():
    filler = Path("run/filler")
    with filler.open("ab", buffering=0) as file, pytest.raises(OSError, match="No space"):
        for _ in range(1000):
            file.write(bytes(4096))
    return filler


def saved_steps(name="a"):
    with contextlib.suppress(FileNotFoundError):
        return checkpoint.decode(Path(f"run/node-{name}/checkpoint").read_bytes()).steps
    return 0


def watched(fleet):
    """Writes a fleet of one, and returns what asks it over HTTP."""
    fleet.write("a")
    endpoint = fleet.topology["nodes"]["a"]["metrics"] = str(reserve_port(fleet.stack))
    fleet.write()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path):
        try:
            with direct.open(f"http://{endpoint}{path}", timeout=20) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except urllib.error.URLError:
            return None, ""

    return ask


def steps_in(log):
    topology = {
        "steps": 10**6,
        "nodes": {1: {"env": {"kind": "log", "file": str(log), "passes": 1}}},
    }
    return simulate(topology).nodes["1"]["steps"]


def test_a_recording_keeps_its_newest_steps_within_its_limit_and_each_part_is_a_log():
    settings = {"steps": 3000, "defaults.record": True}
    simulate(ALONE, settings, out="whole")
    simulate(ALONE, settings | {"defaults.record_megabytes": 0.1}, out="run")
    parts = NODE / "transitions.1.jsonl", NODE / "transitions.jsonl"
    assert 50_000 < sum(part.stat().st_size for part in parts) <= 100_000
    older, newer = (read_lines(part)[1:] for part in parts)
    assert older + newer == read_lines("whole/node-a/transitions.jsonl")[-len(older + newer) :]
    Path("both.jsonl").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [steps_in(log) for log in (*parts, "both.jsonl")] == [
        len(rows) for rows in (older, newer, older + newer)
    ]


def test_recordings_never_fill_a_small_disk_that_two_nodes_share(fleet, disk):
    fleet.topology["defaults"] |= RECORDING | {"rate": 10_000}
    fleet.write("ab")
    nodes = [fleet.start(name, stderr=subprocess.PIPE, text=True) for name in "ab"]
    eventually(lambda: min(map(saved_steps, "ab")) > 40_000)  # over 10 MB of rows
    for node in nodes:
        node.terminate()
        assert "cannot write" not in node.communicate(timeout=60)[1] and node.returncode == 0
    largest = max(Path("run").glob("*/transitions*"), key=lambda part: part.stat().st_size)
    assert steps_in(largest) > 100


def test_a_recording_gives_way_when_something_else_fills_the_disk(fleet, disk):
    fleet.topology["defaults"] |= RECORDING | {"rate": 5000}
    fleet.write("a")
    node = fleet.start("a")
    eventually(lambda: saved_steps() > 6000)
    fill()
    steps = saved_steps()
    eventually(lambda: saved_steps() > steps + 5000 and logged(NODE, "recording"))
    node.terminate()
    assert node.wait(60) == 0
    assert sum(map(steps_in, NODE.glob("transitions*"))) > 1000


def bare_node(topology):
    return Node(topology.plan("a"), topology.membership("a"), 1, 0, print)


def test_room_is_made_by_the_checkpoints_actual_size(disk):
    topology = load(ALONE, {"defaults.record": True})
    node, folder, journal = bare_node(topology), NodeFolder(Path("run"), "a"), Journal("a", float)
    folder.open(topology, "daemon")
    row = {"state": 0, "action": 0, "reward": 0, "next_state": 1}
    for size in 1000, 300_000, 800_000, 900_000, 900_000:
        journal.transitions += [row] * 60_000
        folder.drain(journal, node.plan.task)
        snapshot = replace(node.snapshot(0), arrays={"memory": bytes(size)})
        folder.make_room(snapshot, node.learner.policy())
        folder.draft(snapshot)
        folder.save(node.learner.policy())
        assert checkpoint.decode(folder.checkpoint.read_bytes()) == snapshot
    assert folder.recording.gave_way


def test_a_node_that_cannot_save_says_so_everywhere_and_recovers(fleet, disk):
    ask = watched(fleet)
    fleet.start("a")
    eventually(lambda: saved_steps() and ask("/health")[0] == 200)
    filler = fill()
    eventually(lambda: fill() and ask("/health")[0] == 503)
    cause = "cannot write the checkpoint in run/node-a: No space left on device"
    assert json.loads(ask("/health")[1])["save_error"] == cause
    assert json.loads(ask("/status")[1])["save_error"] == cause
    assert 'dacnode_save_failing{node="a"} 1' in ask("/metrics")[1]
    assert ask("/alive")[0] == 200
    shown = command("status", "run").stdout
    assert "learning, cannot save" in shown and f"node a: {cause}" in shown

    filler.unlink()
    eventually(lambda: ask("/health")[0] == 200 and logged(NODE, "disk_recovered"))
    assert 'dacnode_save_failing{node="a"} 0' in ask("/metrics")[1]


def test_a_disk_that_is_full_at_the_first_start_gets_its_settings_later(fleet, disk):
    ask, filler = watched(fleet), fill()
    node = fleet.start("a", stderr=subprocess.PIPE, text=True)
    assert any("cannot write the settings" in line for line in node.stderr)
    filler.unlink()
    eventually(lambda: (NODE / "settings.json").exists() and ask("/health")[0] == 200)
    assert "1 of 1 nodes answer" in command("status", "run").stdout
    assert "report.html" in command("report", "run").stdout


def test_no_room_for_the_folder_itself_is_worth_another_try(fleet, disk):
    fleet.write("a")
    with pytest.raises(OSError, match="No space"):
        for number in range(200):
            Path("run", str(number)).touch()
    assert "No space left" in command(*fleet.words("a"), status=1).stderr


def test_a_history_is_thinned_and_keeps_its_ends(monkeypatch):
    monkeypatch.setattr(folders, "MAX_HISTORY_BYTES", 2000)
    folder, journal = NodeFolder(Path("run"), "a"), Journal("a", float)
    folder.open(load(ALONE), "daemon")
    for steps in range(1000):
        journal.history.append({"steps": steps})
        folder.drain(journal, None)
    kept = [row["steps"] for row in read_lines(folder.history)]
    assert folder.history.stat().st_size < 2020
    assert (kept[0], kept[-1]) == (0, 999) and kept == sorted(kept)
    assert read_json(folder.settings)["node"] == "a"


def test_a_checkpoint_is_written_without_a_copy_and_read_with_one():
    topology, memory = load(ALONE), np.arange(2_000_000, dtype="<f4").reshape(-1, 4)
    node, folder = bare_node(topology), NodeFolder(Path("run"), "a")
    folder.open(topology, "daemon")
    snapshot = replace(node.snapshot(0), arrays={"memory": memory.data, "empty": b""})
    tracemalloc.start()
    try:
        folder.draft(snapshot)
        folder.save(node.learner.policy())
        writing = tracemalloc.get_traced_memory()[1]
        read = folder.resume(topology, print)
        reading = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert writing < 0.2 * memory.nbytes and reading < 1.2 * memory.nbytes
    assert read.arrays == {"memory": memory.tobytes(), "empty": b""}


@pytest.mark.parametrize(("settings", "saves"), [({}, 3), ({"checkpoint_every": 10}, 13)])
async def test_only_the_default_interval_stretches_for_a_large_checkpoint(settings, saves):
    topology, journal = load(ALONE, settings), Journal("a", float)
    node, folder = bare_node(topology), NodeFolder(Path("run"), "a")
    small = node.snapshot
    node.snapshot = lambda now: replace(small(now), arrays={"memory": bytes(1_000_000)})
    saver, saved = Saver(node, folder, topology.endpoints["a"], journal, journal.log), set()
    saver.open(topology)
    for now in range(0, 130, 10):
        node.progress.steps += 1
        saver.save_if_due(topology, now)
        await saver._saving
        saved.add(saved_steps())
    assert len(saved) == saves
    node.progress.steps += 1
    await saver.close(topology, 121, False)
    assert saved_steps() == 14
