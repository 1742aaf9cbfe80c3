"""What any learner makes of masks, of tasks that never end, and of a plant that stops."""

import numpy as np
import pytest

from dacnode import Policy, load, read_metrics, simulate
from dacnode.daemon.prometheus import exposition
from dacnode.node import status
from dacnode.node.node import Node


def plant_node(**settings):
    topology = load({"nodes": {1: settings}})
    return Node(topology.plan("1"), topology.membership("1"), 1, 0.0, lambda *_, **__: None)


def work(node, now):
    node.advance(now, 0)
    while node.practise():
        pass


@pytest.mark.parametrize(("space", "seen"), [({"states": 1}, 0), ({"size": 1}, [0.5])])
def test_a_mask_belongs_to_its_step(space, seen):
    node = plant_node(env={"kind": "mqtt", "actions": 2, **space})
    for step in range(2000):
        mask = [1, 0] if step % 2 else None
        node.agent.begin(seen, mask)
        action = node.agent.act()
        assert action == 0 or mask is None
        node.agent.observe(action, seen, terminated=True)
        work(node, step / 100)
    policy = Policy(status.policy(node))
    assert policy.probabilities(seen)[1] > 0.9
    assert policy.probabilities(seen, [1, 0]).tolist() == [1, 0]


def test_an_action_masked_on_every_visit_stays_out_of_a_saved_table_until_a_mask_allows_it():
    node = plant_node(env={"kind": "mqtt", "actions": 2, "states": 2})
    node.agent.begin(0, [1, 0])
    policy = Policy(status.policy(node))
    assert policy.table().tolist() == [[1, 0], [0.5, 0.5]]
    assert policy.probabilities(0, [1, 1]).tolist() == [0.5, 0.5]


def test_a_node_that_waits_after_a_few_steps_does_not_replay_them_to_infinity():
    features = {"kind": "mqtt", "actions": 2, "features": ["queue", "switch"]}
    topology = load({"nodes": {1: {"env": features, "discount": 0.95}}})
    learner = topology.plan("1").learner(topology.fleet, 1)
    learner.begin(np.array([[1.0, 0], [1, 1]]), None, True)
    for queue in 1.0, 1.0, 6.0:
        learner.observe(learner.act(), 0.5, -1, -1, np.array([[queue, 0], [1, 1]]), None)
    for turn in range(3000):  # a neighbour goes on stepping
        learner.end_round(turn, 20 * turn, 2, 1.0)
    assert np.abs(learner.parameters[learner.layout.private_critic.span]).max() < 100


def test_a_task_that_never_ends_shows_its_reward_per_step():
    loop = {"kind": "table", "transitions": [[0, 0, 1, 1, 2], [1, 0, 0, 1, 4]]}
    valve = {"kind": "python", "class": "environments:Valve"}
    nodes = {"loop": {"env": loop}, "valve": {"env": valve}}
    result = simulate({"steps": 1000, "graph": {"kind": "none"}, "nodes": nodes}, out="run")
    own = result.nodes["loop"]
    assert (own["return"], own["return_per"]) == (pytest.approx(3, abs=0.01), "step")
    assert 'dacnode_return{node="loop"} 3.0' in exposition("loop", own)
    assert [row for row in read_metrics("run") if row["node"] == "loop"][-1]["return"] == own[
        "return"
    ]
    alone = simulate({"steps": 100, "nodes": {"valve": nodes["valve"]}})
    assert f"{alone.nodes['valve']['return']:.4g}/step" in repr(alone)


@pytest.mark.parametrize("rent", [0, -0.1])
def test_a_table_whose_end_loops_to_itself_is_learnt_from_its_start(rent):
    moves = [[0, 0, 3, 1, 1], [0, 1, 1, 1, 0], [1, 0, 3, 1, 0], [1, 1, 2, 1, 4]]
    moves += [[2, 0, 3, 1, rent], [3, 0, 2, 1, rent]]
    result = simulate(
        {"steps": 20_000, "nodes": {1: {"env": {"kind": "table", "transitions": moves}}}}
    )
    assert result.gap < 0.5
