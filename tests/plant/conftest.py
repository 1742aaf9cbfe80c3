import asyncio
import contextlib
import shutil
import tempfile
from pathlib import Path

import pytest

from dacnode import load
from dacnode.daemon.daemon import Daemon
from dacnode.testbed.broker import LocalBroker, find_mosquitto
from dacnode.testbed.ports import reserve_port


@pytest.fixture
def free_port():
    with contextlib.ExitStack() as stack:
        yield lambda: reserve_port(stack).port


@pytest.fixture
def broker_folder():
    """Started by root, mosquitto becomes another user, who cannot read pytest's folders."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def idle_broker(free_port, broker_folder):
    if not find_mosquitto():
        pytest.skip("not installed: mosquitto")
    broker = LocalBroker(free_port(), broker_folder)
    yield broker
    broker.stop()


@pytest.fixture
async def broker(idle_broker):
    await idle_broker.start()
    return idle_broker


@pytest.fixture
def running(free_port):
    """Runs a real daemon on the test's own loop, and stops it after the block."""

    @contextlib.asynccontextmanager
    async def run(document, name="a"):
        for node in document["nodes"].values():
            node.setdefault("address", f"tcp://127.0.0.1:{free_port()}")
            node["metrics"] = "off"
        events = []
        daemon = Daemon(load(document), name, Path("out"), events.append)
        daemon.seen = lambda event: [each for each in events if each["event"] == event]
        async with asyncio.timeout(60), daemon.opened():
            daemon.task = asyncio.create_task(daemon.run())
            await asyncio.sleep(0)
            try:
                yield daemon
            finally:
                daemon.stop()
                await daemon.task

    return run


@pytest.fixture
def until():
    async def wait(condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)

    return wait
