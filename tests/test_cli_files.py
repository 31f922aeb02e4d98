"""The resolve command loses no file, and leaves none behind."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from rankedcoref import read

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX links, modes and signals")

STORY = "Nora said that she was late."
REWRITTEN = "Nora said that Nora was late."


@pytest.fixture
def make(tmp_path):
    def made(*names, text=STORY):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path / names[0]

    return made


@pytest.mark.parametrize(
    ("to", "name"), [("rewrite", "one.txt"), ("summary", "one.txt"), ("conllu", "one.conllu")]
)
def test_a_file_in_an_output_folder_inside_the_input_is_kept(cli, make, to, name):
    make("c/one.txt")
    own = make(f"c/part2/{name}", text="My own work.")
    done = cli("resolve", "c", "-o", "c/part2", "--to", to, status=2)
    assert own.read_text() == "My own work." and name in done.stderr and done.stderr.count("\n") == 1


def test_a_run_into_its_own_input_folder_can_be_repeated(cli, make, tmp_path):
    make("one.txt")
    for _ in range(2):
        assert not cli("resolve", ".", "-o", "out", "--to", "rewrite").stderr
        assert [path.read_text() for path in (tmp_path / "out").rglob("*")] == [REWRITTEN]


@pytest.mark.parametrize("command", ["resolve - -o s.txt", "train - --from conll --system soon -o s.txt"])
def test_standard_input_is_never_replaced(make, tmp_path, command):
    story = make("s.txt")
    with story.open() as redirected:
        done = subprocess.run(
            [sys.executable, "-m", "rankedcoref", *command.split()],
            cwd=tmp_path,
            stdin=redirected,
            capture_output=True,
        )
    assert (done.returncode, story.read_text()) == (2, STORY) and b"one of the inputs" in done.stderr


def files_below(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_a_folder_run_counts_and_names_what_it_skips(cli, make):
    make("c/one.txt", "c/two.rst", "c/deep/README", "c/three.xlsx", "c/.hidden")
    done = cli("resolve", "c")
    assert done.stdout == "# one\n1. Nora | she\n" and ".hidden" not in done.stderr
    assert all(
        part in done.stderr for part in ("skipped 3", "two.rst", "README", "three.xlsx", "save it as CSV")
    )


@posix
def test_links_are_named_and_a_dangling_one_is_a_failure(cli, make, tmp_path):
    make("c/one.txt", "elsewhere/two.txt")
    (tmp_path / "c/linked").symlink_to(tmp_path / "elsewhere")
    assert "skipped 1: c/linked (a linked folder" in cli("resolve", "c").stderr
    (tmp_path / "c/gone.txt").symlink_to("nothing")
    done = cli("resolve", "c", status=1)
    assert "skipped 2: c/gone.txt (a link to nothing" in done.stderr and "# one" in done.stdout


@posix
def test_a_link_to_itself_is_named_as_such(cli, tmp_path):
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    assert "loop.txt: Too many levels" in cli("resolve", "loop.txt", "-o", "loop.txt", status=2).stderr


def test_an_unreadable_subfolder_is_named(make, tmp_path, monkeypatch):
    make("c/one.txt", "c/locked/two.txt")
    entries = Path.iterdir

    def refusing(folder):  # no mode would keep out root
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return entries(folder)

    monkeypatch.setattr(Path, "iterdir", refusing)
    with pytest.warns(UserWarning, match=r"skipped 1: .*locked \(Permission denied"):
        assert [document.id for document in read(tmp_path / "c")] == ["one"]


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_output_keeps_its_mode(cli, make, mode):
    out = make("out.txt", "s.txt")
    out.chmod(mode)
    cli("resolve", "s.txt", "-o", "out.txt", "--to", "rewrite")
    assert (out.read_text(), stat.S_IMODE(out.stat().st_mode)) == (REWRITTEN, mode)


@pytest.mark.parametrize("command", ["resolve s.txt", "train s.txt --system soon"])
def test_a_read_only_output_is_kept(cli, make, tmp_path, command):
    out = make("out.txt", "s.txt")
    out.chmod(0o444)
    assert "out.txt: this file is read-only" in cli(*command.split(), "-o", "out.txt", status=2).stderr
    assert out.read_text() == STORY and files_below(tmp_path) == ["out.txt", "s.txt"]


def test_a_read_only_output_costs_a_batch_only_itself(cli, make, tmp_path):
    make("out/a.txt", "c/a.txt", "c/b.txt").chmod(0o444)
    cli("resolve", "c", "-o", "out", "--to", "rewrite", status=1)
    assert [(tmp_path / "out" / name).read_text() for name in ("a.txt", "b.txt")] == [STORY, REWRITTEN]


@pytest.mark.parametrize(
    ("inputs", "ids"),
    [
        ("c", ["a/x", "b/x", "y"]),
        ("c/a c/b", ["a/x", "b/x", "y"]),
        ("c/a/x.txt c/b/x.txt", ["a/x", "b/x"]),
        ("c/a/x.txt x.md c/a", ["c/a/x", "x"]),
        ("x.md x.txt", ["x.md", "x.txt"]),
        ("c/a", ["x"]),
    ],
)
def test_files_of_one_name_get_different_ids(cli, make, inputs, ids):
    make("c/a/x.txt", "c/b/x.txt", "c/b/y.txt", "x.md", "x.txt")
    lines = cli("resolve", *inputs.split(), "--to", "json").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ids


def test_rows_of_tables_of_one_name_get_different_ids(cli, make):
    make("a/x.csv", "b/x.csv", text=f"body\n{STORY}\n")
    lines = cli("resolve", ".", "--text-column", "body", "--to", "json").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["a/x-2", "b/x-2"]


@pytest.mark.parametrize("to", ["conllu", "conll", "muc", "jsonl"])
def test_score_accepts_our_output_for_files_of_one_name(cli, make, to):
    make("c/a/x.txt", "c/b/x.txt")
    cli("resolve", "c", "-o", f"all.{to}")
    cli("resolve", "c", "-o", "out", "--to", to)
    assert json.loads(cli("score", f"all.{to}", "out", "--json").stdout)["muc"]["f1"] == 100


@pytest.mark.parametrize("to", ["conllu", "conll"])
def test_keys_of_one_name_are_scored_by_the_pair_or_the_folder(cli, make, to):
    key = {"sentences": [["Nora", "said", "she", "won", "."]], "clusters": [[[0, 0], [2, 2]]]}
    make("keys/a/x.jsonl", "keys/b/x.jsonl", text=json.dumps(key))
    cli("resolve", "keys", "-o", f"all.{to}")
    cli("resolve", "keys", "-o", "out", "--to", to)
    for pair in [("keys", f"all.{to}"), ("keys", "out"), ("keys/b/x.jsonl", f"out/b/x.{to}")]:
        assert json.loads(cli("score", *pair, "--json").stdout)["muc"]["f1"] == 100


def test_an_id_that_two_files_declare_is_named(cli, make):
    make("a.jsonl", "b.jsonl", text='{"doc_key": "same", "sentences": [["Hello"]]}')
    assert "a.jsonl and b.jsonl both give the id same" in cli("resolve", "a.jsonl", "b.jsonl").stderr


@pytest.mark.parametrize(
    ("name", "text", "earlier"),
    [
        ("a.txt", STORY, "summary"),
        ("a.csv", f"body\n{STORY}\n", "csv"),
        ("a.jsonl", json.dumps({"body": STORY}), "jsonl"),
    ],
)
def test_skip_existing_takes_no_other_output_for_a_rewrite(cli, make, tmp_path, name, text, earlier):
    make(f"c/{name}", text=text)
    command = ["resolve", "c", "-o", "out", "--skip-existing", *["--text-column", "body"] * (name != "a.txt")]
    out = tmp_path / "out" / name
    cli(*command, "--to", earlier)
    cli(*command, "--to", "rewrite")
    assert REWRITTEN in out.read_text()
    assert f"kept, but it is not what --to {earlier} writes" in cli(*command, "--to", earlier).stderr
    assert REWRITTEN in out.read_text()


def test_skip_existing_keeps_a_rewrite_that_looks_like_a_summary(cli, make):
    edited = make("out/a.txt", "c/a.md", text=f"# Notes\n1. {STORY}\n")
    cli("resolve", "c", "-o", "out", "--to", "rewrite", "--skip-existing")
    assert STORY in edited.read_text()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@posix
@pytest.mark.parametrize(("victim", "name"), [("run", "SIGTERM"), ("run", "SIGHUP"), ("worker", "SIGKILL")])
def test_a_signal_leaves_no_worker_and_no_part(make, tmp_path, victim, name):
    rows = 5000 if victim == "run" else 600
    make("many.csv", text="body\n" + f"{STORY:5000}\n" * rows)  # padded, so that a worker's share is few rows
    old = make("out.json", text="An earlier result.")
    number = getattr(signal, name)
    command = "-m rankedcoref resolve many.csv --text-column body --system soon -o out.json --jobs 2"
    with subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as run:
        wait_until(lambda: any(tmp_path.glob(".*.part")))
        children = psutil.Process(run.pid).children()
        workers = [child for child in children if "LokyProcess" in " ".join(child.cmdline())]
        (run if victim == "run" else workers[0]).send_signal(number)
        message = run.communicate(timeout=120)[1]
    wait_until(lambda: not any(map(is_running, children)))
    assert len(workers) == 2 and files_below(tmp_path) == ["many.csv", "out.json"]
    if victim == "run":
        assert (run.returncode, message, old.read_text()) == (128 + number, "", "An earlier result.")
    else:  # the rows that were under way are tried again, and none is lost or repeated
        ids = [json.loads(line)["id"] for line in old.read_text().splitlines()]
        assert (run.returncode, message, ids) == (0, "", [f"many-{n + 2}" for n in range(rows)])


def test_killing_a_pool_with_queued_jobs_is_quiet_and_other_threads_are_not():
    script = """
import threading, time
from joblib.externals.loky import ProcessPoolExecutor
from rankedcoref.cli.main import _quiet_when_workers_are_killed

with _quiet_when_workers_are_killed():
    pool, has_ended = ProcessPoolExecutor(1), threading.Event()
    # The pool's thread is held up in this callback, while a job is queued and the pool is killed.
    pool.submit(time.sleep, 0.2).add_done_callback(lambda _: (has_ended.set(), time.sleep(0.5)))
    has_ended.wait()
    pool.submit(int)
    pool.shutdown(kill_workers=True)
    other = threading.Thread(target=lambda: 1 / 0)
    other.start()
    other.join()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert "ZeroDivisionError" in done.stderr and "ExecutorManagerThread" not in done.stderr
