"""What tests in several folders need."""

import contextlib
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

ROOT = Path(__file__).parents[1]
TOPOLOGIES = ROOT / "topologies"
DACNODE = [sys.executable, "-m", "dacnode"]


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def write_topology(data, name="fleet.yaml"):
    Path(name).write_text(yaml.safe_dump(data, sort_keys=False))
    return name


def command(*words, status=0, timeout=120):
    """Runs dacnode as a user would, and checks its exit status."""
    done = subprocess.run(
        [*DACNODE, *map(str, words)], capture_output=True, text=True, timeout=timeout
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextlib.contextmanager
def background(*words, **options):
    process = subprocess.Popen([*DACNODE, *map(str, words)], **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def eventually(condition, timeout=60):
    """Returns the condition's first true value. The timeout only keeps a failure from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def read_json(path):
    return json.loads(Path(path).read_bytes())


def read_lines(path):
    """The whole lines of a JSON Lines file that may still be growing."""
    text = Path(path).read_text() if Path(path).exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def logged(folder, event):
    return [record for record in read_lines(Path(folder, "node.log")) if record["event"] == event]


def overhear(transport, heard):
    """Has a bare transport put what it receives in a list, in place of a node."""
    node = SimpleNamespace(receive=lambda _, data, now: heard.append(data), refuse=lambda *_: None)
    transport.listen(node, SimpleNamespace(perfect=True), lambda: None)
