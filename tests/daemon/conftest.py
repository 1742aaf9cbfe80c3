import contextlib

import pytest

from dacnode.testbed.ports import reserve_port
from support import background, write_topology


class Fleet:
    """Standalone nodes on free ports, started one by one."""

    def __init__(self, stack):
        self.stack = stack
        self.topology = {
            "graph": {"kind": "complete"},
            "checkpoint_every": 0.2,
            "defaults": {"env": {"kind": "highway"}, "rate": 500, "metrics": "off"},
            "nodes": {},
        }

    def write(self, names=(), **keys):
        for name in names:
            self.topology["nodes"][name] = {"address": f"tcp://{reserve_port(self.stack)}"}
        self.topology |= keys
        return write_topology(self.topology)

    def words(self, name):
        return "--id", name, "--config", "fleet.yaml", "--out", "run"

    def start(self, name, *more, **options):
        return self.stack.enter_context(background(*self.words(name), *more, **options))


@pytest.fixture
def fleet():
    with contextlib.ExitStack() as stack:
        yield Fleet(stack)
