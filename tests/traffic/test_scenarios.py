"""Reading users' scenarios, and scoring them, against SUMO itself."""

import gzip
import statistics
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dacnode.errors import InputError
from dacnode.topology.topology import load
from dacnode.traffic.audit import is_gridlocked
from dacnode.traffic.comparison import compare
from dacnode.traffic.configuration import read_configuration
from dacnode.traffic.engine import sumo
from dacnode.traffic.scenario import load_scenario
from dacnode.traffic.setup import Setup
from dacnode.traffic.topology import topology_of
from roadworks import (
    SIDEWALKS,
    TURN_LANES,
    crossings,
    flow,
    logic,
    plain_sumo,
    scenario_of,
    score,
    vehicle_delays,
)

EASTWARD = '<flow id="f" from="xw" to="-xe" begin="0" end="300" number="{}"/>'
CARS = flow("xw", "xe", 0.15) + flow("xn", "xs", 0.05)
PHASES = "27:GGgrrrGGgrrr 3:yyyrrryyyrrr 27:rrrGGgrrrGGg 3:rrryyyrrryyy"
RANGED = PHASES.replace("27", "27(5-50)")
SWITCH = (
    '<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="100" to="mine"/></WAUT>'
    '<wautJunction wautID="w" junctionID="x"/>'
)


def test_neighbours_follow_the_roads(town_file):
    roads = {"A0 B0", "B0 C0", "A1 B1", "B1 C1", "A0 A1", "B0 B1", "C0 C1"}
    neighbours = scenario_of(town_file).layout.neighbours
    assert {" ".join(sorted(edge)) for edge in neighbours} == roads
    assert len(neighbours) == 2 * len(roads)


@pytest.mark.parametrize("ids", [("x",), ("x", "y#/+$", "z" * 300)])
def test_lone_and_disjoint_signals_make_one_fleet(ids):
    topology = load(topology_of(scenario_of(crossings(CARS, ids)).layout, 0, shadow=False))
    topology.check()
    assert [len(part) for part in topology.graph.parts()] == [len(ids)]


@pytest.mark.parametrize(
    ("own", "controller", "equal_to"),
    [
        (logic(PHASES, offset=13), "fixed", None),
        (logic(PHASES, offset=13), "actuated", logic(RANGED, "actuated", offset=13)),
        (logic(RANGED, "actuated", offset=13), "actuated", None),
        (logic(PHASES, "actuated", offset=13), "actuated", None),
        (logic(RANGED, "actuated", offset=13), "fixed", logic(PHASES, offset=13)),
        (logic(PHASES) + SWITCH, "fixed", None),
        ('<tlLogic id="x" programID="0" offset="20"/>', "fixed", None),
    ],
    ids=range(7),
)
def test_the_plans_run_as_plain_sumo_runs_them(own, controller, equal_to):
    score(scenario_of(crossings(CARS, added=own)), controller)
    expected = plain_sumo(crossings(CARS, added=equal_to or own))
    assert vehicle_delays(f"trips/{controller}-1.xml") == expected and len(expected) > 40


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"options": ["--tls.default-type=actuated"]},
        {"options": [*TURN_LANES, "--tls.default-type=NEMA"]},
        {"added": logic(PHASES.replace("27", "60")) + SWITCH},
    ],
    ids=["static", "actuated", "nema", "switched"],
)
def test_every_responsive_baseline_beats_the_fixed_plan(changes):
    scenario = scenario_of(crossings(EASTWARD.format(50), **changes))
    delays = [score(scenario, name).delay for name in ("actuated", "max_pressure", "wave")]
    assert score(scenario, "fixed").delay > 1.2 * max(delays)


