"""Vehicles as nodes, on the example motorway and on a town's streets."""

import itertools
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from dacnode import InputError, Policy
from dacnode.traffic.configuration import read_configuration
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import find_window
from dacnode.traffic.vehicles.journey import FEATURES
from dacnode.traffic.vehicles.radio import Airwaves, relinked
from dacnode.traffic.vehicles.road_map import RoadMap
from dacnode.traffic.vehicles.roadway import Roadway, looks
from pages import chromium, opened, section
from support import TOPOLOGIES, command, logged, needs, read_json

MOTORWAY, TOWN = TOPOLOGIES / "motorway/motorway.sumocfg", TOPOLOGIES / "town/town.sumocfg"
NET = MOTORWAY.with_name("motorway.net.xml")
JAM = """<additional><variableSpeedSign id="jam" lanes="section2_0 section2_1">{}
<step time="{}" speed="3"/></variableSpeedSign></additional>"""


def roadway(*files, reach=300):
    configuration = read_configuration(*files)
    return Roadway(configuration, find_window(configuration, None, None), 1, reach)


def light_traffic(end=500):
    flow = f'<flow id="v" from="entry" to="finish" end="{end}" period="5" departSpeed="avg"/>'
    Path("light.rou.xml").write_text(f"<routes>{flow}</routes>")
    return Path("light.rou.xml")


def free_ways(slower):
    rows = np.zeros((4, len(FEATURES)))
    rows[0, FEATURES.index("planned")], rows[1, :2] = 1, (min(slower / 15, 1), slower / 60)
    return rows


@needs("mosquitto")
def test_vehicles_learn_to_leave_for_a_jam_and_daemons_among_them_learn_it_too():
    Path("jam.add.xml").write_text(JAM.format("", 100))
    scenario = NET, light_traffic(), "--additional=jam.add.xml", "--end=1200", "--learners=vehicles"
    scenario += ("--range=1000",)  # the traffic is light, and reports must get across its gaps
    options = "--hours=0.3", "--seeds=1", "--daemons=2", "--skip=rerouting"
    command("sumo", *scenario, *options, "--out=run")
    times = read_json("run/result.json")["trip_time"]
    assert times["learned"] < min(times["isolated"], 0.8 * times["shortest"])
    trips = ElementTree.parse("run/trips/learned-1.xml").findall("tripinfo")
    spans = [float(t.get("arrival")) - 5 * int(t.get("id")[2:]) for t in trips]
    assert len(spans) == 100 and np.mean(spans) == pytest.approx(times["learned"])
    depot = Policy.load("run/node-depot")
    for seconds in 10, 60:  # with no delay on either way, a detour is only slower
        assert depot.act(free_ways(seconds), [True, True, False, False], greedy=True) == 0
    for name in "depot", "daemon-1", "daemon-2":
        assert Policy.load(f"run/node-{name}").stored.shared[FEATURES.index("much_slower")] < -0.5
    # It has those weights from the others, whether it copied them or mixed from the start.
    assert any("vehicle" in each["neighbour"] for each in logged("run/node-daemon-1", "linked"))
    assert read_json("run/node-daemon-1/result.json")["steps"] < 50
    roads = read_json("run/result.json")["by_road"]
    assert roads["entry"]["learned"]["people"] == roads["entry"]["shortest"]["people"] == 100
    jam = max(roads, key=lambda road: roads[road].get("shortest", {}).get("mean", 0))
    assert roads[jam].get("learned", {}).get("people", 0) < 50 < roads[jam]["shortest"]["people"]
    with chromium() as browser, opened(browser, "run") as page:
        assert "ahead of shortest" in page.locator("header").inner_text()
        assert section(page, "Map").locator("path[stroke-width='2.5']").count() > 0

    command("sumo", *scenario, "--from=run", "--hours=0", "--seeds=1", "--out=again")
    again = read_json("again/result.json")
    assert again["trip_time"]["learned"] == times["learned"]
    assert again["trip_time"]["rerouting"] == min(each["trip_time"] for each in again["rerouting"])


