"""Training that continues from a model, and the report of `train`."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT

import rankedcoref
from rankedcoref import Document, InputError, Mention, PairScorer, Resolver, System, compare, write
from rankedcoref.cli import _assessment
from rankedcoref.cli.main import main
from rankedcoref.course.examples import STORY, practice
from rankedcoref.replication._bench import Bench
from rankedcoref.resolver._history import familiar

TRAIN, DEV = practice("train"), practice("dev")
PERSONAL = {"he", "him", "his", "she", "her", "i", "me", "my"}


def people_only(key):
    chains = tuple(chain for chain in key.chains if any(m.text.lower() in PERSONAL for m in chain))
    return replace(key, chains=chains)


def f1(resolver, keys):
    return rankedcoref.score(keys, resolver.resolve_many(keys), match="head", singletons="drop")["conll"].f1


def weights(resolver):
    return resolver.system.scorer.state().arrays


def changed(old, new):
    return {name for name, array in weights(old).items() if not np.array_equal(array, weights(new)[name])}


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    """Run `train` on some documents, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(keys, options, status=0):
        write(keys, "keys.jsonl")
        assert main(["train", "keys.jsonl", *options.split()]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("path", ["rankedcoref/data/best.npz", "tests/data/format-1/best.npz"])
def test_a_model_continues_is_saved_and_continues_again(path, tmp_path):
    start = Resolver.load(ROOT / path)
    with warnings.catch_warnings(action="error"):
        once = start.fit(TRAIN[:4], name="first", further=True)
    assert changed(start, once) == set(weights(start))  # every layer of both passes
    assert not changed(start, Resolver.load(ROOT / path))
    assert np.array_equal(
        weights(once)["0.hidden"] == 0, weights(start)["0.hidden"] == 0
    )  # members stay apart
    assert once.system.constraints == start.system.constraints

    once.save(tmp_path / "once")
    loaded = Resolver.load(tmp_path / "once")
    assert loaded.resolve(STORY).links == once.resolve(STORY).links
    twice = loaded.fit(TRAIN[4:6], name="second", further=True)
    assert not changed(twice, once.fit(TRAIN[4:6], further=True))
    assert twice.system.training == "ontogum train, litbank train; then first; then second"
    assert familiar(twice.system, TRAIN) == TRAIN[:6]
    assert "Ann" in str(twice.resolve("Ann said she lost her hat.").explain("she"))


def test_neural_continues(encoder_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("RANKEDCOREF_CACHE", str(tmp_path / "cache"))
    start = Resolver("neural")
    start.fit(TRAIN[:2], further=True).save(tmp_path / "model")
    new = Resolver.load(tmp_path / "model")
    parts = {name.split("/")[0] for name in changed(start, new)}
    assert parts == {"first0", "first1", "first2", "first3", "second"}
    assert f1(new, DEV[:3]) > f1(start, DEV[:3]) - 3


def test_one_document_changes_little():
    start = Resolver()
    assert abs(f1(start.fit(TRAIN[:1], further=True), DEV) - f1(start, DEV)) < 1


def test_keys_that_mark_only_people_are_learned_with_a_warning():
    with pytest.warns(UserWarning, match="will link fewer things"):
        new = Resolver().fit(map(people_only, TRAIN[:20]), further=True)
    held_out = list(map(people_only, DEV))
    assert f1(new, held_out) > f1(Resolver(), held_out) + 5


def test_a_document_without_chains_teaches_nothing():
    unmarked = [key.without_key() for key in TRAIN[2:12]]
    with warnings.catch_warnings(action="error"):
        with_them = Resolver().fit([*TRAIN[:2], *unmarked], further=True)
    assert not changed(with_them, Resolver().fit(TRAIN[:2], further=True))


def test_chains_that_hold_no_noun_phrase_are_refused():
    verbs = Document("Ivy ran and Bo ran.", chains=((Mention(4, 7, "ran"), Mention(15, 18, "ran")),))
    with pytest.raises(InputError, match="nothing to learn"):
        Resolver().fit([verbs], further=True)


@pytest.mark.parametrize("system", ["thesis", System(scorer=PairScorer())])
def test_other_scorers_are_refused_before_any_document_is_read(system):
    documents = iter(TRAIN)
    with pytest.raises(InputError, match="cannot continue"):
        Resolver(system).fit(documents, further=True)
    assert len(list(documents)) == len(TRAIN)


def test_starting_again_warns_only_when_something_is_lost():
    with pytest.warns(UserWarning, match="further=True, or --continue"):
        fresh = Resolver().fit(TRAIN[:2])
    assert fresh.system.training.startswith("2 documents")
    with warnings.catch_warnings(action="error"):
        Resolver("thesis").fit(TRAIN[:2])


def test_the_shipped_models_know_their_texts(corpus):
    news, novel, unseen = corpus("ontogum", "train")[0], corpus("litbank", "train")[0], DEV[0]
    continued = Resolver().fit(TRAIN[:1], further=True).system
    assert familiar(continued, [news, novel, unseen]) == [news, novel]
    assert familiar(rankedcoref.system("thesis"), [news, novel, unseen]) == [news]


@pytest.mark.filterwarnings("ignore:These keys")
def test_compare_keeps_one_system_and_continues_another():
    keys, systems = list(map(people_only, TRAIN[:4])), {"old": "best", "new": "best"}
    new = Resolver().fit(keys, further=True)
    table = compare(systems, DEV[:5], train=keys, fixed="old", further="new", metrics=["conll"])
    assert table.difference[1] != 0
    assert list(table.f1) == pytest.approx([f1(Resolver(), DEV[:5]), f1(new, DEV[:5])])
    with pytest.warns(UserWarning, match="already learned from 4 of the 4"):
        compare({"new": new.system}, keys, folds=2, fixed="new")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 2, "further": "other"}, "choose from a, b"),
        ({"folds": 2, "further": "a", "fixed": "a"}, "different systems"),
        ({"folds": 2, "further": "b"}, "cannot continue"),
        ({"further": "a"}, "Give train or folds"),
    ],
)
def test_compare_refuses(options, message):
    with pytest.raises(InputError, match=message):
        compare({"a": "best", "b": "soon"}, TRAIN, **options)


