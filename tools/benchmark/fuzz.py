"""Random damage to a message, a checkpoint and topology files. Anything but a refusal is a bug."""

import contextlib
import random
from pathlib import Path

import dacnode
from benchmark.scenarios import EXPERIMENT_1, TOPOLOGIES
from dacnode.node.node import Node
from dacnode.storage import checkpoint
from dacnode.topology.document import parse

PIECES = b"[ ] { } : , - & * ! # ' \" 0 -1 1e400 null << \t \xff \xc1 \xdd\xff\xff\xff\xff".split(
    b" "
)


def damaged(data, draw):
    data = bytearray(data)
    for _ in range(draw.choice([1, 1, 2, 8])):
        at, source = (draw.randrange(len(data) + 1) for _ in range(2))
        piece = draw.choice(
            [draw.randbytes(1), draw.choice(PIECES), data[source : source + 20], b""]
        )
        data[at : at + draw.choice([0, 1, len(piece), 20])] = piece
    return bytes(data)


def run():
    draw, topology = random.Random(0), dacnode.load(EXPERIMENT_1)

    def node(name):
        return Node(
            topology.plan(name),
            topology.membership(name),
            draw.getrandbits(63),
            0,
            lambda *_, **__: None,
        )

    for _ in range(60_000):
        listener, message = node("1"), node("2").advance(0, 0)
        for now in range(5):
            listener.receive("2", damaged(message, draw), now)
            listener.advance(now, 20)
        assert listener.learner.finite()
    print("300,000 damaged messages: each was dropped or taken, and the node stayed finite")

    whole = checkpoint.encode(node("1").snapshot(0))
    for _ in range(300_000):
        with contextlib.suppress(checkpoint.Damaged):
            data = damaged(whole, draw)
            checkpoint.decode(data)
            assert data == whole
    print("300,000 damaged checkpoints: each was refused")

    files = [
        (TOPOLOGIES / name).read_bytes()
        for name in ("starter.yaml", "experiment-1.yaml", "mqtt.yaml")
    ]
    for _ in range(100_000):
        with contextlib.suppress(dacnode.InputError):
            dacnode.Topology(
                parse(damaged(draw.choice(files), draw), "fuzz"), "fuzz", Path()
            ).check()
    print("100,000 damaged topologies: each was refused or valid")
