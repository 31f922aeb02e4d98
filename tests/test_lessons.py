"""The form of the lessons, read from the notebooks without running them."""

import ast
import re

from notebooks import NOTEBOOKS, code_cells, each, is_exported, is_hidden, name, named, python_blocks, read

ALGORITHM = named("03_", "04_", "05_", *(f"07_beyond/0{number}_" for number in range(1, 6)))
EVALUATION = named(*(f"06_evaluation/0{number}_" for number in range(1, 8)))
LESSONS = named("tour", "01_", "02_") + ALGORITHM + EVALUATION
LONGEST_CELL = 35  # lines


def prose(path):
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def is_picture(output):
    forms = output.get("data", {})
    return any(kind.startswith("image/") for kind in forms) or re.search(
        "<img|<svg", forms.get("text/html", "")
    )


def exported_imports(path):
    """The full name of everything that a notebook's exported cells import."""
    for cell in filter(is_exported, code_cells(read(path))):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_page_has_a_title_and_shows_all_that_it_exports():
    untitled = [name(path) for path in NOTEBOOKS if not read(path).cells[0].source.startswith("# ")]
    exported = [(path, cell) for path in NOTEBOOKS for cell in code_cells(read(path)) if is_exported(cell)]
    assert untitled == []
    assert [name(path) for path, cell in exported if is_hidden(cell)] == []


@each(LESSONS)
def test_cells_are_short(path):
    pieces = [cell.source for cell in code_cells(read(path))] + python_blocks(prose(path))
    shown = [[line for line in piece.splitlines() if not line.startswith("#|")] for piece in pieces]
    assert [lines[0] for lines in shown if len(lines) > LONGEST_CELL] == []


@each(LESSONS)
def test_there_is_a_picture(path):
    assert any(is_picture(output) for cell in code_cells(read(path)) for output in cell.outputs)


@each(LESSONS)
def test_further_reading_gives_a_dated_reference(path):
    _, _, reading = prose(path).partition("## Further reading\n")
    assert re.search(r"\(\d{4}[a-z]?\)", reading)


@each(LESSONS)
def test_every_solution_has_code_that_asserts(path):
    solutions = re.findall(r"<summary>(Solution.*?)</summary>(.*?)</details>", prose(path), re.S)
    assert solutions or name(path) == "tour"
    assert [title for title, text in solutions if "assert " not in "".join(python_blocks(text))] == []


@each(ALGORITHM)
def test_the_algorithm_imports_no_engine(path):
    # The chapters are given their input: documents, markables, and which markable is which mention of a key.
    given = ("document.model", "pipeline.markables", "document.align")
    allowed = tuple(f"rankedcoref.{module}." for module in ("textbook", *given))
    ours = [imported for imported in exported_imports(path) if imported.split(".")[0] == "rankedcoref"]
    assert [imported for imported in ours if not imported.startswith(allowed)] == []