def test_train_reports_what_compare_finds(train):
    keys = list(map(people_only, TRAIN[:12]))
    keys = [key for key in keys if key.chains]
    out, err = train(keys, "--system best --continue --folds 2 -o model")
    keys = rankedcoref.read("keys.jsonl")
    table = compare(
        {"old": "best", "new": "best"}, keys, folds=2, fixed="old", further="new", metrics="conll"
    )
    assert [line.split()[-1] for line in out.splitlines()[1:3]] == [f"{score:.1f}" for score in table.f1]
    assert "95% interval" in out and "The new model is better than best" in out
    assert "fewer things" in err and "2 more trainings" in err
    assert Resolver.load("model").system.training.endswith("; then keys.jsonl")


def test_train_afresh_warns_and_is_compared_too(train):
    out, err = train(TRAIN[:4], "--system best --folds 2 -o model")
    assert err.count("--continue") == 1 and "difference" in out and "too few documents" in out


def test_no_document_is_scored_by_a_model_that_learned_from_it(train, monkeypatch):
    assert train(TRAIN[:3], "--system best --continue --folds 0 -o first").out == ""
    out, _ = train(TRAIN[:3], "--system first --continue -o second")
    assert "first has already learned from these documents" in out and "CoNLL" not in out

    folds, scores = [], Bench.scores
    monkeypatch.setattr(Bench, "scores", lambda *given: folds.extend(given[2]) or scores(*given))
    copy = replace(TRAIN[4], id="copy")
    out, _ = train([*TRAIN[:5], copy], "--system first --continue -o second")
    assert "on 3 documents" in out and "Not scored: 3 documents" in out and "too few" in out
    for fold in folds:
        learned = {key.text for key in (*fold.train, *TRAIN[:3])}
        assert not learned & {key.text for key in fold.test}


def test_a_tree_that_knows_the_documents_is_left_out_of_the_report(train):
    train(TRAIN[:4], "--system soon --folds 0 -o first")
    out, _ = train(TRAIN[:4], "--system first -o second")
    assert "new model" in out and "first is not scored" in out and "difference" not in out


@pytest.mark.parametrize(("count", "options"), [(1, "--continue"), (2, "")])
def test_too_few_documents_is_a_note(train, count, options):
    out, _ = train(TRAIN[:count], f"--system best {options} -o model")
    assert out.startswith("There is no cross-validated score.") and Resolver.load("model")


def test_the_model_is_saved_before_the_report(train, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(_assessment, "assessment", interrupted)
    train(TRAIN[:2], "--system soon -o model", status=130)
    assert Resolver.load("model")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--system thesis --continue -o model", "cannot continue"),
        ("--system best --folds 1 -o model", "--folds must be"),
        ("--system best --continue --settings mine.ini -o model", "Leave out --settings"),
        ("--system old.npz --continue -o old.npz", "would be replaced"),
        ("--system missing.npz --continue -o model", "no such model"),
    ],
)
def test_train_refuses(train, tmp_path, options, message):
    Resolver().save("old.npz")
    assert message in train(TRAIN[:2], options, status=2).err
    assert not (tmp_path / "model").exists()
