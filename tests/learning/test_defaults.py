"""What one set of defaults learns. The benchmark runs the same cases over twenty seeds."""

import gymnasium as gym
import numpy as np
import pytest

from benchmark import scenarios
from benchmark.scenarios import (
    EXPERIMENT_1,
    EXPERIMENT_2,
    FINAL_STATES,
    TEN_NODES,
    bandit,
    gymnasium,
)
from dacnode import RunError, simulate

ALONE = {"nodes": 1}


@pytest.mark.parametrize(
    ("topology", "settings", "most"),
    [
        (EXPERIMENT_2, {}, 3),
        (EXPERIMENT_2, {"steps": 200_000}, 3),
        (EXPERIMENT_2, {"steps": 10_000, "defaults.critic.shared": True}, 0.5),
        (gymnasium("FrozenLake-v1", 20_000), {}, 2),
        (gymnasium("Taxi-v4", 40_000), {}, 5),
        (gymnasium("CliffWalking-v1", 40_000), {}, 5),
    ],
)
def test_gap_to_the_optimum(topology, settings, most):
    assert simulate(topology, settings, history=False).gap <= most


@pytest.mark.parametrize(
    ("settings", "shared", "most"), [({}, slice(5, 10), 1.6), (FINAL_STATES, slice(10, 15), 2.6)]
)
def test_tasks_agree_on_shared_states_and_keep_their_own(settings, shared, most):
    result = simulate(EXPERIMENT_1, settings, history=False)
    tables = np.array([result.table(node) for node in result.nodes])
    assert result.gap <= most
    assert np.ptp(tables[:, shared], axis=0).max() < 0.001
    assert np.ptp(tables[:, :5], axis=0).max() > 0.9


def test_no_node_can_learn_experiment_2_alone():
    assert simulate(EXPERIMENT_2, {"graph.kind": "none"}).gap > 10


def test_the_follow_on_trace_resolves_aliased_states():
    assert simulate(scenarios.aliased(), seed=1).table(1)[:3, 0].min() > 0.95
    assert (
        simulate(scenarios.aliased(), {"defaults.traces.follow_on_cap": 1}, seed=1).table(1)[1, 0]
        < 0.05
    )


def test_the_short_corridor_has_a_mixed_optimum():
    results = [simulate(scenarios.short_corridor(), seed=seed, history=False) for seed in (1, 2, 3)]
    assert np.mean([result.table(1)[0, 0] for result in results]) == pytest.approx(
        2 - 2**0.5, abs=0.01
    )
    assert results[0].nodes["1"]["value"] == pytest.approx(-11.657, abs=0.03)


@pytest.mark.parametrize(
    ("scale", "constant"), [(1, 0), (1000, 0), (0.001, 0), (1, -1000), (1, 1000)]
)
def test_rewards_in_any_unit_learn_alike(scale, constant):
    def run(steps):
        env = scenarios.random_table(20, 3, 5, scale, constant)
        return simulate(
            TEN_NODES | {"steps": steps, "defaults": {"discount": 0.95, "env": env}}
        ).nodes["1"]

    untrained, trained = run(1), run(5000)
    assert trained["optimum"] - trained["value"] < 0.02 * (trained["optimum"] - untrained["value"])


def test_cart_pole_balances():
    policy = simulate(gymnasium("CartPole-v1", 15_000, ALONE), history=False).policy(1)
    assert scenarios.greedy_return(policy, gym.make("CartPole-v1"), 100) >= 475


@pytest.mark.parametrize("scale", [1, 1000])
def test_fair_weights_raise_the_worst_task(scale):
    def worst(fairness):
        nodes = {
            1: {"env": bandit(scale, 0)},
            2: {"env": bandit(scale, 0)},
            3: {"env": bandit(0, scale)},
        }
        fleet = {"steps": 20_000, "graph": {"kind": "ring"}, "nodes": nodes, "fairness": fairness}
        return min(node["value"] for node in simulate(fleet).nodes.values()) / scale

    assert worst(None) < 0.01
    assert worst({}) > 0.3


