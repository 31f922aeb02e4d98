"""The real corpora. These tests skip, and say how to get them, when they are missing."""

import json
from hashlib import sha256
from random import Random

import pandas as pd
import pytest
import udapi
from conftest import ROOT

import rankedcoref
from data_prep.resolvers import short_examples
from data_prep.stages import phrases, words
from data_prep.variations import Names
from rankedcoref import Resolver, corpora, read, score, write
from rankedcoref.document._resources import data_file
from rankedcoref.evaluation.scoring import score_gap
from rankedcoref.pipeline._weights import weights_in
from rankedcoref.pipeline.markables import MarkableOptions, find_markables
from rankedcoref.scorers._window import WINDOW

pytestmark = pytest.mark.filterwarnings("ignore:The key repeats", "ignore:.*crossing mentions")


@pytest.mark.parametrize(
    ("name", "split", "documents", "size"),
    [
        ("gum", "train", 177, 177_410),
        ("gum", "dev", 30, 28_119),
        ("ontogum", "test", 30, 28_397),
        ("litbank", "test", 10, None),
        ("gap", "development", 2000, None),
    ],
)
def test_sizes_and_checksums(corpus, name, split, documents, size):
    keys = corpus(name, split)
    assert len(keys) == documents and size in (None, sum(len(key.words) for key in keys))
    for source in corpora.all_sources()[name]:
        folder = corpora.data_folder() / source.folder
        assert all(
            sha256((folder / file).read_bytes()).hexdigest() == sum_ for file, sum_ in source.files.items()
        )


@pytest.mark.parametrize("name", ["gum", "ontogum", "litbank", "muc"])
def test_the_same_scores_whichever_format_carries_the_response(corpus, tmp_path, name):
    keys = corpus("gum" if name == "muc" else name, "test")
    if name == "muc":
        write(keys, tmp_path / "key.sgml")
        keys = list(read(tmp_path / "key.sgml"))
    responses = [
        result.document
        for result in Resolver("thesis" if name in ("gum", "muc") else "best").resolve_many(keys)
    ]
    match = "min" if name in ("gum", "muc") else "head"
    expected = score(keys, responses, match=match).to_dict()
    for extension in ("conllu", "conll", "jsonl", "sgml"):
        write(responses, tmp_path / f"response.{extension}")
        found = score(keys, read(tmp_path / f"response.{extension}"), match=match).to_dict()
        assert all(found[metric] == pytest.approx(expected[metric]) for metric in expected)
    theirs = udapi.Document(str(tmp_path / "response.conllu"))
    assert len(theirs.coref_entities) == sum(len(response.chains) for response in responses)
    assert len(theirs.coref_mentions) == sum(
        len(chain) for response in responses for chain in response.chains
    )
    assert expected["muc"]["f1"] > 50


@pytest.mark.parametrize("name", ["gum", "ontogum", "litbank"])
@pytest.mark.parametrize("extension", ["conllu", "conll", "jsonl"])
def test_keys_survive_a_round_trip(corpus, tmp_path, name, extension):
    keys = corpus(name, "dev")
    write(keys, tmp_path / f"key.{extension}")
    back = list(read(tmp_path / f"key.{extension}"))
    assert [(d.id, d.words, d.sentences) for d in back] == [(d.id, d.words, d.sentences) for d in keys]
    assert score(keys, back)["conll"].f1 == pytest.approx(100)


def test_resolving_conllu_keeps_its_other_columns_and_comments(corpus, tmp_path):
    def rest(lines):
        of_entities = ("# global.Entity", "# meta::salientEntities")
        rows = [
            line.replace("|", "\t").split("\t") for line in lines if line and not line.startswith(of_entities)
        ]
        return [
            row[:9]
            + [cell for cell in row[9:] if not cell.startswith(("Entity=", "Bridge=", "SplitAnte=", "_"))]
            for row in rows
        ]

    key = corpus("gum", "dev")[0]
    write([rankedcoref.resolve(key).document], tmp_path / "out.conllu")
    assert rest((tmp_path / "out.conllu").read_text("utf-8").split("\n")) == rest(key.source.lines)


