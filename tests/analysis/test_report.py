"""What a report claims, against runs whose faults are known."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import dacnode
from dacnode.analysis.metrics import read_metrics
from dacnode.analysis.report.write import write_report
from dacnode.errors import InputError
from pages import answers, figures, lines, page_of, tiles
from support import (
    TOPOLOGIES,
    background,
    command,
    eventually,
    read_json,
    read_lines,
    write_topology,
)

HIGHWAY = {"env": {"kind": "highway"}}
ODD_NAMES = ["<script>", "a/b", '"><img src=x onerror=alert(1)>']
FAULTY = {
    "seconds": 30,
    "graph": {"kind": "complete"},
    "faults": {"loss": 0.1, "partitions": [{"nodes": ["<script>"], "at": 5, "until": 20}]},
    "defaults": HIGHWAY | {"rate": 100},
    "nodes": ODD_NAMES,
}
RING = {"seconds": 30, "graph": {"kind": "ring"}, "defaults": HIGHWAY | {"rate": 100}, "nodes": 6}
LEARNT, ATTENTION = "Did it learn?", "What needs attention?"
BETTER = "Is it better than its baseline?"


def simulated(fleet, **changes):
    dacnode.simulate(fleet | changes, out="run")
    return page_of("run")


def links(page):
    """Each one's health at the end."""
    return {(sender, to): kind for sender, to, kind, _ in figures(page)["Network"]["arrows"]}


def outages(page):
    """By link: each start and end."""
    timeline, found = figures(page)["Links and faults"], {}
    for lane, start, end, kind, _ in timeline["spells"]:
        if kind == "down":
            found.setdefault(timeline["lanes"][lane], []).extend([start, end])
    return found


def test_simulate_names_a_report_that_follows_from_the_seed_alone():
    for out in "first", "second":
        said = command("simulate", TOPOLOGIES / "experiment-2.yaml", "--out", out).stdout
        assert said.endswith(f"report: {out}/report.html\n")
    page = Path("first/report.html").read_text()
    assert page == Path("second/report.html").read_text()
    command("report", "first")
    assert Path("first/report.html").read_text() == page
    gap = read_json("first/result.json")["gap"]
    words = f"Yes. The mean gap to the optimum went from 41.72% to {gap:.2f}%."
    assert answers(page)[LEARNT] == ("good", [words])
    assert lines(figures(page)["Gap"])["mean over nodes"][-1][1] == pytest.approx(gap, abs=0.01)


@pytest.mark.parametrize("driver", ["simulate", "up"])
def test_a_run_with_no_faults_loses_nothing(driver):
    fleet = {"steps": 2000, "graph": {"kind": "ring"}, "defaults": HIGHWAY, "nodes": 3}
    command(driver, write_topology(fleet), "--out=run")
    page = page_of("run")
    assert answers(page)[ATTENTION] == ("good", ["Nothing."])
    assert set(links(page).values()) == {"no loss"} and not outages(page)
    assert tiles(page)["messages lost"] == "0.0%"


def test_a_fleet_that_cannot_learn_is_told_so():
    page = simulated(RING, seconds=5, defaults=RING["defaults"] | {"actor": {"step": 0}})
    tone, (words, *_) = answers(page)[LEARNT]
    assert tone == "bad" and words.startswith("No.")


def test_a_link_that_loses_everything_is_down():
    page = simulated(RING, faults={"links": [{"from": 1, "to": 2, "loss": 1}]})
    assert {k: kind for k, kind in links(page).items() if kind != "no loss"} == {("1", "2"): "down"}
    assert answers(page)[ATTENTION] == ("bad", ["1 link down at the end: 1 → 2."])
    assert outages(page) == {"1 → 2": pytest.approx([0, 30], abs=1)}


def test_a_partition_that_never_heals_is_said_first():
    page = simulated(RING, faults={"partitions": [{"nodes": [1, 2], "at": 8}]})
    first = answers(page)[ATTENTION][1][0]
    assert "ended split into 2 parts" in first and first.endswith("nodes 1, 2.")
    down = {pair for pair, kind in links(page).items() if kind == "down"}
    assert down == {("1", "6"), ("6", "1"), ("2", "3"), ("3", "2")}
    assert list(outages(page).values()) == [pytest.approx([8, 30], abs=0.5)] * 4


