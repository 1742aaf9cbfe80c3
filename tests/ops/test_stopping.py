import contextlib
import subprocess
import sys
from pathlib import Path

from dacnode.testbed.ports import reserve_port
from support import eventually, logged, read_json, write_topology

STALLED_LOOKUPS = """
import socket, sys, threading
from dacnode.cli.main import main

look_up = socket.getaddrinfo
socket.getaddrinfo = lambda host, *rest, **options: (
    threading.Event().wait() if host.endswith(".invalid") else look_up(host, *rest, **options)
)
sys.exit(main())
"""


def test_a_silent_name_server_holds_up_neither_checkpoints_nor_a_stop(request):
    stack = contextlib.ExitStack()
    request.addfinalizer(stack.close)
    port = reserve_port(stack)
    others = {k: {"address": f"tcp://node-{k}.invalid:7000"} for k in range(2, 42)}
    fleet = {
        "checkpoint_every": 0.1,
        "graph": {"kind": "star"},
        "security": {"insecure": True},
        "defaults": {"env": {"kind": "highway"}, "rate": 100},
        "nodes": {1: {"address": f"tcp://{port}", "metrics": "off"}} | others,
    }
    words = "--id=1", "--config", write_topology(fleet), "--out=run"
    with subprocess.Popen([sys.executable, "-c", STALLED_LOOKUPS, *words]) as node:
        try:
            eventually(Path("run/node-1/checkpoint.previous").exists)
            node.terminate()
            assert node.wait(60) == 0
        finally:
            node.kill()
    assert logged("run/node-1", "stopped")
    assert read_json("run/node-1/result.json")["nodes"]["1"]["steps"] > 0
