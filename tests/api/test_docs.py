"""The manual's own commands and code, run as a reader would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import api_reference
import dacnode
from dacnode.topology import planner
from pages import answers, page_of
from support import ROOT, TOPOLOGIES, read_json

DOCS = ROOT / "docs"
PAGES = [*ROOT.glob("*.md"), *DOCS.glob("*.md")]


def blocks(page):
    """Each one's language and text. A `console` block installs, or runs until it is stopped."""
    return re.findall(r"^```(sh|python|yaml)\n(.*?)^```", (DOCS / page).read_text(), re.S | re.M)


def shell(script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def follow(page, skipping=()):
    """A block that begins with a file's name is saved. The others are run, in order."""
    names = {}
    for language, text in blocks(page):
        if file := re.match(r"# (\S+\.\w+)\n", text):
            Path(file[1]).write_text(text)
        elif language == "python":
            exec(text, names)
        elif language == "sh" and not any(word in text for word in skipping):
            shell(text)
    return names


def test_the_tutorial_ends_with_the_readers_class_beating_its_thermostat():
    policy = follow("tutorial.md")["policy"]
    assert read_json("highway/result.json")["gap"] < 5
    for score in read_json("stores/evaluation.json")["nodes"].values():
        assert score["lead"][0] > 0.4 * abs(score["baseline"])
    assert answers(page_of("stores"))["Is it better than its baseline?"][0] == "good"
    assert policy.act([4.5, 0.1, 5], greedy=True) == 1
    assert policy.act([4.5, 0.3, 13], greedy=True) == 0


def test_the_guide_to_python():
    shutil.copytree(TOPOLOGIES, "topologies")
    names = follow("python.md", skipping=["dacnode sweep"])
    assert names["result"].gap < 5 and read_json("runs/pole/node-pole/result.json")["steps"] == 5000


def test_the_guide_to_reports():
    shutil.copytree(TOPOLOGIES, "topologies")
    names = follow("reports.md", skipping=["runs/first", "houses.yaml"])
    assert names["metrics"]["run"].nunique() == 6 and Path("runs/critic/report.html").exists()


def test_the_example_of_a_task_kind_is_learnt(monkeypatch):
    names = follow("extending.md")
    task = names["machine_task"](names["Machine"]())
    monkeypatch.setattr(planner, "build_task", lambda *_: task)
    table = dacnode.simulate({"steps": 20_000, "nodes": {1: {"env": {"kind": "highway"}}}}).table(1)
    assert table[0, names["WORK"]] > 0.9 and table[2, names["REPAIR"]] > 0.9


def test_the_api_reference_is_current_and_whole():
    page = api_reference.page()
    assert (DOCS / "api.md").read_text() == page, "run: python tools/api_reference.py"
    assert all(f"## {name}\n" in page for name in dacnode.__all__)
    assert api_reference.UNDOCUMENTED not in page


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{target}#{anchor}"
