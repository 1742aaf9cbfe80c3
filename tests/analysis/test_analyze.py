import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dacnode
from dacnode.analysis.exact import Exact
from dacnode.analysis.theory.analyze import analyze
from dacnode.analysis.theory.splitting import splitting_nodes
from dacnode.analysis.theory.stability import aggregate
from dacnode.consensus.graph import Graph
from dacnode.simulator.simulation import Simulation
from paper_figures.theorems import limit_ode, puzzles, unequal_fleet
from support import TOPOLOGIES, command

EXPERIMENT_2 = TOPOLOGIES / "experiment-2.yaml"
HIGHWAY = {"env": {"kind": "highway"}}


def found(analysis, id):
    (finding,) = [each for each in analysis.findings if each.id == id]
    assert finding.level == "ok" or finding.change
    return finding


def alone(node, **fleet):
    return analyze({"defaults": node, "nodes": 1} | fleet)


def corridor(**changes):
    """Sutton and Barto's short corridor."""
    moves = (0, 0, 0), (0, 1, 1), (1, 0, 2), (1, 1, 0), (2, 0, 1), (2, 1, 3)
    env = {"kind": "table", "transitions": [[*move, 1, -1] for move in moves]}
    features = {"kind": "matrix", "rows": [[1], [1], [1], [0]]}
    node = {"env": env | {"start": 0, "terminal": [3]}, "discount": 1, "behavior": [0.5, 0.5]}
    return node | {"actor": {"features": features}} | changes


def test_it_warns_about_the_papers_own_experiment():
    said = command("analyze", EXPERIMENT_2, "--set", "algorithm=paper").stdout
    said = " ".join(said.split())
    assert "warning At nodes 1, 3, 4, 5, 6, 7, 8, 9, 10, the traces have infinite variance" in said
    assert "-> Use the stabilised default" in said
    default = json.loads(command("analyze", EXPERIMENT_2, "--json").stdout)
    assert [each for each in default["findings"] if each["level"] == "warning"] == []
    assert default["network"]["splitting_nodes"] == ["6"]
    assert default["sharing"]["tasks"][0]["optimum"] == pytest.approx(-8.935, abs=1e-3)
    # Node 8 stays with chance 0.03, and staying in state 11 repeats it ten times in eleven.
    assert default["tasks"][7]["trace_growth"] == pytest.approx(0.9**2 / 0.03 * 10 / 11)


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=12, max_size=30))
def test_splitting_nodes_are_those_whose_removal_splits(pairs):
    graph = Graph(list("012345678"), [(str(a), str(b)) for a, b in pairs])
    members = graph.parts()[0]

    def splits(lost):
        rest = [name for name in members if name != lost]
        return len(Graph(rest, [e for e in graph.edges if set(e) <= set(rest)]).parts()) > 1

    assert splitting_nodes(graph, members) == list(filter(splits, members))


def test_a_mixing_matrix_that_skews_the_tasks_is_a_warning():
    mixing = {"matrix": [[0.9, 0.1], [0.3, 0.7]]}
    analysis = analyze({"mixing": mixing, "defaults": HIGHWAY, "nodes": {1: {}, 2: {"weight": 2}}})
    network = analysis.figures["network"]
    assert network["influence"] == pytest.approx({"1": 0.75, "2": 0.25})
    assert network["task_weights"] == pytest.approx({"1": 0.6, "2": 0.4})
    assert network["parts"][0]["spectral_gap"] == pytest.approx(0.4)
    assert network["parts"][0]["variance_factor"] == pytest.approx(0.625)
    assert found(analysis, "network.weights").level == "warning"


@pytest.mark.parametrize(
    "graph",
    [{"kind": "ring"}, {"kind": "ring", "directed": True}, {"kind": "random"}, {"kind": "star"}],
)
def test_a_large_graphs_spectral_gap_is_the_dense_one(graph):
    topology = dacnode.load({"graph": graph, "defaults": HIGHWAY, "nodes": 260})
    second = np.sort(np.abs(np.linalg.eigvals(topology.mixer.matrix())))[-2]
    (part,) = analyze(topology).figures["network"]["parts"]
    assert part["spectral_gap"] == pytest.approx(1 - second, rel=0.02)


