"""Reports as a reader meets them, in Chromium."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import dacnode
from pages import CLIPPED, chromium, opened, section
from support import TOPOLOGIES

HIGHWAY = {"env": {"kind": "highway"}}
ODD_NAMES = ["<script>", "{a|b}", '"><img src=x onerror=alert(1)>', "</script>"]
RED = "#cf3340"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    folder = tmp_path_factory.mktemp("split") / "run"
    fleet = {"seconds": 20, "graph": {"kind": "complete"}, "nodes": ODD_NAMES}
    faults = {"partitions": [{"nodes": ODD_NAMES[:1], "at": 5}]}
    dacnode.simulate(fleet | {"defaults": HIGHWAY | {"rate": 100}, "faults": faults}, out=folder)
    return folder


def hover(card, across, down=0.6):
    """Returns the tip that shows at that share of its figure's width and height."""
    figure = card.locator("svg").first
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    card.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    return card.locator(".tip").inner_text()


def column(card, place=1):
    return card.locator(f"td:nth-child({place})").all_inner_texts()


def test_names_stay_text_dead_links_are_red_and_figures_export(browser, split):
    with opened(browser, split) as page:
        first_screen = page.locator("header")
        assert "ended split" in first_screen.inner_text()
        assert first_screen.bounding_box()["height"] < 500
        assert column(section(page, "Nodes")) == ODD_NAMES
        assert f"node {ODD_NAMES[2]}: " in hover(section(page, "Gap"), 0.5)
        assert page.locator("img").count() == 0
        network = section(page, "Network")
        assert network.locator(f"path[stroke='{RED}'][stroke-dasharray]").count() == 6
        saved = {}
        for kind in "SVG", "PNG":
            with page.expect_download() as download:
                network.get_by_role("button", name=kind).click()
            saved[kind] = Path(download.value.path()).read_bytes()
    assert {"<script>", "{a|b}", "down"} <= {*ElementTree.fromstring(saved["SVG"]).itertext()}
    assert saved["PNG"].startswith(b"\x89PNG") and len(saved["PNG"]) > 10_000


def test_it_follows_a_narrow_window_and_dark_mode(browser, split):
    with opened(browser, split) as page:
        page.set_viewport_size({"width": 390, "height": 800})
        page.emulate_media(color_scheme="dark")
        page.wait_for_selector("svg text[fill='#e4e9f0']")
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 20, 27)"


def test_200_nodes_fit_curves_show_values_and_tables_sort(browser):
    result = dacnode.simulate(TOPOLOGIES / "hundred.yaml", {"nodes": 200, "steps": 200}, out="run")
    with opened(browser, "run", 390) as page:
        optimum = sum(node["optimum"] for node in result.nodes.values()) / 200
        tip = hover(section(page, "Learning"), 0.2)
        assert "steps per node: 10\n" in tip and "mean and range: -1" in tip
        assert float(tip.partition("optimum: ")[2]) == pytest.approx(optimum, rel=0.02)
        nodes = section(page, "Nodes")
        for descending in True, False:
            nodes.get_by_role("button", name="return").click()
            returns = list(map(float, column(nodes, 6)))
            assert returns == sorted(returns, reverse=descending) and len(set(returns)) > 50
        nodes.get_by_role("button", name="node").click()
        assert column(nodes)[:2] == ["200", "199"]


def test_twelve_groups_have_twelve_colours(browser):
    for number in range(1, 13):
        node = HIGHWAY | {"actor": {"step": number / 100}}
        dacnode.simulate({"steps": 200, "defaults": node, "nodes": 1}, out=f"runs/{number}")
    with opened(browser, "runs", 390) as page:
        curves = section(page, "Gap").locator("path[stroke-width='2.2']").all()
        assert len({curve.get_attribute("stroke") for curve in curves}) == 12
