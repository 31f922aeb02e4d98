"""Results, pictures and explorers in JupyterLab itself: one server, one kernel, and Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from base64 import b64decode
from contextlib import contextmanager
from html import unescape
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from conftest import need
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect, sync_playwright
from test_browser import FLAGS
from test_page import FAULTS, contrast

import rankedcoref
from rankedcoref.course.examples import STORY, practice
from rankedcoref.course.explorers import explore_constraints, explore_steps
from rankedcoref.display.graphs import Figure

LONG = " ".join(" ".join(key.text for key in practice("train")).split()[:275])
AWKWARD = "Paula <b>&amp;</b> paid $4 for the <img src=x> key and $9 for the case, and she kept it."
PATIENCE = 90_000  # milliseconds, for a kernel that is loading its models
SETUP = """
import rankedcoref
from rankedcoref.course.examples import STORY
from rankedcoref.course.explorers import explore_constraints, explore_steps
from rankedcoref.display.graphs import draw_edges
draw_edges({(1, 2): 0.5})
"""


@contextmanager
def server(folder):
    """The address of a JupyterLab that keeps its settings, and its list of trusted notebooks, in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"""--port={port} --ip=127.0.0.1 --no-browser --allow-root --IdentityProvider.token=try
        --expose-app-in-browser --LabApp.news_url= --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate""".split()
    homes = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES"]
    environment = os.environ | {f"{home}_DIR": str(folder / home) for home in homes}
    command = [sys.executable, "-m", "jupyterlab", *options]
    process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    try:
        for _ in range(120):
            try:
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api", timeout=5).close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


class Lab:
    """A tab of JupyterLab. It runs code in the one cell of live.ipynb, or opens a stranger's notebook."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.output = page.locator(".jp-NotebookPanel:visible .jp-OutputArea-output:visible")

    def command(self, name, **arguments):
        self.page.evaluate("async c => { await jupyterapp.commands.execute(...c) }", [name, arguments])

    def cell(self, script, argument=None):
        return self.page.evaluate(
            f"x => jupyterapp.shell.currentWidget.model.cells.get(0).{script}", argument
        )

    def write(self, name, outputs=()):
        cell = nbformat.v4.new_code_cell("pass", outputs=list(outputs))
        kernel = {"kernelspec": {"name": "python3", "display_name": "python3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), self.folder / name)

    def open(self, name, **arguments):
        self.command("docmanager:open", path=name, **arguments)
        self.page.wait_for_function("name => jupyterapp.shell.currentWidget?.context?.path == name", arg=name)

    def run(self, code):
        self.open("live.ipynb")
        self.cell("sharedModel.setSource(x)", code)
        self.command("notebook:run-cell")
        self.output.first.wait_for()
        return self.output

    def stored(self, shown):
        """Show an object as a fresh clone does: stored, never run here, and so not trusted."""
        self.open("live.ipynb")
        self.command("notebook:clear-all-cell-outputs")  # their style sheets would apply to every notebook
        data, _ = DisplayFormatter().format(shown)
        data = {kind: value for kind, value in data.items() if "widget" not in kind}
        name = f"stored{len(list(self.folder.glob('*.ipynb')))}.ipynb"
        self.write(name, [nbformat.v4.new_output("display_data", data)])
        self.open(name, kernelPreference={"shouldStart": False, "canStart": False})
        self.output.wait_for()
        assert self.cell("trusted") is False
        return self.output

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    need(shutil.which("chromium"), "Install Chromium, and put `chromium` on PATH.")
    folder = tmp_path_factory.mktemp("jupyterlab")
    with server(folder) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1100, "height": 2400})
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.set_default_timeout(PATIENCE)
        lab = Lab(page, folder)
        lab.write("live.ipynb")
        page.goto(f"{address}/lab/tree/live.ipynb?token=try")
        page.get_by_text("| Idle").wait_for()
        lab.run(SETUP).locator("img").wait_for()
        lab.first_outputs = [output["output_type"] for output in lab.cell("outputs.toJSON()")]
        page.set_default_timeout(20_000)
        expect.set_options(timeout=20_000)
        yield lab
        expect.set_options(timeout=None)


@pytest.fixture(scope="module", params=["Light", "Dark"])
def themed(lab, request):
    lab.theme(request.param)
    return lab


def pictures(output):
    """Each visible picture's labels, and the height in pixels of the smallest."""
    found = []
    for image in output.locator("img:visible").all():
        svg = b64decode(image.get_attribute("src").partition(",")[2]).decode()
        scale = image.bounding_box()["width"] / float(re.search(r'viewBox="\S+ \S+ (\S+)', svg)[1])
        sizes, labels = zip(*re.findall(r'<text[^>]* font-size="([\d.]+)"[^>]*>([^<]*)', svg), strict=True)
        found.append(([unescape(label).strip() for label in labels], scale * min(map(float, sizes))))
    return found


