"""Whatever a controller asks for, SUMO's lamp log keeps the safety times of the plan."""

import itertools
import random
import subprocess
from pathlib import Path

import pytest

import check_lamps
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import Files
from roadworks import (
    SIDEWALKS,
    TURN_LANES,
    crossings,
    drive,
    flow,
    logic,
    program,
    scenario_of,
    score,
)

CARS = flow("xw", "xe", 0.1) + flow("xn", "xs", 0.05) + flow("xe", "xs", 0.03)
# The links are north, east, south and west: each right, straight and left.
LEADING_LEFT = (
    "12:rrrrrrrrrGGG 3:rrrrrrrrrGGy 35:rrrGGgrrrGGg 3:rrryyyrrryyy 15:GGgrrrGGgrrr 3:yyyrrryyyrrr"
)
NS, EW, RED = "GGgrrrGGgrrr", "rrrGGgrrrGGg", "r" * 12
RED_AMBER = (
    f"30(12-50):{NS} 4:yyyrrryyyrrr 3:{RED} 1:rrruuurrruuu "
    f"20(8-40):{EW} 3:rrryyyrrryyy 1:{RED} 2:uuurrruuurrr"
)
STAGGERED = (  # as a city's plans are: links end and start one after another
    f"30:{NS} 3:yygrrrGGgrrr 2:rrGrrrGGGrrr 3:rryrrrGyyrrr 2:rrrrrrGrrrrr 3:rrrGGgyrrrrr "
    f"3:rrrGGgrrrrrr 30:{EW} 3:rrryyyrrryyy 2:{RED}"
)
LATE_END = (  # the left turns are cleared out for 7 s before anyone else may start
    f"30:{NS} 3:yyGrrryyGrrr 7:rrGrrrrrGrrr 3:rryrrrrryrrr 30:{EW} 3:rrryyyrrryyy"
)
BY_TIME_OF_DAY = (
    logic(f"20:{NS} 3:yyyrrryyyrrr 40:{EW} 3:rrryyyrrryyy", name="am")
    + logic(f"40:{NS} 4:yyyrrryyyrrr 20:{EW} 4:rrryyyrrryyy", name="pm")
    + '<WAUT id="w" refTime="0" startProg="am"><wautSwitch time="132" to="pm"/></WAUT>'
    + '<wautJunction wautID="w" junctionID="x"/>'
)
NEMA = [*TURN_LANES, "--tls.default-type=NEMA"]
PLANS = {
    "all-red": {"options": ["--default.speed=22", "--tls.allred.time=2"]},
    "crossings": {"options": SIDEWALKS + TURN_LANES},
    "scramble": {"options": [*SIDEWALKS, "--tls.scramble.time=9", "--tls.layout=incoming"]},
    "protected turns": {"options": ["--default.lanenumber=3", "--tls.left-green.time=8"]},
    "leading left": {"added": logic(LEADING_LEFT)},
    "red-amber": {"added": logic(RED_AMBER)},
    "staggered": {"added": logic(STAGGERED)},
    "late end": {"added": logic(LATE_END)},
    "time of day": {"added": BY_TIME_OF_DAY},
    "nema with three arms": {"options": NEMA, "arms": "wes", "routes": flow("xw", "xe", 0.1)},
    "half seconds": {
        "added": logic(f"30:{NS} 3.5:yyyrrryyyrrr 1.5:{RED} 30:{EW} 3.5:rrryyyrrryyy 1.5:{RED}"),
        "extra": '<step-length value="0.5"/><end value="300"/>',
    },
}


def restless(scenario, seed=0):
    """Asks for any green at every step. Returns each state shown, with its length."""
    choose = random.Random(seed).randrange
    with scenario.running(1, files=Files(Path(), "driven")):
        bridge = Bridge(sumo, scenario.layout, 1)
        while bridge.now < scenario.end:
            bridge.due()
            for junction in bridge.junctions:
                junction.lights.request(choose(len(junction.allowed)), bridge.now)
            bridge.show()
            sumo.simulationStep()
    (states,) = check_lamps.read_log("lamps/driven.xml").values()
    return [(state, end - start) for (start, state), (end, _) in itertools.pairwise(states)]


def faults(log="lamps/driven.xml"):
    return list(check_lamps.faults(["c.net.xml", "c.add.xml"], "lamps/fixed-1.xml", [log]))


@pytest.mark.parametrize("keep_order", [False, True])
@pytest.mark.parametrize("plan", PLANS)
def test_no_clearance_is_shorter_than_the_plans_and_there_is_no_trap(plan, keep_order):
    scenario = scenario_of(
        crossings(**{"routes": CARS} | PLANS[plan]), end=600, keep_order=keep_order
    )
    score(scenario, "fixed")
    shown = restless(scenario)
    assert {state for state, _ in shown} >= set(scenario.layout.signals[0].plan.greens)
    assert faults() == []


