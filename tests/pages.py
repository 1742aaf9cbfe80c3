"""Reading a report: its figures as data, and the page in a browser."""

import json
import re
import shutil
from contextlib import contextmanager
from html import unescape

import pytest

from dacnode import write_report

CLIPPED = """() => [...document.querySelectorAll("svg text")].filter((text) => {
    const own = text.getBoundingClientRect(), frame = text.closest("svg").getBoundingClientRect();
    return Math.max(own.height, text.getBBox().height) < 11
        || own.left < frame.left - 1 || own.right > frame.right + 1
        || own.top < frame.top - 1 || own.bottom > frame.bottom + 1;
}).map((text) => text.textContent).filter(Boolean)"""


def page_of(*folders):
    """Without its scripts."""
    return write_report(*folders).read_text().partition("</main>")[0]


def figures(page):
    """By title: the first in each card."""
    found = re.findall(
        r"<h2>([^<]*)</h2><p>[^<]*</p>(?:<div class=panels>)?<figure><script[^>]*>([^<]*)", page
    )
    return {title: json.loads(data) for title, data in found}


def lines(figure):
    return {line["label"]: line["points"] for line in figure["lines"]}


def answers(page):
    """By question: its tone, and its sentences."""
    found = re.findall(r"<div class=(\w+)><h2>([^<]*)</h2><ul><li>(.*?)</li></ul>", page)
    return {question: (tone, unescape(text).split("</li><li>")) for tone, question, text in found}


def tiles(page):
    return dict(re.findall(r"<dt>([^<]*)</dt><dd>([^<]*)</dd>", page))


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if (path := shutil.which("chromium")) is None:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def opened(browser, folder, width=1280, **options):
    """The report with no network. Nothing may go wrong in it, or be cut off."""
    size, faults = {"width": width, "height": 800}, []
    with browser.new_context(offline=True, viewport=size, **options) as context:
        page = context.new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on(
            "request", lambda request: request.url.startswith("http") and faults.append(request)
        )
        page.goto(write_report(folder).absolute().as_uri())
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.locator("figure svg").count() == page.locator("figure").count() > 0
        yield page
    assert faults == []


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))
