"""The chapters' plain code and its fast twins give the same answers. The forest's twin is in test_forest.py."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import Feature, textbook
from rankedcoref.baseline import features as fast_features
from rankedcoref.baseline import pairs as fast_pairs
from rankedcoref.baseline.c45 import C45
from rankedcoref.constraints import rules as fast_rules
from rankedcoref.course.examples import STORY, practice
from rankedcoref.extensions import ng_cardie as fast_ng_cardie
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.textbook.cannot_links import THESIS_CONSTRAINTS
from rankedcoref.textbook.chains import simple_resolution
from rankedcoref.textbook.clustering import multi_link_clustering
from rankedcoref.textbook.features import SOON_FEATURES
from rankedcoref.textbook.growing import grow
from rankedcoref.textbook.markables import markables_of
from rankedcoref.textbook.ng_cardie import SPLIT_FEATURES, confident_pairs, search_best_first
from rankedcoref.textbook.pairs import Case, chain_numbers, training_pairs
from rankedcoref.textbook.pruning import learn_tree, prune
from rankedcoref.textbook.search import search_right_to_left
from rankedcoref.textbook.separation import separating_link
from rankedcoref.textbook.shipped import trained_tree

PRACTICE = practice("train") + practice("dev")
POLICIES = {"ranked": simple_resolution, "thesis": separating_link}
TREE = trained_tree()

SUBJECTS = st.sampled_from(
    "Nora Quill|Quill|Owen|Mr. Reed|Owen Reed, the mechanic,|her brother, Owen,|he|she|they|it|we|a ferry|the old ferry|"
    "the ferries|some boats|42|the National Ferry Board|the NFB|the Bank of Norway|her engine|Monday".split(
        "|"
    )
)
OBJECTS = SUBJECTS | st.sampled_from(["him", "her", "them", "me", "you", "its engine", "his ferry ticket"])
SHAPES = st.sampled_from(
    [
        "{} thanked {}.",
        '"I saw {1} and my boat," said {0}.',
        '{} said, "We told you that {} left."',
        "{} slept.",
    ]
)
SENTENCES = st.builds(str.format, SHAPES, SUBJECTS, OBJECTS).map(lambda text: text[0].upper() + text[1:])
TEXTS = st.lists(SENTENCES, min_size=3, max_size=8).map(" ".join)
STRENGTHS = st.lists(st.sampled_from([0, 0.25, 0.75, 1, 799, 999]), min_size=11, max_size=11)


def assert_same_links(text, name, constraints=THESIS_CONSTRAINTS):
    markables = markables_of(text)
    mention = {markable.node: markable.mention for markable in markables}
    plain = multi_link_clustering(markables, TREE, constraints, POLICIES[name])
    system = rankedcoref.system(name).rescored({rule.name: rule.score for rule in constraints})
    fast = [link for link in rankedcoref.resolve(text, system).links if link.status == "kept"]
    assert [(mention[k.antecedent], mention[k.anaphor], k.score, k.source) for k in plain] == [
        (k.antecedent, k.anaphor, k.score, k.source) for k in fast
    ]
    return len(fast)


@pytest.mark.parametrize("name", POLICIES)
def test_same_links_on_the_practice_corpus(name):
    assert all(assert_same_links(key, name) for key in PRACTICE)


@pytest.mark.parametrize("name", POLICIES)
def test_same_links_on_gum_dev(name, corpus):
    assert all(assert_same_links(key, name) for key in corpus("gum", "dev"))


@settings(max_examples=60)
@given(TEXTS, st.sampled_from(list(POLICIES)), st.none() | STRENGTHS)
def test_same_links_on_generated_texts_under_any_scores(text, name, strengths):
    constraints = THESIS_CONSTRAINTS
    if strengths:
        constraints = [
            replace(rule, score=strength if rule.score > 0 else -strength)
            for rule, strength in zip(constraints, strengths, strict=True)
        ]
    assert_same_links(text, name, constraints)


@pytest.mark.parametrize("text", [STORY, "", "Snow.", *PRACTICE[:3]], ids=lambda text: repr(text)[:20])
def test_resolve_gives_the_librarys_chains(text):
    assert textbook.resolve(text) == rankedcoref.resolve(text, "thesis").chains


def test_the_search_alone_is_the_baseline():
    for key in PRACTICE:
        markables = markables_of(key)
        found = [search_right_to_left(anaphor, markables, TREE) for anaphor in markables]
        fast = rankedcoref.system("soon").scorer.propose(find_markables(key), "closest")
        assert [link.antecedent.index if link else -1 for link in found] == fast.antecedent


@settings(max_examples=30)
@given(TEXTS)
def test_every_feature_and_constraint_agrees_with_its_twin(text):
    markables, table = markables_of(text), find_markables(text)
    i, j = np.triu_indices(len(markables), 1)
    features = zip(SOON_FEATURES, fast_features.SOON_FEATURES, strict=True)
    rules = zip(THESIS_CONSTRAINTS, fast_rules.THESIS_CONSTRAINTS, strict=True)
    for plain, fast in [
        *((plain.measure, fast.measure) for plain, fast in features),
        *((plain.predicate, fast.predicate) for plain, fast in rules),
    ]:
        expected = [plain(markables[a], markables[b]) for a, b in zip(i, j, strict=True)]
        assert fast(table[i], table[j]).tolist() == expected


def test_a_twin_gives_the_same_reason_in_words():
    for plain, fast in zip(THESIS_CONSTRAINTS, fast_rules.THESIS_CONSTRAINTS, strict=True):
        assert plain.predicate.__doc__ == fast.predicate.__doc__


def test_same_training_pairs(corpus):
    for key in PRACTICE + corpus("gum", "dev"):
        markables = markables_of(key)
        plain = training_pairs(markables, chain_numbers(markables, key))
        fast = fast_pairs.training_pairs(fast_pairs.label(find_markables(key), key))
        assert [[a.index, b.index, corefer] for a, b, corefer in plain] == fast.tolist()


def assert_same_best_first_links(text):
    markables = markables_of(text)
    found = [search_best_first(anaphor, markables, TREE) for anaphor in markables]
    fast = replace(rankedcoref.system("soon").scorer, smoothed=True).propose(find_markables(text), "best")
    assert [link.antecedent.index if link else -1 for link in found] == fast.antecedent
    assert all(link.score == fast.score[link.anaphor.index] for link in found if link)


def assert_same_split_features(text):
    markables, table = markables_of(text), find_markables(text)
    i, j = np.triu_indices(len(markables), 1)
    for plain, fast in zip(SPLIT_FEATURES, fast_ng_cardie.SPLIT_FEATURES, strict=True):
        expected = [plain.measure(markables[a], markables[b]) for a, b in zip(i, j, strict=True)]
        assert (fast.name, fast.measure(table[i], table[j]).tolist()) == (plain.name, expected)


def assert_same_framework(key):
    assert_same_best_first_links(key)
    assert_same_split_features(key)
    markables = markables_of(key)
    plain = confident_pairs(markables, chain_numbers(markables, key))
    fast = fast_pairs.training_pairs(fast_pairs.label(find_markables(key), key), sampling="confident")
    assert [[a.index, b.index, corefer] for a, b, corefer in plain] == fast.tolist()


def test_same_framework_on_the_practice_corpus():
    for key in PRACTICE:
        assert_same_framework(key)


def test_same_framework_on_gum_dev(corpus):
    for key in corpus("gum", "dev"):
        assert_same_framework(key)


@settings(max_examples=30)
@given(TEXTS)
def test_same_best_first_links_and_split_features_on_generated_texts(text):
    assert_same_best_first_links(text)
    assert_same_split_features(text)


def test_same_tree_from_the_practice_corpus():
    assert learn_tree(PRACTICE) == rankedcoref.Resolver("soon").fit(PRACTICE).system.scorer.tree


def test_same_tree_from_some_of_gum_dev(corpus):
    keys = corpus("gum", "dev")[::10]
    assert learn_tree(keys) == rankedcoref.Resolver("soon").fit(keys).system.scorer.tree


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.integers(20, 200), st.sampled_from([0.1, 0.25, 0.6]))
def test_same_tree_from_generated_cases(seed, size, confidence):
    features = [Feature("A", max, 2), Feature("B", max, 3), Feature("D", max, 0), Feature("E", max, 0)]
    rng = np.random.default_rng(seed)
    rows = rng.integers(0, [2, 3, 6, 40], (size, 4))
    chances = rng.random((2, 3, 2, 2))[rows[:, 0], rows[:, 1], rows[:, 2] // 3, rows[:, 3] // 20]
    labels = (rng.random(size) < chances).astype(int)
    labels[:2] = 0, 1
    cases = [
        Case(dict(zip("ABDE", row, strict=True)), label)
        for row, label in zip(rows.tolist(), labels.tolist(), strict=True)
    ]
    learner = C45(confidence=confidence, values=[2, 3, 0, 0], names=list("ABDE"))
    grown = grow(cases, features)
    assert prune(grown, cases, confidence) == learner.fit(rows, labels).tree_
    assert grown == learner.set_params(prune=False).fit(rows, labels).tree_
