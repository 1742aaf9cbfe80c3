"""`baseline`, `safe` and `hold`, judged by what reaches the plant."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dacnode import InputError, RunError, evaluate, load, simulate
from dacnode.analysis.exact import Exact, gap
from dacnode.learning.supervision.ledger import Ledger
from dacnode.simulator.simulation import Simulation
from environments import Boiler, boiler_rule
from support import TOPOLOGIES, read_lines

RULE = "environments:boiler_rule"
SAFE = {"low": [55, None], "high": [75, None]}


def boiler(steps=3000, options=None, **node):
    env = {"kind": "python", "class": "environments:Boiler", "options": options or {}}
    return {"steps": steps, "nodes": {1: {"env": env, "baseline": RULE} | node}}


def run(topology, **more):
    """The result, and the plant's own record of each reading and the action that followed."""
    result = simulate(topology, **more)
    return result, Boiler.latest.readings, Boiler.latest.applied


def switches(actions):
    return [step for step in range(1, len(actions)) if actions[step] != actions[step - 1]]


@pytest.mark.parametrize("learner", [{}, {"actor": {"features": {"kind": "linear"}}}])
@settings(max_examples=6)
@given(hold=st.integers(1, 9), seed=st.integers(0, 99))
def test_safe_wins_over_hold_and_hold_over_all_else(learner, hold, seed):
    narrow = {"low": [59, None], "high": [66, None]}
    result, readings, actions = run(boiler(800, safe=narrow, hold=hold, **learner), seed=seed)
    unsafe = [step for step, seen in enumerate(readings) if not 59 <= seen[0] <= 66]
    assert unsafe and all(actions[step] == boiler_rule(readings[step]) for step in unsafe)
    assert result.nodes["1"]["takeovers"]["unsafe"] == len(unsafe)
    for before, step in itertools.pairwise([0, *switches(actions)]):
        assert step - before >= hold or step in unsafe


def test_hold_needs_no_baseline_and_applies_to_a_table():
    node = {"env": {"kind": "gymnasium", "id": "Taxi-v4", "masks": False}, "record": True}
    simulate({"steps": 1000, "nodes": {1: node | {"hold": 4}}}, out="run")
    rows = read_lines("run/node-1/transitions.jsonl")[1:]
    for _, episode in itertools.groupby(rows, lambda row: row["episode"]):
        changes = switches([row["action"] for row in episode])
        assert changes and min(np.diff([0, *changes])) >= 4


def test_a_node_starts_as_its_baseline_and_ends_cheaper_without_leaving_the_envelope():
    topology = boiler(6000, safe=SAFE, hold=2)
    result, readings, actions = run(topology)
    follows = [action == boiler_rule(seen) for seen, action in zip(readings, actions, strict=True)]
    assert np.mean(follows[:200]) > 0.7  # all that `hold` allows
    assert 53 < min(seen[0] for seen in readings) < max(seen[0] for seen in readings) < 78
    score = evaluate(topology, result, steps=2000)["1"]
    assert score.low > 0.95 * score.baseline  # both are costs


def test_trying_things_does_not_ruin_a_good_baseline():
    env = {"kind": "gymnasium", "id": "CartPole-v1"}
    topology = {"steps": 10_000, "nodes": {1: {"env": env, "baseline": "environments:balance"}}}
    result = simulate(topology)
    assert result.nodes["1"]["episodes"] <= 25  # 20, if the pole never falls
    assert evaluate(topology, result, episodes=5)["1"].mean > 400


def test_a_ledger_keeps_the_long_run_cost_of_a_harmful_learner_near_its_allowance():
    ledger, random, paid = Ledger(1), np.random.default_rng(0), []
    for _ in range(100_000):
        paid.append(-1 - 2 * ledger.boldness + random.normal(0, 0.1))
        ledger.add(paid[-1], False)
    assert -1.04 < np.mean(paid) < -1.005


def test_a_hold_outlasts_a_gap():
    for applied in 0, 1:
        agent = Simulation(load(boiler(hold=3, baseline=None))).hosts["1"].node.agent
        agent.begin([60, 230], first=False, applied=applied)
        assert agent.act() == applied


def test_the_learner_knows_what_a_takeover_costs():
    """Stepping out saves 1 at once, and the baseline's way back then costs 5 more."""
    rows = [[0, 0, 0, 1, -9], [0, 1, 1, 1, -8], [1, 0, 0, 1, -14], [1, 1, 0, 1, -9]]
    node = {"env": {"kind": "table", "transitions": rows}, "baseline": "environments:always_0"}
    for safe, best in (None, 1), ({"high": 0}, 0):
        result = simulate({"steps": 20_000, "nodes": {1: node | {"safe": safe}}})
        assert result.table(1)[0].argmax() == best


