"""Saved models. The files in data/format-1 must open in every later release, and score no worse."""

import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import SYSTEMS
from hypothesis import given, settings
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import Constraint, InputError, Resolver
from rankedcoref.course.examples import STORY, practice
from rankedcoref.document._resources import load_arrays, save_arrays
from rankedcoref.resolver.storage import _load

KEPT = Path(__file__).parent / "data" / "format-1"


def outcome(resolver):
    return [(result.chains, result.links) for result in resolver.resolve_many(practice("dev")[:8])]


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_trained_model_reloads_to_identical_results(name, tmp_path):
    shipped = Resolver(name)
    trained = shipped.fit(practice("train")[:5], name="practice")
    trained.save(tmp_path / "model")
    again = Resolver.load(tmp_path / "model")
    assert outcome(again) == outcome(trained) != outcome(shipped)
    assert (again.system.training, shipped.system) == ("practice", rankedcoref.system(name))


@pytest.mark.parametrize("name", ["thesis", "ng-cardie", "best"])
def test_format_1_keeps_nearly_all_of_its_links(name):
    """A corrected pipeline may move a mention's edges, or mend a link."""
    resolver, kept = Resolver.load(KEPT / f"{name}.npz"), []
    for text, chains in json.loads((KEPT / "chains.json").read_text())[name].items():
        result = resolver.resolve(text)
        kept += [result.together(a, b) for chain in chains for a, b in pairwise(chain)]
    assert len(kept) > 20 and sum(kept) >= 0.9 * len(kept)


@pytest.mark.parametrize(
    ("name", "source", "released"),  # MUC and CoNLL F1 by head, with the code and pipeline of 13cbbea
    [
        ("thesis", "gum", (64.41, 52.82)),
        ("ng-cardie", "gum", (65.61, 53.71)),
        ("best", "ontogum", (75.84, 64.99)),
    ],
)
@pytest.mark.filterwarnings("ignore:The key repeats")
def test_format_1_scores_no_worse_on_dev(corpus, name, source, released):
    keys = corpus(source, "dev")
    results = list(Resolver.load(KEPT / f"{name}.npz").resolve_many(keys))
    scores = rankedcoref.score(keys, results, match="head", singletons="drop")
    assert scores["muc"].f1 >= released[0] and scores["conll"].f1 >= released[1]


def scored_links(system):
    """Without their reasons, which use the rules' evidence to choose their words."""
    return [replace(link, reason="") for _, links in outcome(Resolver(system)) for link in links]


def test_a_ranker_ignores_evidence_that_it_was_saved_without():
    old, new = Resolver.load(KEPT / "best.npz").system, rankedcoref.system("best")
    blinded = [system.using(scorer=replace(system.scorer, without=("rules",))) for system in (old, new)]
    assert scored_links(old) == scored_links(blinded[0])
    assert scored_links(new) != scored_links(blinded[1])


@pytest.mark.parametrize(("saved", "opened"), [("embedded-1", "embedded"), ("spacy+embedded-1", "spacy")])
def test_a_model_of_the_first_pipeline_gets_its_successor(tmp_path, saved, opened):
    header, arrays = load_arrays(KEPT / "thesis.npz")
    save_arrays(tmp_path / "model", header | {"pipeline": saved}, arrays)
    assert _load(tmp_path / "model")[1] == opened


def test_an_old_ranker_can_be_saved_again(tmp_path):
    old = Resolver.load(KEPT / "best.npz")
    old.save(tmp_path / "model")
    assert outcome(Resolver.load(tmp_path / "model")) == outcome(old)


def test_a_model_asks_for_its_own_constraints(tmp_path):
    never = Constraint("never", -9999, lambda a, b: True)
    Resolver(rankedcoref.system("soon").adding(never)).save(tmp_path / "model")
    with pytest.raises(InputError, match=r"needs your own constraints \['never'\]"):
        Resolver.load(tmp_path / "model")
    assert Resolver.load(tmp_path / "model", constraints=[never]).resolve(STORY).chains == ()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer"),
        ({"pipeline": "embedded-9"}, "needs the pipeline"),
        ({"search": 3}, "damaged"),
        ({"scorer": {}}, "damaged"),
        ({"must_link_to_something": "x"}, "damaged"),
    ],
)
def test_refusals(tmp_path, change, message):
    header, arrays = load_arrays(KEPT / "thesis.npz")
    save_arrays(tmp_path / "model", header | change, arrays)
    with pytest.raises(InputError, match=message):
        Resolver.load(tmp_path / "model")


@settings(max_examples=80)
@given(
    name=st.sampled_from(["thesis", "best"]),
    place=st.floats(0, 1),
    length=st.integers(0, 400),
    new=st.binary(max_size=4),
)
def test_a_mutated_model_is_refused_or_works(tmp_path, name, place, length, new):
    content = (KEPT / f"{name}.npz").read_bytes()
    at = int(place * len(content))
    (tmp_path / "model").write_bytes(content[:at] + new + content[at + length :])
    try:
        resolver = Resolver.load(tmp_path / "model")
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert resolver.resolve(STORY).chains == Resolver.load(KEPT / f"{name}.npz").resolve(STORY).chains
