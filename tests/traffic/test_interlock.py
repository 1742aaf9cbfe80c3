"""Two signals with a 12 m road between them, whose left turns can lock each other."""

import subprocess
from pathlib import Path

import pytest

import check_lamps
from dacnode.traffic import interlock
from dacnode.traffic.engine import sumo
from roadworks import crossings, drive, flow, logic, program, scenario_of, score

# The links are north, east, south and west: each right, straight and left.
SIDES, MAIN = "30:GGgrrrGGgrrr 3:yyyrrryyyrrr", "30:rrrGGgrrrGGg"
OUT_OF_THE_SHORT_ROAD = {
    "x": "3:rrrGGgrrryyy 9:rrrGGGrrrrrr 3:rrryyyrrrrrr",
    "y": "3:rrryyyrrrGGg 9:rrrrrrrrrGGG 3:rrrrrrrrryyy",
}


def close_pair(routes, apart=27):
    plans = (logic(f"{SIDES} {MAIN} {own}", signal=k) for k, own in OUT_OF_THE_SHORT_ROAD.items())
    path = crossings(routes, added="".join(plans), extra='<end value="900"/>')
    places = {"x": (0, 0), "xw": (-150, 0), "xn": (0, 150), "xs": (0, -150)}
    places |= {"y": (apart, 0), "ye": (apart + 150, 0), "yn": (apart, 150), "ys": (apart, -150)}
    kinds = {1: "traffic_light", 2: "dead_end"}
    nodes = (
        f'<node id="{k}" x="{x}" y="{y}" type="{kinds[len(k)]}"/>' for k, (x, y) in places.items()
    )
    roads = [(end, end, end[0]) for end in places if len(end) == 2] + [("xy", "x", "y")]
    edges = (
        f'<edge id="{k}" from="{a}" to="{b}"/><edge id="-{k}" from="{b}" to="{a}"/>'
        for k, a, b in roads
    )
    Path("c.nod.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    Path("c.edg.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    words = "-n", "c.nod.xml", "-e", "c.edg.xml", "-o", "c.net.xml", "--no-turnarounds"
    subprocess.run([program("netconvert"), *words], check=True, capture_output=True)
    return path


TURNING = "".join(
    flow(*way, rate)
    for rate, ways in {
        0.04: [("xw", "ye"), ("ye", "xw")],
        0.07: [("xw", "yn"), ("ye", "xs")],
        0.02: [("xn", "xs"), ("ys", "yn"), ("xn", "yn"), ("ys", "xs")],
    }.items()
    for way in ways
)


def in_step(junction):
    """Both serve the side roads, and then both the main road."""
    return int(junction.now // 30 % 2)


def is_locked(scenario):
    for _ in drive(scenario, in_step):
        if max(map(sumo.vehicle.getWaitingTime, sumo.vehicle.getIDList()), default=0) > 300:
            return True
    return False


def test_a_controller_that_would_lock_them_cannot(monkeypatch):
    scenario = scenario_of(close_pair(TURNING))
    assert not is_locked(scenario)
    monkeypatch.setattr(interlock, "_SHORT_ROAD", 0)
    assert is_locked(scenario)


@pytest.mark.parametrize("sensing", [("full",), ("connected", 0.3), ("loops",)])
@pytest.mark.parametrize("keep_order", [False, True])
def test_they_starve_no_one_and_keep_their_clearances(sensing, keep_order):
    scenario = scenario_of(close_pair(TURNING), sensing, keep_order=keep_order)
    fixed, found = score(scenario, "fixed"), score(scenario, "wave")
    assert not found.gridlocked and found.longest_red < 100 and found.delay < fixed.delay
    files = "c.net.xml", "c.add.xml"
    assert list(check_lamps.faults(files, "lamps/fixed-1.xml", ["lamps/wave-1.xml"])) == []


def test_signals_with_room_between_them_are_left_alone():
    for apart, expected in (27, 1), (60, 0):
        bridge = next(drive(scenario_of(close_pair(TURNING, apart)), in_step))
        assert len(list(interlock.interlocks(bridge.junctions))) == expected
