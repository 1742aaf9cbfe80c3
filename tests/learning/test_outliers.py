"""A faulty meter is kept away from the learner, and a large reward that is real is not."""

import numpy as np
import pytest

from benchmark import meters
from benchmark.meters import Oven, Sorter
from dacnode import simulate
from dacnode.learning.screen import OutlierScreen
from dacnode.learning.space import Space


def screened(rewards, readings=None):
    """Which steps are admitted, and the events."""
    events = []
    screen = OutlierScreen(Space(actions=2, size=1), lambda event, text: events.append(event))
    readings = np.ones((len(rewards), 1)) if readings is None else readings[:, None]
    screen.begin(readings[0], 0)
    steps = enumerate(zip(rewards, readings, strict=True))
    return np.array([screen.admits(reward, False, seen, k) for k, (reward, seen) in steps]), events


def noise(steps):
    return np.random.default_rng(0).normal(1, 0.3, steps)


@pytest.mark.parametrize("draw", ["normal", "exponential", "laplace", "lognormal"])
def test_honest_noise_is_all_learnt_from(draw):
    rewards, readings = getattr(np.random.default_rng(1), draw)(size=(2, 20_000))
    assert screened(rewards, readings)[0].all()


@pytest.mark.parametrize("factor", [1e3, -65535, 1e12])
@pytest.mark.parametrize("length", [1, 500])
@pytest.mark.parametrize("meter", [0, 1], ids=["reward", "reading"])
def test_a_misreading_is_left_out_and_learning_goes_on_after_it(meter, length, factor):
    signals = [noise(3000), noise(3000)]
    signals[meter][1000 : 1000 + length] *= factor
    admitted, events = screened(*signals)
    assert not admitted[1000 : 1000 + length].any()
    assert admitted[:1000].all() and admitted[1020 + length :].all()
    assert set(events) == {"outlier"} and len(events) < 15


def test_a_new_unit_that_lasts_is_taken_for_real():
    admitted, events = screened(np.r_[noise(2000), 1e6 * noise(3000)])
    assert admitted[3500:].all() and events[-1] == "new_level"


def test_a_rare_large_reward_that_is_real_is_learnt():
    node = {"env": {"kind": "python", "class": "environments:Lottery"}, "behavior": [0.5, 0.5]}
    result = simulate({"steps": 60_000, "nodes": 3, "graph": {"kind": "ring"}, "defaults": node})
    assert result.table(1)[0, 1] > 0.9
    assert all(0 < node["outliers"] < 10 for node in result.nodes.values())


@pytest.mark.parametrize(("factor", "length"), [(1e3, 500), (1e12, 1), (-1e6, 500)])
def test_one_bad_meter_neither_harms_a_fleet_nor_slows_it(factor, length):
    clean, usual = meters.trial(Sorter, 1)
    qualities, steps = meters.trial(Sorter, 1, {"factor": factor, "at": 1500, "steps": length})
    assert (qualities > 0.95 * clean).all() and steps < 1.5 * usual


@pytest.mark.parametrize("meter", ["reward", "readings"])
def test_nor_a_fleet_of_networks_and_the_outliers_are_counted(meter):
    fault = {"of": meter, "factor": 1e9, "at": 600, "steps": 200}
    simulation = meters.fleet(Oven, 1, nodes=3, fault=fault)
    assert min(meters.qualities(simulation, Oven, range(700, 1001, 100))) > meters.GOOD[Oven]
    assert [host.node.agent.outliers for host in simulation.hosts.values()] == [200, 0, 0]
    assert {event["node"] for event in meters.events(simulation, "outlier")} == {"1"}
