"""The update rule against the paper's equations, finite differences and published figures."""

import itertools

import numpy as np
import pytest

import dacnode
from benchmark.scenarios import EXPERIMENT_1, table
from benchmark.transcription import PaperAgent, mix
from dacnode.learning.agent import Agent
from dacnode.learning.fairness import favour_worst, gradient_factor
from dacnode.simulator.simulation import Simulation


def agent_for(fleet, node):
    topology = dacnode.load(fleet | {"nodes": {1: node}})
    return Agent(topology.plan("1").learner(topology.fleet, seed=1))


def weights_by_state(learner, parameters):
    return parameters[np.asarray(learner.gibbs.actor_index)[:, :, 0]]


def test_algorithm_1_matches_its_transcription_step_by_step():
    settings = {"algorithm": "paper", "steps": 400, "defaults.record": True, "nodes.3.weight": 2.5}
    topology = dacnode.load(EXPERIMENT_1, settings | {"nodes.4.env.stop": 6})
    simulation = Simulation(topology)
    published = {name: [] for name in topology.nodes}
    while not simulation.run(most_events=1):  # a node publishes ŵ in the event that makes it
        for name, host in simulation.hosts.items():
            if host.node.steps > len(published[name]):
                published[name].append(host.node.learner.parameters.copy())

    shared = np.isin(np.arange(1, 16), range(6, 11))
    agents = [PaperAgent(n.behavior, shared, n.weight) for n in topology.nodes.values()]
    for step in range(400):
        for agent, (name, host) in zip(agents, simulation.hosts.items(), strict=True):
            t, learner = host.journal.transitions[step], host.node.learner
            agent.learn(t["state"], t["action"], t["reward"], t["next_state"], t["terminated"])
            if t["terminated"] or t["truncated"]:
                agent.begin()
            ours = published[name][step]
            np.testing.assert_allclose(weights_by_state(learner, ours), agent.w, 1e-8, 1e-12)
            np.testing.assert_allclose(
                ours[learner.layout.private_critic.span], agent.theta, 1e-8, 1e-12
            )
        mix(agents, topology.mixer.matrix(), shared)
    assert np.abs(agents[0].w).max() > 1e-3


