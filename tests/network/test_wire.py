"""Peers' messages are untrusted. Each test asserts why a message was dropped."""

import struct

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dacnode import load
from dacnode.node.journal import Journal
from dacnode.node.node import Node

PAIR = load(
    {"nodes": ["us", "peer"], "graph": {"kind": "ring"}, "defaults": {"env": {"kind": "highway"}}}
)
HEADER = [
    "fleet",
    "layout",
    "sender",
    "boot",
    "sequence",
    "turn",
    "fleet_steps",
    "finished_hops",
    "phase",
    "reports",
    "joining",
    "opposed",
    "since_change",
    "gradient_size",
    "reward_range",
]
FIELDS = ["mark", "version", "width", "count", "values", *HEADER]


class Listener:
    """Builds messages from docs/wire.md alone."""

    def __init__(self):
        self.journal = Journal("us", lambda: 0)
        self.node = Node(PAIR.plan("us"), PAIR.membership("us"), 1, 0, self.journal.log)
        self.link = self.node.neighbours.links["peer"]
        first = Node(
            PAIR.plan("peer"), PAIR.membership("peer"), 2, 0, Journal("peer", lambda: 0).log
        ).advance(0, 0)
        parts = *struct.unpack_from("<2sBBI", first), first[8:488], *msgpack.unpackb(first[488:])
        self.fields = dict(zip(FIELDS, parts, strict=True))

    def hear(self, now=0, **changes):
        self.fields["sequence"] += 1
        parts = list((self.fields | changes).values())
        message = struct.pack("<2sBBI", *parts[:4]) + parts[4] + msgpack.packb(parts[5:])
        self.node.receive("peer", message, now)
        self.advance(now)

    def advance(self, now):
        self.node.advance(now, 100)


def values_with(place, value):
    values = np.zeros(60)
    values[place] = value
    return values.tobytes()


@pytest.mark.parametrize(
    ("reason", "changes"),
    [
        ("version", {"version": 1}),
        ("fleet", {"fleet": 5}),
        ("layout", {"layout": 5}),
        ("sender", {"sender": "us"}),
        ("replay", {"sequence": 1}),
        ("size", {"values": bytes(16), "count": 2}),
        ("malformed", {"turn": -1}),
        ("malformed", {"count": 2**32 - 1}),
        ("malformed", {"width": 3}),
        ("malformed", {"mark": b"no"}),
        ("malformed", {"reports": b"\x91\x01"}),
        ("range", {"values": values_with(3, np.nan)}),
        ("range", {"values": values_with(3, -np.inf)}),
        ("range", {"values": values_with(3, 5.01)}),
        ("range", {"turn": 2**60}),
        ("range", {"fleet_steps": 2**60}),
        ("malformed", {"gradient_size": np.nan}),
        ("range", {"values": values_with(40, 1e300)}),
    ],
)
def test_a_bad_message_is_dropped_counted_and_explained_once(reason, changes):
    us = Listener()
    us.hear()
    for _ in range(3):
        us.hear(**changes)
    assert (us.link.received, us.link.drops) == (1, {reason: 3})
    assert [event["reason"] for event in us.journal.events] == [reason]


def test_a_repeat_offender_is_quarantined_for_a_time():
    us = Listener()
    for _ in range(10):
        us.hear(values=values_with(0, 99))
    us.hear(now=1)
    assert (us.link.alive, us.link.drops) == (False, {"range": 10, "quarantine": 1})
    us.hear(now=61)
    assert us.link.alive


def test_a_restart_is_told_from_a_replay_of_the_boot_before():
    us = Listener()
    us.hear(sequence=50)
    us.hear(boot=77, sequence=1)
    us.hear(sequence=50)
    us.hear(sequence=51)
    assert (us.link.boot, us.link.received, us.link.drops) == (77, 2, {"replay": 2})


def test_a_pause_of_our_own_is_not_blamed_on_a_neighbour():
    us = Listener()
    us.hear()
    us.advance(60)
    assert us.link.alive
    for now in np.arange(60, 66, 0.25):
        us.advance(now)
    assert not us.link.alive


ANYTHING = st.recursive(
    st.none()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=4)
    | st.binary(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["us", "peer"]), inner)
    ),
    max_leaves=5,
)


@given(
    st.tuples(st.sampled_from(HEADER), ANYTHING | ANYTHING.map(msgpack.packb))
    | st.tuples(st.sampled_from(["version", "width", "count"]), st.integers(0, 255))
    | st.tuples(st.just("values"), st.binary(min_size=480, max_size=480))
)
def test_any_field_with_any_value_is_taken_or_counted(change):
    us = Listener()
    us.hear(**dict([change]))
    us.advance(1)
    assert us.link.received + us.link.drops.total() == 1
    assert us.node.learner.finite()


@given(st.binary(max_size=100) | st.binary(max_size=100).map(b"dn\2\10\0\0\0\0".__add__))
def test_any_bytes_are_counted(data):
    us = Listener()
    us.node.receive("peer", data, 0)
    assert us.link.drops.total() == 1
