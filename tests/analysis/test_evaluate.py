"""`evaluate`, against dynamic programming and long runs of the plant itself."""

import json
from pathlib import Path

import numpy as np
import pytest

from dacnode import InputError, Policy, evaluate, simulate
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.space import Space
from dacnode.settings.learning import Actor, Linear
from environments import Boiler, boiler_rule
from support import command, write_topology

STATES, ACTIONS, HORIZON = 6, 2, 12
_random = np.random.default_rng(3)
MOVES = _random.dirichlet(np.full(STATES, 0.5), (STATES, ACTIONS))
PAY = _random.normal(size=(STATES, ACTIONS))
ROWS = [[s, a, t, float(p), float(PAY[s, a])] for (s, a, t), p in np.ndenumerate(MOVES)]
GOOD, POOR = PAY.argmax(1), PAY.argmin(1)
LOG = {"nodes": {1: {"env": {"kind": "log", "file": "log.jsonl"}}}}


def policy_of(choices):
    logits = 30.0 * np.eye(ACTIONS)[choices]
    return Policy(
        PolicyFile(space=Space(ACTIONS, STATES), shared=logits.ravel().tolist(), private=[])
    )


def truth(choices, horizon, hold=1):
    """The total reward of an episode, or with no horizon, the reward per step in the long run."""
    where, rewards = np.eye(STATES)[0], []
    for _ in range((horizon or 600) // hold):
        pairs = where[:, None] * np.eye(ACTIONS)[choices]
        for _ in range(hold):
            rewards.append((pairs * PAY).sum())
            pairs = np.einsum("sa,sat->ta", pairs, MOVES)
        where = pairs.sum(1)
    return sum(rewards) if horizon else np.mean(rewards[-hold:])


def table(horizon, **node):
    return {
        "nodes": {1: {"env": {"kind": "table", "transitions": ROWS, "time_limit": horizon}} | node}
    }


def write_log(rows):
    Path("log.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def log_table(seed, horizon, behave, steps=2400):
    random, state, rows = np.random.default_rng(seed), 0, []
    for step in range(steps):
        action = int(behave(state, random))
        following = int(random.choice(STATES, p=MOVES[state, action]))
        cut = bool(horizon) and step % horizon == horizon - 1
        reward = PAY[state, action] + random.normal()
        rows.append(
            {
                "state": state,
                "action": action,
                "reward": reward,
                "next_state": following,
                "truncated": cut,
            }
        )
        state = 0 if cut else following
    write_log(rows)


def at_random(state, random):
    return random.integers(ACTIONS)


@pytest.mark.parametrize("hold", [1, 3])
@pytest.mark.parametrize("horizon", [HORIZON, None])
def test_a_rollout_agrees_with_dynamic_programming(horizon, hold):
    score = evaluate(table(horizon, hold=hold), policy_of(GOOD), episodes=400)["1"]
    assert score.per == ("episode" if horizon else "step")
    assert (
        abs(score.mean - truth(GOOD, horizon, hold)) < score.high - score.low < 0.2 * (horizon or 1)
    )


@pytest.mark.parametrize("hold", [1, 3])
@pytest.mark.parametrize("horizon", [HORIZON, None])
def test_a_logs_intervals_cover_the_truth_and_its_verdicts_are_right(horizon, hold):
    covered = 0
    for seed in range(10):
        log_table(seed, horizon, at_random)
        for choices, verdict in (GOOD, "better"), (POOR, "worse"):
            score = evaluate(LOG, policy_of(choices), {"nodes.1.hold": hold})["1"]
            covered += score.low <= truth(choices, horizon, hold) <= score.high
            assert score.verdict == verdict or (hold > 1 and score.verdict == "unknown")
    assert covered >= 17


def test_a_log_cannot_tell_of_actions_that_it_lacks():
    log_table(0, HORIZON, lambda state, random: POOR[state])
    score = evaluate(LOG, policy_of(GOOD))["1"]
    assert score.verdict == "unknown" and "never tried" in score.reason
    assert score.low <= truth(GOOD, HORIZON) <= score.high
    assert evaluate(LOG, policy_of(POOR))["1"].verdict == "unknown"
    log_table(0, HORIZON, at_random, steps=30)
    assert "too short" in evaluate(LOG, policy_of(GOOD))["1"].reason


def thermostat_at(degrees):
    weights, actor = [0, -1, 0, 0, 0, degrees], Actor(features=Linear())
    return Policy(PolicyFile(space=Space(2, size=2), actor=actor, shared=weights, private=[]))


def log_boiler(exploring, pace=1):
    plant, random, rows = Boiler(pace=pace, seed=1), np.random.default_rng(1), []
    state = plant.reset()
    for _ in range(5000):
        action = int(random.integers(2)) if random.random() < exploring else boiler_rule(state)
        following, reward = plant.step(action)
        rows.append({"state": state, "action": action, "reward": reward, "next_state": following})
        state = following
    write_log(rows)


def test_readings_rank_two_policies_as_the_plant_does():
    log_boiler(0.6)
    plant = {"nodes": {1: {"env": {"kind": "python", "class": "environments:Boiler"}}}}
    for degrees, verdict in (64, "better"), (70, "worse"):
        policy = thermostat_at(degrees)
        assert [policy.act([degrees + k, 230], greedy=True) for k in (-1, 1)] == [1, 0]
        score = evaluate(LOG, policy)["1"]
        assert score.verdict == verdict
        assert abs(score.mean - evaluate(plant, policy)["1"].mean) < 0.01


@pytest.mark.parametrize("exploring", [0, 0.1])
def test_a_policy_that_drifts_out_of_the_log_in_small_steps_is_not_called_better(exploring):
    """The log never shows the water too cold, so by its rewards alone, heating is a waste."""
    log_boiler(exploring, pace=0.05)
    assert evaluate(LOG, thermostat_at(40))["1"].verdict == "unknown"


def test_the_log_of_a_fixed_rule_cannot_tell_and_nor_does_a_frozen_node_claim_to():
    log_boiler(0)
    assert evaluate(LOG, thermostat_at(60))["1"].verdict == "unknown"
    simulate(LOG, {"steps": 200}).policy(1).save("policy.json")
    frozen = {"nodes.1.actor": {"initial": "policy.json", "frozen": True}, "steps": 500}
    assert simulate(LOG, frozen).nodes["1"]["value_estimate"] is None


def test_the_command_scores_a_run_and_changes_nothing():
    fleet = {
        "steps": 3000,
        "nodes": 2,
        "graph": {"kind": "ring"},
        "defaults": table(HORIZON)["nodes"][1],
    }
    simulate(fleet, out="run")
    before = {path: path.read_bytes() for path in Path("run").rglob("*.json")}
    printed = command("evaluate", write_topology(fleet), "--policy", "run", "--json").stdout
    nodes = json.loads(printed)["nodes"]
    assert all(nodes[name]["low"] < nodes[name]["mean"] < nodes[name]["high"] for name in "12")
    assert before == {path: path.read_bytes() for path in Path("run").rglob("*.json")}
    log_table(0, HORIZON, lambda state, random: POOR[state])
    assert (
        "cannot tell" in command("evaluate", write_topology(LOG), "--policy", "run/node-1").stdout
    )
    with pytest.raises(InputError, match="the policy is for"):
        evaluate({"nodes": {1: {"env": {"kind": "highway"}}}}, "run/node-1")
