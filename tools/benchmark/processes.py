"""Starting dacnode and measuring processes. It reads /proc, so it needs Linux."""

import asyncio
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import dacnode
from dacnode.testbed.local import LocalFleet

DACNODE = [sys.executable, "-m", "dacnode"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cpu_seconds(pid):
    """Of all its threads, even those that have ended."""
    return time.clock_gettime((~pid << 3) | 2)  # the id that clock_getcpuclockid gives


def megabytes(pid, field="VmRSS"):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


async def until_idle(pids):
    """Until these processes together use under a quarter of a core."""
    before = -1.0
    while (spent := sum(map(cpu_seconds, pids))) - before > 0.025:
        before = spent
        await asyncio.sleep(0.1)


def whole_command(*words):
    """Runs a command to its end. The memory is its peak."""
    began = time.monotonic()
    process = subprocess.Popen(
        list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with contextlib.suppress(OSError, IndexError):
            peak = megabytes(process.pid, "VmHWM")
        time.sleep(0.005)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise SystemExit(f"{words} failed")
    return Cost(time.monotonic() - began, ended[2].ru_utime + ended[2].ru_stime, peak)


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def written(folder, topology, settings=None):
    """A topology, with its settings, as a file."""
    path = folder / f"topology-{len(list(folder.iterdir()))}.yaml"
    path.write_text(json.dumps(dacnode.load(topology, settings).document))
    return path


@contextlib.asynccontextmanager
async def daemons(topology, settings=None, beside=()):
    """The files `beside` are copied to the topology's folder."""
    with scratch() as folder:
        for path in beside:
            shutil.copy(path, folder)
        fleet = LocalFleet(dacnode.load(written(folder, topology, settings)), folder / "run")
        async with contextlib.AsyncExitStack() as stack:
            await stack.enter_async_context(fleet.running())
            yield fleet, stack.aclose


def pids(fleet):
    return [child.process.pid for child in fleet.children.values()]