def test_bandwidth_is_what_a_run_sends(monkeypatch):
    fleet = {
        "seconds": 4,
        "graph": {"kind": "ring"},
        "defaults": HIGHWAY | {"rate": 100},
        "nodes": 3,
    }
    sent, send = [], Simulation._send

    def counted(self, time, sender, message, receiver):
        sent.append(len(message) * ((sender, receiver.name) == ("1", "2") and 1 <= self.now < 4))
        send(self, time, sender, message, receiver)

    monkeypatch.setattr(Simulation, "_send", counted)
    dacnode.simulate(fleet)
    link = analyze(fleet).figures["network"]["links"][0]
    assert link["bytes_per_second"] == pytest.approx(sum(sent) / 3, rel=0.1)


@pytest.mark.parametrize(("objective", "right"), [("start", 2 - 2**0.5), ("behavior", 0.5917)])
def test_the_short_corridors_published_optimum(objective, right):
    figures = alone(corridor(), objective=objective, algorithm="paper").figures
    assert figures["dynamics"]["policies"][0]["policy"][0][1] == pytest.approx(right, abs=1e-4)
    assert figures["dynamics"]["stability"]["mixed_directions"] == 1
    assert figures["sharing"]["tasks"][0]["best"] == pytest.approx(-11.657, abs=1e-3)
    eta, mu = (figures["tasks"][0][key] for key in ("eta", "mu"))
    assert sum(eta) == pytest.approx(11.657, abs=1e-3)  # each step costs 1
    assert mu[2] == pytest.approx(1 / (2 - 2**0.5) / 11.657, abs=1e-3)


def test_the_mean_step_is_the_objectives_gradient_whatever_the_critic():
    rbf = {"kind": "rbf", "centers": [3, 9], "variance": 9}
    node = HIGHWAY | {
        "behavior": [0.3, 0.7],
        "actor": {"features": rbf},
        "critic": {"features": rbf},
    }
    ode = limit_ode(dacnode.load({"algorithm": "paper", "defaults": node, "nodes": 1}))
    task, weights = ode.fleet.groups[0].task, np.array([0.03, -0.02, 0.01, 0.05])

    def objective(at):  # eq. 2, through the critic's fixed point
        ((_, theta, _),) = ode.fleet.fixed_points(ode.fleet.policies(at))
        return task.fixed_occupancy[0] @ task.critic_features @ theta

    slopes = [(objective(weights + d) - objective(weights - d)) / 2e-6 for d in 1e-6 * np.eye(4)]
    assert ode.drift(weights) * 20 == pytest.approx(slopes, rel=1e-5)  # eq. 45 leaves out 1/τ


def test_the_price_of_sharing_is_that_of_trying_every_policy():
    topology = dacnode.load(TOPOLOGIES / "experiment-1.yaml", {"defaults.behavior": None})
    tasks = [Exact(topology.plan(name).task.model, 0.9) for name in topology.nodes]

    def best_given(exact, middle):
        values = np.zeros(15)
        for _ in range(150):
            worth = exact.action_values(values)
            values = worth.max(1)
            values[5:10] = worth[range(5, 10), middle]
        return values[:14].mean()

    choices = itertools.product((0, 1), repeat=5)
    best = max(sum(best_given(exact, middle) for exact in tasks) for middle in choices)
    analysis = analyze(topology)
    assert sum(t["best"] for t in analysis.figures["sharing"]["tasks"]) == pytest.approx(
        best, rel=1e-5
    )
    assert found(analysis, "sharing.price").nodes == ["8"]


def test_eq_39_proves_stability_only_with_its_sign_reversed():
    own = -np.eye(2)
    for strength, stable in (0.5, True), (2, False):
        coupling = strength * np.array([[0, 1], [1, 0]])
        assert (np.linalg.eigvals(own + coupling).real.max() < 0) == stable
        assert aggregate(own, coupling).aggregation == pytest.approx(strength - 1)


def test_theorem_4_holds_under_weak_coupling_and_the_cases_share_one_ode():
    weak, strong = (analyze(unequal_fleet(0.001, overlap)) for overlap in (0.05, 2))
    first = weak.figures["dynamics"]["stability"]
    assert first["case"] == 1 and first["mixed_directions"] == 4
    assert 0 < -first["theorem_4"]["aggregation"] <= first["decay_rate"]
    assert "cannot prove" in found(strong, "dynamics.stability").text
    private = {"defaults.critic.private_features": {"kind": "rbf", "centers": [2], "variance": 1}}
    second = analyze(dacnode.load(unequal_fleet(0.001, 0.05), private)).figures["dynamics"][
        "stability"
    ]
    assert second["case"] == 2 and second["decay_rate"] == pytest.approx(first["decay_rate"])


