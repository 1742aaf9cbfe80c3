"""Two hosts in network namespaces of their own, with keys, and a cut or a NAT between them."""

import contextlib
import os
import shutil
import subprocess

import pytest

from benchmark.scenarios import bandit
from dacnode import InputError, Policy
from support import DACNODE, command, eventually, logged, write_topology

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not (shutil.which("ip") and shutil.which("nft")),
    reason="needs root, iproute2 and nftables",
)
HOSTS = {"a": 0, "b": 0, "c": 1, "d": 1}
CUT = "table ip cut { chain in { type filter hook input priority 0; iifname wire drop; }; }"


def shell(*words):
    subprocess.run(words, check=True, capture_output=True)


@pytest.fixture
def spaces():
    names = [f"dacnode-test-{os.getpid()}-{side}" for side in (0, 1)]
    with contextlib.ExitStack() as stack:
        for name in names:
            if subprocess.run(["ip", "netns", "add", name]).returncode:
                pytest.skip("this machine allows no network namespaces")
            stack.callback(shell, "ip", "netns", "del", name)
        shell(
            "ip",
            "-n",
            names[0],
            "link",
            "add",
            "wire",
            "type",
            "veth",
            "peer",
            "wire",
            "netns",
            names[1],
        )
        for side, name in enumerate(names):
            shell("ip", "-n", name, "address", "add", f"10.9.0.{side + 1}/24", "dev", "wire")
            for device in "lo", "wire":
                shell("ip", "-n", name, "link", "set", device, "up")
        yield names, stack


def choices():
    with contextlib.suppress(InputError):
        tables = [Policy.load(f"run/node-{name}").table()[0] for name in HOSTS]
        return [int(table.argmax()) if table.max() > 0.9 else None for table in tables]


def test_both_sides_of_a_cut_keep_learning_and_agree_when_it_heals(spaces):
    names, stack = spaces
    nodes = {
        name: {
            "address": f"tcp://10.9.0.{side + 1}:{7000 + ord(name)}",
            "env": bandit(3 - 3 * side, side),
        }
        for name, side in HOSTS.items()
    }
    fleet = {
        "graph": {"kind": "complete"},
        "defaults": {"rate": 500},
        "nodes": nodes,
        "checkpoint_every": 0.3,
    }
    write_topology(fleet | {"security": {"keys": "keys"}, "network": {"timeout": 2}})
    command("keygen", "fleet.yaml")
    for name, side in HOSTS.items():
        node = subprocess.Popen(
            [
                "ip",
                "netns",
                "exec",
                names[side],
                *DACNODE,
                "--id",
                name,
                "--config=fleet.yaml",
                "--out=run",
            ]
        )
        stack.callback(node.wait)
        stack.callback(node.kill)
    eventually(lambda: choices() == [0, 0, 0, 0])

    for name in names:
        shell("ip", "netns", "exec", name, "nft", CUT)
    eventually(lambda: choices() == [0, 0, 1, 1])
    assert logged("run/node-a", "split") and logged("run/node-d", "split")

    for name in names:
        shell("ip", "netns", "exec", name, "nft", "delete table ip cut")
    eventually(lambda: choices() == [0, 0, 0, 0] and logged("run/node-a", "whole"))


NAT = (
    "table ip nat { chain out { type nat hook postrouting priority 100; snat to 10.9.0.77; }; }",
    "table ip wall { chain in { type filter hook input priority 0; ct state new drop; }; }",
)


def test_a_node_behind_nat_both_hears_and_is_heard(spaces):
    """Its calls leave from another address, and no call gets in. Each side is paid in one state."""
    (outside, inside), stack = spaces
    shell("ip", "-n", inside, "address", "add", "10.9.0.77/24", "dev", "wire")
    for table in NAT:
        shell("ip", "netns", "exec", inside, "nft", table)
    moves = [[0, 0, 1, 1, 0], [0, 1, 1, 1, 0], [1, 0, 0, 1, 0], [1, 1, 0, 1, 0]]

    def task(state):
        paid = [[*move[:4], int(move[:2] == [state, 1])] for move in moves]
        return {"kind": "table", "transitions": paid, "start": 0}

    write_topology(
        {
            "fleet": "vans",
            "graph": {"kind": "open"},
            "security": {"keys": "keys"},
            "checkpoint_every": 0.3,
            "defaults": {"rate": 200, "discount": 0, "env": task(0)},
            "nodes": {"depot": {"address": "tcp://10.9.0.1:7000"}},
        }
    )
    command("keygen", "fleet.yaml", "--id=depot", "--id=post", "--id=van")
    for name, space, state in ("depot", outside, 0), ("post", outside, 0), ("van", inside, 1):
        words = (
            "--id",
            name,
            "--config=fleet.yaml",
            "--out=run",
            f"--set=defaults.env={task(state)}",
        )
        node = subprocess.Popen(["ip", "netns", "exec", space, *DACNODE, *words])
        stack.callback(node.wait)
        stack.callback(node.kill)

    def knows_both(name):
        with contextlib.suppress(InputError):
            return Policy.load(f"run/node-{name}").table()[:, 1].min() > 0.9

    eventually(lambda: all(map(knows_both, ("depot", "post", "van"))))
    eventually(lambda: len(logged("run/node-van", "linked")) >= 2)
