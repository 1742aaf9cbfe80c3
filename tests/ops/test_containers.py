"""Real containers, wherever `docker info` works."""

import base64
import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from dacnode import Policy, load
from dacnode.analysis.exact import Exact, gap
from dacnode.analysis.summary import summarise
from dacnode.settings.tasks import Highway
from dacnode.storage.folder import NodeFolder
from dacnode.tasks.highway import highway_model
from support import ROOT, TOPOLOGIES, command, eventually, logged, read_json

pytestmark = pytest.mark.containers
FETCH = "import sys, http.client as h; c = h.HTTPConnection('127.0.0.1', 7001); c.request('GET', sys.argv[1]); print(c.getresponse().read().decode())"  # noqa: E501


def docker(*words):
    done = subprocess.run(
        ["docker", *map(str, words)], capture_output=True, text=True, timeout=1500
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def engine():
    for words in ["info"], ["compose", "version"]:
        try:
            subprocess.run(["docker", *words], capture_output=True, check=True, timeout=60)
        except (OSError, subprocess.SubprocessError) as error:
            pytest.skip(f"no Docker engine with Compose: {error}")


@contextlib.contextmanager
def composed(folder, *options):
    compose = functools.partial(docker, "compose", "--file", Path(folder, "compose.yaml"), *options)
    try:
        yield compose
    finally:
        compose("down", "--volumes", "--timeout=1")
        for image in set(compose("config", "--images").split()):
            if image.startswith("dacnode-"):  # only the name goes: the layers speed the next build
                subprocess.run(["docker", "rmi", "--no-prune", image], capture_output=True)


@pytest.fixture
def clone():
    """The project as a fresh clone has it."""
    unversioned = shutil.ignore_patterns("*.so", "__pycache__", "node-*")
    for name in "dacnode", "docker", "topologies":
        shutil.copytree(ROOT / name, Path("clone", name), ignore=unversioned)
    for name in (
        "compose.yaml",
        ".dockerignore",
        "pyproject.toml",
        "setup.py",
        "README.md",
        "MANIFEST.in",
    ):
        shutil.copy(ROOT / name, "clone")
    return Path("clone").absolute()


def summary(topology, run):
    topology = load(topology)
    folders = {name: NodeFolder(Path(run), name) for name in topology.nodes}
    results = {k: read_json(folder.result)["nodes"][k] for k, folder in folders.items()}
    assert {(r["state"], r["steps"]) for r in results.values()} == {("done", topology.fleet.steps)}
    return summarise(
        topology, results, {k: Policy.load(f.policy).stored for k, f in folders.items()}
    )


def inspect(container):
    return json.loads(docker("inspect", container))[0]


def test_a_fresh_clone_reaches_the_gap_of_up(clone):
    with composed(clone, "--project-name=dacnode-test-clone") as compose:
        compose("up")
        assert compose("ps", "--all", "--format={{.ExitCode}}").split() == ["0"] * 11
    highway = TOPOLOGIES / "experiment-2.yaml"
    contained = summary(highway, clone / "docker/highway")
    command("report", clone / "docker/highway")
    assert (clone / "docker/highway/report.html").exists()
    command("up", highway, "--out", "local")
    local = read_json("local/result.json")
    print(f"gap: {contained['gap']:.3f}% in containers, {local['gap']:.3f}% under `up`")
    # Timing alone spreads the gap of `up` over half a point. An untrained policy's is about 40.
    assert contained["gap"] == pytest.approx(local["gap"], abs=1)
    assert contained["final_disagreement"] == 0


def test_the_mqtt_testbed_learns_from_its_plants(clone):
    run = clone / "docker/mqtt"
    with composed(run, "--project-name=dacnode-test-mqtt") as compose:
        compose("up", "--detach")
        eventually(lambda: compose("ps", "--services").split() == ["broker"], 600)
        assert set(compose("ps", "--all", "--format={{.ExitCode}}").split()) == {"0"}
    found = summary(TOPOLOGIES / "mqtt.yaml", run)
    assert found["final_disagreement"] == 0
    plant = Exact(highway_model(Highway()), 0.9)
    learned, untrained = (
        gap(plant.score(np.array(policy)), plant.optimum())
        for policy in (found["nodes"]["1"]["policy"], [[0.5, 0.5]] * 15)
    )
    print(f"gap over MQTT: {learned:.2f}%, untrained {untrained:.2f}%")
    assert learned < untrained / 5


def test_an_installed_wheel_carries_files_code_and_odd_ids_to_containers(clone, own_files):
    install = "-m", "pip", "install", "--quiet", "--no-deps", "--target=site", clone
    subprocess.run([sys.executable, *install], check=True)
    shutil.rmtree(clone)
    run = Path("a $folder").absolute()
    words = [Path(each).absolute() if "/" in each else each for each in own_files]
    subprocess.run(
        [sys.executable, "-m", "dacnode", "compose", *words, "--out", run],
        cwd="site",
        check=True,
        umask=0o077,
    )
    with composed(run) as compose:
        compose("up")
    nodes = json.loads(command("status", run, "--json").stdout)["nodes"]
    assert list(nodes) == list(load(own_files[0]).nodes)
    assert {(node["state"], node["steps"]) for node in nodes.values()} == {("done", 500)}


def test_a_fleet_survives_what_an_operator_does_to_it():
    words = "--set=steps=", "--set=defaults.rate=100", "--set=checkpoint_every=1"
    command("compose", TOPOLOGIES / "experiment-2.yaml", *words, "--out", "run")
    network = yaml.safe_load(Path("run/compose.yaml").read_text())["name"] + "_default"
    names = [str(number) for number in range(1, 11)]

    def container(name):
        return compose("ps", "--all", "--quiet", f"node-{name}").strip()

    def fetch(name, path):
        return docker("exec", container(name), "python", "-c", FETCH, path)

    def status(name):
        return json.loads(fetch(name, "/status"))

    def whole(name):
        now = status(name)
        heard = all(link["alive"] and link["received"] for link in now["neighbours"].values())
        return heard and now["reachable"] == 10

    def address(name):
        return inspect(container(name))["NetworkSettings"]["Networks"][network]["IPAddress"]

    def stop_and_count(name):
        """The checkpoint is all that the next start has, so it must hold the last step."""
        seen = status(name)["steps"]
        docker("stop", container(name))
        assert inspect(container(name))["State"]["ExitCode"] == 0  # and so not killed after 10 s
        steps = read_json(f"run/node-{name}/result.json")["nodes"][name]["steps"]
        assert steps >= seen
        return steps

    def resumed_at(name):
        return int(logged(f"run/node-{name}", "resumed")[-1]["message"].split()[3].rstrip(","))

    with composed("run") as compose:
        compose("up", "--detach")
        eventually(lambda: compose("ps", "--format={{.Health}}").split() == ["healthy"] * 10, 180)
        eventually(lambda: all(map(whole, names)))
        assert docker("exec", container(3), "id", "-u") == "10001\n"
        assert (
            docker("exec", container(3), "find", "/keys", "-name", "*.secret")
            == "/keys/node-3.secret\n"
        )
        assert read_json("run/node-3/settings.json")["versions"]["compiled"]
        assert "dacnode_steps" in {
            each.name for each in text_string_to_metric_families(fetch(3, "/metrics"))
        }
        assert all(
            json.loads(line)["node"] == "3"
            for line in compose("logs", "--no-log-prefix", "node-3").splitlines()
        )

        # Killed, while another container takes its address.
        before, image = address(3), inspect(container(3))["Image"]
        docker("kill", container(3))
        eventually(lambda: not status(1)["neighbours"]["3"]["alive"])
        squatter = docker(
            "run", "--detach", f"--network={network}", "--entrypoint=sleep", image, "600"
        )
        try:
            docker("start", container(3))
            assert address(3) != before
            eventually(lambda: logged("run/node-3", "resumed"))
            eventually(lambda: all(map(whole, names)))
        finally:
            docker("rm", "--force", squatter.strip())
        assert resumed_at(3) > 0

        # Cut off, it goes on alone.
        docker("network", "disconnect", network, container(3))
        eventually(lambda: status(3)["reachable"] == 1 and status(1)["reachable"] == 9)
        alone = status(3)["steps"]
        eventually(lambda: status(3)["steps"] > alone)
        docker("network", "connect", "--alias=node-3", network, container(3))
        eventually(lambda: all(map(whole, names)))

        steps = stop_and_count("3")
        docker("start", container(3))
        eventually(lambda: len(logged("run/node-3", "resumed")) == 2)
        assert resumed_at(3) == steps

        key = docker("exec", container(1), "cat", "/keys/node-1.public")
        compose("down")
        ended = {k: read_json(f"run/node-{k}/result.json")["nodes"][k]["steps"] for k in names}
        starts = {k: len(logged(f"run/node-{k}", "resumed")) for k in names}
        compose("up", "--detach")
        eventually(lambda: all(len(logged(f"run/node-{k}", "resumed")) > starts[k] for k in names))
        eventually(lambda: all(map(whole, names)))
        assert {name: resumed_at(name) for name in names} == ended
        assert docker("exec", container(1), "cat", "/keys/node-1.public") == key


def test_the_pods_of_the_manifests_finish_when_docker_stands_in_for_the_kubelet(own_files):
    """The image, arguments, user, names, ConfigMap and Secrets are the manifests' own."""
    command("kubernetes", *own_files, "--image=dacnode-test-pods", "--out=deploy")
    docker("build", "--tag=dacnode-test-pods", "deploy/image")
    objects = {
        (each["kind"], each["metadata"]["name"]): each
        for file in ("fleet.yaml", "keys/secrets.yaml")
        for each in yaml.safe_load_all(Path("deploy", file).read_text())
    }
    Path("topology.yaml").write_text(objects["ConfigMap", "fleet"]["data"]["topology.yaml"])
    services = {}
    for (kind, name), job in objects.items():
        if kind != "Job":
            continue
        pod = job["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        mounts = {each["name"]: each["mountPath"] for each in container["volumeMounts"]}
        (secret,) = (each["secret"] for each in pod["volumes"] if "secret" in each)
        Path(name).mkdir()
        for item in secret["items"]:
            data = objects["Secret", secret["secretName"]]["data"][item["key"]]
            Path(name, item["path"]).write_bytes(base64.b64decode(data))
            Path(name, item["path"]).chmod(secret["defaultMode"])
        services[name] = {
            "image": container["image"],
            "command": container["args"],
            "working_dir": container["workingDir"],
            "user": f"{pod['securityContext']['runAsUser']}:{os.getgid()}",  # as fsGroup would
            "read_only": True,
            "mem_limit": container["resources"]["limits"]["memory"].removesuffix("i"),
            "tmpfs": [f"{mounts[each]}:mode=1777,uid=10001" for each in ("results", "scratch")],
            "volumes": [f"./topology.yaml:{mounts['topology']}", f"./{name}:{mounts['keys']}"],
        }
    Path("compose.yaml").write_text(json.dumps({"name": "dacnode-test-pods", "services": services}))
    with composed(".") as compose:
        compose("up")
        logs = compose("logs", "--no-log-prefix")
    assert logs.count("done after 500 steps") == len(services) == 7, logs
    assert '"silent"' not in logs
