"""Every lesson runs from a fresh kernel, and every lab's checks tell a solution from a blank."""

import re

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

NOTEBOOKS = [p for p in sorted((ROOT / "nbs").rglob("*.ipynb")) if ".ipynb_checkpoints" not in p.parts]
LABS = [path for path in NOTEBOOKS if path.parent.name == "labs"]


def executed(notebook, folder):
    return NotebookClient(notebook, timeout=300).execute(cwd=folder)


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p not in LABS], ids=lambda p: p.stem)
def test_lesson_runs_without_corpora(path, monkeypatch, tmp_path):
    monkeypatch.setenv("RANKEDCOREF_DATA", str(tmp_path))
    notebook = executed(nbformat.read(path, 4), path.parent)
    assert notebook.cells[0].source.startswith("# ")


@pytest.mark.parametrize("solved", [False, True])
@pytest.mark.parametrize("path", LABS, ids=lambda p: p.stem)
def test_lab_checks(path, solved, tmp_path):
    notebook = nbformat.read(path, 4)
    exercises = [cell for cell in notebook.cells if cell.source.startswith("# Exercise")]
    solutions = [
        re.search(r"```python\n(.*?)```", c.source, re.S)[1]
        for c in notebook.cells
        if c.source.startswith("<details>")
    ]
    for cell, solution in zip(exercises, solutions, strict=True):
        cell.source = solution if solved else cell.source
    shown = [
        o.get("data", {}).get("text/plain", "")
        for c in executed(notebook, tmp_path).cells
        for o in c.get("outputs", [])
    ]
    marks = [text[0] for text in shown if text.startswith(("✓", "✗", "○"))]
    assert len(exercises) >= 4 and marks == ["✓" if solved else "○"] * len(exercises), shown
    assert not any("#| export" in cell.source for cell in notebook.cells)


def test_every_module_has_a_notebook():
    declared = {
        name
        for path in NOTEBOOKS
        for name in re.findall(r"#\| default_exp ([\w.]+)", path.read_text("utf-8"))
    }
    package = ROOT / "rankedcoref"
    modules = {
        ".".join(p.relative_to(package).with_suffix("").parts)
        for p in package.rglob("*.py")
        if p.name[0] != "_"
    }
    assert modules == declared
    assert {p.name for p in (package / "data" / "labs").glob("*.ipynb")} == {p.name for p in LABS}
