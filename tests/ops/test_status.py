import asyncio
import contextlib
import json
import os
import pty
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from dacnode.cli.main import main
from dacnode.testbed.ports import reserve_port
from dacnode.testbed.watch import survey, targets_of_run
from support import background, command, eventually, logged, read_json, write_topology

DEFAULTS = {"env": {"kind": "highway"}, "rate": 500}


@pytest.fixture
def status(capsys):
    def look(*words):
        assert main(["status", *words]) == 0
        shown = capsys.readouterr().out
        return json.loads(shown)["nodes"] if "--json" in words else shown

    return look


def interruptible():
    """A shell's background job, as the tests may be, inherits SIGINT as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_it_follows_a_fleet_from_running_to_killed_and_stopped(status):
    names = ["b", "a/<b>"]
    write_topology({"nodes": names, "graph": {"kind": "ring"}, "defaults": DEFAULTS})
    with background("up", "fleet.yaml", "--out", "run", stderr=subprocess.DEVNULL) as up:
        eventually(lambda: len(list(Path("run").glob("*/checkpoint"))) == 2)
        eventually(lambda: all(n.get("rounds", 0) > 9 for n in status("run", "--json").values()))
        nodes = status("run", "--json")
        assert list(nodes) == names
        assert all(node["live"] and node["steps"] for node in nodes.values())
        assert list(nodes["b"]["neighbours"]) == ["a/<b>"]
        assert status("run").count("1/1") == 2
        assert "give its folder" in status("fleet.yaml")

        ours, theirs = pty.openpty()
        with (
            background("status", "run", stdout=theirs, preexec_fn=interruptible) as watcher,
            os.fdopen(ours, "rb", 0) as screen,
        ):
            os.close(theirs)
            shown = b""
            while shown.count(b"2 of 2 nodes answer") < 2:
                shown += screen.read(4096)
            watcher.send_signal(signal.SIGINT)
            assert watcher.wait(20) == 130

        os.kill(logged("run/node-b", "started")[0]["pid"], signal.SIGKILL)
        eventually(lambda: not status("run", "--json")["b"]["live"])
        up.terminate()
        up.wait(30)
    nodes = status("run", "--json")
    assert [node["state"] for node in nodes.values()] == ["unreachable", "stopped"]
    assert nodes["b"]["steps"] > 0
    assert nodes["a/<b>"]["steps"] == read_json("run/result.json")["nodes"]["a/<b>"]["steps"]
    assert "node b: 127.0.0.1" in status("run")


def test_a_file_finds_its_nodes_and_never_takes_another_run_for_its_own(status):
    with contextlib.ExitStack() as stack:
        own = {"address": f"tcp://{reserve_port(stack)}", "metrics": str(reserve_port(stack))}
        write_topology({"nodes": {1: own}, "defaults": DEFAULTS})
        command("--id", 1, "--config", "fleet.yaml", "--out", "earlier", "--set", "steps=10")
        stack.enter_context(background("--id", 1, "--config", "fleet.yaml", "--out", "now"))
        eventually(lambda: status("fleet.yaml", "--json")["1"]["live"])
        assert status("now", "--json")["1"]["live"]
        earlier = status("earlier", "--json")["1"]
        assert (earlier["live"], earlier["state"], earlier["steps"]) == (False, "done", 10)
        assert "another run" in status("fleet.yaml", "--seed", "9", "--json")["1"]["error"]


@pytest.mark.parametrize(
    "answer", [b"", b"HTTP/1.0 200 OK\r\n\r\n[1]", b"\r\n\r\n" + b"[" * 99999], ids=len
)
def test_another_program_on_the_port_is_named_as_such(status, answer):
    def serve():
        with server.accept()[0] as client:
            client.recv(999)
            client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as server:
        own = {"metrics": f"127.0.0.1:{server.getsockname()[1]}"}
        write_topology({"nodes": {1: own}, "defaults": DEFAULTS})
        threading.Thread(target=serve, daemon=True).start()
        assert "not a dacnode" in status("fleet.yaml")


def test_what_is_no_run_is_refused(capsys):
    Path("empty").mkdir()
    Path("broken/node-1").mkdir(parents=True)
    Path("broken/node-1/settings.json").write_text("[]")
    for path, cause in (
        ("empty", "no node has started"),
        ("broken", "settings.json"),
        ("x", "No such"),
    ):
        assert main(["status", path]) == 2
        assert cause in capsys.readouterr().err


def test_watching_changes_no_bit_of_a_lockstep_run():
    defaults = {"env": {"kind": "highway"}, "behavior": [0.6, 0.4], "rate": 300}
    fleet = {"algorithm": "paper", "steps": 300, "nodes": 3, "graph": {"kind": "ring"}}
    write_topology(fleet | {"defaults": defaults, "network": {"timeout": 60}})
    command("up", "fleet.yaml", "--out", "unwatched")
    answers = 0
    with background("up", "fleet.yaml", "--out", "watched") as up:
        eventually(lambda: list(Path("watched").glob("*/settings.json")))
        while up.poll() is None:
            answers += sum(
                node["live"]
                for node in asyncio.run(survey(targets_of_run(Path("watched")))).values()
            )
    assert answers
    watched, unwatched = (
        read_json(f"{run}/result.json")["nodes"] for run in ("watched", "unwatched")
    )
    for name in "123":
        assert watched[name]["policy"] == unwatched[name]["policy"]