@pytest.mark.parametrize(
    ("plan", "other", "finding"),
    [
        (RED_AMBER, RED_AMBER.replace("4:y", "3:y"), "'yellow', 0) is 3 s; the plan's is 4"),
        (RED_AMBER, RED_AMBER.replace(f"3:{RED}", f"2:{RED}"), "is 7 s; the plan's is 8"),
        (RED_AMBER, RED_AMBER.replace("2:u", "1:u"), "'red-amber', 0) is 1 s"),
        (RED_AMBER, RED_AMBER.replace("30(12-50)", "9"), "shorter than its minDur"),
        (LEADING_LEFT, f"20:{EW} 3:rrryyyrrrGGg 9:rrrrrrrrrGGG 3:rrrrrrrrryyy", "yellow trap"),
        (LEADING_LEFT, f"20:{NS} 3:GGgrrrGGgGGg", "are green together"),
    ],
    ids=["yellow", "all-red", "red-amber", "minimum", "trap", "conflict"],
)
def test_the_checker_finds_what_is_wrong(plan, other, finding):
    score(scenario_of(crossings(CARS, added=logic(other))), "fixed", seed=2)
    score(scenario_of(crossings(CARS, added=logic(plan))), "fixed")
    assert any(finding in fault for fault in faults("lamps/fixed-2.xml"))


def test_a_change_between_neighbouring_greens_is_the_plans_own():
    shown = restless(scenario_of(crossings(CARS, added=logic(RED_AMBER))))
    changes = {(state, length) for state, length in shown if state not in (NS, EW)}
    yellows = {("yyyrrryyyrrr", 4), ("rrryyyrrryyy", 3)}
    assert changes == yellows | {(RED, 3), (RED, 1), ("rrruuurrruuu", 1), ("uuurrruuurrr", 2)}
    assert [min(n for state, n in shown if state == green) for green in (NS, EW)] == [12, 8]


def test_a_crossing_clears_while_the_traffic_beside_it_goes_on():
    scenario = scenario_of(crossings(CARS, options=SIDEWALKS))
    greens = scenario.layout.signals[0].plan.greens
    assert len(greens) == 2 and all("G" in green[-4:] for green in greens)
    clearing = [n for state, n in restless(scenario) if "G" in state and state not in greens]
    assert set(clearing) == {5}


def test_nema_rings_show_together():
    layout = "--grid --grid.number=1 --grid.attach-length=150 --tls.set=A0 -L 2 --turn-lanes=1"
    words = *layout.split(), "--no-turnarounds", "--tls.default-type=NEMA", "-o", "c.net.xml"
    ways = itertools.permutations(["left0", "top0", "right0", "bottom0"], 2)
    way = '<flow id="{0}{1}" from="{0}A0" to="A0{1}" end="600" period="exp(0.03)"/>'
    path = crossings("".join(itertools.starmap(way.format, ways)))
    subprocess.run([program("netgenerate"), *words], check=True, capture_output=True)
    scenario = scenario_of(path, end=600)
    score(scenario, "actuated")
    own = {state for _, state in check_lamps.read_log("lamps/actuated-1.xml")["A0"]}
    greens = set(scenario.layout.signals[0].plan.greens)
    assert len(greens) == 8 and len(greens & own) >= 5
    score(scenario, "fixed")
    restless(scenario)
    assert faults() == []


def test_the_order_can_be_kept():
    scenario = scenario_of(crossings(CARS, added=logic(LEADING_LEFT)), keep_order=True)
    greens = scenario.layout.signals[0].plan.greens
    order = [greens.index(state) for state, _ in restless(scenario) if state in greens]
    assert len(order) > 20 and all(b == (a + 1) % 3 for a, b in itertools.pairwise(order))


def test_options_can_only_lengthen_the_plans_times():
    path = crossings(CARS, added=logic(RED_AMBER))
    shown = restless(scenario_of(path, yellow=3.5, all_red=0, min_green=10))
    assert {length for state, length in shown if "y" in state} == {4}
    assert [min(n for state, n in shown if state == green) for green in (NS, EW)] == [12, 10]


def test_a_queue_is_served_though_its_controller_ignores_it():
    scenario = scenario_of(crossings(flow("xw", "xe", 0.1)), end=600)
    assert [*drive(scenario, lambda junction: 0)][-1].junctions[0].lights.reds.longest == 63


def test_the_all_red_waits_for_a_vehicle_that_is_stranded_inside():
    trip = '<trip id="t" depart="0" from="xn" to="-xs"/>'
    scenario = scenario_of(crossings(trip + flow("xw", "xe", 0.1), arm=40), end=60)
    stranded = []

    def change_when_stranded(junction):
        return len(stranded)

    for _ in drive(scenario, change_when_stranded):
        if "t" in sumo.vehicle.getIDList() and not stranded:
            stranded.extend(["t"] * sumo.vehicle.getLaneID("t").startswith(":"))
            sumo.vehicle.setSpeed("t", 0 if stranded else 4)
    _, (yellow_at, _), (red_at, red), (green_at, _), *_ = check_lamps.read_log("lamps/driven.xml")[
        "x"
    ]
    assert (red, red_at - yellow_at, green_at - red_at) == (RED, 3, 8)
