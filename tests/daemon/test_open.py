"""Open fleets as real processes."""

import contextlib
import json
import signal
import urllib.request
from pathlib import Path

from benchmark.scenarios import bandit
from dacnode import InputError, Policy, embed
from support import command, eventually, logged, read_json, write_topology


def status(name):
    with contextlib.suppress(OSError):
        metrics = read_json(f"run/node-{name}/settings.json")["endpoints"]["metrics"]
        with urllib.request.urlopen(f"http://{metrics}/status", timeout=5) as answer:
            return json.load(answer)


def neighbours(name):
    return set((status(name) or {}).get("neighbours", ()))


def prefers(name, action):
    with contextlib.suppress(InputError):
        return Policy.load(f"run/node-{name}").table()[0, action] > 0.9


def test_unlisted_nodes_join_outlive_their_seed_and_shut_a_revoked_one_out(fleet):
    defaults = {"env": bandit(1, 0), "rate": 200}
    keys = {"graph": {"kind": "open"}, "defaults": defaults, "security": {"keys": "keys"}}
    fleet.write(["depot"], fleet="vans", network={"timeout": 2}, **keys)
    command("keygen", "fleet.yaml", "--id=depot", "--id=a", "--id=b")
    command("keygen", "fleet.yaml", "--id=heavy", "--weight=5")
    assert "node-c.secret: No such" in command(*fleet.words("c"), status=2).stderr
    running = {name: fleet.start(name) for name in ("depot", "a", "b")}
    fleet.start("heavy", f"--set=defaults.env={json.dumps(bandit(0, 1))}")
    eventually(lambda: neighbours("a") == {"depot", "b", "heavy"})
    running["depot"].kill()
    eventually(lambda: neighbours("a") == {"b", "heavy"} and prefers("a", 1) and prefers("b", 1))

    command("keygen", "fleet.yaml", "--revoke=heavy")
    running["a"].send_signal(signal.SIGHUP)
    eventually(lambda: neighbours("b") == {"a"} and prefers("b", 0))
    assert logged("run/node-b", "revoked") and Path("run/node-b/revocations.json").exists()
    assert status("b")["bytes_sent"] > 0


def test_up_links_by_range_and_leaves_the_files_own_seeds_alone():
    places = {"a": 0, "b": 50, "far": 500}
    nodes = {name: {"position": [x], "env": bandit(100, x)} for name, x in places.items()}
    graph = {"kind": "open", "range": 100, "seeds": ["tcp://seed.invalid:7000"]}
    write_topology({"seconds": 2, "graph": graph, "defaults": {"rate": 500}, "nodes": nodes})
    command("up", "fleet.yaml", "--out=run")
    met = {k: {each["neighbour"] for each in logged(f"run/node-{k}", "linked")} for k in places}
    assert met == {"a": {"b"}, "b": {"a"}, "far": set()}
    assert prefers("a", 0) and prefers("far", 1) and Path("run/report.html").exists()


def test_an_embedded_node_is_linked_while_it_says_that_it_is_in_range(fleet):
    defaults = {"env": {"kind": "mqtt", "states": 1, "actions": 2}, "metrics": "off"}
    path = fleet.write(["post"], graph={"kind": "open", "range": 200}, defaults=defaults)
    with embed(path, "post", out="run") as post, embed(path, "van", out="run") as van:
        post.locate({"latitude": 48, "longitude": 11})
        for latitude, expected in (48.001, {"van"}), (48.003, set()), (48, {"van"}):
            van.locate({"latitude": latitude, "longitude": 11})
            eventually(lambda expected=expected: set(post.status()["neighbours"]) == expected)
