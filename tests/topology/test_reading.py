"""Topology files as people write them, and their mistakes."""

import contextlib
import pickle
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dacnode import InputError, load
from dacnode.topology.document import parse
from dacnode.topology.topology import Topology
from support import TOPOLOGIES, command

FILE = """\
seed: 012
steps: 5e3
graph:
  edges: [[1, no], [no, 1]]
defaults:
  env: {kind: highway, exit_stuck: 0.5}
  actor:
    step: 2e-4
  critic: {shared: yes}
nodes:
  1:
  no:
    behavior: [0.5, 0.5]
"""


def chained_aliases(length, width):
    links = (f"a{k + 1}: &a{k + 1} [{f'*a{k},' * width}]\n" for k in range(length))
    return "a0: &a0 [1]\n" + "".join(links)


def read(text, settings=None):
    Path("fleet.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    topology = load("fleet.yaml", settings)
    topology.check()
    return topology


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbers_and_names_mean_what_they_look_like(encoding):
    topology = read(FILE.replace("\n", "\r\n").encode(encoding))
    assert (topology.fleet.seed, topology.fleet.steps, list(topology.nodes)) == (
        12,
        5000,
        ["1", "no"],
    )
    assert (topology.nodes["1"].actor.step, topology.nodes["1"].critic.shared) == (0.0002, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("steps:", "stpes:", r"2: stpes: unknown key; did you mean `steps`\?"),
        ("exit_stuck", "exit_stuk", r"6: defaults.env.exit_stuk.*did you mean `exit_stuck`"),
        ("kind: highway", "kind: hihgway", r"6: defaults.env.kind.*did you mean `highway`"),
        ("behavior", "behaviour", r"13: nodes.no.behaviour: unknown key; did you mean `behavior`"),
        ("0.5}", "1.5}", r"6: defaults.env.exit_stuck.*at most 1, not 1.5"),
        ("2e-4", "fast", r"8: defaults.actor.step.*must be a number.*'fast'"),
        ("2e-4", ".inf", r"8: .inf is not a finite number"),
        ("5e3", "2.5", r"2: steps: must be a whole number"),
        ("[0.5, 0.5]", "[0.5, 0.6]", r"13: nodes.no.behavior: sums to 1.1"),
        ("[0.5, 0.5]", "[1, 0]", r"13: nodes.no.behavior: never takes action 1"),
        ("[no, 1]", "[no, 7]", r"4: graph.edges.1: there is no node 7"),
        (", [no, 1]", "", r"3: graph: not strongly connected: nothing from node no reaches node 1"),
        ("steps: 5e3", "seed: 3", r"2: seed: this key is already set on line 1"),
        ("steps: 5e3", "discount: 1", r"2: discount: this is a node's setting"),
        ("steps: 5e3", "algorithm: paper", r"\d+: .*behavior.*needs a fixed `behavior`"),
        ("    step", "\tstep", r"8: not valid YAML.*not tabs"),
        ("behavior: [0.5, 0.5]", "actor: {shared_states: [16]}", r"13: .*there is no state 16"),
        (
            "behavior: [0.5, 0.5]",
            "actor: {shared_states: [3]}",
            r"13: .*do not share the same parameters",
        ),
        (
            "behavior: [0.5, 0.5]",
            "actor: {step: 1}",
            r"13: nodes.no.actor.step: differs from node 1's",
        ),
        ("behavior: [0.5, 0.5]", "address: localhost:5", r"13: .*must be tcp://host:port"),
    ],
)
def test_a_mistake_names_its_file_line_key_and_cause(old, new, message):
    with pytest.raises(InputError, match="^fleet.yaml:" + message):
        read(FILE.replace(old, new))


@pytest.mark.parametrize("words", [["check"], ["up"], ["simulate"], ["--id", "1", "--config"]])
def test_every_command_refuses_a_mistake_with_status_2_and_starts_nothing(words):
    Path("fleet.yaml").write_text(FILE.replace("steps", "stpes"))
    assert "fleet.yaml:2: stpes" in command(*words, "fleet.yaml", status=2).stderr
    assert not Path("runs").exists()


def test_maps_merge_but_lists_kinds_and_starts_replace():
    env = {"kind": "table", "transitions": [[0, 0, 1, 1, 0], [1, 0, 0, 1, 0]], "start": {0: 1}}
    nodes = {
        1: {"env": {"start": {1: 1}}},
        2: {"env": {"kind": "highway"}, "actor": {"shared_states": [2]}},
    }
    defaults = {"env": env, "actor": {"shared_states": [0, 1], "step": 3}}
    first, second = load(
        {"graph": {"kind": "none"}, "defaults": defaults, "nodes": nodes}
    ).nodes.values()
    assert (first.env.start, len(first.env.transitions)) == ({1: 1}, 2)
    assert (second.env.stop, second.actor.shared_states, second.actor.step) == (15, [2], 3)