def test_a_table_leaves_a_poor_baseline_for_the_optimum():
    node = {"env": {"kind": "highway"}, "baseline": "environments:always_0"}
    topology = load({"steps": 60_000, "nodes": {1: node}})
    exact = Exact(topology.plan("1").task.model, 0.9)
    assert (simulate(topology, {"steps": 20}).table(1)[:3].argmax(1) == 0).all()
    assert gap(exact.score(simulate(topology).table(1)), exact.optimum()) < 3


@pytest.mark.parametrize(
    ("fault", "cause"), [(None, "missing"), (math.nan, "missing"), (6553.5, "unfamiliar")]
)
def test_the_baseline_takes_over_from_a_faulty_meter(fault, cause):
    result, readings, actions = run(boiler(2000, {"fault": [1500, 1600, fault]}))
    assert actions[1500:1600] == [boiler_rule(seen) for seen in readings[1500:1600]]
    assert result.nodes["1"]["takeovers"][cause] >= 100
    assert any(event["event"] == "takeover" for event in result.events)


def test_without_a_baseline_a_missing_reading_is_still_an_error():
    with pytest.raises(RunError, match="finite"):
        simulate(boiler(200, {"fault": [100, 110, math.nan]}, baseline=None))


def test_a_broken_rule_is_named():
    with pytest.raises(RunError, match=r"the baseline failed at .*ZeroDivisionError"):
        simulate(boiler(baseline="environments:broken_rule"))


def test_continuous_exploration_is_small_and_smooth_and_comes_after_the_baseline_alone():
    settings = {"steps": 400, "graph.kind": "none", "defaults.hold": 1, "defaults.record": True}
    simulate(TOPOLOGIES / "towers/towers.yaml", settings, out="run")
    rows = read_lines("run/node-1/transitions.jsonl")[1:]
    off = np.array([row["action"][0] - (0.5 + 0.4 * (3.5 - row["state"][0])) for row in rows])
    assert not off[:200].any() and 0.01 < off[200:].std() < 0.15
    assert np.corrcoef(off[201:], off[200:-1])[0, 1] > 0.4


def test_neighbours_may_differ_in_hold_and_in_having_a_baseline():
    own = boiler(safe=SAFE, hold=2)["nodes"][1]
    nodes = {1: own, 2: own | {"hold": 5}, 3: {"env": own["env"]}}
    topology = {"steps": 1800, "graph": {"kind": "ring"}, "nodes": nodes}
    scores = evaluate(topology, simulate(topology), steps=2000)
    assert all(score.mean > scores["1"].baseline for score in scores.values())


def history_of_the_rule(steps=3000):
    plant, lines = Boiler(seed=5), []
    state = plant.reset()
    for _ in range(steps):
        following, reward = plant.step(action := boiler_rule(state))
        row = {"state": state, "action": action, "reward": reward, "next_state": following}
        lines.append(json.dumps(row) + "\n")
        state = following
    Path("history.jsonl").write_text("".join(lines))
    return plant.readings


def test_a_baseline_can_be_imitated_from_a_log():
    history_of_the_rule()
    _, readings, actions = run(boiler(300, baseline="history.jsonl", exploration=0))
    assert np.mean(np.equal(actions, list(map(boiler_rule, readings)))[:60]) > 0.95


def test_what_is_learnt_from_a_fixed_rules_log_stays_with_it_and_can_be_a_baseline():
    readings = history_of_the_rule()
    learner = load({"steps": 9000, "nodes": {1: {"env": {"kind": "log", "file": "history.jsonl"}}}})
    assert any("cannot tell" in warning for warning in learner.check())
    policy = simulate(learner, out="learnt").policy(1)
    assert np.mean([policy.act(seen, greedy=True) == boiler_rule(seen) for seen in readings]) > 0.95
    _, readings, actions = run(boiler(50, baseline="learnt/node-1", exploration=0))
    assert actions == [policy.act(seen, greedy=True) for seen in readings]


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"baseline": None, "safe": SAFE}, "safe: needs a `baseline`"),
        ({"safe": {"low": [55]}}, "safe.low: needs 2 entries"),
        ({"safe": {"low": [55, 0], "high": [50, 1]}}, "safe.high.0: is below `low`"),
        ({"baseline": "environments:nothing"}, "baseline: cannot import"),
        ({"baseline": "math:pow"}, "baseline: must be a function of one observation"),
        ({"baseline": "gone.json"}, "baseline: there is no file"),
        ({"hold": 0}, "hold"),
    ],
)
def test_bad_safeguards_are_named_before_anything_runs(node, cause):
    with pytest.raises(InputError, match=cause):
        load(boiler(**node)).check()
