"""Keys that change under running nodes."""

import asyncio
import itertools
import shutil
import signal
from pathlib import Path

import pytest

from dacnode import load
from dacnode.testbed.ports import reserve_port
from dacnode.testbed.watch import survey, targets_of_topology
from support import command, eventually, logged


@pytest.fixture
def trio(fleet):
    """Three nodes that hear one another. Returns them, and what counts a link's messages."""
    fleet.write("abc", security={"keys": "keys"}, network={"timeout": 2})
    for node in fleet.topology["nodes"].values():
        node["metrics"] = str(reserve_port(fleet.stack))
    command("keygen", fleet.write())
    targets = targets_of_topology(load("fleet.yaml"))
    nodes = {name: fleet.start(name) for name in "abc"}

    def received(name, sender):
        status = asyncio.run(survey({name: targets[name]}))[name]
        return status.get("neighbours", {}).get(sender, {}).get("received", 0)

    eventually(lambda: all(received(a, b) for a, b in itertools.permutations("abc", 2)))
    return nodes, received


def reload(nodes, names):
    for name in names:
        nodes[name].send_signal(signal.SIGHUP)
    for name in names:
        folder = f"run/node-{name}"
        eventually(lambda at=folder: logged(at, "reloaded") or logged(at, "reload_refused"))
        assert not logged(folder, "reload_refused")


def flows(received, name, sender):
    before = received(name, sender)
    return eventually(lambda: received(name, sender) > before + 40)


def renew(name):
    for path in Path("keys").glob(f"node-{name}.*"):
        path.unlink()
    command("keygen", "fleet.yaml")


@pytest.mark.parametrize("how", ["node and key", "node", "another key"])
def test_a_revoked_node_neither_hears_nor_is_heard_on_connections_that_were_open(fleet, trio, how):
    nodes, received = trio
    if how == "another key":
        renew("c")
    else:
        del fleet.topology["nodes"]["c"]
        fleet.write()
    if how == "node and key":
        Path("keys/node-c.public").unlink()
    reload(nodes, "ab")

    def counts():
        return [received(*link) for link in ("ca", "cb", "ac", "bc")]

    flows(received, "a", "b")
    before = counts()
    eventually(lambda: logged("run/node-a", "stranger") and logged("run/node-c", "silent"))
    assert flows(received, "a", "b") and flows(received, "b", "a")
    assert counts() == before and nodes["c"].poll() is None


def test_a_node_takes_up_a_new_key_of_its_own(trio):
    nodes, received = trio
    renew("a")
    reload(nodes, "abc")
    for link in itertools.permutations("abc", 2):
        assert flows(received, *link)


def test_a_secret_that_does_not_fit_is_refused_and_the_links_stay(trio):
    nodes, received = trio
    shutil.copy("keys/node-b.secret", "keys/node-a.secret")
    nodes["a"].send_signal(signal.SIGHUP)
    (refusal,) = eventually(lambda: logged("run/node-a", "reload_refused"))
    assert "node-a.secret does not belong to" in refusal["message"]
    assert flows(received, "a", "b") and flows(received, "b", "a")
