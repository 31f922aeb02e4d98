"""Running out of memory or disk, under real limits on a child process."""

import errno
import json
import os
import signal
import subprocess
import sys
import weakref

import pytest
from joblib.externals.loky import get_reusable_executor

import rankedcoref
from rankedcoref.cli import batch, outputs
from rankedcoref.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")

STORY, EARLIER = "Nora Quill said that she won.\n", "An earlier result."
TOO_LONG = "a " * 3_000_000  # its tokens alone take 400 MB
MEMORY, FILE_SIZE = {"RLIMIT_DATA": 250 * 2**20}, {"RLIMIT_FSIZE": 4096}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Three inputs in `in`, of which a test spoils b, and b's earlier result in `out`."""
    monkeypatch.chdir(tmp_path)
    for name in ("in", "out"):
        (tmp_path / name).mkdir()
    for name in "abc":
        (tmp_path / "in" / f"{name}.txt").write_text(STORY)
    (tmp_path / "out" / "b.json").write_text(EARLIER)
    return tmp_path


def limited(command, limits, stdout=subprocess.PIPE):
    """The exit status and the lines of standard error."""
    import resource

    def set_limits():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, name), (value, value))

    done = subprocess.run(
        [sys.executable, "-B", "-m", "rankedcoref", *command.split()],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=set_limits,
        env=os.environ | ONE_THREAD,
    )
    return done.returncode, done.stderr.splitlines()


def written(folder):
    """The ids in each output, hidden ones included; None for the earlier result."""
    texts = {path.name: path.read_text() for path in (folder / "out").iterdir()}
    return {
        name: None if text == EARLIER else [json.loads(line)["id"] for line in text.splitlines()]
        for name, text in texts.items()
    }


ALL_BUT_B = {"a.json": ["a"], "b.json": None, "c.json": ["c"]}
RUNS = [
    ("in/b.txt -o out/b.json", 2, {"b.json": None}),
    ("in -o out --to json", 1, ALL_BUT_B),
    ("in -o out --to json --jobs 2", 1, ALL_BUT_B),
]


@pytest.mark.parametrize(
    ("arguments", "status", "left"),
    [*RUNS, ("in -o out/all.json", 1, {"all.json": ["a", "c"], "b.json": None})],
)
def test_a_text_too_long_for_memory(folder, arguments, status, left):
    (folder / "in/b.txt").write_text(TOO_LONG)
    found, [message] = limited(f"resolve {arguments}", MEMORY)
    assert message.startswith("rankedcoref: in/b.txt: ran out of memory. Split it")
    assert (found, written(folder)) == (status, left)


def test_a_file_too_large_to_read(folder):
    with (folder / "in/b.txt").open("wb") as file:
        file.truncate(2**30)  # one line, which takes no room on the disk
    status, [message] = limited("resolve in -o out --to json", MEMORY)
    assert message.startswith("rankedcoref: in/b.txt: ran out of memory.")
    assert (status, written(folder)) == (1, ALL_BUT_B)


@pytest.mark.parametrize(
    "command", ["score key.conllu key.conllu", "train key.conllu --system soon -o out/b.json"]
)
def test_other_commands_name_their_inputs(folder, command):
    with (folder / "key.conllu").open("wb") as file:
        file.truncate(2**30)
    status, [message] = limited(command, MEMORY)
    assert message.startswith("rankedcoref: key.conllu") and ": ran out of memory." in message
    assert (status, written(folder)) == (2, {"b.json": None})


def test_a_worker_that_dies_costs_only_its_own_file(folder, monkeypatch, capsys):
    class Doomed(rankedcoref.PairScorer):
        def propose(self, markables, search):
            if markables.analysis.document.id == "b":
                os.kill(os.getpid(), signal.SIGKILL)  # as the system does for want of memory
            return rankedcoref.system("soon").scorer.propose(markables, search)

    # Start with no pool, as a command does: one whose workers have idled away takes minutes to notice a death.
    get_reusable_executor().shutdown()
    resolver = rankedcoref.Resolver(rankedcoref.system("soon").using(scorer=Doomed()))
    monkeypatch.setattr(batch, "named_or_saved", lambda *_, **__: resolver)
    assert main(["resolve", "in", "-o", "out", "--to", "json", "--jobs", "2"]) == 1
    [message] = capsys.readouterr().err.splitlines()
    assert message.startswith("rankedcoref: in/b.txt: its worker died, and probably ran out of memory.")
    assert written(folder) == ALL_BUT_B


