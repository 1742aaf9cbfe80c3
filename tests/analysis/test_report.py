import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import dacnode
from dacnode.analysis.metrics import read_metrics
from dacnode.analysis.report.write import write_report
from dacnode.errors import InputError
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


def page_of(*folders):
    return write_report(*folders).read_text()


def figures(page):
    """By title. Each is well-formed XML, as a saved one must be."""
    found = re.findall(r"<h2>([^<]*)</h2><p>[^<]*</p><div class=body>(<svg.*?</svg>)", page)
    return {title: ElementTree.fromstring(markup) for title, markup in found}


def words(figure):
    return [each.text for each in figure.iter("{http://www.w3.org/2000/svg}text")]


def lines(figure):
    """By label: the pixels of each line."""
    return {
        each[0].text: [tuple(map(float, pair.split(","))) for pair in each.get("points").split()]
        for each in figure.iter("{http://www.w3.org/2000/svg}polyline")
    }


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, path):
    """The page with no network, and a list that collects whatever goes wrong in it."""
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))
    page.goto(path.absolute().as_uri())
    return page, faults


CLIPPED = """() => [...document.querySelectorAll("svg text")].filter((text) => {
    const own = text.getBoundingClientRect(), frame = text.closest("svg").getBoundingClientRect();
    return own.height < 9 || own.left < frame.left - 1 || own.right > frame.right + 1
        || own.top < frame.top - 1 || own.bottom > frame.bottom + 1;
}).filter((text) => text.textContent).map((text) => text.textContent)"""


def test_in_a_browser_names_stay_text_and_figures_export(browser):
    dacnode.simulate(FAULTY, out="run")
    page, faults = opened(browser, write_report("run"))
    assert page.locator("script").count() == 1
    assert page.locator("img").count() == 0
    nodes = page.locator("section", has=page.get_by_role("heading", name="Nodes"))
    assert nodes.locator("td:first-child").all_inner_texts() == ODD_NAMES
    assert page.evaluate(CLIPPED) == []
    saved = {}
    for kind in "SVG", "PNG":
        with page.expect_download() as download:
            page.locator("section", has_text="6 links").get_by_role("button", name=kind).click()
        saved[kind] = Path(download.value.path()).read_bytes()
    assert "<script>" in words(ElementTree.fromstring(saved["SVG"]))
    assert saved["PNG"].startswith(b"\x89PNG") and len(saved["PNG"]) > 10_000
    assert faults == []


def test_in_a_browser_200_nodes_fit(browser):
    dacnode.simulate(TOPOLOGIES / "hundred.yaml", {"nodes": 200, "steps": 200}, out="run")
    page, faults = opened(browser, write_report("run"))
    assert page.locator("svg[aria-label='the graph'] circle").count() == 200
    assert page.evaluate(CLIPPED) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.documentElement.scrollHeight") < 4000
    assert faults == []


def test_simulate_names_a_report_that_follows_from_the_seed_alone():
    for out in "first", "second":
        said = command("simulate", TOPOLOGIES / "experiment-2.yaml", "--out", out).stdout
        assert said.endswith(f"report: {out}/report.html\n")
    page = Path("first/report.html").read_text()
    assert page == Path("second/report.html").read_text()
    assert f"{read_json('first/result.json')['gap']:.2f}%" in page
    command("report", "first")
    assert Path("first/report.html").read_text() == page
    drawn = lines(figures(page)["Learning"])
    (start, top), (end, _) = drawn["optimum"]
    mean = drawn["mean over nodes"]
    assert (mean[0][0], mean[-1][0]) == (start, end)
    assert top < mean[-1][1] < top + 0.2 * (mean[0][1] - top)


def test_the_timeline_shows_a_partition_on_the_links_it_cut():
    dacnode.simulate(FAULTY, out="run")
    boxes = figures(page_of("run"))["Links and faults"].iter("{http://www.w3.org/2000/svg}rect")
    tipped = [(box[0].text, box) for box in boxes if len(box)]
    (cut,) = [box for tip, box in tipped if tip.endswith("cut off")]
    down = [(tip, box) for tip, box in tipped if box.get("fill") == "#cf3340"]
    assert len(down) == 4 and all("<script>" in tip for tip, _ in down)
    start, width = float(cut.get("x")), float(cut.get("width"))
    for _, box in down:  # after the timeout, a third of the way in
        assert float(box.get("x")) == pytest.approx(start + width / 3, abs=width / 8)


def test_a_run_that_is_still_going():
    fleet = write_topology({"defaults": HIGHWAY | {"rate": 2000}, "nodes": 1})
    with background("--id", "1", "--config", fleet, "--out", "run"):
        eventually(lambda: len(read_lines("run/node-1/history.jsonl")) > 3)
        page = page_of("run")
    assert "still going" in page
    assert {"Learning", "Policy"} <= figures(page).keys()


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


def test_a_task_with_vector_observations_shows_returns_and_weights():
    env = {"kind": "gymnasium", "id": "CartPole-v1"}
    fleet = {"steps": 300, "defaults": {"env": env}, "nodes": 1}
    dacnode.simulate(fleet, out="neural")
    assert figures(page_of("neural")).keys() == {"Network", "Return", "TD error"}
    dacnode.simulate(fleet, {"defaults.actor.features.kind": "tiles"}, out="run")
    assert figures(page_of("run")).keys() == {"Network", "Return", "TD error", "Policy"}


def test_a_traffic_run_shows_delays_and_named_weights():
    dacnode.simulate({"steps": 100, "defaults": HIGHWAY, "nodes": 1}, out="run")
    space = {"actions": 3, "features": ["queue", "wait"]}
    for name, changes in {
        "node-1/settings.json": {"space": space, "settings": {"env": {"kind": "mqtt"}}},
        "node-1/policy.json": {"space": space, "shared": [1.5, -0.25]},
        "result.json": {"nodes": {}, "delay": {"learned": 16.72, "fixed": 48.1}},
    }.items():
        Path("run", name).write_text(json.dumps(read_json(f"run/{name}") | changes))
    drawn = figures(page_of("run"))
    assert words(drawn["Delay"]) == ["learned", "16.7 s", "fixed", "48.1 s"]
    assert {"queue", "wait", "1.50", "-0.25"} <= set(words(drawn["Policy"]))


def test_runs_that_differ_in_their_seed_alone_make_one_band():
    for kind in "ring", "none":
        for seed in range(3):
            fleet = {"steps": 400, "graph": {"kind": kind}, "defaults": HIGHWAY, "nodes": 3}
            dacnode.simulate(fleet, seed=seed, out=f"runs/{kind}-{seed}")
    learning = figures(page_of("runs"))["Learning"]
    assert lines(learning).keys() == {"1: graph.kind=none", "2: graph.kind=ring", "optimum"}
    assert len(list(learning.iter("{http://www.w3.org/2000/svg}polygon"))) == 2
    assert command("report", "runs/ring-0", "runs/none-0").stdout == "report: comparison.html\n"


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
