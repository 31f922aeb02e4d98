"""A user's own feature, constraint, scorer and pipeline work as the built-in ones do."""

import shutil
from dataclasses import dataclass, replace

import numpy as np
import pytest
from conftest import texts

import rankedcoref
from rankedcoref import (
    Constraint,
    Feature,
    InputError,
    PairScorer,
    Pipeline,
    Resolver,
    Scorer,
    System,
    textbook,
)
from rankedcoref.baseline.features import SOON_FEATURES
from rankedcoref.baseline.search import TreeScorer
from rankedcoref.baseline.tree import PUBLISHED_TREE, Tree
from rankedcoref.course.examples import STORY, practice
from rankedcoref.document._resources import data_file
from rankedcoref.evaluation.errors import link_errors
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.pipeline.protocol import EmbeddedPipeline
from rankedcoref.scorers.protocol import Proposals, State
from rankedcoref.textbook import features as plain

SOON, TRAIN, DEV = rankedcoref.system("soon"), practice("train")[:5], practice("dev")[:8]
SAME_WORD = Feature(
    "SAME_WORD", lambda a, b: not b.is_pronoun and a.text.lower().split()[-1] == b.text.lower().split()[-1]
)


def outcome(resolver, **options):
    return [result.links for result in resolver.resolve_many(DEV, **options)]


def trained_with(*features):
    return Resolver(System(scorer=TreeScorer(features=features))).fit(TRAIN)


def test_a_feature_for_one_pair_is_trained_used_and_saved(tmp_path):
    trained = trained_with(SAME_WORD)
    [link] = trained.resolve("A Ferry came. Then the old FERRY left.").links
    assert link.reason == "SAME_WORD = 1: yes" and link.anaphor.text == "the old FERRY"
    trained.save(tmp_path / "model")
    with pytest.raises(InputError, match=r"needs your own features \['SAME_WORD'\]"):
        Resolver.load(tmp_path / "model")
    assert outcome(Resolver.load(tmp_path / "model", features=[SAME_WORD])) == outcome(trained)


def test_a_feature_with_a_built_in_name_is_still_ones_own(tmp_path):
    mine = replace(SAME_WORD, name="STR_MATCH")
    trained_with(mine).save(tmp_path / "model")
    with pytest.raises(InputError, match="needs your own features"):
        Resolver.load(tmp_path / "model")
    assert Resolver.load(tmp_path / "model", features=[mine]).system.scorer.features == (mine,)


def test_the_textbooks_features_train_and_save_as_the_built_in_ones(tmp_path):
    trained_with(*plain.SOON_FEATURES).save(tmp_path / "model")
    assert outcome(Resolver.load(tmp_path / "model")) == outcome(trained_with(*SOON_FEATURES))


@pytest.mark.parametrize(
    "measure",
    [
        lambda a, b: a.head != b.head,
        lambda a, b: ~(a.head == b.head),
        lambda a, b: (a.head != b.head).astype(int),
        lambda a, b: np.where(a.head == b.head, 0, 1),
        lambda a, b: a.head != b.head and "a string",
    ],
)
def test_a_feature_may_be_written_for_a_pair_or_for_arrays(measure):
    expected = trained_with(Feature("OTHER_HEAD", lambda a, b: a.head != b.head, batch=True))
    assert outcome(trained_with(Feature("OTHER_HEAD", measure))) == outcome(expected)


def test_an_amount_may_be_negative(tmp_path):
    behind = Feature("BEHIND", lambda a, b: a.sentence - b.sentence, values=0)
    near = Tree(feature="BEHIND", threshold=-2, branches=(Tree(0, 9), Tree(1, 9)))
    Resolver(System(scorer=TreeScorer(features=[behind], tree=near))).save(tmp_path / "model")
    resolver = Resolver.load(tmp_path / "model", features=[behind])
    assert texts(resolver.resolve("Nora won. Owen lost. Go! Go! Ines slept.").chains) == [["Nora", "Owen"]]