def test_a_result_too_large_to_lay_out(folder, monkeypatch, capsys):
    pieces = outputs._Output.pieces

    def greedy(output, result, number):
        return [" " * 2**60] if result.document.id == "b" else pieces(output, result, number)

    monkeypatch.setattr(outputs._Output, "pieces", greedy)
    assert main(["resolve", "in", "-o", "out", "--to", "json"]) == 1
    assert capsys.readouterr().err.startswith("rankedcoref: in/b.txt: ran out of memory.")
    assert written(folder) == ALL_BUT_B


def test_a_yielded_failure_holds_none_of_the_memory():
    built = []

    class Greedy(rankedcoref.PairScorer):
        def propose(self, markables, search):
            built.append(weakref.ref(markables))
            return " " * 2**60

    resolver = rankedcoref.Resolver(rankedcoref.system("soon").using(scorer=Greedy()))
    [error] = resolver.resolve_many([STORY], errors="yield")
    assert isinstance(error, MemoryError) and str(error).startswith("ran out of memory")
    assert built[0]() is None


@pytest.mark.parametrize(("arguments", "status", "left"), RUNS)
@pytest.mark.parametrize("stories", [25, 300], ids=["fails on closing", "fails on writing"])
def test_an_output_too_large_for_the_disk(folder, stories, arguments, status, left):
    (folder / "in/b.txt").write_text(STORY * stories)
    found, [message] = limited(f"resolve {arguments}", FILE_SIZE)
    assert message.startswith("rankedcoref: out/b.json: cannot be written (File too large).")
    assert (found, written(folder)) == (status, left)


def test_a_shared_output_that_does_not_fit_is_left_as_it_was(folder):
    (folder / "in/b.txt").write_text(STORY * 300)
    status, [message] = limited("resolve in -o out/b.json", FILE_SIZE)
    assert message.startswith("rankedcoref: out/b.json: cannot be written")
    assert (status, written(folder)) == (2, {"b.json": None})


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("resolve in/a.txt", "standard output"),
        ("resolve in --to html", "standard output"),
        ("score key.jsonl key.jsonl", "standard output"),
        ("resolve in/a.txt -o /dev/full", "/dev/full"),
    ],
)
def test_a_full_device(folder, command, name):
    (folder / "in/b.txt").write_text(STORY * 300)
    rankedcoref.write([rankedcoref.resolve(STORY).document], "key.jsonl")
    with open("/dev/full", "w") as full:
        status, [message] = limited(command, {}, full)
    assert message.startswith(f"rankedcoref: {name}: cannot be written (No space left on device). Free")
    assert status == 2


def test_the_library_still_raises_an_os_error_which_names_the_file():
    with pytest.raises(OSError, match="/dev/full") as caught:
        rankedcoref.write([rankedcoref.resolve(STORY).document], "/dev/full", format="jsonl")
    assert caught.value.errno == errno.ENOSPC


SQUEEZED = """
import resource, sys
from pathlib import Path
from rankedcoref.cli import _queue, main

def items(*arguments, read=_queue.items):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + int(sys.argv[1]) * 2**20, -1))
    return read(*arguments)

_queue.items = items
sys.exit(main.main(["resolve", "in/a.txt"]))
"""


@pytest.mark.parametrize("spare_megabytes", [8, 24, 40])
def test_blas_never_ends_the_run_with_its_own_message(spare_megabytes):
    command = [sys.executable, "-c", SQUEEZED, str(spare_megabytes)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ONE_THREAD)
    assert "Nora Quill" in done.stdout or done.stderr.startswith("rankedcoref: in/a.txt: ran out of memory")