class Layered:
    """A random task of three layers of two states, small enough to list every episode."""

    def __init__(self, seed):
        draw = self.draw = np.random.default_rng(seed)
        self.next = np.zeros((7, 2, 7))
        for state, action in np.ndindex(6, 2):
            ahead = [6] if state >= 4 else [state // 2 * 2 + 2, state // 2 * 2 + 3, 6]
            self.next[state, action, ahead] = draw.dirichlet(np.ones(len(ahead)) * 3)
        self.reward = draw.normal(size=(7, 2)) * (np.arange(7) < 6)[:, None]
        self.discount = draw.uniform(0.6, 1, 7)
        self.behavior = draw.dirichlet([4, 4], 7)
        self.start = np.array([0.3, 0.7, 0, 0, 0, 0, 0])
        self.actor = draw.normal(size=(7, 3))
        self.critic = draw.normal(size=(7, 2))
        self.weights = draw.normal(size=(3, 2)) / 2
        flow = np.einsum("sa,sat->st", self.behavior, self.next)
        self.visits = np.linalg.solve(np.eye(7) - flow.T, self.start) * (np.arange(7) < 6)

    def values(self, weights):
        policy = np.exp(self.actor @ weights)
        policy /= policy.sum(1, keepdims=True)
        chain = np.einsum("sa,sat->st", policy, self.next) * self.discount
        return np.linalg.solve(np.eye(7) - chain, (policy * self.reward).sum(1))

    def slope(self, objective):
        nudges = 1e-6 * np.eye(6).reshape(6, 3, 2)
        return (
            np.array([objective(self.weights + d) - objective(self.weights - d) for d in nudges])
            / 2e-6
        )

    def episodes(self, state, chance):
        for action, ahead in zip(*np.nonzero(self.next[state]), strict=True):
            step = state, action, ahead
            onward = chance * self.behavior[state, action] * self.next[step]
            rests = [([], onward)] if ahead == 6 else self.episodes(ahead, onward)
            yield from (([step, *rest], total) for rest, total in rests)

    def expected_update(self, fleet, theta, **critic):
        """The actor's mean change over one episode, per unit of step size."""
        moves = [
            [s, a, t, self.next[s, a, t], self.reward[s, a]] for s, a, t in np.argwhere(self.next)
        ]
        node = {"env": table(moves, [6], {0: 0.3, 1: 0.7}), "discount": self.discount}
        node |= {"behavior": self.behavior, "critic": {"step": 0, **critic}}
        node["actor"] = {
            "features": {"kind": "matrix", "rows": self.actor},
            "temperature": 1,
            "step": 1e-7,
        }
        agent = agent_for(fleet, node)
        layout, parameters = agent.learner.layout, agent.learner.parameters
        parameters[layout.private_critic.span] = theta
        total = 0
        for episode, chance in itertools.chain(self.episodes(0, 0.3), self.episodes(1, 0.7)):
            parameters[layout.shared_actor.span] = self.weights.ravel()
            agent.begin(episode[0][0])
            for s, a, ahead in episode:
                agent.observe(
                    self.reward[s, a],
                    ahead,
                    terminated=ahead == 6,
                    action=a,
                    probability=self.behavior[s, a],
                )
            total += chance * (parameters[layout.shared_actor.span] - self.weights.ravel()) / 1e-7
        return total


@pytest.mark.parametrize("seed", range(5))
def test_theorem_1_the_expected_update_is_the_gradient_of_eq_2(seed):
    task = Layered(seed)
    features = np.column_stack([task.critic, np.ones(7)])
    root = np.sqrt(task.visits)

    def theta(weights):  # GTD(1) finds the least-squares fit
        return np.linalg.lstsq(root[:, None] * features, root * task.values(weights), rcond=None)[0]

    update = task.expected_update(
        {"algorithm": "paper"},
        theta(task.weights),
        features={"kind": "matrix", "rows": task.critic},
    )
    np.testing.assert_allclose(
        update, task.slope(lambda w: task.visits @ features @ theta(w)), atol=1e-5
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_start_objective_is_exact_for_any_critic(seed):
    task = Layered(seed)
    update = task.expected_update(
        {"algorithm": "paper", "objective": "start"}, task.draw.normal(size=7)
    )
    np.testing.assert_allclose(update, task.slope(lambda w: task.start @ task.values(w)), atol=1e-5)


@pytest.mark.parametrize("decay", [0, 0.5, 1])
def test_emphatic_ac_follows_the_gradient_of_its_own_critic(decay):
    task = Layered(7)
    features = np.column_stack([task.critic, np.ones(7)])

    def theta(weights):  # the fixed point of ETD(λ), by Sutton, Mahmood and White (2016)
        policy = np.exp(task.actor @ weights)
        policy /= policy.sum(1, keepdims=True)
        chain = np.einsum("sa,sat->st", policy, task.next) * task.discount * (np.arange(7) < 6)
        onward = np.linalg.inv(np.eye(7) - decay * chain)
        residual = onward @ (np.eye(7) - chain)
        emphasis = np.linalg.solve(residual.T, task.visits)
        weighted = features.T * emphasis
        return np.linalg.solve(
            weighted @ residual @ features, weighted @ onward @ (policy * task.reward).sum(1)
        )

    critic = {"features": {"kind": "matrix", "rows": task.critic}, "decay": decay}
    update = task.expected_update({"algorithm": "emphatic"}, theta(task.weights), **critic)
    np.testing.assert_allclose(
        update, task.slope(lambda w: task.visits @ features @ theta(w)), atol=1e-5
    )


@pytest.mark.parametrize("weighting", [favour_worst(2), lambda x: 1 / (3 + x) ** 2])
def test_policy_dependent_weights_have_both_terms_of_the_gradient(weighting):
    tasks = [Layered(seed) for seed in range(3)]
    for task in tasks:
        task.actor, task.weights = tasks[0].actor, tasks[0].weights
    declared = np.array([1, 2, 0.5])

    def values_and_weights(weights):
        values = np.array([task.start @ task.values(weights) for task in tasks])
        return values, declared * [weighting(value) for value in values]

    def global_value(weights):
        values, shares = values_and_weights(weights)
        return shares @ values / shares.sum()

    values, shares = values_and_weights(tasks[0].weights)
    total = sum(
        c
        * gradient_factor(weighting, value, shares.mean(), (shares * values).mean())
        * task.expected_update({"algorithm": "paper", "objective": "start"}, np.zeros(7))
        for c, value, task in zip(declared, values, tasks, strict=True)
    )
    np.testing.assert_allclose(total / 3, tasks[0].slope(global_value), atol=1e-5)


@pytest.mark.parametrize(
    ("power", "published"), [(-10, 0.115), (-9, 0.105), (-7, 0.125), (-6, 0.18)]
)
def test_gtd1_has_the_published_error_on_the_collision_task(power, published):
    """Ghiassian and Sutton's figure, read by eye: the mean RMS value error over 20,000 steps."""
    moves = [[s, 0, s + 1, 1, float(s == 7)] for s in range(8)] + [
        [s, 1, 8, 1, 0] for s in range(4, 8)
    ]
    truth, visits = 0.9 ** np.arange(7, -1, -1), np.array([2, 4, 6, 8, 8, 4, 2, 1]) / 35
    draw, errors = np.random.default_rng(0), []
    for run in range(50):
        rows = np.array([draw.permutation([1, 1, 1, 0, 0, 0]) for _ in range(9)])
        node = {"env": table(moves, [8], dict.fromkeys(range(4), 0.25)), "behavior": [0.5, 0.5]}
        node |= {
            "critic": {"features": {"kind": "matrix", "rows": rows}, "step": 2.0**power},
            "actor": {"step": 0},
        }
        topology = dacnode.load({"algorithm": "paper", "nodes": {1: node}})
        plan = topology.plan("1")
        learner = plan.learner(topology.fleet, seed=run)
        learner.parameters[np.asarray(learner.gibbs.actor_index)[:, 0, 0]] = (
            10  # the target always goes forward
        )
        source = plan.task.source(Agent(learner), run + 100)
        for _ in range(200):
            estimate = rows[:8] @ learner.parameters[plan.layout.private_critic.span]
            errors.append(np.sqrt(visits @ (estimate - truth) ** 2))
            source.run(100)
    assert np.mean(errors) == pytest.approx(published, rel=0.15)
