"""Who gets into an open fleet. Frames go between real `Peering`s, in memory."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from dacnode import InputError, load
from dacnode.cli.main import main
from dacnode.node.journal import Journal
from dacnode.peering.admission import Admission
from dacnode.peering.peering import Peering
from dacnode.topology.certificates import Revocations, read_credentials, read_revocations
from support import write_topology

BOOTS = itertools.count()
FLEET = {"graph": {"kind": "open"}, "defaults": {"env": {"kind": "highway"}}}


def keygen(*words, folder="keys"):
    path = write_topology(FLEET | {"security": {"keys": folder}})
    return main(["keygen", path, *words])


def signed(name, folder="keys"):
    assert keygen("--id", name, folder=folder) == 0
    return read_credentials(Path(folder), name)


class Station:
    """A member that notes what it is told."""

    def __init__(self, air, name, credentials, weight=1.0):
        self.links, self.heard, self.journal = {}, [], Journal(name, float)
        self.address = f"tcp://{name}:1"
        admission = Admission(name, (1, 1), weight, credentials)
        self.peering = Peering(self, admission, self.address, next(BOOTS), self.journal.log)
        self.peering.set_fleet(air.fleet, [next(iter(air.stations), self.address)], air.now)
        air.stations[self.address] = self

    def meet(self, name, weight, degree, now):
        self.links[name] = weight

    def part(self, name):
        del self.links[name]

    def receive(self, sender, data, now):
        self.heard.append((sender, data))

    def has_given_up(self, name):
        return False

    know_of = spend = lambda *_: None

    def told(self):
        return " ".join(event["message"] for event in self.journal.events)


class Air:
    def __init__(self):
        self.fleet, self.stations, self.now, self.frames = load(FLEET).fleet, {}, 0.0, []

    def run(self, seconds):
        for _ in range(int(20 * seconds)):
            self.now += 0.05
            for sender in self.stations.values():
                sender.peering.advance(self.now, None)
                for route, frame in sender.peering.take():
                    self.frames.append((route, frame))
                    self.stations[route].peering.receive(frame, sender.address, "h", self.now)


def test_the_weight_is_the_certificates_and_values_are_sealed_for_one_contact():
    air = Air()
    assert keygen("--id", "b", "--weight", "3") == 0
    assert load("fleet.yaml").as_seen_by("b").nodes["b"].weight == 3
    a = Station(air, "a", signed("a"))
    b = Station(air, "b", read_credentials(Path("keys"), "b"), weight=3.0)
    air.run(1)
    b.peering.publish(b"dn secret weights", air.now)
    air.run(0.05)
    assert (a.links, a.heard) == ({"b": 3}, [("b", b"dn secret weights")])
    assert not any(b"secret" in frame for _, frame in air.frames)

    recorded = list(air.frames)
    later = Station(air, "a", signed("a"))  # restarted: all that was said is played to it again
    for _, frame in recorded:
        later.peering.receive(frame, b.address, "h", air.now)
        a.peering.receive(frame[:-1] + bytes([frame[-1] ^ 1]), b.address, "h", air.now)
    later.peering.advance(air.now, None)
    assert (later.links, later.heard, len(a.heard)) == ({}, [], 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda own: (None, 1.0), "only one of them has a certificate"),
        (lambda own: (signed("b", "others"), 1.0), "not signed by the same fleet key"),
        (lambda own: (own, 2.0), "a lower weight"),
        (lambda own: (signed("c"), 1.0), "for another id"),
        (
            lambda own: (own._replace(certificate=replace(own.certificate, weight=2.0)), 2.0),
            "not signed by the same fleet key",
        ),
    ],
)
def test_a_node_without_a_fitting_certificate_is_refused_and_both_ends_say_why(spoil, cause):
    air = Air()
    a, b = Station(air, "a", signed("a")), Station(air, "b", *spoil(signed("b")))
    air.run(2)
    assert not a.links and not b.links
    assert cause in a.told() and cause in b.told()


def test_a_certificate_is_no_use_without_its_secret():
    air, stolen = Air(), signed("b")._replace(secret=signed("thief").secret)
    a, _ = Station(air, "a", signed("a")), Station(air, "b", stolen)
    air.run(3)
    assert not a.links


def test_a_revocation_given_to_one_node_reaches_all_and_a_forged_one_none():
    air = Air()
    stations = {name: Station(air, name, signed(name)) for name in "abcdefghij"}
    air.run(3)
    own = read_credentials(Path("keys"), "a")
    stations["j"].peering.admission.revocations = Revocations(keys=[own.certificate.key])
    air.run(2)
    assert stations["a"].links and not stations["b"].peering.admission.revocations.keys
    stations["j"].peering.admission.revocations = Revocations()
    assert keygen("--revoke", "c") == 0
    stations["e"].peering.revoke(read_revocations(Path("keys"), own.fleet_key), air.now)
    air.run(10)
    assert not stations.pop("c").links
    assert all(each.links and "c" not in each.links for each in stations.values())
    with pytest.raises(InputError, match="is revoked"):
        read_credentials(Path("keys"), "c")
    assert keygen("--id", "c") == 2


def test_a_device_can_make_its_own_key_and_have_it_signed_elsewhere():
    assert keygen() == 0
    Path("device").mkdir()
    Path("keys/fleet.public").copy_into("device")
    assert keygen("--id", "car/7", folder="device") == 0
    assert keygen("--revoke", "car/7", folder="device") == 2
    Path("device/node-car%2F7.public").copy_into("keys")
    assert keygen("--id", "car/7") == 0 and not Path("keys/node-car%2F7.secret").exists()
    Path("keys/node-car%2F7.certificate").copy_into("device")
    assert read_credentials(Path("device"), "car/7").certificate.node == "car/7"


def test_an_unsigned_node_may_not_leave_loopback():
    topology = load(FLEET, {"graph.seeds": ["tcp://192.0.2.1:7000"]}).as_seen_by("car")
    with pytest.raises(InputError, match=r"graph.seeds.0: 192.0.2.1:7000 is not loopback"):
        topology.check_keys("car")


@given(st.data())
def test_damaged_frames_raise_nothing(data):
    air = Air()
    a, _ = Station(air, "a", None), Station(air, "b", None)
    air.run(0.3)
    frame = bytearray(data.draw(st.sampled_from(air.frames))[1])
    for _ in range(data.draw(st.integers(1, 3))):
        frame[data.draw(st.integers(0, len(frame) - 1))] = data.draw(st.integers(0, 255))
    a.peering.receive(bytes(frame), "tcp://b:1", "h", air.now)
    a.peering.advance(air.now, None)
    assert set(a.links) <= {"b"}