def test_the_pipeline_meets_its_targets(corpus):
    keys = corpus("gum", "dev")
    found = {(stage, measure): value for stage, _, measure, value in [*words(keys), *phrases(keys)]}
    assert found["tags", "accuracy"] >= 95 and found["markables", "recall by head"] >= 90


def test_the_window_holds_every_gum_document(corpus):
    keys = [key for split in ("train", "dev", "test") for key in corpus("gum", split)]
    assert max(len(find_markables(key, options=MarkableOptions(proper_names=False))) for key in keys) < WINDOW


def test_best_meets_its_floors_and_its_model_card(corpus):
    keys, stored = corpus("ontogum", "test"), pd.read_csv(ROOT / "nbs/results/best.csv")
    results = list(Resolver().resolve_many(keys))
    stored = stored.query(
        "corpus == 'ontogum' and split == 'test' and setting == 'given words' and genre == 'all'"
    )
    for match, floor in {"head": 63, "exact": 56}.items():
        found = score(keys, results, match=match, singletons="drop")["conll"].f1
        assert found >= floor and found == pytest.approx(stored.set_index("match").f1[match], abs=0.05)
    snippets = corpus("gap", "development")
    gap = score_gap(snippets, Resolver().resolve_many(snippets))
    assert gap["overall"] >= 65 and 0.93 <= gap["ratio"] <= 1.07


def test_training_on_gum_rebuilds_the_shipped_tree(corpus, cli, tmp_path):
    corpus("gum", "train")
    cli("train", "gum", "--system", "soon", "--folds", "0", "-o", "model")
    assert Resolver.load(tmp_path / "model").system.scorer == rankedcoref.system("soon").scorer


def test_a_holder_of_muc_can_replicate(corpus, cli, tmp_path):
    write(corpus("gum", "train")[::30], tmp_path / "dryrun.sgml")
    write(corpus("gum", "test")[::10], tmp_path / "formal.sgml")
    (tmp_path / "quick.ini").write_text("[experiments]\nresamples = 50\ndraws = 1\nlearning_curve = 2")
    own = [
        "replicate",
        "--train",
        "dryrun.sgml",
        "--test",
        "formal.sgml",
        "--settings",
        "quick.ini",
        "-o",
        "out",
    ]
    cli(*own, RANKEDCOREF_DATA=str(tmp_path))
    scores, claims = (pd.read_csv(tmp_path / "out" / name) for name in ("scores.csv", "claims.csv"))
    published = pd.read_csv(data_file("published.csv")).dropna(subset="system")
    assert set(zip(published.experiment, published.system, strict=True)) <= set(
        zip(scores.experiment, scores.system, strict=True)
    )
    assert claims.claim.tolist() == [f"C{n}" for n in range(1, 42)] and set(scores.match) == {"min"}
    assert json.loads((tmp_path / "out" / "provenance.json").read_text())["settings"]["resamples"] == 50
    cli(*own, "--check", "--only", "table-6.1")
    text = (tmp_path / "out" / "scores.csv").read_text()
    (tmp_path / "out" / "scores.csv").write_text(
        text.replace("table-6.1,soon,formal.sgml,test,min,muc,", "table-6.1,soon,formal.sgml,test,min,muc,1")
    )
    assert "table-6.1,soon" in cli(*own, "--check", "--only", "table-6.1", status=1).stdout


def test_making_excerpts_leaves_the_shipped_tagger_in_place(corpus):
    key, shipped = corpus("ontogum", "train")[0], weights_in(None)
    network = shipped.network
    assert shipped.network_blind_to(key.text) is not network
    assert short_examples(key, rankedcoref.system("best").markables, Names(shipped.lexicon, Random(0)))
    assert shipped.network is network