def test_a_partition_that_heals_is_placed_on_the_links_that_it_cut():
    page = simulated(FAULTY)
    cut = outages(page)
    assert len(cut) == 4 and all("<script>" in link for link in cut)
    assert list(cut.values()) == [pytest.approx([5, 20], abs=1.1)] * 4
    assert "down" not in links(page).values()
    assert answers(page)[ATTENTION][1][0].startswith("4 links down for a time")


def test_nodes_that_were_never_meant_to_agree_are_not_split():
    page = simulated(RING, seconds=3, graph={"edges": [[1, 2], [3, 4], [5, 6]], "isolated": True})
    assert answers(page)[ATTENTION][0] == "good"


def test_crashes_are_named_and_placed_and_the_mean_is_the_headlines():
    page = simulated(RING, faults={"crashes": [{"node": 2, "at": 1}, {"node": 3, "at": 2}]})
    first, second = answers(page)[ATTENTION][1]
    assert first.startswith("Node 2 crashed at 1 s") and second.startswith("Node 3 crashed at 2 s")
    gap = figures(page)["Gap"]
    assert f"{lines(gap)['mean over nodes'][-1][1]:.2f}%" == tiles(page)["mean gap to the optimum"]
    marks = {mark["label"]: mark["at"][0] for mark in gap["marks"]}
    assert marks == pytest.approx({"node 2 crashed": 100, "node 3 crashed": 200}, abs=30)
    for link in "1 → 2", "2 → 1":
        assert outages(page)[link] == pytest.approx([1, 30], abs=0.3)
    assert sum(kind == "down" for kind in links(page).values()) == 6


def test_the_one_node_in_a_hundred_that_is_far_from_its_optimum_is_named_first():
    nodes = {str(k): {} for k in range(1, 101)} | {"57": {"env": {"exit_reward": 30}}}
    page = simulated({"steps": 1000, "graph": {"kind": "random"}, "defaults": HIGHWAY}, nodes=nodes)
    gap = read_json("run/result.json")["nodes"]["57"]["gap"]
    assert answers(page)[ATTENTION][1][0].startswith(f"Node 57 is {gap:,.0f}% from its optimum")
    assert page.partition("<h2>Nodes</h2>")[2].partition("<td>")[2].startswith("57<")


def test_an_open_fleets_links_are_drawn():
    page = simulated(RING, seconds=5, graph={"kind": "open"})
    assert {sender for sender, _ in links(page)} == set("123456")
    assert answers(page)[ATTENTION][0] == "good"


def test_a_plant_beside_its_baseline():
    shutil.copy(TOPOLOGIES / "houses/heating.py", ".")
    house = {"env": {"kind": "python", "class": "heating:House"}, "baseline": "heating:thermostat"}
    fleet = write_topology({"steps": 1500, "nodes": {"home": house}})
    command("simulate", fleet, "--out=run")
    page, result = page_of("run"), read_json("run/result.json")["nodes"]["home"]
    drawn = figures(page)
    assert float(tiles(page)["reward per step"]) == pytest.approx(result["return"], rel=1e-3)
    assert lines(drawn["Reward per step"])["baseline"][0][1] == result["baseline_return"]
    assert lines(drawn["Take-overs"])["unfamiliar"][-1][1] == result["takeovers"]["unfamiliar"] > 0
    tone, (_, advice) = answers(page)[BETTER]
    assert tone == "plain" and "dacnode evaluate" in advice

    assert drawn["Policy"]["x"]["label"].startswith("indoor (usually")
    off = lines(drawn["Policy"])["off"]
    assert off[0][1] < 50 < off[-1][1]  # as the thermostat does

    words = "evaluate", fleet, "--policy=run", "--steps=500", "--report"
    score = json.loads(command(*words, "--json").stdout)["nodes"]["home"]
    page = Path("run/report.html").read_text()
    own, baseline = figures(page)["Evaluation"]["bars"]
    assert [own[k] for k in ("low", "mean", "high")] == [score[k] for k in ("low", "mean", "high")]
    assert score["lead"][0] <= own["mean"] - baseline["mean"] <= score["lead"][1]
    assert "same seeds" in answers(page)[BETTER][1][1]
    Path("run/node-home/policy.json").write_text(json.dumps(read_json("run/node-home/policy.json")))
    assert "have changed since their evaluation" in page_of("run")
    assert "needs a run" in command(*words, "--policy=run/node-home", status=2).stderr


