"""The built site, the HTML view and the live explorers, in Chromium."""

import shutil
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from conftest import ROOT, need
from playwright.sync_api import expect, sync_playwright

import rankedcoref

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page():
    need(shutil.which("chromium"), "Install Chromium, and put `chromium` on PATH.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.route(
            lambda url: not url.startswith(("file:", "http://127.0.0.1:")), lambda route: route.abort()
        )
        yield page


def test_a_result_page_keeps_text_as_text_and_gives_reasons_on_focus(page):
    text = "Paula paid $4 for the <script>x</script> key & $9 for the case, and she kept it."
    page.set_content(rankedcoref.resolve(text, "thesis").to_html())
    she = page.locator(".m", has_text="she")
    she.focus()
    assert "Paula" in she.evaluate("e => getComputedStyle(e, '::after').content")
    page.evaluate("document.querySelectorAll('sub').forEach(e => e.remove())")
    assert page.locator(".rc").inner_text() == text and page.locator("script").count() == 0


@pytest.mark.parametrize("width", [1280, 390])
def test_no_page_overflows_or_lacks_a_figure(page, width):
    pages = sorted((ROOT / "_docs").rglob("*.html"))
    need(pages, "Build the site first with `make docs`.")
    page.set_viewport_size({"width": width, "height": 800})
    faults = """() => [
        document.documentElement.scrollWidth > innerWidth + 1,
        [...document.images].some(image => !image.naturalWidth),
        [...document.querySelectorAll('.cell-output')].some(box => !box.offsetHeight),
    ]"""
    found = {}
    for path in pages:
        page.goto(path.as_uri())
        found[path.name] = page.evaluate(faults)
    assert {name: marks for name, marks in found.items() if any(marks)} == {}


def test_the_explorers_respond_in_jupyterlab(page, tmp_path):
    cells = [
        "from rankedcoref.course.explorers import *\nexplore_constraints('\"I am late,\" said Owen.')",
        "from rankedcoref.course.examples import STORY\nexplore_steps(STORY)",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "python3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel),
        tmp_path / "try.ipynb",
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--IdentityProvider.token=try",
        "--expose-app-in-browser",
    ]
    offline = [
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        f"--LabApp.workspaces_dir={tmp_path}",
    ]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, *offline], cwd=tmp_path, stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(120):
            try:
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api", timeout=5)
                break
            except OSError:
                time.sleep(0.5)
        expect.set_options(timeout=90_000)
        page.set_viewport_size({"width": 1280, "height": 1800})
        page.goto(f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token=try")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        constraints, steps = page.locator(".widget-html").nth(0), page.locator(".widget-html").nth(1)
        expect(constraints).to_contain_text("speaker 999")
        page.get_by_label("speaker", exact=True).uncheck()
        expect(constraints).not_to_contain_text("speaker 999")
        page.locator(".widget-textarea textarea").fill("Nora said she won.")
        expect(constraints).to_contain_text("Nora")
        expect(steps).to_contain_text("Cut as the weakest link")
        page.locator(".noUi-handle").last.press("Home")
        expect(steps).to_contain_text("Link 1 of")
        page.screenshot(path=tmp_path / "explorers.png")
    finally:
        server.terminate()
        server.wait()
