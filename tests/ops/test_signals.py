"""Signals that come while a command is still starting."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import background, eventually, logged, write_topology

FLEET = {"nodes": 1, "defaults": {"env": {"kind": "highway"}, "rate": 100, "metrics": "off"}}
HANGUP_AT_IMPORT = """
import os, signal, sys

def hang_up(event, arguments):
    if event == "import" and arguments[0] == os.environ["MODULE"]:
        os.kill(os.getpid(), signal.SIGHUP)

sys.addaudithook(hang_up)
from dacnode.cli.main import main
sys.exit(main())
"""


@pytest.mark.parametrize("module", ["argparse", "numpy", "zmq"])
def test_an_early_sighup_is_held_until_the_node_can_reload(module):
    words = "--id=1", "--config", write_topology(FLEET), "--out=run"
    with subprocess.Popen(
        [sys.executable, "-c", HANGUP_AT_IMPORT, *words], env=os.environ | {"MODULE": module}
    ) as node:
        try:
            eventually(lambda: node.poll() is not None or logged("run/node-1", "reloaded"))
            assert node.poll() is None
        finally:
            node.kill()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        *(([name], 143) for name in ("check", "analyze", "keygen", "sweep")),
        *(([name], 0) for name in ("up", "simulate", "serve")),
        (["--id=1", "--config"], 0),
    ],
)
def test_sigterm_is_a_clean_finish_only_for_what_runs_until_it_is_stopped(words, status):
    os.mkfifo("fleet.yaml")
    # Opening it waits until the command is reading it.
    with background(*words, "fleet.yaml") as process, Path("fleet.yaml").open("w"):
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == status