@pytest.mark.parametrize(("baseline", "tone"), [("first", "good"), ("second", "plain")])
def test_an_evaluation_says_whether_the_lead_is_real(baseline, tone):
    Path("rules.py").write_text("first = lambda seen: 0\nsecond = lambda seen: 1\n")
    env = {"kind": "table", "transitions": [[0, 0, 1, 1, 1], [0, 1, 1, 1, 3]], "terminal": [1]}
    fleet = write_topology({"steps": 500, "nodes": {1: {"env": env | {"start": 0}}}})
    command("simulate", fleet, "--out=run")
    command(
        "evaluate", fleet, "--policy=run", f"--set=nodes.1.baseline=rules:{baseline}", "--report"
    )
    found, (words, _) = answers(page_of("run"))[BETTER]
    assert found == tone and ("2 more (200.0%)" in words) == (tone == "good")


def test_a_run_that_is_still_going_and_then_its_versions():
    fleet = write_topology({"defaults": HIGHWAY | {"rate": 2000}, "nodes": 1})
    with background("--id", "1", "--config", fleet, "--out", "run") as daemon:
        eventually(lambda: len(read_lines("run/node-1/history.jsonl")) > 3)
        page = page_of("run")
        daemon.terminate()
        daemon.wait()
    assert "still going" in page
    assert {"Learning", "Policy"} <= figures(page).keys()
    command("policy", "pin", "run")
    assert "<td>pinned</td>" in page_of("run").partition("Policy versions")[2]


def test_a_torn_last_line_and_missing_files_are_no_obstacle():
    dacnode.simulate(
        {"steps": 500, "graph": {"kind": "ring"}, "defaults": HIGHWAY, "nodes": 3}, out="run"
    )
    shutil.rmtree("run/node-3")
    for name in (
        "result.json",
        "node-1/result.json",
        *(f"node-2/{each}" for each in ("history.jsonl", "node.log", "result.json", "policy.json")),
    ):
        Path("run", name).unlink()
    with Path("run/node-1/history.jsonl").open("a") as file:
        file.write('{"time": 3, "sta')
    page = page_of("run")
    assert "node 3: absent" in page and "node 2: starting" in page
    Path("run/node-1/history.jsonl").unlink()
    assert "Network" in figures(page_of("run"))


def test_a_task_whose_file_is_gone_keeps_its_final_values():
    Path("task.csv").write_text(
        "state,action,next_state,probability,reward\n0,0,1,1,1\n0,1,1,1,2\n"
    )
    env = {"kind": "table", "file": "task.csv", "start": 0, "terminal": [1]}
    result = dacnode.simulate({"steps": 500, "defaults": {"env": env}, "nodes": 1}, out="run")
    assert "Learning" in figures(page_of("run"))
    Path("task.csv").unlink()
    page = page_of("run")
    assert "could not be rebuilt" in page and f"{result.gap:.2f}%" in page
    assert "Learning" not in figures(page) and "Return" in figures(page)


def test_a_policy_on_readings_is_drawn_against_them():
    fleet = {
        "steps": 300,
        "defaults": {"env": {"kind": "gymnasium", "id": "Pendulum-v1"}},
        "nodes": 1,
    }
    drawn = figures(simulated(fleet))
    assert drawn.keys() == {"Return", "TD error", "Policy"}
    policy = dacnode.Policy.load("run/node-1")
    for reading, torque in lines(drawn["Policy"])["action 0"]:
        seen = [reading, *policy.stored.network.centres[1:]]
        assert policy.act(seen, greedy=True)[0] == pytest.approx(torque, abs=1e-3)