def test_vehicles_that_are_locked_out_are_counted():
    always_red = logic("400:GGgrrrGGgrrr 3:yyyrrryyyrrr 9:rrrGGgrrrGGg 3:rrryyyrrryyy")
    found = score(scenario_of(crossings(EASTWARD.format(20), arm=40, added=always_red)), "fixed")
    assert found.uninserted > 10 and found.unfinished + found.uninserted == found.people == 20
    assert found.delay == pytest.approx(157.5, abs=3)  # from each one's due time to the end
    assert found.by_approach == {("x", "xw"): (pytest.approx(20 * found.delay, rel=0.03), 20)}
    assert found.longest_red == pytest.approx(292, abs=4)


def test_drivers_riders_and_pedestrians_each_count_once():
    routes = """<vType id="bus" vClass="bus"/>
    <vehicle id="own" depart="triggered"><route edges="xn -xs"/></vehicle>
    <person id="owner" depart="0" departPos="0"><ride from="xn" to="-xs" lines="own"/></person>
    <vehicle id="bus" type="bus" line="1" depart="1" personNumber="7"><route edges="xw -xe"/>
      <stop edge="xw" endPos="50" duration="5"/></vehicle>
    <person id="rider" depart="1" departPos="45"><ride from="xw" to="-xe" lines="1"/></person>
    <person id="walker" depart="2" departPos="-9"><walk from="xw" to="-xe" arrivalPos="5"/></person>
    <person id="late" depart="280" departPos="-9"><walk from="xw" to="-xe"/></person>"""
    found = score(scenario_of(crossings(routes, options=SIDEWALKS)), "fixed")
    vehicles, trips = vehicle_delays("trips/fixed-1.xml"), ElementTree.parse("trips/fixed-1.xml")
    ride, walk, late = (trips.find(f"*[@id='{name}']/*") for name in ("rider", "walker", "late"))
    walked = float(walk.get("timeLoss")) + float(late.get("waitingTime"))
    assert float(late.get("waitingTime")) > 5 and vehicles["bus"] > 10
    assert found.by_mode == {
        "drivers": (pytest.approx(vehicles["own"] + vehicles["bus"]), 2),
        "riders": (pytest.approx(7 * vehicles["bus"] + float(ride.get("timeLoss"))), 8),
        "pedestrians": (pytest.approx(walked), 2),
    }
    assert found.delay == pytest.approx(sum(lost for lost, _ in found.by_mode.values()) / 12)


def test_a_margin_is_real_only_if_it_holds_over_the_seeds():
    base = score(scenario_of(crossings(CARS)), "fixed")
    delays = {"learned": [10, 20, 30], "wave": [11, 21.2, 30.8], "isolated": [14, 17, 31]}
    figures = compare({k: [base._replace(delay=d) for d in each] for k, each in delays.items()})
    margins = {margin["behind"]: margin for margin in figures["margins"]}
    assert margins["wave"]["real"] and not margins["isolated"]["real"]
    reach = 4.303 * statistics.stdev([1, 1.2, 0.8]) / 3**0.5  # Student's t, from a table
    assert margins["wave"]["low"] == pytest.approx(1 - reach, abs=1e-3)
    junction, roads = figures["by_junction"]["x"]["wave"], figures["by_approach"]["x"].values()
    assert junction["people"] == sum(road["wave"]["people"] for road in roads)


def test_a_gridlock_is_noticed():
    scenario = scenario_of(crossings(EASTWARD.format(100)), end=600)
    with scenario.running(1):
        sumo.trafficlight.setRedYellowGreenState("x", "r" * 12)
        for seconds, expected in (200, False), (400, True):
            sumo.simulationStep(seconds)
            assert is_gridlocked(sumo, scenario.layout.signals) is expected


def test_with_no_end_it_runs_an_hour_from_the_first_vehicle():
    scenario = scenario_of(crossings('<trip id="t" depart="900" from="xw" to="-xe"/>', extra=""))
    assert (scenario.begin, scenario.end) == (900, 4500)
    assert score(scenario, "wave").vehicles == 1


