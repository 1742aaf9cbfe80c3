import contextlib
import http.client
import json
import socket
import subprocess
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from dacnode.daemon.metrics import MOST_CLIENTS, MOST_REQUEST_BYTES
from dacnode.daemon.prometheus import exposition
from dacnode.testbed.ports import reserve_port
from support import background, eventually, logged, read_json, write_topology

ODD = 'a"b\\c é'


def get(endpoint, path, method="GET"):
    with contextlib.closing(http.client.HTTPConnection(*endpoint, timeout=20)) as connection:
        try:
            connection.request(method, path)
        except ConnectionRefusedError:
            return None
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def samples(text):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def write_fleet(stack, names, path):
    ports = {name: (reserve_port(stack), reserve_port(stack)) for name in names}
    nodes = {k: {"address": f"tcp://{a}", "metrics": str(m)} for k, (a, m) in ports.items()}
    defaults = {"env": {"kind": "highway"}, "rate": 500}
    write_topology({"graph": {"kind": "ring"}, "defaults": defaults, "nodes": nodes}, path)
    return ports[names[0]][1]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    with contextlib.ExitStack() as stack:
        metrics = write_fleet(stack, ["1", ODD], folder / "fleet.yaml")
        for name in "1", ODD:
            stack.enter_context(background("--id", name, "--config", "fleet.yaml", cwd=folder))
        eventually(lambda: get(metrics, "/health"))
        eventually(
            lambda: json.loads(get(metrics, "/status")[1])["neighbours"][ODD]["received"] > 9
        )
        yield metrics


def test_prometheus_parses_the_metrics_and_they_agree_with_the_status(endpoint):
    before, text, after = (get(endpoint, path)[1] for path in ("/status", "/metrics", "/status"))
    before, found, after = json.loads(before), samples(text), json.loads(after)
    for key in "steps", "rounds", "episodes":
        assert 0 < before[key] <= found[f"dacnode_{key}_total", "1"] <= after[key]
    assert found["dacnode_td_error", "1"] > 0 > found["dacnode_return", "1"]
    assert found["dacnode_disagreement", "1"] >= 0
    assert found["dacnode_neighbour_age_seconds", "1", ODD] >= 0
    assert found["dacnode_neighbour_up", "1", ODD] == 1
    assert ("dacnode_neighbour_drops_total", "1", ODD, "replay") in found


def test_drops_are_by_reason_and_an_unheard_neighbour_has_no_age(endpoint):
    status = json.loads(get(endpoint, "/status")[1]) | {"td_error": float("inf")}
    status["neighbours"][ODD] |= {"age": None, "drops": {"layout": 3}}
    found = samples(exposition("1", status))
    assert found["dacnode_neighbour_drops_total", "1", ODD, "layout"] == 3
    assert ("dacnode_neighbour_age_seconds", "1", ODD) not in found
    assert found["dacnode_td_error", "1"] == float("inf")


def test_it_answers_as_http_asks(endpoint):
    code, body = get(endpoint, "/health?probe=1")
    assert (code, json.loads(body)) == (200, {"version": 1, "node": "1", "state": "learning"})
    assert get(endpoint, "/health", "HEAD") == (200, "")
    assert get(endpoint, "/elsewhere")[0] == 404
    assert get(endpoint, "/metrics", "DELETE")[0] == 405


@pytest.mark.parametrize(
    ("junk", "answer"),
    [(b"\xff\x00\n\n", b"HTTP/1.1 400"), (b"x" * (MOST_REQUEST_BYTES + 1), b"")],
    ids=["binary", "endless"],
)
def test_junk_is_turned_away(endpoint, junk, answer):
    with socket.create_connection(endpoint, 20) as client:
        client.sendall(junk)
        assert client.recv(12) == answer
    assert get(endpoint, "/health")[0] == 200


def test_idle_clients_do_not_shut_a_probe_out(endpoint):
    with contextlib.ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection(endpoint, 20))
            for _ in range(MOST_CLIENTS + 8)
        ]
        assert get(endpoint, "/health")[0] == 200
        idle[0].setblocking(False)
        assert idle[0].recv(1) == b""  # already hung up on


def test_a_taken_port_does_not_stop_the_node_which_serves_once_it_is_free():
    with contextlib.ExitStack() as stack:
        metrics = write_fleet(stack, ["1"], "fleet.yaml")
        with socket.create_server(metrics):
            words = "--id", "1", "--config", "fleet.yaml", "--out", "run"
            node = stack.enter_context(background(*words, stderr=subprocess.DEVNULL))
            (warning,) = eventually(lambda: logged("run/node-1", "metrics"))
        assert str(metrics) in warning["message"]
        assert json.loads(eventually(lambda: get(metrics, "/status"))[1])["steps"] > 0
        with socket.create_connection(metrics):  # nor does an open client hold a stop up
            node.terminate()
            assert node.wait(20) == 0
    assert read_json(Path("run/node-1/result.json"))["nodes"]["1"]["state"] == "stopped"
