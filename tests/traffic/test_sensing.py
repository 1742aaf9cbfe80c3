"""What signals see and foresee, against what SUMO knows."""

import statistics

import numpy as np
import pytest

from dacnode.traffic import controllers
from dacnode.traffic.engine import sumo
from dacnode.traffic.features import FEATURES
from dacnode.traffic.sensing.view import RoadUser
from roadworks import SIDEWALKS, crossings, drive, flow, logic, scenario_of, score, vehicle_delays

CARS = flow("xw", "xe", 0.15) + flow("xn", "xs", 0.1)
WALKERS = (
    '<personFlow id="p" begin="0" end="900" period="exp(0.2)" departPos="-9">'
    '<walk from="xw" to="-xe" arrivalPos="5"/></personFlow>'
)


def slow_cycle(junction):
    return int(junction.now // 50 % 2)


def queue_errors(sensing):
    """The halted vehicles that are seen less the true number, and that number."""
    errors, truths = [], []
    for bridge in drive(scenario_of(crossings(CARS, arm=220), sensing, end=900), slow_cycle):
        if bridge.looked_at == bridge.now:
            truths.append(sum(map(sumo.edge.getLastStepHaltingNumber, ("xw", "xn"))))
            errors.append(sum(u.speed < 0.1 for u in bridge.junctions[0].users) - truths[-1])
    return np.array(errors), statistics.fmean(truths)


@pytest.mark.parametrize(
    ("sensing", "most"), [(("full",), 0.01), (("connected", 0.3), 0.55), (("loops",), 0.3)]
)
def test_queues_are_seen_or_estimated(sensing, most):
    errors, usual = queue_errors(sensing)
    assert usual > 2 and np.abs(errors).mean() < most * usual


def test_the_stated_share_of_vehicles_is_connected():
    seen, every = set(), set()
    for bridge in drive(scenario_of(crossings(CARS), ("connected", 0.3), end=1800), slow_cycle):
        seen |= {user.name for user in bridge.junctions[0].users}
        every |= set(sumo.vehicle.getIDList())
    assert len(seen & every) / len(every) == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("sensing", [("full",), ("connected", 1e-9), ("loops",)])
def test_no_one_waits_for_good_whatever_is_sensed(sensing):
    path = crossings(WALKERS + flow("xe", "xw", 0.02), options=SIDEWALKS)
    for _ in drive(scenario_of(path, sensing), lambda junction: 0):
        for domain in sumo.person, sumo.vehicle:
            assert max(map(domain.getWaitingTime, domain.getIDList()), default=0) < 80


def test_loops_find_a_queue_whose_last_lane_is_too_short_for_one():
    split = '<split pos="-7.5" idBefore="xw" idAfter="last"/>'
    scenario = scenario_of(crossings(flow("xw", "xe", 0.05), west=split), ("loops",))
    assert "last_0" not in {lane.stop_line.lane for lane in scenario.layout.loops}
    assert score(scenario, "wave").longest_red < 20


def test_a_push_button_tells_how_busy_its_crossing_is():
    seen, waiting = [], []
    scenario = scenario_of(crossings(WALKERS + CARS, options=SIDEWALKS), ("loops",), end=900)
    for bridge in drive(scenario, slow_cycle):
        seen.append(sum(not user.lane for user in bridge.junctions[0].users))
        waiting.append(sum(sumo.person.getWaitingTime(p) > 0 for p in sumo.person.getIDList()))
    assert max(waiting) > 5 and sum(seen) == pytest.approx(sum(waiting), rel=0.4)


def test_the_loss_in_view_is_sumos_own_while_waits_are_short():
    lost, looked_at = 0, None
    for bridge in drive(scenario_of(crossings(CARS)), controllers.wave):
        if bridge.looked_at != looked_at:
            lost, looked_at = lost + bridge.junctions[0].history.lost, bridge.looked_at
    assert lost == pytest.approx(sum(vehicle_delays("trips/driven.xml").values()), rel=0.25)


@pytest.fixture
def junction():
    """North and south have had their green for a minute, and no one has come."""
    phases = "30:GGgrrrGGgrrr 3:yyyrrryyyrrr 30:rrrGGgrrrGGg 3:rrryyyrrryyy"
    phases += " 19:rrrrrrrrrGrr 3:rrrrrrrrryrr"
    path = crossings('<trip id="t" depart="0" from="xn" to="-xs"/>', added=logic(phases))
    for bridge in drive(scenario_of(path), lambda junction: 0):
        if bridge.now == 60:
            yield bridge.junctions[0]


def waiting(junction, *users, expecting=True):
    """Each is a link, a distance, a speed and its people."""
    lanes = [link.entries[0] for link in junction.signal.links]
    view = [RoadUser(d, k, lanes[k], v, 14, n, name) for name, (k, d, v, n) in enumerate(users)]
    junction.see(sorted(view, key=lambda user: user.distance), 60)
    np.asarray(junction.history.vehicles)[:] *= expecting
    rows, close = junction.close_calls()
    return dict(zip(FEATURES, rows.T.tolist(), strict=True)), close


def test_a_vehicle_behind_one_at_red_cannot_go(junction):
    rows, _ = waiting(junction, *((link, 7.0 * k, 0, 1) for k, link in enumerate([9, 10, 9, 9])))
    assert np.square([rows["halted"], rows["demand"]]).round().tolist() == [[0, 4, 1], [0, 4, 3]]


def test_the_forecast_is_the_wait_worked_out_by_hand(junction):
    rows, close = waiting(junction, (10, 0.0, 0, 1), (10, 1.0, 0, 1), expecting=False)
    yellow, start, headway, until_next_look = 3, 1, 1.9, 2
    waits = 2 * (yellow + start) + headway - 1  # the second needs 1 s to reach the line
    assert -30 * rows["saving"][1] == pytest.approx(waits, abs=0.02)
    assert -30 * rows["saving"][0] == pytest.approx(waits + 2 * until_next_look, abs=0.02)
    assert not close[2]


def test_a_full_bus_outweighs_a_few_cars(junction):
    cars = [(1, 20.0 + 25 * k, 14, 1) for k in range(4)]
    assert waiting(junction, *cars, (10, 0.0, 0, 1))[1] == [True, False, False]
    assert waiting(junction, *cars, (10, 0.0, 0, 60))[1] == [False, True, False]


def test_the_cyclic_controller_gives_every_allowed_green_a_chance(junction):
    waiting(junction, (10, 0.0, 0, 1))
    assert controllers.cyclic_chances(junction) == pytest.approx([0.1, 0.9, 0])
