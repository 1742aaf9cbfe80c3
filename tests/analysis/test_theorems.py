"""The theory's figures against runs of the real learner."""

import numpy as np
import pytest

import dacnode
from dacnode.analysis.theory.noise import step_covariance
from dacnode.learning.agent import Agent
from paper_figures import theorems


def test_runs_approach_the_odes_path_as_beta_shrinks():
    distances = [
        np.mean([theorems.paths(step, seed, round_steps).distance for seed in range(3)])
        for step, round_steps in ((0.016, 1), (0.001, 8), (0.0000625, 64))
    ]
    # The noise goes as √β, so each is near a quarter of the one before.
    assert distances[1] < distances[0] / 2.5 and distances[2] < distances[1] / 2.5
    travelled = np.abs(theorems.paths(0.016, 0).ode[-1]).max()
    assert distances[2] < 0.03 * travelled


@pytest.mark.parametrize(
    ("influence", "factor"),
    [([1], 1), ([1] * 4, 1 / 4), ([1] * 16, 1 / 16), ([7, 1, 1, 1], 0.52)],
    ids=["1", "4", "16", "4 unequal"],
)
def test_variance_follows_the_sum_of_squared_influences(influence, factor):
    found = theorems.variance(influence, step=0.001, steps=800_000, round_steps=200)
    assert found.factor == pytest.approx(factor)
    assert found.error < 0.35 * found.measured
    assert found.measured == pytest.approx(found.predicted, abs=found.error)


def one_node(objective):
    """Loops, a stop and coarse features: every term of the theory counts."""
    node = {
        "env": {"kind": "highway", "start": 2, "stop": 5, "exit_stuck": 0.5},
        "behavior": [0.45, 0.55],
        "discount": 0.7,
        "critic": {"features": {"kind": "rbf", "centers": [2], "variance": 4}},
    }
    return dacnode.load(
        {"algorithm": "paper", "objective": objective, "defaults": node, "nodes": 1}
    )


def learner_of(topology, **changes):
    plan = topology.changed(changes).plan("1")
    learner = plan.learner(topology.fleet, 1)
    return learner, plan.task.source(Agent(learner, None), 2)


def test_the_critic_settles_at_its_fixed_point():
    topology = one_node("behavior")
    fleet = theorems.limit_ode(topology).fleet
    ((group, theta, _),) = fleet.fixed_points(fleet.policies(fleet.initial))
    learner, source = learner_of(
        topology, **{"defaults.actor.step": 0, "defaults.critic.step": 1e-3}
    )
    seen = []
    for _ in range(100):
        source.run(20_000)
        seen.append(learner.parameters[learner.layout.private_critic.span].copy())
    assert np.mean(seen[30:], 0) == pytest.approx(theta, abs=0.03)
    assert np.abs(theta).max() > 1 and group.task.bootstraps


@pytest.mark.parametrize("objective", ["behavior", "start"])
def test_the_mean_step_and_its_covariance_are_those_of_the_learner(objective):
    topology = one_node(objective)
    task = theorems.limit_ode(topology).fleet.groups[0].task
    tiny, batch = 1e-12, 200
    learner, source = learner_of(
        topology, **{"defaults.actor.step": tiny, "defaults.critic.step": 0}
    )
    theta, weights = np.array([1.5, -3.0]), learner.parameters[: task.size]
    learner.parameters[learner.layout.private_critic.span] = theta
    weights[::2] = 0.02
    policy, sums = task.policy(weights), []
    for _ in range(12_000):
        before = weights.copy()
        source.run(batch)
        sums.append((weights - before) / tiny)
    mean, covariance = task.mean_step(policy, theta), step_covariance(task, policy, theta)
    assert np.mean(sums, 0) / batch == pytest.approx(mean, abs=0.03 * np.abs(mean).max())
    assert np.cov(np.transpose(sums)) / batch == pytest.approx(
        covariance, abs=0.05 * covariance.max()
    )


def test_analyze_predicts_the_gap_of_a_run_on_the_highway():
    node = {"env": {"kind": "highway"}, "behavior": [0.8, 0.2], "discount": 0.8}
    node |= {"actor": {"step": 2e-6}, "critic": {"step": 0.002}}
    fleet = {"algorithm": "paper", "steps": 300_000, "network": {"round_steps": 1000}}
    fleet |= {"defaults": node, "nodes": 1}
    dynamics = theorems.analyze(fleet).figures["dynamics"]
    assert dynamics["path"][0]["gap"] > 2 * dynamics["gap_at_last_step"]
    assert dacnode.simulate(fleet).gap == pytest.approx(dynamics["gap_at_last_step"], rel=0.1)