def test_a_weighting_comes_from_the_users_module(tmp_path):
    (tmp_path / "my_weights.py").write_text("def poorest(x):\n    return 1 / (0.1 + abs(x)) ** 2\n")
    nodes = {1: {"env": bandit(1, 0)}, 2: {"env": bandit(1, 0)}, 3: {"env": bandit(0, 1)}}
    fleet = {"steps": 20_000, "graph": {"kind": "ring"}, "nodes": nodes}
    assert simulate(fleet, {"fairness.weighting": "my_weights:poorest"}).nodes["3"]["value"] > 0.3


def test_the_start_objective_weighs_tasks_by_episode_not_by_step():
    slow = [[0, 0, 1, 1, 0], [0, 1, 1, 1, 2]] + [
        [s, a, s + 1, 1, 0] for s in range(1, 6) for a in (0, 1)
    ]
    quick = [[0, 0, 6, 1, 1], [0, 1, 6, 1, 0]]
    nodes = {1: {"env": scenarios.table(slow, [6])}, 2: {"env": scenarios.table(quick, [6])}}
    fleet = {"steps": 5000, "graph": {"kind": "ring"}, "nodes": nodes}
    assert simulate(fleet, {"objective": "start"}).table(1)[0, 1] > 0.95
    assert simulate(fleet, {"objective": "behavior"}).table(1)[0, 0] > 0.95


def test_a_private_correction_lets_opposed_tasks_each_do_well():
    nodes = {1: {"env": bandit(1, 0, 0)}, 2: {"env": bandit(0, 1, 0)}}
    result = simulate(
        {"steps": 5000, "graph": {"kind": "ring"}, "nodes": nodes},
        {"defaults.actor.correction": True},
    )
    assert result.table(1)[0, 0] > 0.9 and result.table(2)[0, 1] > 0.9
    assert result.policy(1).shared_only().table()[0, 2] < 0.01


def test_sharing_by_features_leaves_the_others_private():
    settings = {
        "steps": 3000,
        "defaults.actor": {"shared_states": None, "shared_features": [12, 13]},
    }
    result = simulate(EXPERIMENT_1, settings)
    spread = np.ptp([result.table(node)[:, 0] for node in result.nodes], axis=0)
    assert spread[12:14].max() == 0 and spread[:12].max() > 0.9


def test_a_critic_can_share_its_common_features_and_keep_task_specific_ones():
    critic = {"shared": True, "private_features": {"kind": "tabular"}}
    assert simulate(EXPERIMENT_1, {"steps": 20_000, "defaults.critic": critic}).gap < 1.6


def test_discounts_may_differ_by_state():
    moves = [[0, 0, 2, 1, 1], [0, 1, 1, 1, 0], [1, 0, 2, 1, 3], [1, 1, 2, 1, 3]]
    for discount, action in (0.2, 0), (0.8, 1):
        node = {"env": scenarios.table(moves, [2]), "discount": [0.9, discount, 0.9]}
        assert simulate({"steps": 2000, "nodes": {1: node}}).table(1)[0, action] > 0.95


def test_projection_temperature_and_taper_limit_the_policy():
    def certainty(**actor):
        return simulate({"steps": 4000, "nodes": {1: {"env": bandit(1, 0), "actor": actor}}}).table(
            1
        )[0, 0]

    assert certainty(bound=1, temperature=2) == pytest.approx(1 / (1 + np.exp(-1)))
    assert 0.5 < certainty(taper={"after": 1, "power": 1}) < 0.7


def test_divergence_stops_the_node_with_its_cause():
    with pytest.raises(
        RunError, match=r"node \d+: the critic's parameters are no longer finite.*critic\.step"
    ):
        simulate(EXPERIMENT_2, {"algorithm": "paper", "defaults.critic.step": 50})
