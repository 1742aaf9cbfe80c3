"""Scenarios, sensing and scoring, against SUMO itself."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sumo as programs
from dacnode.traffic.lights import Timing

from dacnode.errors import InputError
from dacnode.topology.topology import load
from dacnode.traffic import controllers
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.engine import sumo
from dacnode.traffic.fleet import topology_of
from dacnode.traffic.junction import FEATURES, Junction
from dacnode.traffic.roads import Signal
from dacnode.traffic.scenario import load_scenario
from dacnode.traffic.scoring import evaluate, score_trips
from dacnode.traffic.sensing import Vehicle, View

EASTWARD = '<flow id="f" from="xw" to="-xe" begin="0" end="300" number="{}"/>'
NO_LIMIT = Timing(max_red=3600)


def hold_first_green(bridge, decisions):
    """The first green of a crossing is north and south."""
    for _ in range(decisions):
        bridge.drive([0])


def test_neighbours_follow_the_roads(town):
    roads = {"A0 B0", "B0 C0", "A1 B1", "B1 C1", "A0 A1", "B0 B1", "C0 C1"}
    assert {" ".join(sorted(edge)) for edge in town.neighbours} == roads
    assert len(town.neighbours) == 2 * len(roads)


@pytest.mark.parametrize("ids", [("x",), ("x", "y#/+$", "z" * 300)])
def test_lone_and_disjoint_signals_make_one_fleet(crossings, ids):
    scenario = load_scenario(crossings(EASTWARD.format(5), ids))
    topology = load(topology_of(scenario, 0, shadow=False))
    topology.check()
    assert [len(part) for part in topology.graph.parts()] == [len(ids)]


def test_the_fixed_plan_scores_as_plain_sumo_does(town):
    score = evaluate(town, Timing(), "fixed", 7, Path("ours.xml"))
    words = ["-c", town.path, "--end=300", "--seed=7", "--tripinfo-output=plain.xml"]
    words += ["--tripinfo-output.write-unfinished", "--tripinfo-output.write-undeparted"]
    subprocess.run([Path(programs.SUMO_HOME, "bin/sumo"), *words], check=True, capture_output=True)
    trips = ElementTree.parse("plain.xml").findall("tripinfo")
    delays = [float(trip.get("timeLoss")) + float(trip.get("departDelay")) for trip in trips]
    assert score.delay == pytest.approx(sum(delays) / len(delays))
    assert score.vehicles == len(delays) > 100


@pytest.mark.parametrize("program", ["static", "actuated"])
def test_every_responsive_baseline_beats_the_fixed_plan(crossings, program):
    scenario = load_scenario(
        crossings(EASTWARD.format(50), options=["--tls.default-type", program])
    )
    delay = {
        name: evaluate(scenario, Timing(), name, 1, Path("trips.xml")).delay
        for name in ("fixed", "actuated", "max_pressure", "wave")
    }
    assert delay.pop("fixed") > 1.2 * max(delay.values())


def test_vehicles_that_are_locked_out_are_seen_and_counted(crossings):
    scenario = load_scenario(crossings(EASTWARD.format(20), arm=40))
    with scenario.running(1, Path("trips.xml")):
        bridge, lost = Bridge(scenario, NO_LIMIT), 0
        for _ in range(30):
            bridge.drive([0])
            lost += bridge.junctions[0].view.lost
    score = score_trips(Path("trips.xml"), bridge.longest_red, False)
    assert len(bridge.junctions[0].view.vehicles) == score.vehicles == 20
    assert score.uninserted > 10 and score.unfinished + score.uninserted == 20
    assert score.delay == pytest.approx(157.5, abs=3)  # from each one's due time to the end
    assert lost == pytest.approx(20 * score.delay, rel=0.05)


def test_the_bridge_serves_a_queue_that_its_controller_ignores(crossings):
    scenario = load_scenario(crossings(EASTWARD.format(20)))
    with scenario.running(1, Path("trips.xml")):
        hold_first_green(bridge := Bridge(scenario, Timing()), 30)
    assert bridge.longest_red == 63
    assert score_trips(Path("trips.xml"), 0, False).unfinished < 20


def test_a_waiting_pedestrian_is_served(crossings):
    walks = "".join(
        f'<person id="{a}" depart="0" departPos="-5">'
        f'<walk from="{a}" to="-{b}" arrivalPos="5"/></person>'
        for a, b in (("xw", "xe"), ("xn", "xs"))
    )
    sidewalks = ["--sidewalks.guess", "--crossings.guess"]
    scenario = load_scenario(crossings(walks + EASTWARD.format(1), options=sidewalks))
    for timing, left in (NO_LIMIT, 1), (Timing(), 0):
        with scenario.running(1):
            hold_first_green(Bridge(scenario, timing), 30)
            assert sumo.person.getIDCount() == left


def test_a_gridlock_is_noticed(crossings):
    scenario = load_scenario(crossings(EASTWARD.format(100)), end=600)
    with scenario.running(1):
        bridge = Bridge(scenario, Timing())
        sumo.trafficlight.setRedYellowGreenState("x", "r" * 12)
        for seconds, expected in (200, False), (400, True):
            sumo.simulationStep(seconds)
            assert bridge.gridlocked() is expected


def test_a_vehicle_behind_one_at_red_cannot_go():
    lanes = (("shared",), ("shared",))
    junction = Junction(Signal("x", ("Gg", "rG"), lanes, lanes, lanes), Timing(), 0)
    queue = [Vehicle(7.0 * k, link, "shared", 0, 1) for k, link in enumerate([1, 0, 1, 1])]
    junction.see(View(queue, [0, 0]), 10)
    counts = dict(zip(FEATURES, (junction.rows().T ** 2).round().tolist(), strict=True))
    assert (counts["halted"], counts["demand"]) == ([4, 1], [4, 3])
    assert counts["yielding_halted"] == [4, 0]


def test_the_cyclic_controller_gives_every_allowed_green_a_chance(town):
    junction = Junction(town.signals[0], Timing(), 0)
    for now, chances in (
        (0, [1, 0, 0, 0]),
        (10, [0.85] + [0.05] * 3),
        (20, [0.05, 0.85, 0.05, 0.05]),
    ):
        junction.see(junction.view, now)
        assert controllers.cyclic_chances(junction) == pytest.approx(chances)


def test_with_no_end_it_runs_an_hour_from_the_first_vehicle(crossings):
    scenario = load_scenario(crossings('<trip id="t" depart="900" from="xw" to="-xe"/>', extra=""))
    assert (scenario.begin, scenario.end) == (900, 4500)
    assert evaluate(scenario, Timing(interval=60), "wave", 1, Path("trips.xml")).vehicles == 1


def test_the_users_own_outputs_are_left_alone(crossings):
    extra = '<end value="60"/><tripinfo-output value="mine.xml"/><summary value="mine.xml"/>'
    path = crossings(EASTWARD.format(20), extra=extra)
    Path("mine.xml").write_text("kept")
    before = set(Path().iterdir())
    evaluate(load_scenario(path), Timing(), "wave", 1, Path("trips.xml"))
    assert Path("mine.xml").read_text() == "kept"
    assert set(Path().iterdir()) - before == {Path("trips.xml")}


@pytest.mark.parametrize(
    ("routes", "changes", "message"),
    [
        ("", {}, "no vehicles depart between 0 s and 300 s"),
        ("", {"extra": ""}, "no vehicles depart after 0 s"),
        (EASTWARD.format(5), {"kind": "priority"}, "no traffic signal"),
        ('<trip id="t" depart="0" from="nowhere" to="-xe"/>', {}, "nowhere"),
        (EASTWARD.format(5), {"extra": '<additional-files value="gone.xml"/>'}, "gone.xml"),
        (EASTWARD.format(5), {"extra": '<no-such-option value="1"/>'}, "no-such-option"),
    ],
)
def test_a_bad_scenario_gets_a_plain_message(crossings, routes, changes, message):
    with pytest.raises(InputError, match=message):
        load_scenario(crossings(routes, **changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), (b"\xff\x00", "not a SUMO configuration"), (b"<net/>", "no net-file")],
)
def test_a_bad_file_gets_a_plain_message(content, message):
    if content is not None:
        Path("bad.sumocfg").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_scenario(Path("bad.sumocfg"))
