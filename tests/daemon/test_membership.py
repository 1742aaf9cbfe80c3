"""Standalone daemons that start, stop, join and leave."""

import signal
from pathlib import Path

from support import command, eventually, logged, read_json, read_lines


def result(name):
    return read_json(f"run/node-{name}/result.json")["nodes"][name]


def hears(name, other):
    rows = read_lines(f"run/node-{name}/history.jsonl")
    return rows and rows[-1]["neighbours"].get(other, {}).get("received")


def test_nodes_start_in_any_order_and_a_late_one_is_waited_for(fleet):
    del fleet.topology["defaults"]["rate"]
    fleet.write("ab", steps=2000, network={"start_timeout": 100})
    second = fleet.start("b")
    assert "node a is silent" in eventually(lambda: logged("run/node-b", "waiting"))[0]["message"]
    assert (fleet.start("a").wait(60), second.wait(60)) == (0, 0)
    assert result("a")["policy"] == result("b")["policy"] and result("a")["rounds"] == 100


def test_a_neighbour_that_never_starts_is_named_and_hangs_no_one(fleet):
    fleet.write("ab", steps=200, network={"start_timeout": 0.5, "timeout": 0.5})
    assert "node b was never heard" in command(*fleet.words("a")).stderr
    assert result("a")["steps"] == 200


def test_a_stopped_neighbour_is_dropped_and_taken_back(fleet):
    fleet.write("abc", network={"timeout": 1.5})
    nodes = [fleet.start(name) for name in "abc"]
    eventually(lambda: hears("a", "c"))
    nodes[2].send_signal(signal.SIGSTOP)
    eventually(lambda: [e for e in logged("run/node-a", "silent") if e["neighbour"] == "c"])
    rounds = read_lines("run/node-a/history.jsonl")[-1]["rounds"]
    eventually(lambda: read_lines("run/node-a/history.jsonl")[-1]["rounds"] > rounds + 20)
    nodes[2].send_signal(signal.SIGCONT)
    eventually(lambda: logged("run/node-a", "whole"))


def test_nodes_join_and_leave_through_a_reload(fleet):
    fleet.write("ab")
    first, second = fleet.start("a"), fleet.start("b")
    eventually(
        lambda: (
            hears("a", "b")
            and hears("b", "a")
            and read_lines("run/node-a/history.jsonl")[-1]["steps"] > 400
        )
    )

    Path("fleet.yaml").write_text("nodes: [")
    first.send_signal(signal.SIGHUP)
    assert (
        "not valid YAML" in eventually(lambda: logged("run/node-a", "reload_refused"))[0]["message"]
    )

    del fleet.topology["nodes"]["b"]
    fleet.write("c")
    for node in first, second:
        node.send_signal(signal.SIGHUP)
    assert second.wait(60) == 0
    fleet.start("c")
    eventually(lambda: hears("a", "c") and logged("run/node-c", "adopted"))

    fleet.write(seed=9)
    first.send_signal(signal.SIGHUP)
    eventually(lambda: "needs a restart" in logged("run/node-a", "reload_refused")[-1]["message"])


def test_a_slow_environment_does_not_stop_the_heartbeats(fleet):
    Path("slow_env.py").write_text(
        "import time\nfrom gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "class Slow(FrozenLakeEnv):\n"
        "    def step(self, action):\n        time.sleep(0.02)\n"
        "        return super().step(action)\n"
    )
    fleet.topology["defaults"] = {
        "env": {"kind": "gymnasium", "id": "slow_env:Slow"},
        "metrics": "off",
    }
    fleet.write("ab", steps=100, network={"round_steps": 100, "start_timeout": 100})
    assert [node.wait(90) for node in [fleet.start("a"), fleet.start("b")]] == [0, 0]
    assert result("a")["rounds"] > 5
