"""Folds, `compare` over them, and the learners that can stand in for the tree."""

from collections import Counter
from dataclasses import dataclass, field, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import rankedcoref
from rankedcoref import Document, Feature, InputError, Pipeline, Resolver, System, compare
from rankedcoref.baseline.classifier import ClassifierScorer
from rankedcoref.baseline.pairs import label
from rankedcoref.course.examples import STORY, marked, practice
from rankedcoref.pipeline._weights import fingerprint, weights_in
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.pipeline.protocol import EmbeddedPipeline
from rankedcoref.replication._folds import folds_of
from rankedcoref.replication._learners import Ripper
from rankedcoref.replication.grids import grids
from rankedcoref.scorers.protocol import PairScorer

TEXTS = practice("train")[:15]


@given(st.lists(st.sampled_from("abc"), min_size=5, max_size=40), st.integers(2, 5), st.integers(0, 9))
def test_folds_share_out_each_genre_evenly_in_any_order(genres, count, seed):
    documents = [Document(f"Text {n}.", f"d{n}", genre=genre) for n, genre in enumerate(genres)]
    folds = folds_of(documents, count, seed)
    assert Counter(d for fold in folds for d in fold.test) == Counter(documents)
    assert all(set(fold.train) == set(documents) - set(fold.test) for fold in folds)
    for wanted in ("a", "b", "c", "abc"):
        sizes = [sum(d.genre in wanted for d in fold.test) for fold in folds]
        assert max(sizes) - min(sizes) <= 1
    assert folds_of(documents[::-1], count, seed) == folds


def test_a_copy_of_a_text_is_never_trained_on():
    copies = [*TEXTS, *(replace(key, id=f"{key.id} again") for key in TEXTS)]
    for train, test in folds_of(copies, 5):
        assert not {key.text for key in train} & {key.text for key in test}


@dataclass
class Remembering(PairScorer):
    learned: set = field(default_factory=set)

    def fit(self, examples):
        return Remembering({markables.analysis.document.id for markables, _ in examples})

    def judge(self, a, b):
        assert len(self.learned) == 12 and b._table.analysis.document.id not in self.learned
        return float(a.head == b.head), ""


class Blind(Pipeline):
    def analyse(self, text, *, held_out=False):
        assert held_out and not text.chains
        return EmbeddedPipeline().analyse(text)


def test_nothing_that_learned_from_a_document_sees_it():
    assert compare({"mine": System(scorer=Remembering())}, TEXTS, folds=5, pipeline=Blind()).f1.min() > 0


def test_every_gum_text_that_a_network_learned_from_has_a_blind_one(corpus):
    weights = weights_in(None)
    assert all(
        fingerprint(k.text) in weights.network_blind_to(k.text).held_out for k in corpus("gum", "train")
    )


def test_compare_gives_the_score_of_training_each_fold_by_hand():
    keys, results = [], []
    for train, test in folds_of(TEXTS, 3, seed=7):
        keys += test
        results += Resolver("thesis").fit(train).resolve_many(test)
    by_hand = rankedcoref.score(keys, results, match="head", singletons="drop")["conll"].f1
    table = compare({"thesis": "thesis"}, iter(TEXTS), folds=3, seed=7, metrics="conll")
    assert table.f1.tolist() == [pytest.approx(by_hand)]


def test_p_values_agree_with_the_intervals():
    table = compare(grids()["table-6.3"], TEXTS, folds=3)
    leaves_out_zero = (table.low > 0) | (table.high < 0)
    assert 0 < leaves_out_zero.sum() < len(table)
    assert table.p[leaves_out_zero].max() < 0.052 and table.p[~leaves_out_zero].min() > 0.05


@pytest.mark.parametrize(
    "options, message",
    [
        ({"folds": 1}, "from 2 to"),
        ({"folds": 16}, r"different texts \(15\)"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": 5, "train": TEXTS}, "not both"),
    ],
)
def test_impossible_folds_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        compare({"soon": "soon"}, TEXTS, **options)


def test_a_row_that_brings_its_own_tree_keeps_it():
    published = grids()["variants"]["published tree"]
    assert Resolver(published).fit(TEXTS).system.scorer.tree == published.scorer.tree


@pytest.mark.parametrize("classifier", [LogisticRegression(max_iter=500), LinearSVC(), Ripper()], ids=repr)
@pytest.mark.parametrize("search", ["closest", "best"])
def test_a_classifier_proposes_what_a_plain_search_of_its_scores_would(classifier, search):
    scorer = ClassifierScorer(classifier).fit([label(find_markables(key), key) for key in TEXTS])
    markables = find_markables(practice("dev")[0])
    proposals = scorer.propose(markables, search)
    for j in range(len(markables)):
        pairs = [(i, j) for i in range(j) if markables.root[i] != markables.root[j]]
        judged = zip(pairs, scorer.explain(markables, pairs, proposals), strict=True)
        accepted = [(score * (search == "best"), i) for (i, _), (score, _) in judged if score > 0.5]
        assert proposals.antecedent[j] == max(accepted, default=(0, -1))[1]
    assert max(proposals.antecedent) >= 0 and not hasattr(classifier, "classes_")


def test_a_classifier_says_what_it_cannot_do(tmp_path):
    untrained = Resolver(System(scorer=ClassifierScorer(LogisticRegression(max_iter=500))))
    trained = untrained.fit(TEXTS)
    with_more = Resolver(trained.system.adding(Feature("SAME_HEAD", lambda a, b: a.head == b.head)))
    for resolver in (untrained, with_more):
        with pytest.raises(InputError, match="Call fit"):
            resolver.resolve(STORY)
    assert with_more.fit(TEXTS).resolve(STORY).chains and trained.resolve("").chains == ()
    with pytest.raises(InputError, match="cannot be saved"):
        trained.save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="Give an instance"):
        ClassifierScorer(LogisticRegression)


def test_a_ranker_works_beside_cannot_link_to_anything():
    filtering = rankedcoref.system("best").using(cannot_link_to_anything=True)
    text = 'No boats came. Several men and 40 dogs waited. Nora saw Owen. "I am late," he told her.'
    result = rankedcoref.resolve(text, filtering, cannot_link=[("No boats", "Nora")])
    assert "No boats" in [mention.text for mention in result.trace.filtered]
    assert result.together("Owen", "I") and result.together("Nora", "her")
    assert rankedcoref.resolve(text, filtering, must_link=[("Several men", "40 dogs")]).together(
        "Several men", "40 dogs"
    )


def test_compare_runs_best_as_a_resolver_does():
    key = marked("[Larson|1] opened the shop. [She|1] sold maps.")
    assert rankedcoref.resolve(key).together("Larson", "She")
    assert compare({"best": "best"}, key, metrics="muc").f1.tolist() == [100]