def test_each_seed_has_one_incident_at_a_place_and_time_of_its_own():
    configuration, drawn = read_configuration(MOTORWAY), []
    for seed in [*range(12), 0]:
        (copy,) = configuration.copied(Path(), None, True, seed)[1]
        (sign,) = ElementTree.parse(copy).getroot()
        begin, end = (float(step.get("time")) for step in sign.iter("step"))
        assert 200 <= begin <= 800 and end == begin + 900
        drawn.append((sign.get("id"), begin))
    assert drawn[0] == drawn[-1] and len(set(drawn)) == 12 and len(dict(drawn)) == 4
    Path("jam.add.xml").write_text(JAM.format('<param key="dacnode.incident" value="soon"/>', 0))
    with pytest.raises(InputError, match=r"jam.add.xml: variableSpeedSign jam: .* not 'soon'"):
        roadway(NET, [light_traffic()], [Path("jam.add.xml")])


@pytest.mark.parametrize(("reach", "hears"), [(600, True), (20, False)])
def test_a_jam_is_known_only_where_radios_can_pass_it_on(reach, hears):
    Path("jam.add.xml").write_text(JAM.format("", 0))
    scenario, known = roadway(NET, [light_traffic()], [Path("jam.add.xml")], reach=reach), []
    with scenario.running(1):
        roads = RoadMap(scenario.limits())
        jammed = roads.numbers["section2"]
        for look in looks(scenario, 1, 400):
            for journey, _ in look.forks:
                if look.now > 300 and roads.names[journey.road] == "entry":
                    known.append(journey.reports.seconds(roads, look.now)[jammed])
    free = roads.free_seconds[jammed]
    assert known and all(each > 3 * free if hears else each == free for each in known)


def test_on_streets_the_quickest_way_is_sumos_own_and_random_choices_still_arrive():
    town, random = roadway(TOWN), np.random.default_rng(0)
    with town.running(1):
        roads = RoadMap(town.limits())
        turns = roads.turns("passenger")
        for start, end in random.integers(len(roads.names), size=(60, 2)).tolist():
            ours = turns.ways_to(end, roads.free_seconds).seconds[start]
            route = sumo.simulation.findRoute(roads.names[start], roads.names[end]).edges
            theirs = roads.free_seconds[[roads.numbers[k] for k in route]].sum() or np.inf
            assert theirs / 1.1 <= ours <= theirs + 1e-9  # SUMO also counts the junctions
        arrived = chosen = 0
        for look in looks(town, 1, 400):
            arrived += len(look.arrived)
            for journey, fork in look.forks:
                path = fork.paths[random.integers(len(fork.paths))]
                journey.take(path)
                driven = [roads.numbers[k] for k in sumo.vehicle.getRoute(journey.name)]
                assert driven[-len(path) :] == path and len(set(driven)) == len(driven)
                chosen += 1
    assert arrived > 50 and chosen > 50


def test_links_are_in_range_bounded_and_kept():
    random, links = np.random.default_rng(0), set()
    places, names = random.uniform(0, 1000, (80, 2)), [f"v{k}" for k in range(80)]
    for _ in range(20):
        places += random.normal(0, 20, places.shape)
        at = dict(zip(names, places, strict=True))
        near = {
            (a, b)
            for a, b in itertools.combinations(sorted(names), 2)
            if np.linalg.norm(at[a] - at[b]) <= 150
        }
        before, links = links, set(relinked(links, Airwaves(names, places, 150), names, 4))
        degrees = {name: sum(name in link for link in links) for name in names}
        assert before & near <= links <= near and max(degrees.values()) == 4
        assert all(4 in (degrees[a], degrees[b]) for a, b in near - links)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--learners=vehicles", "--sensing=loops"], "--sensing is for --learners signals"),
        (["--range=100"], "--range is for --learners vehicles"),
        (["--learners=vehicles", "--skip=wave"], "no rival of vehicles"),
        ([], "--learners vehicles"),
    ],
)
def test_options_for_the_other_kind_of_learner_are_refused(words, cause):
    assert cause in command("sumo", MOTORWAY, *words, status=2).stderr
