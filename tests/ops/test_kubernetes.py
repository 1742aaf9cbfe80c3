"""The tests that take `kubectl` need etcd, kube-apiserver and kubectl on the PATH."""

import base64
import contextlib
import json
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from dacnode import load
from dacnode.cli.main import main
from dacnode.testbed.ports import reserve_port
from support import TOPOLOGIES, command, eventually, write_topology

STARTER = str(TOPOLOGIES / "starter.yaml")


def objects(*words):
    assert main(["kubernetes", *words, "--out", "out"]) == 0
    text = "---\n".join(
        Path("out", name).read_text() for name in ("fleet.yaml", "keys/secrets.yaml")
    )
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text)}


@pytest.mark.parametrize("graph", ["ring", "open"])
def test_each_pod_finds_its_neighbours_and_holds_its_keys_and_no_other_secret(graph):
    found = objects(STARTER, f"--set=graph.kind={graph}")
    Path("mounted.yaml").write_text(found["ConfigMap", "starter"]["data"]["topology.yaml"])
    for name in "123":
        template = found["Job", f"starter-node-{name}"]["spec"]["template"]
        (mount,) = (each["secret"] for each in template["spec"]["volumes"] if "secret" in each)
        data = found["Secret", mount["secretName"]]["data"]
        assert [key for key in data if "secret" in key] == [f"node-{name}.secret"]
        Path(name).mkdir()
        for item in mount["items"]:
            Path(name, item["path"]).write_bytes(base64.b64decode(data[item["key"]]))
            Path(name, item["path"]).chmod(mount["defaultMode"])
        topology = load("mounted.yaml", {"security.keys": name})
        if graph == "open":
            assert topology.credentials(name).certificate.node == name
        else:
            assert len(topology.keys(name).public) == 3
        service = found["Service", topology.endpoints[name].address.host]["spec"]
        assert service["selector"] == template["metadata"]["labels"]


def test_no_probe_fails_for_a_full_disk():
    found = objects(STARTER, "--set=steps=")
    (node,) = found["StatefulSet", "starter-node-1"]["spec"]["template"]["spec"]["containers"]
    assert [v["httpGet"]["path"] for k, v in node.items() if k.endswith("Probe")] == ["/alive"] * 3


def test_writing_again_changes_nothing_and_secrets_stay_private():
    assert objects(STARTER) == objects(STARTER)
    assert not Path("out/keys/secrets.yaml").stat().st_mode & 0o077
    assert "kind: Secret" not in Path("out/fleet.yaml").read_text()
    assert not list(Path("out/image").rglob("*.secret"))


def test_a_password_from_the_environment_goes_in_the_secret(monkeypatch):
    monkeypatch.setenv("BROKER_PASSWORD", "hush")
    mqtt = {"host": "b.invalid", "tls": True, "username": "u", "password_env": "BROKER_PASSWORD"}
    env = {"kind": "mqtt", "states": 2, "actions": 2}
    found = objects(write_topology({"nodes": 1, "defaults": {"env": env}, "mqtt": mqtt}))
    (container,) = found["StatefulSet", "fleet-node-1"]["spec"]["template"]["spec"]["containers"]
    source = container["env"][0]["valueFrom"]["secretKeyRef"]
    assert base64.b64decode(found["Secret", source["name"]]["data"][source["key"]]) == b"hush"


def test_a_topology_too_large_for_a_config_map_is_refused(capsys, monkeypatch):
    monkeypatch.setattr("dacnode.testbed.kubernetes.MOST_TOPOLOGY_BYTES", 100)
    assert main(["kubernetes", STARTER]) == 2
    assert "move its tables to files" in capsys.readouterr().err


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    """Talks to a real API server on loopback, with no kubelet behind it."""
    if missing := [
        k for k in ("etcd", "kube-apiserver", "kubectl", "openssl") if not shutil.which(k)
    ]:
        pytest.skip(f"not on the PATH: {', '.join(missing)}")
    home, token = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    (home / "tokens").write_text(f"{token},admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", home / "signing", "2048"], check=True)
    with contextlib.ExitStack() as stack:
        store, peer, api = (reserve_port(stack) for _ in range(3))
        stack.close()  # these servers do not share a port with its holder
        for line in (
            f"etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls=http://{store} "
            f"--advertise-client-urls=http://{store} --listen-peer-urls=http://{peer}",
            f"kube-apiserver --etcd-servers=http://{store} --bind-address={api.host} "
            f"--advertise-address={api.host} --endpoint-reconciler-type=none "
            f"--secure-port={api.port} --cert-dir=. --token-auth-file=tokens "
            "--authorization-mode=RBAC --service-account-issuer=tests "
            "--service-account-key-file=signing --service-account-signing-key-file=signing "
            "--service-cluster-ip-range=10.0.0.0/24",
        ):
            log = stack.enter_context((home / f"{line.split()[0]}.log").open("w"))
            server = stack.enter_context(subprocess.Popen(line.split(), cwd=home, stderr=log))
            stack.callback(server.kill)
        client = [
            *("kubectl", "--kubeconfig=/dev/null", f"--server=https://{api}", f"--token={token}"),
            *(f"--certificate-authority={home}/apiserver.crt", f"--cache-dir={home}/cache"),
        ]

        def run(*words, stdin=None):
            return subprocess.run([*client, *words], input=stdin, capture_output=True, text=True)

        eventually(lambda: run("get", "--raw=/readyz").stdout == "ok", 180)
        yield run


@pytest.mark.containers
def test_a_real_api_server_admits_everything_under_the_restricted_policy(kubectl, own_files):
    def check(*words, stdin=None):
        done = kubectl("--namespace=strict", "--warnings-as-errors", *words, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    check("create", "namespace", "strict")
    check("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
    check("create", "serviceaccount", "default")
    fleets = {
        "highway": [TOPOLOGIES / "experiment-2.yaml"],
        "mqtt": [TOPOLOGIES / "mqtt.yaml"],
        "longest-name-yet": [*own_files, "--set=steps=", f"--set=nodes.{'N' * 200}={{}}"],
    }
    for name, words in fleets.items():
        command("kubernetes", *words, "--name", name, "--out", name)
        files = "-f", f"{name}/keys/secrets.yaml", "-f", f"{name}/fleet.yaml"
        for _ in range(2):
            check("apply", "--server-side", "--validate=strict", *files)
    workloads = json.loads(check("get", "jobs,statefulsets", "--output=json"))["items"]
    assert [each["kind"] for each in workloads] == ["Job"] * 14 + ["StatefulSet"] * 9
    pods = [{"apiVersion": "v1", "kind": "Pod"} | each["spec"]["template"] for each in workloads]
    for pod, workload in zip(pods, workloads, strict=True):
        pod["metadata"]["name"] = name = workload["metadata"]["name"]
        pod["metadata"]["labels"]["controller-revision-hash"] = f"{name}-0123456789"
    check("create", "--dry-run=server", "-f-", stdin=yaml.safe_dump_all(pods))

    pods[0]["spec"]["securityContext"]["runAsUser"] = 0  # the policy is really in force
    refusal = kubectl("create", "--namespace=strict", "-f-", stdin=json.dumps(pods[0]))
    assert "violates PodSecurity" in refusal.stderr
