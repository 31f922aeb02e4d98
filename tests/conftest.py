import os
import subprocess
import sys
from copy import copy
from functools import partial
from importlib.util import find_spec
from inspect import isfunction
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import rankedcoref
from rankedcoref.cli.main import main

ROOT = Path(__file__).parent.parent
SYSTEMS = ["soon", "ranked", "thesis", "ng-cardie", "best"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def need(present, remedy):
    """Skip when something optional is missing; in CI, fail instead."""
    if not present:
        (pytest.fail if os.environ.get("RANKEDCOREF_REQUIRE_ALL") else pytest.skip)(remedy)


@pytest.fixture(scope="session")
def corpus():
    def load(name, split):
        try:
            return rankedcoref.corpora.load(name, split)
        except rankedcoref.InputError as error:
            need(False, str(error))

    return load


def need_the_neural_extra():
    need(find_spec("torch") and find_spec("transformers"), "Run `make neural`.")


@pytest.fixture(scope="session")
def encoder_folder():
    """The real encoder, which no test downloads."""
    need_the_neural_extra()
    from rankedcoref.neural._loading import _in_cache

    folder = _in_cache(rankedcoref.system("neural").scorer.encoder.name)
    need(folder, "Run `make neural`.")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the command line in a scratch folder."""

    def run(*arguments, status=0, input=None, **environment):
        command = [sys.executable, "-m", "rankedcoref", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, input=input, capture_output=True, env=os.environ | environment
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """The same in this process, which saves loading the models each time."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        done = subprocess.CompletedProcess(arguments, main(arguments), *capsys.readouterr())
        assert done.returncode == status, done.stderr
        return done

    return run


def texts(chains):
    return [[mention.text for mention in chain] for chain in chains]


def as_own(answer):
    """An answer that does the same, but which a lab does not know for one of ours."""
    return partial(answer) if isfunction(answer) else copy(answer)