def test_a_state_that_no_node_trains_is_named():
    nodes = {1: {"env": {"stop": 6}}, 2: {"env": {"start": 8}}}
    fleet = {"graph": {"kind": "ring"}, "defaults": HIGHWAY, "nodes": nodes}
    assert [task["unlearnt_states"] for task in analyze(fleet).figures["tasks"]] == [[6, 7]] * 2
    apart = analyze(fleet | {"graph": {"kind": "none"}})
    assert apart.figures["tasks"][1]["unlearnt_states"] == list(range(1, 8))
    assert {"network.A5", "tasks.coverage"} == {each.id for each in apart.warnings}


def test_a_task_that_never_ends_or_traps_breaks_a1():
    rows = [[0, 0, 0, 1, 1], [0, 1, 1, 1, 0], [1, 0, 1, 1, 1], [1, 1, 1, 1, 2]]
    node = {"env": {"kind": "table", "transitions": rows, "start": 0}, "behavior": [0.5, 0.5]}
    assert found(alone(node), "tasks.A1").level == "ok"  # the trap gets a time limit
    assert "A1b" in found(analyze({"edition": 1, "nodes": {1: node}}), "tasks.A1").text
    endless = alone(node | {"discount": 1})
    assert any("A1a" in each.text for each in endless.warnings)
    assert json.loads(endless.json())["sharing"]["tasks"][0]["optimum"] is None


@pytest.mark.parametrize(
    "node",
    [
        corridor(weight=0),
        corridor(actor={"frozen": True}),
        corridor(actor={"correction": True}),
        corridor(actor=corridor()["actor"] | {"correction": True}),
        corridor(critic={"shared": True}, discount=[0.9, 0.5, 0.9, 1]),
        {"env": puzzles((0, 0)), "behavior": [0.5, 0.5]},
        {"env": {"kind": "table", "transitions": [[0, 0, 0, 1, 1]], "start": 0}, "behavior": [1]},
    ],
)
def test_odd_tasks_get_an_answer(node):
    analysis = analyze(
        {
            "algorithm": "paper",
            "steps": 100,
            "graph": {"kind": "ring"},
            "defaults": node,
            "nodes": 2,
        }
    )
    assert "nan" not in repr(analysis)
    assert all(each.change for each in analysis.findings if each.level != "ok")
    assert found(analysis, "dynamics.ode")


def test_what_is_skipped_is_said():
    taxi = alone({"env": {"kind": "gymnasium", "id": "Taxi-v4"}, "discount": 0.99})
    assert taxi.figures["sharing"]["tasks"][0]["optimum"] == pytest.approx(6.327464)
    assert "fixed behaviour" in found(taxi, "dynamics.ode").text
    cart = alone({"env": {"kind": "gymnasium", "id": "CartPole-v1"}})
    assert found(cart, "tasks.model").level == "skipped"
    rows = [[state, 0, state + 1, 1, 1] for state in range(1001)]
    long = alone({"env": {"kind": "table", "transitions": rows, "start": 0, "terminal": [1001]}})
    assert "1,000 states" in found(long, "tasks.size").text


def test_traces_that_are_finite_but_huge_are_a_warning():
    rows = [[state, action, state + 1, 1, action] for state in range(8) for action in (0, 1)]
    env = {"kind": "table", "transitions": rows, "start": 0, "terminal": [8]}
    analysis = alone({"env": env, "discount": 1, "behavior": [0.9, 0.1]}, algorithm="paper")
    squares = []
    for actions in itertools.product((0, 1), repeat=8):
        traces = itertools.accumulate(actions[:-1], lambda f, a: 1 + 10 * a * f, initial=1)
        chance = 0.1 ** sum(actions) * 0.9 ** (8 - sum(actions))
        squares.append(chance * np.mean(np.square(list(traces))))
    assert analysis.figures["tasks"][0]["follow_on_size"] == pytest.approx(sum(squares) ** 0.5)
    assert "huge" in found(analysis, "tasks.traces").text