def test_each_evaluation_keeps_the_scenarios_outputs_apart():
    extra = '<end value="60"/><tripinfo-output value="mine.xml"/><summary value="mine.xml"/>'
    Path("parts").mkdir()
    Path("parts/speeds.xml").write_text('<vss><step time="0" speed="5"/></vss>')
    Path("parts/more.xml").write_text(
        '<additional><inductionLoop id="i" lane="xw_0" pos="50" period="60" file="mine.xml"/>'
        '<variableSpeedSign id="v" lanes="xw_0" file="speeds.xml"/></additional>'
    )
    path = crossings(EASTWARD.format(50), extra=extra, added='<include href="parts/more.xml"/>')
    Path("mine.xml").write_text("kept")
    before = set(Path().rglob("*"))
    scenario = load_scenario(read_configuration(path, outputs=["queue"]), Setup())
    for name in "wave", "fixed":
        score(scenario, name)
        written = [
            ElementTree.parse(each).getroot() for each in Path("outputs", f"{name}-1").iterdir()
        ]
        assert {root.tag for root in written} == {"summary", "queue-export", "detector"}
        assert max(float(e.get("speed")) for root in written for e in root.iter("interval")) < 7
    assert Path("mine.xml").read_text() == "kept"
    assert {each.parts[0] for each in set(Path().rglob("*")) - before} == {
        "trips",
        "lamps",
        "outputs",
    }


@pytest.mark.parametrize(
    "option",
    [
        'remote-port value="1"',
        'no-duration-log value="true"',
        'output-suffix value="-x"',
        'output-prefix value="TIME"',
        'output.format value="csv"',
        'human-readable-time value="true"',
        'random value="true"',
        'device.tripinfo.probability value="0.1"',
    ],
)
def test_options_that_would_spoil_the_count_are_set_aside(option):
    expected = plain_sumo(crossings(CARS))
    score(scenario_of(crossings(CARS, extra=f'<e v="0:05:00"/><{option}/>')), "fixed")
    assert vehicle_delays("trips/fixed-1.xml") == expected


def test_a_network_and_routes_need_no_configuration():
    expected = plain_sumo(crossings(CARS, added=logic(PHASES)))
    (net := Path("my town.net.xml.gz")).write_bytes(gzip.compress(Path("c.net.xml").read_bytes()))
    configuration = read_configuration(net, [Path("c.rou.xml")], [Path("c.add.xml")])
    score(load_scenario(configuration, Setup(), 0, 300), "fixed")
    assert vehicle_delays("trips/fixed-1.xml") == expected


@pytest.mark.parametrize(
    ("routes", "changes", "message"),
    [
        ("", {}, "no vehicles depart between 0 s and 300 s"),
        ("", {"extra": ""}, "no vehicles depart after 0 s"),
        (CARS, {"kind": "priority"}, "no traffic signal"),
        ('<trip id="t" depart="0" from="nowhere" to="-xe"/>', {}, "nowhere"),
        (CARS, {"extra": '<additional-files value="gone.xml"/>'}, "gone.xml"),
        (CARS, {"extra": '<no-such-option value="1"/>'}, "no-such-option"),
        (CARS, {"extra": '<tls.all-off value="true"/>'}, "switches the signals off"),
        (CARS, {"extra": '<mesosim value="true"/>'}, "mesoscopic"),
        (CARS, {"added": "<busStop"}, "c.add.xml is not one of SUMO's XML files"),
        (CARS, {"added": '<include href="c.add.xml"/>'}, "includes nest"),
    ],
    ids=range(10),
)
def test_a_bad_scenario_gets_a_plain_message(routes, changes, message):
    with pytest.raises(InputError, match=message):
        scenario_of(crossings(routes, **changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"\xff\x00", "not one of SUMO's XML files"),
        (b"<net/>", "name its route files after it"),
        (b"<routes/>", "the network first"),
        (b"<configuration/>", "no net-file"),
    ],
)
def test_a_bad_file_gets_a_plain_message(content, message):
    if content is not None:
        Path("bad.sumocfg").write_bytes(content)
    with pytest.raises(InputError, match=message):
        scenario_of(Path("bad.sumocfg"))
