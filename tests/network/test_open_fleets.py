"""Open fleets in the simulator: finding neighbours, churn, splits and radio range."""

import numpy as np
import pytest

from benchmark.scenarios import bandit, voter, weights_from
from dacnode import InputError, load, simulate
from dacnode.consensus.graph import Graph
from dacnode.settings.position import Degrees, point_of
from dacnode.simulator.simulation import Simulation

HIGHWAY = {"env": {"kind": "highway"}, "rate": 20}


def fleet(count, graph=None, **keys):
    graph = {"kind": "open"} | (graph or {})
    usual = {"count": count, "seconds": 1000, "defaults": HIGHWAY, "network": {"interval": 1}}
    return usual | {"graph": graph} | keys


def started(topology):
    return Simulation(load(topology), history=False)


def links(simulation):
    up = {name: host.node for name, host in simulation.hosts.items() if host.up}
    return {name: node.neighbours.links for name, node in up.items()}


def parts(simulation):
    held = links(simulation)
    edges = [(name, other) for name in held for other in held[name] if other in held]
    return [len(part) for part in Graph(list(held), edges).parts()]


@pytest.mark.parametrize(("count", "loss"), [(2, 0), (3, 0), (60, 0), (30, 0.3)])
def test_nodes_find_a_few_neighbours_and_their_weights_are_doubly_stochastic(count, loss):
    simulation = started(fleet(count, faults={"loss": loss}))
    simulation.run(15.5)
    held = links(simulation)
    assert parts(simulation) == [count]
    assert all(min(count - 1, 2) <= len(own) <= 6 for own in held.values())
    pairs = [(link, held[other].get(name)) for name in held for other, link in held[name].items()]
    assert np.mean([back is not None and back.weight == link.weight for link, back in pairs]) >= (
        0.9 if loss else 1
    )
    assert all(sum(link.weight for link in own.values()) < 1 for own in held.values())


def test_it_learns_as_a_fixed_graph_does_and_the_same_seed_gives_the_same_bytes():
    topology = fleet(10, steps=3000, seconds=None, defaults={"env": {"kind": "highway"}})
    first, second = simulate(topology), simulate(topology)
    assert first.summary == second.summary and first.gap < 0.1
    assert all(node["state"] == "done" and node["bytes_sent"] for node in first.nodes.values())
    assert first.summary["final_disagreement"] > 0  # no one's values were made final


def test_tasks_keep_their_weights_while_nodes_are_replaced_the_seeds_among_them():
    questions = [(node, margin) for node in range(1, 13) for margin in (-0.2, 0.2)]
    crashes = [
        {"node": node, "at": 15 * node, "restart": 15 * node + 0.5, "wipe": True}
        for node in (1, 2, 3)
    ]
    actor = {"bound": 300, "step": 0.25}
    simulation = started(
        fleet(
            12,
            nodes={node: {"env": voter(node, questions)} for node in range(1, 13)},
            defaults={"discount": 0, "behavior": [0.5, 0.5], "rate": 200, "actor": actor},
            network={"timeout": 2, "interval": 0.1},
            faults={"crashes": crashes},
        )
    )

    def logits(until):
        simulation.run(until)
        tables = [host.node.learner.policy_table() for host in simulation.hosts.values()]
        return np.diff(np.log(tables))[:, : len(questions), 0]

    before, after = logits(10), logits(60)
    assert np.abs(weights_from(after.mean(0) - before.mean(0), 0.2) - 1).max() < 0.1
    assert np.ptp(after, axis=0).max() < 1 < np.abs(after).min()


def test_a_split_fleet_grows_together_again_long_after_each_side_forgot_the_other():
    cut = {"nodes": list(range(9, 17)), "at": 2, "until": 30}
    network = {"timeout": 2, "interval": 1}
    simulation = started(fleet(16, faults={"partitions": [cut]}, network=network))
    simulation.run(29)
    assert parts(simulation) == [8, 8]
    simulation.run(45)
    assert parts(simulation) == [16]


def test_a_node_that_starts_before_its_seeds_says_so_and_joins_when_they_come():
    crashes = [{"node": node, "at": 0, "restart": 20} for node in (1, 2, 3)]
    simulation = started(fleet(4, faults={"crashes": crashes}))
    simulation.run(30)
    assert [event["event"] for event in simulation.hosts["4"].journal.events][1:3] == [
        "alone",
        "linked",
    ]
    assert parts(simulation) == [4]


def shuttles(*options, **keys):
    env = {"kind": "python", "class": "environments:Shuttle"}
    nodes = {k: {"env": {"options": own}} for k, own in enumerate(options, 1)}
    defaults = {"env": env, "rate": 20, "discount": 0}
    return fleet(len(nodes), {"range": 100}, nodes=nodes, defaults=defaults, network={}) | keys


def test_brief_meetings_carry_what_one_post_has_learnt_to_another_out_of_its_range():
    """The shuttle passes each post at 30 m/s, and is never in range of both."""
    posts = {"state": 0, "start": 300}, {"state": 1, "start": 1200}
    simulation = started(shuttles(*posts, {"state": 2, "speed": 30, "turn": 1500}))
    for second in range(1, 100):
        simulation.run(second)
        x = 1500 - abs(30 * second - 1500)
        for post, at in ("1", 300), ("2", 1200):
            if abs(abs(x - at) - 100) > 25:
                assert list(links(simulation)[post]) == ["3"] * (abs(x - at) < 100), second
    for host in simulation.hosts.values():
        assert host.node.learner.policy_table()[:, 1].min() > 0.9


def test_platoons_that_pass_each_other_link_up_although_their_links_are_all_taken():
    east = [{"state": 0, "start": 10 * k, "speed": 25} for k in range(12)]
    west = [{"state": 1, "start": 1000 + 10 * k} for k in range(12)]
    simulation = started(shuttles(*east, *west, network={"interval": 0.25}))
    simulation.run(25)
    assert parts(simulation) == [12, 12]
    simulation.run(55)
    assert parts(simulation) == [12, 12]
    for host in simulation.hosts.values():
        assert host.node.learner.policy_table()[:2, 1].min() > 0.9


def test_degrees_become_metres():
    """A degree of latitude is 111.2 km, and one of longitude half of that at 60° north."""
    origin = np.array(point_of(Degrees(60, 10)))
    apart = [np.linalg.norm(point_of(Degrees(*to)) - origin) for to in ((60.001, 10), (60, 10.002))]
    assert apart == pytest.approx([111.2, 111.2], abs=0.05)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"graph": {"kind": "ring", "range": 100}}, "graph.range: this needs `kind: open`"),
        ({"algorithm": "paper"}, "algorithm: it runs in lock-step"),
        ({"mixing": {"gossip": True}}, "works out its own mixing"),
        ({"graph": {"kind": "open", "seeds": ["tcp://*:7000"]}}, "graph.seeds.0: must be a node's"),
        ({"graph": {"kind": "open", "seeds": "tcp://a:1"}}, "graph.seeds: must be a list"),
        ({"graph": {"kind": "open", "range": 100}}, "position.*only Python and MQTT plants"),
        ({"defaults": {"env": bandit(0, 1), "position": [1, 2, 3, 4]}}, "1 to 3 entries, not 4"),
        ({"count": None}, "no nodes of its own"),
    ],
)
def test_what_an_open_fleet_cannot_do_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        simulate(fleet(3) | keys)
