"""What may change around a stored run."""

import shutil
import signal
from pathlib import Path

import pytest

from dacnode import Policy, simulate
from support import command, eventually, logged, read_json, write_topology

TANK = """
class Tank:
    def __init__(self, gain=1, token=""):
        self.gain = gain

    def reset(self):
        return 0

    def step(self, action):
        return 0, self.gain * action
"""


def test_changed_options_are_named_on_resume_but_not_their_values(fleet):
    Path("tank.py").write_text(TANK)
    env = {"kind": "python", "class": "tank:Tank", "states": 1, "actions": 2}
    fleet.topology["defaults"]["env"] = env | {"options": {"gain": 1}}
    fleet.write("a")
    for steps in 10, 20:
        assert "options" not in command(*fleet.words("a"), f"--set=steps={steps}").stderr
    change = "--set=defaults.env.options={gain: 2, token: hush}"
    said = command(*fleet.words("a"), "--set=steps=30", change).stderr
    assert "resumed at step 20" in said and "`gain`, `token`" in said and "hush" not in said


def start_from_a_policy(fleet, **settings):
    fleet.topology["defaults"] |= settings
    simulate({"steps": 50, "nodes": 1, "defaults": fleet.topology["defaults"]}, out="first")
    fleet.topology["defaults"]["actor"] = {"initial": "first/node-1"}


@pytest.mark.parametrize(
    "settings",
    [{}, {"neural": {}}, {"env": {"kind": "gymnasium", "id": "MountainCar-v0"}, "replay": 0}],
    ids=["table", "network", "linear only by its initial policy"],
)
def test_a_resume_does_not_need_the_initial_policy(fleet, settings):
    start_from_a_policy(fleet, **settings)
    fleet.topology["defaults"].pop("replay", None)
    fleet.write("ab")
    command("up", "fleet.yaml", "--out=run", "--set=steps=40")
    shutil.rmtree("first")
    command("up", "fleet.yaml", "--out=run", "--set=steps=60")
    assert read_json("run/result.json")["nodes"]["a"]["steps"] == 60
    assert (Policy.load("run/node-a").stored.network is not None) == ("neural" in settings)
    for more in ["--out=fresh"], ["--set=defaults.actor.frozen=true"]:
        assert "actor.initial" in command(*fleet.words("a"), *more, status=2).stderr


def test_nor_does_a_reload(fleet):
    start_from_a_policy(fleet)
    fleet.write("a")
    node = fleet.start("a")
    eventually(lambda: logged("run/node-a", "started"))
    shutil.rmtree("first")
    node.send_signal(signal.SIGHUP)
    assert eventually(lambda: logged("run/node-a", "reloaded"))


def test_someone_elses_report_is_kept():
    write_topology({"steps": 20, "nodes": 1, "defaults": {"env": {"kind": "highway"}}})
    theirs = Path("run/report.html")
    theirs.parent.mkdir()
    theirs.write_text("<h1>Sales</h1>")
    assert "not a dacnode report" in command("simulate", "fleet.yaml", "--out=run").stderr
    assert "left as it is" in command("report", "run", status=2).stderr
    assert theirs.read_text() == "<h1>Sales</h1>"
    theirs.unlink()
    for _ in range(2):
        command("report", "run")
