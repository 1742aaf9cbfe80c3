"""`dacnode sumo`, through real daemons and a real broker."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import traci

import check_lamps
from dacnode import InputError, SignalControl
from dacnode.cli.main import main
from dacnode.learning.policy import Policy
from dacnode.traffic.engine import sumo
from dacnode.traffic.features import FEATURES
from dacnode.traffic.trained import read_trained
from dacnode.traffic.workers import workers
from pages import chromium, figures, opened, page_of, section
from roadworks import crossings, flow, logic, program, scenario_of, score, vehicle_delays
from support import DACNODE, background, command, eventually, logged, needs, read_json

FLOWS = (
    flow("xw", "xe", 0.15) + flow("xn", "xs", 0.05) + flow("yw", "ye", 0.03) + flow("yn", "ys", 0.1)
)
BUSES = (
    '<vType id="bus" vClass="bus"/>'
    '<flow id="bus" type="bus" from="xs" to="-xn" end="900" period="67" personNumber="40"/>'
)
ALONE = [f"--skip={name}" for name in ("isolated", "actuated", "max_pressure", "wave", "fixed")]


def delay_per_person(run, label):
    riders = read_json(f"{run}/riders/{label}.json")["riders"]
    delays = vehicle_delays(f"{run}/trips/{label}.xml")
    lost = sum(delay * (1 + riders.get(name, 0)) for name, delay in delays.items())
    return lost / (len(delays) + sum(riders.values()))


def own_loop(connection, run, seconds, *words):
    """What a user would write."""
    connection.start([program("sumo"), "-c", "c.sumocfg", "--seed=1", "--no-step-log", *words])
    try:
        control = SignalControl(connection, run)
        while connection.simulation.getTime() < seconds:
            control.step()
            connection.simulationStep()
    finally:
        connection.close()


def old_run(weights):
    """The policy of one signal, as release 0.1 wrote it."""
    Path("old/node-x").mkdir(parents=True)
    space = {"actions": 2, "features": FEATURES[:15]}
    shared = [weights.get(name, 0) for name in FEATURES[:15]]
    stored = {"format": "dacnode-policy", "version": 1, "space": space, "shared": shared}
    stored |= {"actor": {"correction": True, "temperature": 1.0}, "private": [0.01] * 15}
    Path("old/node-x/policy.json").write_text(json.dumps(stored))
    return "old"


def assert_report_tells(result):
    rival = min(("fixed", "actuated", "max_pressure", "wave"), key=result["delay"].get)
    lead = result["delay"][rival] - result["delay"]["learned"]
    with chromium() as browser, opened(browser, "run", 390) as page:
        header = page.locator("header").inner_text()
        assert (
            "c.sumocfg" in header
            and f"ahead of {rival}" in header
            and f"{abs(lead):.1f} ±" in header
        )
        junctions = section(page, "By junction").locator("td:first-child").all_inner_texts()
        assert sorted(junctions) == ["x", "y/#+"]
    dots = figures(page_of("run"))["Map"]["dots"]
    places = {dot["name"]: dot["at"] for dot in dots}
    assert np.subtract(places["y/#+"], places["x"]).tolist() == [1000, 0]


def test_it_learns_compares_and_puts_the_policy_to_other_uses(town_file):
    path = crossings(FLOWS + BUSES, ("x", "y/#+"), extra='<end value="600"/>')
    printed = command("sumo", path, "--hours=1", "--seeds=2", "--out=run").stdout
    result = read_json("run/result.json")
    delay = result["delay"]
    assert delay.keys() == {"learned", "isolated", "fixed", "actuated", "max_pressure", "wave"}
    assert delay["learned"] < 0.8 * min(delay[name] for name in ("fixed", "actuated", "wave"))
    for name, reported in delay.items():
        means = [delay_per_person("run", f"{name}-{seed}") for seed in result["traffic"]["seeds"]]
        assert reported == pytest.approx(sum(means) / 2)
        assert name in printed
    assert "riders" in printed and " s ahead of " in printed
    logs = Path("run/lamps").iterdir()
    assert list(check_lamps.faults(["c.net.xml"], "run/lamps/fixed-1.xml", logs)) == []
    together, apart = (
        {tuple(Policy.load(node).stored.shared) for node in Path(run).glob("node-*")}
        for run in ("run", "run/isolated")
    )
    assert (len(together), len(apart)) == (1, 2)
    assert {node["state"] for node in result["nodes"].values()} == {"done"}
    assert_report_tells(result)

    counting = "--tripinfo-output=own.xml", "--tripinfo-output.write-unfinished"
    own_loop(traci, "run", 600, *counting, "--tripinfo-output.write-undeparted")
    assert vehicle_delays("own.xml") == vehicle_delays("run/trips/learned-1.xml")

    Path("later.rou.xml").write_text(f"<routes>{flow('xe', 'xw', 0.1)}</routes>")
    again = "--hours=0", "--from=run", "--seeds=1", *ALONE[:-1]
    command(
        "sumo", "c.net.xml", "later.rou.xml", *again, "--begin=0:01:00", "--end=300", "--out=later"
    )
    assert read_trained(Path("later")).policies == read_trained(Path("run")).policies
    assert all(name.startswith("xe") for name in vehicle_delays("later/trips/learned-1.xml"))
    assert read_json("later/result.json")["traffic"]["begin"] == 60
    assert Path("later/report.html").exists()
    words = "sumo", "c.net.xml", "later.rou.xml", *again, "--begin=60", "--end=300"
    command(*words, "--min-green=20", "--out=slower")
    groups = [bar["label"] for bar in figures(page_of("later", "slower"))["At the end"]["bars"]]
    assert "2: timing.min_green=20.0" in groups

    printed = command("sumo", town_file, *again, "--end=300", "--out=moved").stdout
    moved = read_json("moved/result.json")["delay"]
    assert moved["learned"] < 0.6 * moved["fixed"] and "using its shared weights" in printed

    assert main(["sumo", str(path), "--out=run"]) == 2
    assert read_json("run/result.json") == result


def test_it_learns_by_watching_a_cyclic_controller_through_loops():
    words = "--shadow", "--sensing=loops", "--hours=0.5", "--end=600", "--seeds=1", *ALONE[:-1]
    command("sumo", crossings(FLOWS, ("x", "y")), *words, "--out=run")
    delay = read_json("run/result.json")["delay"]
    assert delay["learned"] < 0.7 * delay["fixed"] and "isolated" not in delay
    assert read_json("run/node-x/settings.json")["settings"]["env"]["mode"] == "shadow"
    with pytest.raises(InputError, match=r"add its loops\.add\.xml"):
        own_loop(sumo, "run", 10)
    counting = "--tripinfo-output=own.xml", "--tripinfo-output.write-unfinished"
    own_loop(sumo, "run", 600, "--additional-files=run/loops.add.xml", *counting)
    assert vehicle_delays("own.xml").items() <= vehicle_delays("run/trips/learned-1.xml").items()


def test_a_policy_from_the_first_release_keeps_its_weights_and_its_interval():
    run = old_run({"demand": 1.0})
    words = "--hours=0", f"--from={run}", "--seeds=1", *ALONE[:-1], "--out=run"
    assert main(["sumo", str(crossings(flow("xw", "xe", 0.1))), *words]) == 0
    result, policy = read_json("run/result.json"), Policy.load("run/node-x").stored
    assert result["traffic"]["timing"]["interval"] == 10
    assert (policy.shared[FEATURES.index("demand")], policy.private) == (1, [0.01] * 15 + [0] * 3)
    assert result["delay"]["learned"] < result["delay"]["fixed"]


def test_a_users_loop_may_hand_over_in_the_middle_of_a_change():
    score(scenario_of(crossings(flow("xw", "xe", 0.2), options=["--tls.allred.time=2"])), "fixed")
    Path("log.xml").write_text('<a><timedEvent type="SaveTLSSwitchStates" dest="own.xml"/></a>')
    sumo.start(["sumo", "-c", "c.sumocfg", "-a", "log.xml", "--no-step-log"])
    try:
        sumo.simulationStep(86)
        assert "y" in sumo.trafficlight.getRedYellowGreenState("x")
        control = SignalControl(sumo, old_run({"demand": 1.0}))
        for _ in range(100):
            control.step()
            sumo.simulationStep()
        assert sumo.trafficlight.getProgram("x") == "online"
        sumo.simulationStep(200)
        with pytest.raises(InputError, match="before every simulation step"):
            control.step()
    finally:
        sumo.close()
    assert list(check_lamps.faults(["c.net.xml"], "lamps/fixed-1.xml", ["own.xml"])) == []


def test_a_users_loop_is_refused_a_signal_that_a_timetable_switches():
    switch = '<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="9" to="mine"/></WAUT>'
    switch += '<wautJunction wautID="w" junctionID="x"/>'
    crossings(flow("xw", "xe", 0.1), added=logic("9:GGgrrrGGgrrr") + switch)
    with pytest.raises(InputError, match="remove its wautJunction"):
        own_loop(sumo, old_run({}), 10)


@needs("xvfb-run")
def test_the_policy_can_be_watched_in_sumo_gui():
    path = crossings(flow("xw", "xe", 0.1), extra='<end value="20"/><delay value="0"/>')
    words = [*DACNODE, "sumo", path, "--gui", f"--from={old_run({})}"]
    done = subprocess.run(["xvfb-run", "-a", *words], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "showed 20 s" in done.stdout, done.stderr


def test_sigterm_keeps_what_was_learnt():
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
        (["--gui"], "needs --from"),
        (["--sumo-output=nothing"], "nothing-output"),
        (["gone.rou.xml"], "gone.rou.xml: No such file"),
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


def test_no_process_evaluates_twice_since_libsumo_then_strays_from_its_seed():
    with workers() as pool:
        runs = [pool.submit(os.getpid) for _ in range(10)]
        assert len({run.result() for run in runs}) == len(runs)
