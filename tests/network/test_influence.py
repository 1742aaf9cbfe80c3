"""Each node has the say that it declared: no less on a slow graph, and no more by any means."""

import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchmark import agreement, forgery, meters
from benchmark.scenarios import EXPERIMENT_2, bandit, camps
from dacnode import load, simulate
from dacnode.analysis.summary import closing_table
from dacnode.daemon.prometheus import exposition
from dacnode.simulator.simulation import Simulation


@pytest.mark.parametrize(
    ("shape", "nodes", "steps"), [("ring", 30, 20_000), ("grid", 36, 10_000), ("line", 30, 40_000)]
)
def test_the_heavier_camp_wins_on_a_slow_lossy_graph(shape, nodes, steps):
    assert agreement.chance_of_heavier_side(shape, nodes, steps) > 0.9


def test_no_one_at_the_border_of_two_camps_is_left_out_or_thinks_its_task_has_changed():
    simulation = Simulation(load(camps("grid", 100, agreement.MARGINS, 3000)), history=False)
    meters.run_to(simulation, 3000)
    assert not meters.events(simulation, "left_out") + meters.events(simulation, "changed")


def test_nor_is_a_gateway_between_them():
    sides = [range(1, 9), range(9, 17)]
    edges = [[a, b] for side in sides for a in side for b in side if a != b]
    links = [(17, 1), (17, 2), (17, 9), (17, 10), (18, 3), (18, 4), (18, 11), (18, 12)]
    edges += [list(edge) for link in links for edge in (link, link[::-1])]
    nodes = {k: {"env": bandit(0, 1.1)} for k in sides[0]} | {k: {"weight": 0.1} for k in (17, 18)}
    result = simulate(one_against_the_rest(18, 0) | {"graph": {"edges": edges}, "nodes": nodes})
    assert result.table(1)[0, 1] > 0.9
    assert "left_out" not in {event["event"] for event in result.events}


def test_live_policies_agree_before_the_run_ends():
    assert agreement.live_spread(1, range(100_000, 120_000, 2500)) < 0.02


def test_the_disagreement_is_the_one_that_they_had_while_learning():
    summary = simulate(EXPERIMENT_2, {"steps": 1000}).summary
    assert summary["disagreement"] > 0.01 and summary["final_disagreement"] == 0


@pytest.mark.parametrize(
    "attack", ["everything", "mirror", "on_and_off", "counters", "nudge 0.5", "false_flows 30"]
)
def test_one_liar_in_ten_costs_under_five_points(attack):
    assert forgery.gap_under(attack, 1)[0] < forgery.gap_under("none", 1)[0] + 5


def test_a_liar_is_named_by_all_and_no_one_else_is():
    _, simulation = forgery.gap_under("worst_corner", 3, steps=3000)
    assert {event["neighbour"] for event in meters.events(simulation, "left_out")} == {"4"}
    assert all(host.node.neighbours.convicted == ["4"] for host in simulation.honest())


def test_two_liars_side_by_side_are_both_left_out():
    simulation = forgery.Forged(forgery.highway_fleet(20, 1, 3000), set(), forgery.everything)
    meters.run_to(simulation, 1800)
    simulation.liars = {"4", "5"}
    meters.run_to(simulation, 2900)
    assert simulation.hosts["12"].node.neighbours.convicted == ["4", "5"]


@pytest.mark.parametrize("factor", [0, 1e20])
def test_networks_learn_beside_a_liar(factor):
    def scaled(values, header, learner):
        values *= factor

    defaults = {"env": {"kind": "python", "class": "benchmark.meters:Oven"}}
    fleet = {"steps": 10**6, "nodes": 5, "graph": forgery.degree_four(5), "defaults": defaults}
    simulation = forgery.Forged(load(fleet), {"1"}, scaled)
    assert meters.qualities(simulation, meters.Oven, [450])[0] > meters.GOOD[meters.Oven]
    assert simulation.hosts["2"].node.neighbours.convicted == ["1"]


def one_against_the_rest(nodes, reward):
    """Node 1 gains `reward` by action 1, and each other node 1 by action 0."""
    return {
        "steps": 10_000,
        "count": nodes,
        "graph": forgery.degree_four(nodes),
        "defaults": {"env": bandit(1, 0), "behavior": [0.5, 0.5]},
        "nodes": {1: {"env": bandit(0, reward)}},
    }


@pytest.mark.parametrize(("reward", "action"), [(8, 0), (10, 1), (1e3, 0), (1e9, 0)])
def test_rewards_count_in_full_up_to_ten_times_and_absurd_ones_do_not(reward, action):
    result = simulate(one_against_the_rest(10, reward))
    assert all(result.table(node)[0, action] > 0.9 for node in range(2, 11))


def test_a_node_that_pulls_against_all_its_neighbours_is_named():
    result = simulate(one_against_the_rest(10, 3))
    assert "neighbours, and still counted in full: node 1" in closing_table(result.summary)
    families = text_string_to_metric_families(exposition("2", result.nodes["2"]))
    (suspect,) = next(each.samples for each in families if each.name == "dacnode_suspect")
    assert suspect.labels == {"node": "2", "suspect": "1", "cause": "opposed"}


def test_a_light_fast_node_that_was_away_has_its_weight_and_no_more():
    fleet = one_against_the_rest(10, 1) | {"steps": None, "seconds": 150}
    away = [{"nodes": [1], "at": 10, "until": 130}]
    settings = {"defaults.rate": 10, "nodes.1.rate": 1000, "nodes.1.weight": 0.01}
    simulation = Simulation(load(fleet, settings | {"faults.partitions": away}))
    simulation.run(129)
    stranger, *rest = (host.node.learner for host in simulation.hosts.values())
    assert stranger.policy_table()[0, 1] > 0.9
    for until in np.arange(130, 145, 0.25):
        simulation.run(until)
        assert min(learner.policy_table()[0, 0] for learner in rest) > 0.95
    assert stranger.policy_table()[0, 0] > 0.95
