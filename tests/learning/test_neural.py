"""What the neural learner makes of raw readings, with nothing set but the task."""

import gymnasium as gym
import numpy as np
import pytest

from benchmark.scenarios import greedy_return, gymnasium
from dacnode import InputError, Policy, load, simulate
from dacnode.learning.outliers import without_outliers
from environments import Tank

ALONE = {"nodes": 1, "seed": 1}


def learnt(name, steps, settings=None, **env):
    return simulate(gymnasium(name, steps, ALONE, **env), settings, history=False).policy(1)


class BestPump:
    def act(self, seen, greedy):
        return int(seen[0] < 1000)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bound": 5e7},
        {"idle_sensors": 8},
        {"unit": 1e-9},
        {"unit": 1e6},
        {"offset": -1000},
        {"stray": "reading"},
        {"stray": "reward"},
    ],
    ids=str,
)
def test_bounds_units_and_stray_values_do_not_matter(options):
    policy = learnt("environments:Tank", 3000, options=options)
    clean = Tank(idle_sensors=options.get("idle_sensors", 0))
    assert greedy_return(policy, clean, 20) > 1.15 * greedy_return(BestPump(), clean, 20)


def test_the_pendulum_swings_up():
    assert greedy_return(learnt("Pendulum-v1", 3000), gym.make("Pendulum-v1"), 30) > -200


def test_exploration_finds_a_goal_that_random_actions_never_reach():
    assert greedy_return(learnt("MountainCar-v0", 30_000), gym.make("MountainCar-v0"), 20) > -130


@pytest.mark.parametrize("seed", [1, 2])
def test_a_cost_on_every_action_does_not_end_the_search_for_a_goal(seed):
    policy = learnt("MountainCarContinuous-v0", 10_000, {"seed": seed})
    assert greedy_return(policy, gym.make("MountainCarContinuous-v0"), 5) > 85


@pytest.mark.parametrize(("discount", "action"), [(None, 1), (0.9, 0)])
def test_with_no_discount_it_learns_for_the_whole_episodes_reward(discount, action):
    policy = learnt("environments:Patience", 5000, {"defaults.discount": discount})
    assert policy.act([0], greedy=True) == action


def test_the_same_seed_gives_the_same_bytes():
    first, second = (learnt("Pendulum-v1", 200, {"nodes": 3, "graph.kind": "ring"}) for _ in "12")
    assert first.stored == second.stored and any(first.stored.shared[-64:])


def test_a_fixed_behaviour_is_followed_and_still_teaches_the_best_policy():
    settings = {"defaults.behavior": [0.4, 0.6], "defaults.record": True}
    result = simulate(gymnasium("environments:Tank", 4000, ALONE), settings, out="run")
    assert result.nodes["1"]["return"] < -3000
    assert [result.policy(1).act([level], greedy=True) for level in (900, 1100)] == [1, 0]


@pytest.mark.parametrize("frozen", [False, True])
def test_a_run_can_start_from_a_saved_network(frozen):
    learnt("environments:Tank", 3000).save("policy.json")
    actor = {"defaults.actor": {"initial": "policy.json", "frozen": frozen}, "seed": 2}
    result = simulate(gymnasium("environments:Tank", 1000, ALONE), actor)
    assert result.nodes["1"]["return"] > -2000
    assert (result.policy(1).stored == Policy.load("policy.json").stored) == frozen
    with pytest.raises(InputError, match="other observations, actions or width"):
        simulate(gymnasium("CartPole-v1", 10, ALONE), actor)


@pytest.mark.parametrize(
    ("settings", "neural", "warns"),
    [
        ({}, True, False),
        ({"defaults.critic.shared": False, "defaults.exploration": 0.1}, True, False),
        ({"defaults.actor.shared_states": []}, True, False),
        ({"defaults.actor.features.kind": "tiles"}, False, False),
        ({"algorithm": "paper", "defaults.behavior": [0.5, 0.5]}, False, False),
        ({"edition": 1}, False, False),
        ({"defaults.critic.step": 0.01}, False, True),
        ({"defaults.actor.correction": True}, False, True),
    ],
)
def test_settings_of_the_linear_learner_select_it(settings, neural, warns):
    topology = load(gymnasium("CartPole-v1", 100, ALONE), settings)
    assert bool(topology.check()) == warns
    assert (simulate(topology).policy(1).stored.network is not None) == neural


def test_continuous_actions_with_a_linear_setting_are_refused_by_name():
    with pytest.raises(InputError, match=r"needs the neural learner, but `critic\.step`"):
        load(gymnasium("Pendulum-v1", 1, ALONE), {"defaults.critic.step": 0.1}).check()


def test_strays_are_moved_in_and_a_long_real_tail_is_not():
    draw = np.random.default_rng(0)
    room, swing, flag = draw.normal(20, 1, 200), np.geomspace(1e-3, 8, 200), np.arange(200) > 190
    faulty = np.r_[room[:-3], 6553.5, 6553.5, -999]
    cleaned = without_outliers(np.column_stack([faulty, swing, flag]))
    assert cleaned[[0, -1]].T.tolist() == [[min(room[:-3]), max(room[:-3])], [1e-3, 8], [0, 1]]