def test_the_first_drawing_in_a_kernel_prints_no_warning(lab):
    assert lab.first_outputs == ["execute_result"]


@pytest.mark.parametrize("text", ["Nora said she won.", LONG], ids=["one line", "long"])
def test_a_result_is_read_by_mouse_and_keyboard_in_either_theme(themed, text):
    output = themed.run(f"rankedcoref.resolve({text!r}, 'thesis')")
    output.get_by_role("option").first.click()
    heading = output.get_by_role("status").locator("b")
    expect(heading).to_contain_text("· 1 of")
    output.locator(".rc-current").click()
    themed.page.keyboard.press("ArrowRight")
    expect(heading).to_contain_text("· 2 of")
    themed.page.keyboard.press("ArrowUp")  # which JupyterLab would take as a move to another cell
    expect(heading).not_to_contain_text("· 2 of")
    assert themed.page.evaluate(FAULTS) == []
    for part in (heading, output.locator(".rc-name").first, output.locator(".rc-text p").first):
        assert contrast(part) >= 4.5


def test_a_search_for_an_entity_sets_off_no_shortcut(lab):
    output = lab.run(f"rankedcoref.resolve({LONG!r})")
    output.get_by_role("searchbox").click()
    lab.page.keyboard.type("amy")  # a adds a cell, and m and y change its kind
    expect(output.get_by_role("option")).to_have_count(1)
    kinds = lab.page.evaluate("[...jupyterapp.shell.currentWidget.model.cells].map(cell => cell.type)")
    assert kinds == ["code"]


def test_a_reason_is_whole_inside_a_widget_where_no_script_runs(lab):
    output = lab.run("explore_constraints(STORY)")
    mention = output.locator(".m").last
    mention.click()
    assert mention.get_attribute("title")[:20] in mention.evaluate(
        "e => getComputedStyle(e, '::after').content"
    )
    hidden = "e => [e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth]"
    assert output.evaluate(hidden) == [0, 0]


def test_an_untrusted_result_keeps_its_highlights_numbers_lines_and_reasons(lab):
    output = lab.stored(rankedcoref.resolve("Nora won.\nThen she left.", "thesis"))
    she = output.get_by_text("she", exact=True)
    assert "Nora" in she.get_attribute("title")
    expect(she).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(she.locator("q")).to_have_css("quotes", '"" "1"')
    assert output.inner_text().split("\n")[:2] == ["Nora won.", "Then she left."]
    expect(output.locator("li")).to_contain_text("Nora person ×2")


def test_an_untrusted_step_explorer_shows_one_step_with_its_picture(lab):
    output = lab.stored(explore_steps(STORY))
    words = output.inner_text()
    assert re.findall(r"Link \d+ of", words) == ["Link 5 of"] and "Cut as the weakest link" in words
    assert (
        "Legend" in words and "Run this cell" in words and "Next" not in words and "arrow keys" not in words
    )
    [(labels, smallest)] = pictures(output)
    assert "CUT" in labels and smallest >= 12
    expect(output.locator("input:visible")).to_have_count(0)


