"""Link-local addresses, a host's own name, and slow links."""

import asyncio
import contextlib
import shutil
import socket
import subprocess

import pytest

from dacnode import load
from dacnode.daemon.transport import Transport
from dacnode.testbed.ports import reserve_port
from support import DACNODE, command, eventually, logged, overhear


@pytest.fixture
def host():
    """A host with only its own loopback, which also has fe80::1. Returns what runs there."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("needs util-linux and iproute2")
    script = "ip link set lo up && ip address add fe80::1/64 dev lo nodad && echo up && cat"
    with subprocess.Popen(
        ["unshare", "-rn", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no network namespaces with IPv6")
        yield ["nsenter", f"--target={holder.pid}", "-U", "-n", "--preserve-credentials", *DACNODE]


def test_a_link_local_address_keeps_its_zone(host, fleet):
    nodes = {
        name: {"address": f"tcp://[fe80::1%lo]:{port}", "metrics": f"[fe80::1%lo]:{port + 1}"}
        for name, port in (("a", 7000), ("b", 7002))
    }
    fleet.write(nodes=nodes, security={"insecure": True})
    started = [subprocess.Popen([*host, *fleet.words(name)]) for name in nodes]
    for node in started:
        fleet.stack.callback(node.wait)
        fleet.stack.callback(node.kill)

    def hear_each_other():
        assert [node.poll() for node in started] == [None, None]
        shown = subprocess.run([*host, "status", "fleet.yaml"], capture_output=True, text=True)
        return shown.stdout.count(" 1/1 ") == 2

    eventually(hear_each_other)
    assert not logged("run/node-a", "metrics")


@pytest.mark.parametrize("keyed", [True, False])
async def test_an_own_name_that_is_loopback_here_works_with_keys_or_is_told_of(
    fleet, monkeypatch, keyed
):
    port, look_up, events = reserve_port(fleet.stack).port, socket.getaddrinfo, []
    nodes = {name: {"address": f"tcp://{name}.invalid:{port}"} for name in "ab"}
    fleet.write(nodes=nodes, security={"keys": "keys"} if keyed else {"insecure": True})
    command("keygen", "fleet.yaml", "--out=keys")
    with monkeypatch.context() as debian:
        debian.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.1.1", *a, **k))
        transport = Transport(load("fleet.yaml"), "a", lambda *event: events.append(event))
    with contextlib.closing(transport), socket.socket() as client:
        reached = client.connect_ex(("127.0.0.1", port)) == 0
    ((level, _, text),) = events
    assert (reached, level) == ((True, "info") if keyed else (False, "warning"))
    assert "a.invalid is 127.0.1.1 on this host" in text and f"0.0.0.0:{port}" in text


async def delay(reader, writer, seconds):
    loop = asyncio.get_running_loop()
    with contextlib.suppress(ConnectionError):
        while data := await reader.read(65_536):
            loop.call_later(seconds, writer.write, data)
    loop.call_later(seconds, writer.close)


@pytest.mark.parametrize("security", [{}, {"keys": "keys"}], ids=["plain", "keys"])
async def test_a_handshake_that_outlasts_the_timeout_is_finished(fleet, security):
    behind, heard = reserve_port(fleet.stack), []

    async def relay(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection(*behind)
        await asyncio.gather(
            delay(near_reader, far_writer, 0.15), delay(far_reader, near_writer, 0.15)
        )

    proxy = await asyncio.start_server(relay, "127.0.0.1", 0)
    with contextlib.closing(proxy):
        front = f"tcp://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        fleet.topology["nodes"]["b"] = {"address": front, "bind": f"tcp://{behind}"}
        fleet.write("a", security=security, network={"timeout": 0.7})
        command("keygen", "fleet.yaml", "--out=keys")
        topology = load("fleet.yaml")
        with (
            contextlib.closing(Transport(topology, "a", print)) as near,
            contextlib.closing(Transport(topology, "b", print)) as far,
        ):
            overhear(near, heard)
            near.connect(topology)
            try:
                async with asyncio.timeout(25):
                    while not heard:
                        far.publish(b"hello")
                        await asyncio.sleep(0.05)
            finally:
                await near.disconnect()
    assert heard[0] == b"hello"
