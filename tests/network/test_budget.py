"""A bandwidth budget is kept, and what packing takes from one message the next gives back."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.scenarios import gymnasium, outvoted
from dacnode import InputError, load, simulate
from dacnode.consensus.compression import Codec
from dacnode.consensus.wire import Refused
from dacnode.learning.shared import Section, SharedVector
from dacnode.simulator.simulation import Simulation


def vector(random):
    """Weights with one outlier, a large reading's centre, squares of all sizes, and potentials."""
    weights, squares = random.normal(size=150), 10 ** random.uniform(-14, 0, 100)
    weights[3], squares[:5] = 40, 0
    values = np.r_[weights, 101_325.25, squares, random.normal(size=20)]
    sections = [Section(150, bits=8), Section(151), Section(251, low=0, bits=8, logarithmic=True)]
    return SharedVector(values, sections, 150, 1.0)


@pytest.mark.parametrize("seed", range(3))
def test_rounding_errors_cancel_even_for_a_receiver_that_misses_half(seed):
    random = np.random.default_rng(seed)
    shared = vector(random)
    sender, receiver = Codec(shared), Codec(vector(random))
    copies = np.array([receiver.unpack(sender.pack(True)) for _ in range(600)])
    scale = np.r_[np.ones(151), shared.values[151:251] + 1e-30, np.ones(20)]
    errors = (copies - shared.values) / scale
    assert sender.size(True) < 2 * len(shared.values)
    assert np.abs(errors[0]).max() > 0.03 and not errors[:, 150:156].any()
    assert np.abs(errors.mean(0)).max() < 0.0005
    assert np.abs(errors[random.random(600) < 0.5].mean(0)).max() < 0.015


@given(st.data())
def test_any_bytes_unpack_or_are_refused(data):
    codec = Codec(vector(np.random.default_rng(0)))
    size = data.draw(st.sampled_from([0, 7, codec.size(False), codec.size(True)]))
    packed = np.frombuffer(data.draw(st.binary(min_size=size, max_size=size)), np.uint8)
    if size > 7:
        assert len(codec.unpack(packed)) in (251, 271)
    else:
        with pytest.raises(Refused):
            codec.unpack(packed)


@pytest.mark.parametrize("graph", ["ring", "open"])
def test_a_neural_fleet_keeps_to_a_tenth_of_its_bytes_and_still_agrees(graph):
    topology = gymnasium("Pendulum-v1", 10**6, {"nodes": 3, "graph": {"kind": graph}})
    topology["defaults"]["rate"] = 20
    budget = 0.1 * 20 * 2 * 4 * load(topology).plan("1").layout.shared_size
    simulation = Simulation(load(topology, {"network.budget": budget}), history=False)
    nodes = [host.node for host in simulation.hosts.values()]
    for second in range(1, 8):
        simulation.run(second)
        assert all(node.budget.sent <= budget * second for node in nodes)
    assert all(node.steps >= 135 and node.rounds.count > 40 for node in nodes)
    assert all(node.learner.trainer.updates > 100 for node in nodes)
    assert max(node.rounds.ending.disagreement() for node in nodes) < 0.1


@pytest.mark.parametrize(("weight", "winner"), [(1.4, 0), (1.6, 1)])
def test_a_budget_does_not_move_a_close_vote(weight, winner):
    """The heavy node's 2 × weight is set against 3. It has three listeners, the others one."""
    topology = outvoted(weight, 40) | {"network": {"budget": 4000}}
    result = simulate(topology, history=False)
    assert all(result.table(node)[0, winner] > 0.9 for node in result.nodes)
    assert all(node["bytes_sent"] < 4000 * node["seconds"] + 2000 for node in result.nodes.values())


def test_a_budget_that_heartbeats_would_use_up_is_refused():
    with pytest.raises(InputError, match=r"network.budget: must be at least 3840 bytes a second"):
        load(outvoted() | {"network": {"budget": 100}})
