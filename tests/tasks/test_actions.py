"""Continuous and multi-discrete actions, and environments' own values, through each interface."""

import csv
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import dacnode
from benchmark.scenarios import gymnasium
from dacnode import InputError, Policy, load, simulate
from environments import Aim, Gears, Valve
from support import ROOT, command, write_topology

ALONE = {"nodes": 1, "seed": 1}
RECORDED = {"kind": "log", "file": "run/node-1/transitions.jsonl"}


def saved(result):
    result.policy(1).save("policy.json")
    return Policy.load("policy.json")


def alone(env, steps=3000, **settings):
    return {"steps": steps, "seed": 1, "nodes": {1: {"env": env, **settings}}}


def assert_halves_the_pressure(policy, within=25):
    flows = [policy.act([pressure], greedy=True)[0] for pressure in (300, 500, 700)]
    assert flows == pytest.approx([150, 250, 350], abs=within)


def assert_sets_the_switches(policy):
    assert [policy.act([p], greedy=True).tolist() for p in (300, 700)] == [[0, 1], [1, 1]]


CLASSES = {"Valve": assert_halves_the_pressure, "Switches": assert_sets_the_switches}


def assert_aims(policy):
    env = Aim()
    for seed in range(5):
        seen = env.reset(seed=seed)[0]
        action = policy.act(seen, greedy=True)
        assert env.action_space.contains(action) and env.action_space.contains(policy.act(seen))
        assert (np.abs(action - Aim.best(seen)) < [15, 0.15]).all()


def test_a_box_of_actions_and_a_dict_of_observations():
    assert_aims(saved(simulate(gymnasium("environments:Aim", 3000, ALONE))))


def test_several_discrete_choices_that_do_not_count_from_zero():
    policy = saved(simulate(gymnasium("environments:Gears", 3000, ALONE)))
    for seen in np.float32([[0], [1], [2]]):
        assert policy.act(seen, greedy=True).tolist() == Gears.best(seen)
    with pytest.raises(InputError, match="only a task with one discrete action"):
        policy.probabilities([0])


def test_an_array_reward_an_empty_last_mask_and_values_that_start_below_zero():
    assert saved(simulate(gymnasium("environments:Odd", 1000, ALONE))).act(-1, greedy=True) == -1


def test_a_saved_policy_takes_blackjacks_tuple_or_its_state_number():
    policy = saved(simulate(gymnasium("Blackjack-v1", 30_000, ALONE)))
    assert policy.act((20, 10, 0), greedy=True) == 0
    number = np.ravel_multi_index((20, 10, 0), (32, 11, 2))
    assert policy.probabilities(number).tolist() == policy.probabilities((20, 10, 0)).tolist()
    with pytest.raises(InputError, match=r"observation\[1\] is 11, not 0 to 10"):
        policy.act((20, 11, 0))


def test_observations_are_flattened_as_gymnasium_does():
    from dacnode.settings.tasks import Gymnasium
    from dacnode.tasks.gym_spaces import read_spaces

    spaces, env = gym.spaces, gym.Env()
    inner = spaces.Tuple([spaces.MultiDiscrete([[2, 3]], start=[[1, -1]]), spaces.MultiBinary(2)])
    env.observation_space = spaces.Dict({"z": spaces.Box(0, 1, (2, 2)), "a": inner}, seed=1)
    env.action_space = spaces.MultiBinary(3)
    space, encoding = read_spaces(env, Gymnasium("any"))
    seen = env.observation_space.sample()
    flat = spaces.flatten(env.observation_space, seen)
    assert (
        encoding.observation(seen).tolist() == encoding.observation(flat).tolist() == flat.tolist()
    )
    assert space.actions == (2, 2, 2)


def test_a_part_that_is_not_numbers_is_named_and_a_wrapper_drops_it():
    with pytest.raises(InputError, match=r"observation\['note'\] is a Text.*wrappers"):
        load(gymnasium("environments:Worded", 1, ALONE)).check()
    wrappers = [{"class": "FilterObservation", "options": {"filter_keys": ["level"]}}]
    wrappers += ["gymnasium.wrappers:FlattenObservation"]
    policy = simulate(gymnasium("environments:Worded", 2000, ALONE, wrappers=wrappers)).policy(1)
    assert [policy.act([level], greedy=True) for level in (900, 1100)] == [1, 0]
    with pytest.raises(InputError, match=r"wrappers\.0.*has no attribute 'Nothing'"):
        load(gymnasium("CartPole-v1", 1, ALONE, wrappers=["Nothing"])).check()