def test_an_untrusted_constraint_explorer_shows_its_picture(lab):
    output = lab.stored(explore_constraints(STORY))
    [(labels, smallest)] = pictures(output)
    assert "speaker 999" in labels and smallest >= 12 and "speaker 999" not in output.inner_text()


def test_rules_can_be_switched_and_the_text_changed(lab):
    output = lab.run("explore_constraints(STORY)")
    expect(output.get_by_alt_text("speaker 999")).to_be_visible()
    expect(output).to_contain_text("“gender” (−999 a pair) objects to Nora Quill #0 with her brother #2")
    output.get_by_label("speaker", exact=True).uncheck()
    expect(output.get_by_alt_text("speaker 999")).to_have_count(0)
    output.locator("textarea").fill("Several people came. They sang.")
    expect(output).to_contain_text("Removed by cannot-link-to-anything: Several people")
    expect(output.locator(".m")).to_have_count(0)
    output.get_by_label("cannot-link-to-anything").uncheck()
    expect(output.locator(".m")).to_have_count(2)


def test_no_name_or_score_of_a_rule_is_cut_off(lab):
    name = "a rule of my own, whose name is a good deal longer than any of the thesis's"
    rule = f"rankedcoref.Constraint({name!r}, -0.125, lambda a, b: False)"
    output = lab.run(f"explore_constraints(STORY, system=rankedcoref.system('thesis').adding({rule}))")
    expect(output.get_by_label(name)).to_be_visible()
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"
    assert output.locator("label:visible, .widget-readout, .widget-hbox").evaluate_all(clipped) == []


def test_labels_keep_their_size_on_a_long_text(lab):
    output = lab.run(f"explore_constraints({LONG!r})")
    output.locator("img").wait_for()
    [(one_chain, smallest)] = pictures(output)
    assert smallest >= 12
    output.locator("select").select_option(label="every chain")
    expect(output).to_contain_text("Every link")
    [(every_chain, smallest)] = pictures(output)
    assert smallest >= 12 and len(every_chain) > len(one_chain)
    assert output.locator(".rc-figure").evaluate("e => (e.scrollLeft = 50, e.scrollLeft)") == 50
    assert (
        output.get_by_text("Legend.").locator("..").bounding_box()["width"] <= output.bounding_box()["width"]
    )


def test_the_slider_moves_through_the_steps(lab):
    output = lab.run("explore_steps(STORY)")
    expect(output).to_contain_text("Cut as the weakest link")
    output.locator(".noUi-handle").press("Home")
    expect(output).to_contain_text("Link 1 of")


@pytest.mark.parametrize("explorer", [explore_constraints, explore_steps])
def test_users_text_stays_text(lab, explorer):
    for show in (lambda: lab.run(f"{explorer.__name__}({AWKWARD!r})"), lambda: lab.stored(explorer(AWKWARD))):
        output = show()
        expect(output).to_contain_text("&amp;")
        expect(output).to_contain_text("paid $4 for")
        expect(output.locator("mjx-container, img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("live", [True, False], ids=["live", "stored"])
@pytest.mark.parametrize("explorer", [explore_constraints, explore_steps])
def test_pictures_highlights_and_legends_stand_out_in_either_theme(themed, explorer, live):
    output = themed.run(f"{explorer.__name__}(STORY)") if live else themed.stored(explorer(STORY))
    legend = output.locator("p:visible", has_text="Legend.")
    expect(legend).to_have_css("background-color", "rgb(255, 255, 255)")  # its lines are those of the picture
    highlights = output.locator("mark:visible, span:has(> sub)").all()
    assert highlights
    for element in [legend, output.locator("img:visible"), *highlights[:2]]:
        assert contrast(element) >= 4.5


def test_a_stored_picture_with_no_background_of_its_own_is_shown_on_white(themed):
    output = themed.stored(Figure("digraph { bgcolor=transparent; Nora -> her }", alt="A stored picture."))
    assert contrast(output.get_by_alt_text("A stored picture.")) >= 4.5