def test_a_traffic_run_of_the_first_release_shows_delays_and_named_weights():
    dacnode.simulate({"steps": 100, "defaults": HIGHWAY, "nodes": 1}, out="run")
    space = {"actions": 3, "features": ["queue", "wait"]}
    for name, changes in {
        "node-1/settings.json": {"space": space, "settings": {"env": {"kind": "mqtt"}}},
        "node-1/policy.json": {"space": space, "shared": [1.5, -0.25]},
        "result.json": {"nodes": {}, "delay": {"learned": 16.72, "fixed": 48.1}},
    }.items():
        Path("run", name).write_text(json.dumps(read_json(f"run/{name}") | changes))
    page = page_of("run")
    drawn = figures(page)
    assert tiles(page)["delay per vehicle"] == "16.7 s"
    assert [(k["label"], k["mean"]) for k in drawn["Delay"]["bars"]] == [
        ("learned", 16.72),
        ("fixed", 48.1),
    ]
    assert drawn["Policy"]["columns"] == ["queue", "wait"]
    assert [text for *_, text in drawn["Policy"]["cells"][0]] == ["1.50", "-0.25"]


def test_runs_that_differ_in_their_seed_alone_make_one_band():
    for step in 0.01, 0.3:
        for seed, faults in enumerate([{}, {"loss": 0}, {"loss": 0.0}]):
            fleet = {"steps": 400, "defaults": HIGHWAY | {"actor": {"step": step}}, "nodes": 1}
            dacnode.simulate(fleet | {"faults": faults}, seed=seed, out=f"runs/{step}-{seed}")
    page = page_of("runs")
    learning = figures(page)["Learning"]
    assert lines(learning).keys() == {"1: actor.step=0.01", "2: actor.step=0.3", "optimum"}
    assert sum("band" in line for line in learning["lines"]) == 2
    mean = sum(read_json(f"runs/0.3-{seed}/result.json")["gap"] for seed in range(3)) / 3
    tone, (best, margin) = answers(page)["Which is best?"]
    assert best == f"Group 2: actor.step=0.3 has the best mean gap, {mean:.4g}%."
    assert tone == "good" and margin.endswith("The margin is real.")
    assert command("report", "runs/0.3-0", "runs/0.01-0").stdout == "report: comparison.html\n"
    assert "One seed cannot tell" in Path("comparison.html").read_text()


def test_metrics_load_in_pandas():
    result = dacnode.simulate(FAULTY, out="run")
    nodes = pd.DataFrame(read_metrics("run")).groupby("node")
    for name, last in nodes.last().iterrows():
        assert last["steps"] == result.nodes[name]["steps"]
        assert last["value"] == pytest.approx(result.nodes[name]["value"], rel=1e-4)
    assert nodes.first()["gap"].tolist() == pytest.approx([41.7] * 3, abs=0.1)  # a uniform policy
    assert len(pd.DataFrame(read_metrics("run", "links")).groupby(["from", "to"])) == 6
    assert "split" in set(pd.DataFrame(read_metrics("run", "events"))["event"])


def test_bad_input_is_named():
    assert "nowhere is not a folder" in command("report", "nowhere", status=2).stderr
    with pytest.raises(InputError, match="holds no run"):
        write_report(".")
    dacnode.simulate({"steps": 200, "defaults": HIGHWAY, "nodes": 1}, out="run")
    with pytest.raises(InputError, match=r"must end in \.html"):
        write_report("run", out="run/result.json")
    history = Path("run/node-1/history.jsonl")
    history.write_text(history.read_text().replace("\n", "\n[]\n", 1))
    with pytest.raises(InputError, match=r"history\.jsonl:2: "):
        write_report("run")
    settings = Path("run/node-1/settings.json")
    settings.write_text(json.dumps(read_json(settings) | {"version": 2}))
    with pytest.raises(InputError, match=r"settings\.json .*version"):
        write_report("run")
