"""`dacnode sumo`, through real daemons and a real broker."""

import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dacnode.cli.main import main
from dacnode.learning.policy import Policy
from support import background, command, eventually, logged, read_json

FLOWS = "".join(
    f'<flow id="{a}" from="{a}" to="-{b}" begin="0" end="600" period="exp({rate})"/>'
    for a, b, rate in (
        ("xw", "xe", 0.15),
        ("xn", "xs", 0.05),
        ("yw", "ye", 0.03),
        ("yn", "ys", 0.1),
    )
)


def test_it_learns_compares_and_carries_weights_to_another_network(crossings, town_file):
    path = crossings(FLOWS, ("x", "y/#+"))
    printed = command("sumo", path, "--hours=1.5", "--end=600", "--seeds=2", "--out=run").stdout
    result = read_json("run/result.json")
    delay = result["delay"]
    assert delay.keys() == {"learned", "isolated", "fixed", "actuated", "max_pressure", "wave"}
    assert delay["learned"] < 0.7 * delay["fixed"] and delay["learned"] < 1.25 * delay["wave"]
    assert [node["steps"] for node in result["nodes"].values()] == [540, 540]
    for name, reported in delay.items():
        means = []
        for seed in result["traffic"]["seeds"]:
            trips = ElementTree.parse(f"run/trips/{name}-{seed}.xml").findall("tripinfo")
            total = sum(float(t.get("timeLoss")) + float(t.get("departDelay")) for t in trips)
            means.append(total / len(trips))
        assert reported == pytest.approx(sum(means) / 2)
        assert name in printed
    together, apart = (
        {tuple(Policy.load(node).stored.shared) for node in Path(run).glob("node-*")}
        for run in ("run", "run/isolated")
    )
    assert (len(together), len(apart)) == (1, 2)
    assert Path("run/report.html").exists()

    command("sumo", town_file, "--hours=0", "--from=run", "--end=300", "--seeds=1", "--out=moved")
    moved = read_json("moved/result.json")["delay"]
    assert moved["learned"] < 0.6 * moved["fixed"]

    assert main(["sumo", str(path), "--out=run"]) == 2
    assert read_json("run/result.json") == result


def test_it_learns_by_watching_a_cyclic_controller(crossings):
    words = "--shadow", "--hours=2", "--end=600", "--seeds=1", "--skip=isolated", "--out=run"
    command("sumo", crossings(FLOWS, ("x", "y")), *words)
    delay = read_json("run/result.json")["delay"]
    assert delay["learned"] < 0.7 * delay["fixed"] and "isolated" not in delay
    assert read_json("run/node-x/settings.json")["settings"]["env"]["mode"] == "shadow"


def test_sigterm_keeps_what_was_learnt(crossings):
    words = "sumo", crossings(FLOWS, ("x", "y")), "--hours=1000", "--seeds=1", "--out=run"
    with background(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: logged("run/node-x", "broker_joined"))
        process.send_signal(signal.SIGTERM)
        printed, errors = process.communicate(timeout=60)  # its children hold the pipes too
    assert process.returncode == 0 and "Traceback" not in errors
    assert "stopped before the comparison" in printed
    assert Policy.load("run/node-x").space.actions == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--hours=0"], "needs --from"),
        (["--from=nowhere"], "nowhere: No such file"),
        (["--yellow=10"], "--interval must be longer"),
        (["--set=defaults.actor.stpe=1"], "stpe"),
        (["--set=nodes.Z9.weight=2"], "Z9"),
        (["--begin=50", "--end=20"], "end"),
    ],
)
def test_bad_options_start_nothing(town_file, capsys, words, message):
    assert main(["sumo", str(town_file), "--out=run", *words]) == 2
    assert message in capsys.readouterr().err
    assert not Path("run").exists()


def test_without_the_extra_it_says_how_to_install(town_file):
    program = "import sys, runpy; sys.modules['libsumo'] = None\n"
    program += "runpy.run_module('dacnode', run_name='__main__')"
    words = [sys.executable, "-c", program, "sumo", town_file]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 2 and 'pip install ".[sumo]"' in done.stderr
