"""The part of `data_prep.report` that measures training on a few documents, afresh and continued."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from data_prep.caching import caching
from data_prep.measures import Row
from data_prep.resolvers import examples, short_examples
from data_prep.variations import Names
from rankedcoref import Document, Resolver, System, system
from rankedcoref.corpora import load
from rankedcoref.document.align import align
from rankedcoref.evaluation.scoring import paired_interval
from rankedcoref.extensions.ranker import Ranker
from rankedcoref.pipeline._weights import weights_in
from rankedcoref.replication._bench import Bench, Training
from rankedcoref.replication._folds import Fold
from rankedcoref.resolver._history import familiar, with_history

SPOKEN = ("conversation", "court", "podcast", "vlog")
CORRECTED = 5  # entities in each document


class Trial(NamedTuple):
    model: str
    keys: str
    start: System
    pool: list[Document]  # to learn from: the first 5, the first 10, and so on
    held_out: list[Document]
    sizes: Sequence[int] = (5, 10, 20)
    trainings: Sequence[Training] = ("afresh", "further")


def ontogum(split: str, *, spoken: bool) -> list[Document]:
    return shuffled([key for key in load("ontogum", split) if (key.genre in SPOKEN) == spoken])


def shuffled(keys: list[Document]) -> list[Document]:
    Random(0).shuffle(keys)
    return keys


def without_speech() -> System:
    """`best`, with a ranker that has learned from neither the spoken genres nor LitBank."""
    best, keys = system("best"), [key for key in load("ontogum", "train") if key.genre not in SPOKEN]
    assert isinstance(best.scorer, Ranker)
    names = Names(weights_in(None).lexicon, Random(best.scorer.seed))
    excerpts = [short_examples(key, best.markables, names) for key in keys]
    scorer = best.scorer.fit(examples(keys, best.markables), excerpts=excerpts)
    return with_history(best.using(scorer=scorer), keys, "ontogum train without speech", further=False)


def partly_corrected(key: Document, start: System) -> Document:
    """A model's output, with the key's most mentioned entities put right and every other mistake left in."""
    output = Resolver(start).resolve(key).chains
    largest = sorted(key.chains, key=len, reverse=True)[:CORRECTED]
    wanted, found = ([mention for chain in chains for mention in chain] for chains in (largest, output))
    matched = align(key, wanted, found, match="head")
    as_found = {theirs: ours for ours, theirs in matched.items()}
    corrected = [tuple(as_found.get(mention, mention) for mention in chain) for chain in largest]
    untouched = [tuple(mention for mention in chain if mention not in matched) for chain in output]
    return replace(key, chains=tuple(chain for chain in (*corrected, *untouched) if len(chain) > 1))


def trials() -> Iterator[Trial]:
    written, best, neural = without_speech(), system("best"), caching(system("neural"))
    spoken = ontogum("train", spoken=True)
    speech, other_speech = spoken[:20], [*spoken[20:], *ontogum("test", spoken=True)]
    corrected = [partly_corrected(key, written) for key in speech]
    writing = ontogum("test", spoken=False)
    yield Trial("written", "speech", written, speech, other_speech)
    yield Trial("written", "speech, partly corrected", written, corrected, other_speech, [20])
    yield Trial(
        "written", "more writing, scored on speech", written, writing, other_speech, [20], ["further"]
    )

    # The shipped models have learned the people of LitBank train, so LitBank dev comes first.
    novels, other_novels = (
        [*load("litbank", "dev"), *shuffled(load("litbank", "train"))],
        load("litbank", "test"),
    )
    yield Trial("written", "litbank", written, novels, other_novels, [20])
    yield Trial("best", "litbank", best, novels, other_novels)
    corrected = [partly_corrected(key, best) for key in novels[:20]]
    yield Trial("best", "litbank, partly corrected", best, corrected, other_novels, [20], ["further"])
    yield Trial("neural", "litbank", neural, novels, other_novels, [10, 20], ["further"])


def rows_of(trial: Trial, dev: list[Document]) -> Iterator[Row]:
    """CoNLL F1 on the held-out documents, its difference from the start's, and CoNLL F1 on OntoGUM dev."""
    assert not familiar(trial.start, trial.held_out)
    bench = Bench({})
    before = bench.scores(trial.start, [Fold([], trial.held_out)], False, "head", "drop", "fixed")
    runs: list[tuple[int, Training]] = [(0, "fixed")]
    runs += [(size, how) for size in trial.sizes for how in trial.trainings]
    for size, how in runs:
        after, on_dev = (
            bench.scores(trial.start, [Fold(trial.pool[:size], keys)], False, "head", "drop", how)
            for keys in (trial.held_out, dev)
        )
        yield {
            "model": trial.model,
            "keys": trial.keys,
            "documents": size,
            "training": {"fixed": "start", "afresh": "afresh", "further": "continued"}[how],
            "held_out": len(trial.held_out),
            "f1": after["conll"].f1,
            **paired_interval(after, before)._asdict(),
            "ontogum_dev": on_dev["conll"].f1,
        }


def continuing() -> Iterator[Row]:
    dev = load("ontogum", "dev")
    for trial in trials():
        yield from rows_of(trial, dev)