@pytest.mark.parametrize(
    ("feature", "error", "message"),
    [
        (
            Feature("LENGTH", lambda a, b: len(b.text)),
            InputError,
            "LENGTH answered .* values=0 for an amount",
        ),
        (Feature("ROLE", lambda a, b: b.role, values=3), InputError, "ROLE answered '"),
        (Feature("NOTHING", lambda a, b: None, values=0), InputError, "NOTHING answered None"),
        (Feature("INITIAL", lambda a, b: a.first_name[0] == b.first_name[0]), IndexError, "string index"),
        (Feature("DIST", lambda a, b: True), InputError, "Two features are called DIST"),
    ],
)
def test_a_faulty_feature_says_so(feature, error, message):
    with pytest.raises(error, match=message):
        Resolver(SOON.adding(feature)).fit(TRAIN)


@pytest.mark.parametrize(
    "system",
    [
        SOON.adding(SAME_WORD),
        SOON.using(scorer=replace(SOON.scorer, features=(*SOON_FEATURES, SAME_WORD))),
        System(scorer=TreeScorer(features=(*SOON_FEATURES, SAME_WORD), tree=SOON.scorer.tree)),
        System(scorer=TreeScorer(features=(*SOON_FEATURES, SAME_WORD), tree=PUBLISHED_TREE)),
    ],
)
def test_a_tree_refuses_a_feature_that_it_was_not_trained_on(system, tmp_path):
    for use in (
        lambda: rankedcoref.resolve(STORY, system),
        lambda: rankedcoref.compare({"mine": system}, DEV),
        lambda: Resolver(system).save(tmp_path / "model"),
        lambda: textbook.resolve(STORY, tree=system.scorer.tree, features=system.scorer.features),
    ):
        with pytest.raises(InputError, match="not trained on the feature SAME_WORD"):
            use()
    assert Resolver(system).fit(TRAIN).resolve(STORY).chains


def test_a_tree_asks_for_a_missing_feature_and_accepts_one_that_it_found_useless():
    with pytest.raises(InputError, match="asks about the feature"):
        rankedcoref.resolve(STORY, SOON.using(scorer=replace(SOON.scorer, features=SOON_FEATURES[:1])))
    useless = Feature("USELESS", lambda a, b: False)
    assert outcome(trained_with(*SOON_FEATURES, useless)) == outcome(trained_with(*SOON_FEATURES))
    with pytest.raises(InputError, match="ranker takes no features"):
        rankedcoref.system("best").adding(useless)


def other_paragraph(a, b):
    return a.paragraph != b.paragraph


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("name", ["thesis", "best"])
def test_an_own_constraint_holds_at_any_distance(name, batch):
    """The same two wordings meet far apart within one paragraph, and then across two."""
    filler = "The tide rose over the sand. " * 800
    text = f"Nora Quill sailed. {filler}Nora Quill returned.\n\n{filler}Nora Quill slept."
    system = rankedcoref.system(name).adding(
        Constraint("other-paragraph", -9999, other_paragraph, batch=batch)
    )
    result = rankedcoref.resolve(text, system)
    [nora] = [chain for chain in result.chains if chain[0].text == "Nora Quill"]
    assert [mention.start for mention in nora] == [0, text.index("Nora Quill returned")]
    assert all(len({m.start < text.index("\n") for m in chain}) == 1 for chain in result.chains)


def test_an_own_constraint_hears_from_the_middle_of_a_long_chain():
    text = "Nora sailed. " * 40 + "The tide rose over the sand. " * 400 + "Nora slept."
    one_pair = Constraint("one-pair", -9999, lambda a, b: a.sentence == 20 and b.sentence > 400)
    result = rankedcoref.resolve(text, rankedcoref.system("ranked").adding(one_pair))
    assert len(result.chains[0]) == 40


def test_word_overlap_is_exact():
    markables = find_markables(" ".join(key.text for key in TRAIN + DEV))
    i, j = np.triu_indices(len(markables), 1)
    words = markables.content_words
    expected = [len(words[a] & words[b]) for a, b in zip(i, j, strict=True)]
    signatures = markables._content.signatures
    assert np.count_nonzero(signatures[i] & signatures[j]) > np.count_nonzero(expected) > 0  # some collide
    assert markables._content.shared(i, j).tolist() == expected


@dataclass
class Heads(PairScorer):
    """Mutable and unhashable, as a first attempt in a notebook would be."""

    name = "heads"
    trust: float = 0.0

    def judge(self, a, b):
        return (self.trust, "the same head") if a.head == b.head else (0.0, "another head")

    def fit(self, examples):
        self.trust = 0.6 + len(examples) / 100
        return self

    def state(self):
        return State({"trust": self.trust})

    def with_state(self, state):
        self.trust = state.settings["trust"]
        return self


