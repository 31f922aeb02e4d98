"""The HTML view, in Chromium."""

import shutil
import subprocess
import sys

import pytest
from conftest import need
from playwright.sync_api import sync_playwright

import rankedcoref

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FLAGS += ["--disable-gpu"]  # emulating one is slower than doing without


@pytest.fixture
def page():
    need(shutil.which("chromium"), "Install Chromium, and put `chromium` on PATH.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.route(
            lambda url: not url.startswith(("file:", "http://127.0.0.1:")), lambda route: route.abort()
        )
        yield page


def test_a_result_page_keeps_text_as_text_and_gives_reasons(page):
    text = "Paula paid $4 for the <script>x</script> key & $9 for the case, and she kept it."
    page.set_content(rankedcoref.resolve(text, "thesis").to_html())
    page.get_by_text("she", exact=True).click()
    assert "Paula" in page.get_by_role("status").inner_text()
    assert page.locator(".rc-text").inner_text() == text and page.locator("script").count() == 1


def test_the_first_drawing_prints_no_warning():
    code = "from rankedcoref.display.graphs import draw_edges; draw_edges({(1, 2): 0.5}).svg()"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""
