import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name

import pytest
from conftest import ROOT

from rankedcoref import InputError, resolve
from rankedcoref.course.labs import copy_labs
from tools.public_api import public_api


def test_public_names_are_the_committed_list():
    """Lines may be added. Removing or changing one breaks a promise to users."""
    assert list(public_api()) == (ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines()


def test_the_released_interface_is_kept():
    """Each released line is still there. A signature may have gained keyword-only options with defaults, and a
    flag more choices. The default threshold for rewriting was 0, which gave wrong text."""
    today = {line.partition("(")[0]: line for line in public_api() if "(" in line}
    lost = set((ROOT / "tests" / "data" / "released_api.txt").read_text("utf-8").splitlines()) - set(
        public_api()
    )
    flags = [line for line in public_api() if line.startswith("$")]
    for line in sorted(lost):
        if line.startswith("$"):
            assert any(flag.startswith(f"{line}|") for flag in flags), line
            continue
        if line.startswith("rankedcoref.resolver."):
            line = line.replace("threshold=0", "threshold=None")
        star = "" if "*" in line else r"(, )?\*"
        start, end = re.fullmatch(
            r"(.*?)((?:, \*\*\w+)?\))", line
        ).groups()  # new options come before **others
        grown = rf"{re.escape(start)}{star}(, \w+=([^,]+|\(.*\)))+{re.escape(end)}"
        assert re.fullmatch(grown, today.get(line.partition("(")[0], "")), line


def test_no_package_imports_another_packages_underscored_names():
    """A name that two packages share has no underscore, and lives in a private module."""
    borrowed = []
    for path in (ROOT / "rankedcoref").rglob("*.py"):
        home = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), ".".join(home)).split(".")
                if source[0] == "rankedcoref" and tuple(source[:2]) != home[:2]:
                    borrowed += [
                        (path.name, alias.name) for alias in node.names if alias.name.startswith("_")
                    ]
    assert borrowed == []


def test_the_wheel_is_small_and_works_on_its_own(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT / "rankedcoref", source / "rankedcoref", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copytree(ROOT / "nbs", source / "nbs")
    for name in ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE", "NOTICE.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [
            sys.executable,
            "-m",
            "build",
            "--no-isolation",
            "-o",
            tmp_path,
            source,
        ],  # by way of the source archive
        check=True,
        capture_output=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    program = "import rankedcoref as r; from rankedcoref.course.labs import copy_labs as c;"
    program += "c('all', reading=True); r.resolve('Ann said she won.').to_html();"
    program += "print(r.__file__, len(c('labs')), r.resolve('Ann said she won.').rewrite())"
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert (
        done.stdout.strip() == f"{tmp_path / 'site' / 'rankedcoref' / '__init__.py'} 6 Ann said Ann won."
    ), done.stderr
    assert wheel.stat().st_size <= 15_000_000
    ours = {path.relative_to(tmp_path / "ours") for path in copy_labs(tmp_path / "ours", reading=True)}
    assert {path.relative_to(tmp_path / "all") for path in (tmp_path / "all").rglob("*.ipynb")} == ours


def test_only_drawing_needs_pygraphviz(cli, tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ModuleNotFoundError('pygraphviz')")
    without = os.pathsep.join([str(tmp_path), str(ROOT)])
    assert "Ann" in cli("resolve", "-", "--to", "html", input=b"Ann said she won.", PYTHONPATH=without).stdout
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(InputError, match="pip install pygraphviz"):
        resolve("Ann said she won.").draw().svg()
