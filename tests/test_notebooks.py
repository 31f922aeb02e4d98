"""Every notebook runs and shows what it stores, and the code that a page shows runs without the page."""

import importlib
import os
import re
import subprocess
import sys
from tempfile import TemporaryDirectory

from conftest import ROOT
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from notebooks import (
    NOTEBOOKS,
    code_cells,
    each,
    is_empty,
    is_exported,
    name,
    named,
    python_blocks,
    read,
    shown_code,
)

from rankedcoref.course._notebooks import lab_number
from rankedcoref.course._rerun import Rerun
from rankedcoref.course.labs import Lab, copy_labs
from tools.outputs import executed, own_sockets
from tools.staleness import stale_outputs

PACKAGE = ROOT / "rankedcoref"
LABS = named("labs/")
NEURAL = named("engine/neural/", "guides/using_neural")  # every other page must run without the extra
PAGES = [path for path in NOTEBOOKS if path not in LABS + named("engine/")]

# The first lines of every script: an example that names another machine fails before it can reach it.
OFFLINE = """
def stay_offline(event, details):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        address = details[1] if event == "socket.connect" else (details[0],)
        if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost", None):
            raise RuntimeError(f"The page's code asks for another host: {address[0]}")
__import__("sys").addaudithook(stay_offline)
"""


def needs_a_kernel(path):
    """Does it hold more than its module? If not, importing the module runs all of it."""
    cells = code_cells(read(path))
    return any(cell.outputs or not (is_exported(cell) or is_empty(cell.source)) for cell in cells)


@each([path for path in NOTEBOOKS if path not in LABS and needs_a_kernel(path)])
def test_stored_outputs_are_those_of_a_fresh_run(path, request):
    if path in NEURAL:
        request.getfixturevalue("encoder_folder")
    stale = stale_outputs(read(path), executed(path))
    assert not stale, "\n".join([f"Run `python tools/outputs.py nbs/{name(path)}.ipynb`.", *stale])


@each([path for path in PAGES if shown_code(read(path))])
def test_shown_code_and_solutions_run_as_a_script_without_checkout_or_corpora(path, tmp_path, request):
    if path in NEURAL:
        request.getfixturevalue("encoder_folder")
    script = tmp_path / "copied.py"
    script.write_text("\n\n".join([OFFLINE, *shown_code(read(path))]), "utf-8")
    settings = {"RANKEDCOREF_DATA": str(tmp_path / "no corpora"), "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, script],
        cwd=tmp_path,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr


CHECK = re.compile(r'lab\.check\("(\d\.\d+)"\)')


def exercises_of(path):
    return importlib.import_module(f"rankedcoref.course.checks.lab{path.name[0]}").EXERCISES


@each(LABS)
def test_a_blank_lab_runs_and_nothing_is_attempted(path, tmp_path):
    copy_labs(tmp_path, solutions=False)
    notebook = read(tmp_path / path.name)
    assert not any(cell.outputs or is_exported(cell) for cell in code_cells(notebook))
    assert code_cells(notebook)[-1].source.endswith("lab.summary()")
    notebook.cells.append(
        new_code_cell("assert set(lab.summary().status.filter(like='.')) == {'not attempted'}")
    )
    with TemporaryDirectory() as sockets:
        NotebookClient(notebook, timeout=300, config=own_sockets(sockets)).execute(cwd=tmp_path)
    checks = [(CHECK.fullmatch(cell.source), cell.outputs) for cell in code_cells(notebook)]
    marks = [(check[1], outputs[-1].data["text/plain"][0]) for check, outputs in checks if check]
    assert marks == [(exercise.number, "○") for exercise in exercises_of(path)]


@each(LABS[:5])
def test_the_summary_counts_as_the_core_what_the_lab_calls_so(path):
    cells = [cell.source for cell in read(path).cells]
    [end] = [n for n, source in enumerate(cells) if source.startswith("That completes the core.")]
    core = [check[1] for check in map(CHECK.fullmatch, cells[:end]) if check]
    summary = Lab(int(path.name[0]), {}).summary()
    assert summary.status["core"] == f"0 of {len(core)} solved"
    assert summary.possible["core"] == summary.possible[core].sum() < summary.possible["total"]
    assert not summary.title[core].str.contains("optional").any()


def solved_code(notebook):
    """A lab's code with each solution in its exercise's place, and each check made to raise if it fails."""
    solutions = [
        cell.source for cell in notebook.cells if cell.source.startswith("<details><summary>Solution")
    ]
    exercises = [cell for cell in code_cells(notebook) if cell.source.startswith("# Exercise")]
    for cell, solution in zip(exercises, solutions, strict=True):
        [cell.source] = python_blocks(solution)
    return [
        f"assert {cell.source}.passed, {cell.source}" if CHECK.fullmatch(cell.source) else cell.source
        for cell in code_cells(notebook)
    ]


@each(LABS)
def test_a_solved_lab_passes_each_check_and_gets_full_marks_from_the_grader(path):
    """One run serves for both: the grader reports any cell that raises."""
    notebook, exercises = read(path), exercises_of(path)
    code = [*solved_code(notebook), "assert lab.summary().points['total'] == 100"]
    run = Rerun(lab_number(notebook), [exercise.number for exercise in exercises], code, 300).run()
    assert run.faults == {}
    assert sum(exercise.points for exercise in exercises if run.feedback[exercise.number].passed) == 100, (
        run.feedback
    )


def test_every_lab_ships():
    assert {path.name for path in (PACKAGE / "data" / "labs").glob("*.ipynb")} == {path.name for path in LABS}


def test_every_module_has_one_notebook_and_imports():
    sources = [cell.source for path in NOTEBOOKS for cell in code_cells(read(path))]
    declared = re.findall(r"^#\| default_exp ([\w.]+)", "\n".join(sources), re.M)
    files = [path for path in PACKAGE.rglob("*.py") if path.stem not in ("__init__", "__main__", "_modidx")]
    modules = [".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in files]
    assert sorted(modules) == sorted(declared)
    for module in modules:
        if not module.startswith("neural._"):  # their notebooks run them, with the extra
            importlib.import_module(f"rankedcoref.{module}")
