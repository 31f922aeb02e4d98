"""The replicate command on small data, the stored results, and their export."""

import json
import re
import subprocess
import sys
import time

import pandas as pd
import pytest
from conftest import ROOT

from rankedcoref import InputError, write
from rankedcoref.course.examples import practice
from rankedcoref.replication import paper
from rankedcoref.replication._charts import CHARTS
from rankedcoref.replication._layouts import LAYOUTS

RESULTS = ROOT / "nbs" / "results"
OWN = ["replicate", "--data", "texts.jsonl", "--folds", 3, "-o", "out", "--jobs", 1]
MINE = """
from rankedcoref import Constraint, Feature

def same_head(a, b):
    return a.head == b.head and not b.is_pronoun

rule = Constraint("same_head & co", 5, same_head)
feature = Feature("SAME_ROLE", lambda a, b: a.role == b.role)
"""


@pytest.fixture(autouse=True)
def texts(tmp_path):
    write(practice("train")[:12], tmp_path / "texts.jsonl")


def test_stored_verdicts_follow_from_their_intervals():
    claims, details = (pd.read_csv(RESULTS / name) for name in ("claims.csv", "claim_details.csv"))
    is_inside = (-details.margin < claims.low) & (claims.high < details.margin)
    expected = pd.Series("inconclusive", claims.index).case_when(
        [(claims.low > 0, "holds"), (claims.high < 0, "reversed"), (is_inside, "negligible")]
    )
    assert len(claims) == 41 and claims.verdict.tolist() == expected.tolist()
    assert details.documents_needed.notna().tolist() == (expected == "inconclusive").tolist()
    parts = pd.read_csv(RESULTS / "claim_parts.csv")
    assert parts.difference.between(parts.low, parts.high).all()
    assert set(details.table) <= set(LAYOUTS)


def test_the_stored_files_keep_their_released_columns():
    released = {
        "scores": "experiment,system,corpus,split,match,metric,recall,precision,f1,difference,low,high,baseline,"
        "singletons,mentions,subset,seed",
        "claims": "claim,difference,low,high,verdict,verdict_by_conll,parts_held,parts,statement",
        "claim_parts": "claim,part,difference,low,high,verdict",
        "rules": "rule,count,right,percent_right,action,split",
        "conflicts": "event,count,right,percent_right",
        "errors": "error,blame,count",
    }
    assert {name: ",".join(pd.read_csv(RESULTS / f"{name}.csv")) for name in released} == released


def test_every_run_that_saw_the_key_is_labelled_gold():
    scores = pd.read_csv(RESULTS / "scores.csv").query("experiment != 'gold-mentions'")
    saw_it = scores.system.str.match("faultless|perfect") | (scores.experiment == "pipelines")
    assert (saw_it == (scores.mentions == "gold")).all() and saw_it.any()


def test_the_readme_has_the_stored_headline():
    readme, gains = (ROOT / "README.md").read_text("utf-8"), pd.read_csv(RESULTS / "gains.csv")
    for row in gains.query(
        "experiment == 'table-6.1' and metric == 'muc' and comparison != 'ranked − soon'"
    ).itertuples():
        assert (
            f"{row.difference:+.2f}, 95% interval {row.low:.2f} to {row.high:.2f}".replace("-", "−") in readme
        )
    count = pd.read_csv(RESULTS / "claims.csv").verdict.value_counts()
    assert (
        "{holds} hold, {reversed} are reversed, {negligible} negligible and {inconclusive} inconclusive".format(
            **count
        )
        in readme
    )


def test_your_own_constraint_and_feature_go_through_the_tables(cli, tmp_path):
    (tmp_path / "mine.py").write_text(MINE, "utf-8-sig", newline="\r\n")
    cli(*OWN, "--jobs", 2, "--add", "mine.py", "--only", "table-6.4", "--only", "feature-ablation")
    scores = pd.read_csv(tmp_path / "out" / "scores.csv").query("metric == 'muc'").set_index("system")
    assert scores.difference["soon + same_head & co"] != 0 and "without SAME_ROLE" in scores.index
    assert set(scores.split) == {"cv"}
    assert json.loads((tmp_path / "out" / "provenance.json").read_text())["additions"] == [
        "same_head & co",
        "SAME_ROLE",
    ]
    cli("replicate", "-o", "out", "--export", "paper")
    assert r"soon + same\_head \& co" in (tmp_path / "paper" / "tables" / "table-6.4.tex").read_text("utf-8")
    assert not (tmp_path / "paper" / "tables" / "table-6.1.tex").exists()


@pytest.mark.parametrize(
    "code, message",
    [("x = 1", "makes no constraint"), ("\n1 / 0", "line 2: ZeroDivisionError"), ("def", "SyntaxError")],
)
def test_a_faulty_file_of_additions_is_named(cli, tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    assert re.search(f"mine.py.*{message}", cli(*OWN, "--add", "mine.py", status=2).stderr)


def test_a_killed_run_resumes_and_gives_the_same_files(cli, tmp_path):
    some = ["--only", "table-6.1", "--only", "table-6.3", "--only", "table-2.1", "--only", "learners"]
    command = [sys.executable, "-m", "rankedcoref", *map(str, [*OWN, *some])]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        while not list(tmp_path.glob("out/.unfinished/*/*.json")) and run.poll() is None:
            time.sleep(0.01)
        run.kill()
    assert "Resuming" in cli(*OWN, *some).stderr
    assert "Resuming" not in cli(*OWN, *some, "-o", "whole", "--jobs", 2).stderr
    resumed, whole = (
        {p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in ("out", "whole")
    )
    assert resumed == whole


@pytest.mark.parametrize("change, status", [(0.01, 0), (0.1, 1)])
def test_check_forgives_a_last_digit_and_no_more(cli, tmp_path, change, status):
    cli(*OWN, "--only", "slides-baseline")
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    scores.loc[0, "f1"] += change
    scores.to_csv(tmp_path / "out" / "scores.csv", index=False, float_format="%.2f")
    cli(*OWN, "--only", "slides-baseline", "--check", status=status)


def test_every_table_and_figure_is_exported(tmp_path):
    written = paper.export(tmp_path, RESULTS)
    assert len(written) == 2 * (len(LAYOUTS) + len(CHARTS)) and all(path.stat().st_size for path in written)
    assert all(path.read_text("utf-8").isascii() for path in tmp_path.glob("tables/*.tex"))
    f1 = pd.read_csv(RESULTS / "scores.csv").f1[0]
    assert f" {round(f1, 1)} |" in (tmp_path / "tables" / "table-6.1.md").read_text("utf-8")


def test_missing_results_are_named(tmp_path):
    for ask, message in {
        lambda: paper.table("table-6.1", tmp_path): "lacks the results for table-6.1",
        lambda: paper.figure("forest"): "choose from claims",
        lambda: paper.export(tmp_path / "paper", tmp_path): "holds no results",
    }.items():
        with pytest.raises(InputError, match=message):
            ask()