def test_a_random_lake_follows_from_the_seed():
    def lake(seed):
        fleet = gymnasium("FrozenLake-v1", 1, ALONE | {"seed": seed}, options={"map_name": None})
        return load(fleet).plan("1").task.fingerprint

    assert lake(1) == lake(1) != lake(2)


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_and_the_log_that_it_records(name):
    simulate(alone({"kind": "python", "class": f"environments:{name}"}, record=True), out="run")
    CLASSES[name](Policy.load("run/node-1"))
    CLASSES[name](simulate(alone(RECORDED)).policy(1))


@pytest.mark.parametrize(
    ("name", "check"),
    (CLASSES | {"Valve": partial(assert_halves_the_pressure, within=12)}).items(),
    ids=CLASSES,
)
def test_a_class_in_a_daemon_and_the_log_that_it_records(name, check, monkeypatch):
    """No seed repeats a daemon's timing, so this states the true discount to cut the noise."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    env = {"kind": "python", "class": f"environments:{name}"}
    write_topology(alone(env, record=True, discount=0))
    command("--id=1", "--config=fleet.yaml", "--out=run")
    check(Policy.load("run/node-1"))
    check(simulate(alone(RECORDED, discount=0)).policy(1))


@pytest.mark.parametrize("column", ["action", "action_0"])
def test_a_csv_log_of_continuous_actions_has_their_range_unless_one_is_declared(column):
    valve, draw = Valve(seed=1), np.random.default_rng(0)
    with Path("log.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["state_0", column, "reward", "next_state_0"])
        seen = valve.reset()
        for flow in draw.uniform(0, 500, 1500):
            after, reward = valve.step([flow])
            writer.writerow([*seen, flow, reward, *after])
            seen = after
    log = {"kind": "log", "file": "log.csv"}
    found = load(alone(log)).plan("1").task.space.actions
    assert (found.low, found.high) == ((0,), (500,))
    with pytest.raises(InputError, match=r"log\.csv:2: action\[0\] is 318\.\d+, outside 0 to 100"):
        load(alone(log | {"actions": {"low": 0, "high": 100}})).check()
    assert_halves_the_pressure(simulate(alone(log | {"actions": Valve.actions})).policy(1))


@pytest.mark.parametrize("features", [None, {"kind": "tiles"}])
def test_one_stray_reading_in_a_log_changes_nothing(features):
    rows = [
        f"{level},{pump},{-abs(after - 45)},{after}"
        for level in (30, 40, 50, 60)
        for pump, after in enumerate([max(30, level - 10), min(60, level + 10)])
    ]
    Path("log.csv").write_text(
        "\n".join(["state_0,action,reward,next_state_0", *rows, "65535,0,-5,50"])
    )
    both = {"actor": {"features": features}, "critic": {"features": features}}
    policy = simulate(alone({"kind": "log", "file": "log.csv"}, 5000, **both)).policy(1)
    assert [policy.act([level], greedy=True) for level in (30, 40, 50, 60)] == [1, 1, 0, 0]


def test_an_embedded_node_speaks_the_environments_own_values():
    env = Aim()
    with dacnode.embed(gymnasium("environments:Aim", 3000, ALONE), 1, out="run") as node:
        env.reset(seed=0)
        while not node.finished:
            node.begin(env.reset()[0])
            action = node.act()
            seen, reward, *_ = env.step(action)
            node.learn(reward, seen, terminated=True, action=action)
    assert_aims(Policy.load("run/node-1"))


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"low": [0, 0], "high": [1]}, "as many numbers as each other"),
        ({"low": 1, "high": 0}, "`high` must be above `low`"),
        ({"low": 0}, "`high` is missing"),
        ([], "1 to 100 numbers"),
        ([2] * 101, "1 to 100 numbers"),
        (0, "at least 1"),
        ([0, 50, 50], "each needs a name of its own"),
    ],
)
def test_bad_actions_are_refused_with_the_cause(actions, cause):
    with pytest.raises(InputError, match=f"actions.*{cause}"):
        load(alone({"kind": "mqtt", "size": 1, "actions": actions})).check()