def test_an_own_scorer_resolves_explains_and_is_saved(tmp_path):
    untrained = Heads()
    resolver = Resolver(rankedcoref.system("thesis").using(scorer=untrained)).fit(TRAIN)
    result = resolver.resolve("A ferry came. Snow fell. The ferry left.")
    assert [(k.source, k.score, k.reason) for k in result.links] == [("heads", 0.65, "the same head")]
    assert "The scorer “heads” scores this pair under 0.01: another head" in result.explain(
        "Snow", "The ferry"
    )
    assert result.candidates("The ferry")[0].mention.text == "A ferry"
    assert "heads" in set(link_errors(DEV, resolver.resolve_many(DEV)).blame)
    assert outcome(resolver, jobs=2) == outcome(resolver)
    resolver.save(tmp_path / "model")
    with pytest.raises(InputError, match="needs your own scorer 'heads'"):
        Resolver.load(tmp_path / "model")
    assert outcome(Resolver.load(tmp_path / "model", scorer=untrained)) == outcome(resolver)
    assert untrained.trust == 0


def test_own_scorers_are_compared():
    systems = {"never": System(scorer=Heads(0)), "always": System(scorer=Heads(1))}
    assert (rankedcoref.compare(systems, DEV, metrics=["muc"]).f1 > 0).tolist() == [False, True]
    assert (rankedcoref.compare(systems, DEV, train=TRAIN, metrics=["muc"]).f1 > 0).tolist() == [True, True]


class Forwards(Scorer):
    def propose(self, markables, search):
        return Proposals([len(markables) - 1] * len(markables), [1] * len(markables))


class Forgetful(Heads):
    def fit(self, examples):
        self.trust = 1


def test_a_faulty_scorer_says_so(tmp_path):
    with pytest.raises(InputError, match="an earlier markable"):
        rankedcoref.resolve(STORY, System(scorer=Forwards()))
    with pytest.raises(InputError, match="Forwards cannot be saved"):
        Resolver(System(scorer=Forwards())).save(tmp_path / "model")
    with pytest.raises(InputError, match="Put arrays in"):
        Resolver(System(scorer=Heads(np.ones(2)))).save(tmp_path / "model")
    with pytest.raises(InputError, match="return self"):
        Resolver(System(scorer=Forgetful())).fit(TRAIN)
    for wrong in (Heads, lambda a, b: 1):
        with pytest.raises(InputError, match="is not a scorer"):
            System(scorer=wrong)


class NoNames(Pipeline):
    def analyse(self, text, *, held_out=False):
        assert isinstance(text, str) or not text.chains, "the key reached the pipeline"
        ours = EmbeddedPipeline().analyse(text, held_out=held_out)
        return ours.retagged(["NN" if tag == "NNP" else tag for tag in ours.tags])


def test_an_own_pipeline_trains_resolves_is_compared_and_is_saved(tmp_path):
    resolver = Resolver("thesis", pipeline=NoNames()).fit(TRAIN)
    assert "alias" not in {link.source for links in outcome(resolver) for link in links}
    assert "alias" in {link.source for links in outcome(Resolver("thesis")) for link in links}
    shared = {}
    ours, theirs = (
        rankedcoref.compare({"thesis": "thesis"}, DEV, pipeline=pipeline, cache=shared).f1[0]
        for pipeline in ("embedded", NoNames())
    )
    assert ours > theirs
    resolver.save(tmp_path / "model")
    with pytest.raises(InputError, match="needs the pipeline 'NoNames'"):
        Resolver.load(tmp_path / "model")
    assert outcome(Resolver.load(tmp_path / "model", pipeline=NoNames())) == outcome(resolver)


def test_a_pipeline_owns_its_weights(tmp_path):
    with pytest.raises(InputError, match="holds no lexicon"):
        EmbeddedPipeline(tmp_path)
    for name in ("lexicon.npz", "hypernyms.npz", "network-all.npz"):
        shutil.copy(data_file(name), tmp_path)
    (tmp_path / "sentences.json").write_text('{"bias": -1}')
    mine, shipped = EmbeddedPipeline(tmp_path).analyse(STORY), EmbeddedPipeline().analyse(STORY)
    assert (len(mine.document.sentences), len(shipped.document.sentences)) == (1, 3)
    assert mine._lexicon is not shipped._lexicon
