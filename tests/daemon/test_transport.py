"""Keys, strangers and ZeroMQ's traps, on real sockets."""

import asyncio
import contextlib
import shutil
from pathlib import Path

import pytest
import zmq

from benchmark.processes import megabytes
from dacnode import load
from dacnode.daemon.transport import Transport
from support import command, eventually, logged, overhear, read_json


def test_an_address_beyond_loopback_needs_keys_or_an_opt_out(fleet):
    fleet.write("ab")
    words = "check", "fleet.yaml", "--set", "nodes.b.address=tcp://car.invalid:7000"
    assert "not loopback, so it needs keys" in command(*words, status=2).stderr
    command(*words, "--set", "security.insecure=true")


def test_keys_are_private_kept_and_never_logged(fleet):
    fleet.write("ab", steps=300, security={"keys": "keys"})
    assert "dacnode keygen" in command("check", "fleet.yaml", status=2).stderr
    command("keygen", "fleet.yaml")
    secret = Path("keys/node-a.secret")
    key = secret.read_bytes().strip()
    command("keygen", "fleet.yaml")
    assert secret.read_bytes().strip() == key and secret.stat().st_mode & 0o777 == 0o600

    command("up", "fleet.yaml", "--out", "run")
    assert read_json("run/result.json")["nodes"]["a"]["neighbours"]["b"]["received"]
    assert not any(key in path.read_bytes() for path in Path("run").rglob("*") if path.is_file())
    secret.chmod(0o644)
    assert "open to other users" in command("check", "fleet.yaml", status=2).stderr


def test_a_subscriber_with_an_unlisted_key_hears_nothing_and_both_sides_say_so(fleet):
    fleet.write("ab", security={"keys": "keys"})
    command("keygen", "fleet.yaml")
    command("keygen", "fleet.yaml", "--out", "other")
    shutil.copy("keys/node-a.public", "other")
    fleet.start("a")
    stranger = fleet.start("b", "--set", "security.keys=other")
    eventually(lambda: logged("run/node-a", "stranger"))
    assert eventually(lambda: logged("run/node-b", "dropped"))[0]["reason"] == "handshake"
    stranger.terminate()
    stranger.wait(60)
    assert read_json("run/node-b/result.json")["nodes"]["b"]["neighbours"]["a"]["received"] == 0


def test_a_taken_port_is_a_plain_failure(fleet):
    fleet.write("a")
    fleet.start("a")
    eventually(lambda: logged("run/node-a", "started"))
    assert "cannot listen on" in command(*fleet.words("a"), "--out", "elsewhere", status=1).stderr


@contextlib.asynccontextmanager
async def listening(fleet):
    """Node a's transport, with a bare socket in node b's place."""
    topology = load(fleet.write("ab", network={"timeout": 0.5}))
    heard = []
    with zmq.Context() as context, context.socket(zmq.PUB) as peer:
        peer.linger = 0
        peer.bind(f"tcp://{topology.endpoints['b'].address}")
        with contextlib.closing(Transport(topology, "a", print)) as transport:
            overhear(transport, heard)
            transport.connect(topology)

            async def delivers(message):
                async with asyncio.timeout(60):
                    while message not in heard:
                        peer.send(message)
                        await asyncio.sleep(0.01)

            await delivers(b"hello")
            try:
                yield peer, heard, delivers
            finally:
                await transport.disconnect()


async def test_a_link_recovers_from_an_oversized_message(fleet):
    async with listening(fleet) as (peer, heard, delivers):
        peer.send(bytes(1_000_000))
        await delivers(b"again")
        assert max(map(len, heard)) == 5


async def test_a_burst_longer_than_a_batch_is_read_to_its_end(fleet):
    async with listening(fleet) as (peer, heard, _):
        for number in range(900):
            peer.send(b"%d" % number)
        async with asyncio.timeout(60):
            while heard[-1] != b"899":
                await asyncio.sleep(0.01)
        assert heard[-900:] == [b"%d" % number for number in range(900)]


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads /proc")
async def test_a_subscriber_that_stops_reading_costs_the_publisher_little_memory(fleet):
    fleet.topology["defaults"]["env"] = {"kind": "mqtt", "states": 25_000, "actions": 2}
    topology = load(fleet.write("ab"))
    with (
        contextlib.closing(Transport(topology, "a", print)) as transport,
        zmq.Context() as context,
        context.socket(zmq.SUB) as stalled,
    ):
        stalled.rcvhwm = 1
        stalled.subscribe(b"")
        stalled.connect(f"tcp://{topology.endpoints['a'].address}")
        eventually(lambda: transport.publish(b"") or stalled.poll(10))
        before = megabytes("self")
        for _ in range(500):
            transport.publish(bytes(800_000))
        assert megabytes("self") - before < 50
