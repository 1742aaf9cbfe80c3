import os
import re
import shlex
import shutil
import stat
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dacnode import load
from dacnode.cli.main import main
from dacnode.testbed.bundle import label
from dacnode.testbed.manifest import dump
from dacnode.testbed.prepare import prepare
from dacnode.topology.certificates import read_credentials
from dacnode.topology.document import parse
from support import ROOT, TOPOLOGIES, command, read_json, write_topology

STARTER = str(TOPOLOGIES / "starter.yaml")
as_the_images_user = pytest.mark.skipif(
    os.getuid() not in (0, os.getgid()), reason="this user's group has another number"
)


def services(*words):
    assert main(["compose", *words, "--out", "out"]) == 0
    return yaml.safe_load(Path("out/compose.yaml").read_text())["services"]


def test_the_committed_testbeds_are_the_generated_ones():
    shutil.copytree(TOPOLOGIES, "topologies")
    Path("docker").mkdir()
    shutil.copy(ROOT / "docker/Dockerfile", "docker")
    for line in (ROOT / "docker/regenerate").read_text().splitlines():
        if line.startswith("dacnode "):
            assert main(shlex.split(line)[1:]) == 0
    assert len(list(Path("docker").glob("*/compose.yaml"))) == 2
    for path in filter(Path.is_file, Path("docker").rglob("*")):
        assert (ROOT / path).read_text() == path.read_text(), "run docker/regenerate"


def test_a_node_mounts_only_its_own_keys_and_folder_and_publishes_only_on_loopback():
    found = services(
        STARTER, "--set=nodes.2.metrics=127.0.0.1:9402", "--set=nodes.3.metrics=0.0.0.0:9"
    )
    for name in "123":
        assert found[f"node-{name}"]["volumes"] == [
            "./topology:/topology:ro",
            f"keys-node-{name}:/keys:ro",
            f"./node-{name}:/results/node-{name}",
        ]
    assert [port for each in found.values() for port in each.get("ports", ())] == [
        "127.0.0.1::7001",
        "127.0.0.1:9402:7001",
        "127.0.0.1::7001",
    ]


def test_overrides_carry_over_and_nothing_else_changes():
    services(STARTER, "--seed=7", "--set=network.start_timeout=3", "--set=nodes.1.rate=2e-4")
    copy = load("out/topology/topology.yaml")
    original = load(STARTER, {"seed": 7, "nodes.1.rate": 2e-4})
    assert copy.fleet.network.start_timeout == 3
    assert (copy.identity, copy.graph.edges) == (original.identity, original.graph.edges)
    for name, node in original.nodes.items():
        for key in set(node.__struct_fields__) - {"address", "bind", "metrics"}:
            assert getattr(copy.nodes[name], key) == getattr(node, key)


def test_the_copy_runs_as_the_original_did_once_the_original_is_gone(own_files):
    command("compose", *own_files, "--out", "out")
    command("simulate", own_files[0], "--out", "original")
    shutil.rmtree("home")
    Path("chain.csv").unlink()
    command("simulate", "out/topology/topology.yaml", "--out", "copy")
    assert read_json("copy/result.json") == read_json("original/result.json")
    assert not Path("out/topology/unrelated.py").exists()
    assert all(path.stat().st_mode & stat.S_IROTH for path in Path("out/topology").rglob("*"))
    build = yaml.safe_load(Path("out/compose.yaml").read_text())["services"]["prepare"]["build"]
    assert build["args"]["EXTRAS"] == "gym"


def test_a_package_that_the_image_would_lack_is_named():
    Path("weights.py").write_text("import pytest\n\ndef weigh(value):\n    return 1.0\n")
    words = "compose", STARTER, "--set=fairness.weighting=weights:weigh", "--set=objective=start"
    assert "will lack pytest" in command(*words).stderr
    assert not command(*words, "--pip", "pytest >= 8", "--out", "out").stderr
    assert "pytest>=8" in Path("out/compose.yaml").read_text()