@pytest.mark.parametrize("name", ["start", "env", "graph", "kind", "file", "edges"])
def test_a_nodes_name_has_no_bearing_on_how_it_is_merged(name):
    nodes = {name: {"weight": 2, "env": {"exit_jump": 3}}, "other": {"weight": 5}}
    fleet = {
        "graph": {"kind": "ring"},
        "mixing": {"influence": {name: 1, "other": 2}},
        "defaults": {"env": {"kind": "highway"}},
        "nodes": nodes,
    }
    topology = load(fleet, {f"nodes.{name}.rate": 7, f"mixing.influence.{name}": 3})
    own = topology.nodes[name]
    assert (own.weight, own.env.exit_jump, own.rate) == (2, 3, 7)
    assert topology.nodes["other"].weight == 5
    assert topology.fleet.mixing.influence == {name: 3, "other": 2}


def test_a_classs_options_merge_whatever_they_are_called():
    options = {"start": {"x": 1}, "env": {"file": "a", "transitions": 2}}
    env = {"kind": "python", "class": "a:B", "options": options}
    own = {"env": {"options": {"start": {"y": 2}, "env": {"file": "b"}}}}
    assert load({"defaults": {"env": env}, "nodes": {1: own}}).nodes["1"].env.options == {
        "start": {"x": 1, "y": 2},
        "env": {"file": "b", "transitions": 2},
    }


def test_set_reaches_one_node_of_a_count_and_names_itself_in_errors():
    topology = load(TOPOLOGIES / "hundred.yaml", {"nodes.7.weight": 2})
    assert [node.weight for node in topology.nodes.values()].count(1) == 99
    assert pickle.loads(pickle.dumps(topology)).nodes == topology.nodes
    failed = command("check", TOPOLOGIES / "starter.yaml", "--set", "defaults.discount=2", status=2)
    assert "--set defaults.discount: defaults.discount" in failed.stderr


def test_anchors_and_merge_keys_work():
    text = "x-base: &base {env: {kind: highway}, weight: 2}\ngraph: {kind: ring}\n"
    nodes = read(text + "nodes: {a: *base, b: {<<: *base, weight: 3}}").nodes
    assert [node.weight for node in nodes.values()] == [2, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: " + "[" * 100_000, "nest"),
        (chained_aliases(12, 9), "expands to"),
        (chained_aliases(2000, 1), "nested more than"),
        ("a: &a [*a]", "not defined above"),
        ("nodes: 1e9", "from 1 to 10,000"),
        ("# caf\xe9".encode("cp1252"), "save it as UTF-8"),
        ("", "a topology is a map"),
    ],
    ids=range(7),
)
def test_what_is_past_the_limits_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_default_ports_never_collide_and_stay_as_nodes_join():
    def ports(names):
        topology = load(
            {"nodes": names, "graph": {"kind": "ring"}, "defaults": {"env": {"kind": "highway"}}}
        )
        return topology.identity, [e.port for each in topology.endpoints.values() for e in each[1:]]

    names = [*range(300), *(f"car {k}" for k in range(300))]
    identity, before = ports(names)
    assert len(set(before)) == 1200
    assert ports([*names, "new"])[0] == identity and ports([*names, "new"])[1][:1200] == before


def test_the_examples_are_written_out_and_valid():
    command("examples", "mine")
    assert {"starter.yaml", "experiment-1.yaml", "experiment-2.yaml"} <= {
        p.name for p in Path("mine").iterdir()
    }
    for path in Path("mine").glob("*.yaml"):
        load(path).check()


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.integers(0, 3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["kind", "1", "rows", "at"]), inner)
    ),
    max_leaves=6,
)
KEYS = "seed steps nodes count defaults graph graph.edges graph.schedule"
KEYS += " mixing.matrix mixing.influence"
KEYS += " faults.links faults.crashes network.timeout nodes.1 nodes.1.behavior defaults.discount"
KEYS += " defaults.env defaults.env.start defaults.actor.features"
KEYS += " defaults.actor.shared_states"
KEYS += " defaults.actor.shared_features defaults.critic.features.centers nodes.1.address security"


@given(st.sampled_from(KEYS.split()), VALUES)
def test_any_value_anywhere_is_taken_or_cleanly_refused(key, value):
    document = yaml.safe_load((TOPOLOGIES / "starter.yaml").read_bytes())
    try:
        assert load(document, {key: value}).check() == []
    except InputError as error:
        assert ": " in str(error)


@given(st.integers(0, len(FILE)), st.integers(0, 5), st.binary(max_size=4))
def test_damaged_bytes_are_taken_or_cleanly_refused(at, cut, inserted):
    text = FILE.encode()[:at] + inserted + FILE.encode()[at + cut :]
    with contextlib.suppress(InputError):
        assert Topology(parse(text, "fleet.yaml"), "fleet.yaml", Path()).check() == []