@as_the_images_user
def test_keys_are_made_once_and_each_volume_has_one_secret():
    topology = load(STARTER, {"nodes.2.env": {"kind": "mqtt", "states": 15, "actions": 2}})
    for folder in "results", "secrets":
        Path(folder).mkdir()
    Path("secrets/mqtt.password_file.secret").write_text("for node 2")

    def prepared():
        prepare(topology, Path("keys"), Path("secrets"), Path("results"), os.getuid())
        return {str(path): path.read_bytes() for path in Path("keys").glob("*/*")}

    first = prepared()
    assert prepared() == first
    assert sorted(name for name in first if name.endswith("secret")) == [
        "keys/node-1/node-1.secret",
        "keys/node-2/mqtt.password_file.secret",
        "keys/node-2/node-2.secret",
        "keys/node-3/node-3.secret",
    ]
    shutil.rmtree("keys/node-2")
    again = prepared()
    assert again["keys/node-1/node-2.public"] == again["keys/node-2/node-2.public"]
    assert again["keys/node-1/node-2.public"] != first["keys/node-1/node-2.public"]
    assert load(STARTER, {"security.keys": Path("keys/node-1").absolute()}).keys("1")


@as_the_images_user
def test_an_open_fleets_volumes_each_admit_their_node_under_one_fleet_key():
    topology = load(STARTER, {"graph": {"kind": "open"}, "nodes.2.weight": 3})
    for folder in "results", "secrets":
        Path(folder).mkdir()
    for _ in range(2):
        prepare(topology, Path("keys"), Path("secrets"), Path("results"), os.getuid())
        held = [read_credentials(Path(f"keys/node-{name}"), name) for name in "123"]
        assert len({each.fleet_key for each in held}) == 1 and held[1].certificate.weight == 3
        assert len(list(Path("keys").glob("*/fleet.secret"))) == 1
        shutil.rmtree("keys/node-1")  # and the fleet key with it


def test_no_secret_of_the_host_is_copied():
    Path("password").write_text("hush-hush")
    mqtt = {"host": "broker.invalid", "tls": True, "username": "u", "password_file": "password"}
    env = {"kind": "mqtt", "states": 2, "actions": 2}
    write_topology({"nodes": 1, "defaults": {"env": env}, "mqtt": mqtt, "security": {"keys": "k"}})
    assert main(["keygen", "fleet.yaml"]) == 0
    assert list(services("fleet.yaml", "--with", ".")) == ["prepare", "node-1"]
    assert "dns" not in services("fleet.yaml", "--with", ".")["node-1"]  # it must find its broker
    assert not Path("out/topology/out").exists()
    written = b"".join(p.read_bytes() for p in Path("out").rglob("*") if p.is_file())
    assert b"hush-hush" not in written
    assert Path("k/node-1.secret").read_bytes().strip() not in written


def test_a_broker_is_published_only_for_plants_of_the_users_own():
    assert "ports" not in services(str(TOPOLOGIES / "mqtt.yaml"))["broker"]
    write_topology({"nodes": 1, "defaults": {"env": {"kind": "mqtt", "states": 2, "actions": 2}}})
    found = services("fleet.yaml")
    assert found["broker"]["ports"] == ["127.0.0.1:1883:1883"]
    assert "plants" not in found


@pytest.mark.parametrize("verb", ["compose", "kubernetes"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([STARTER, "--out", "."], "was not written by dacnode"),
        ([STARTER, "--out", "image/photo"], "as a folder"),
        ([STARTER, "--with", "absent"], "no such file"),
        ([STARTER, "--pip", "a; b"], "give a package"),
        ([STARTER, "--set", "defaults.discount=2"], "discount"),
        ([str(TOPOLOGIES / "mqtt.yaml"), "--set", "mqtt.host=localhost"], "the container itself"),
    ],
)
def test_bad_input_is_refused_with_nothing_written(verb, words, cause, capsys):
    Path("image").mkdir()
    Path("image/photo").write_text("mine")
    assert main([verb, *words]) == 2
    assert cause in capsys.readouterr().err
    assert sorted(map(str, Path().rglob("*"))) == ["image", "image/photo"]


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_id_has_a_host_name_of_its_own(one, other):
    assert re.fullmatch("[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?", label(one))
    assert (label(one) == label(other)) == (one == other)


@given(st.sampled_from(["1e3", "2e-4", "012", "NuLL", "~", "<<", "no", ".inf", ""]) | st.text())
def test_text_stays_text(text):
    assert parse(dump({text: [text, 1e-5]}), "") == {text: [text, 1e-5]}
