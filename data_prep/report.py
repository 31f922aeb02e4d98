"""Measure the pipeline, `best` and `neural`, for the lessons and the model cards: `python -m data_prep.report [PART...]`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

from data_prep.caching import caching
from data_prep.casts import casts
from data_prep.continuing import continuing
from data_prep.measures import conll_scores, corpus_rows, gap_rows, step_row
from data_prep.neural_report import (
    neural,
    neural_gap,
    neural_novels,
    neural_plain,
    neural_rewriting,
    neural_steps,
)
from data_prep.plain import plain
from data_prep.quotations import quotations
from data_prep.rewriting import rewriting
from data_prep.stages import pipeline
from rankedcoref import Resolver, System, system
from rankedcoref.corpora import load
from rankedcoref.ranking._evidence import GROUPS
from rankedcoref.ranking._ranks import ALL_CONSTRAINTS
from rankedcoref.replication._stored import as_csv
from rankedcoref.resolver._named import UNTRAINED
from rankedcoref.resolver._training import relearning


def best() -> Iterator[dict[str, Any]]:
    for split in ("dev", "test"):
        yield from corpus_rows("ontogum", split, "given words", Resolver())
    bare, spacy = Resolver(system("best").using(constraints=())), Resolver(pipeline="spacy")
    yield from corpus_rows("ontogum", "test", "given words, no constraints", bare)
    yield from corpus_rows("ontogum", "test", "given words, spaCy", spacy)
    yield from corpus_rows("ontogum", "test", "raw text", Resolver())
    yield from corpus_rows("ontogum", "test", "raw text, spaCy", spacy)
    yield from corpus_rows("litbank", "test", "given words", Resolver())


def gap() -> Iterator[dict[str, Any]]:
    return gap_rows(Resolver())


def plain_unaided() -> Iterator[dict[str, Any]]:
    """The plain cases that were kept aside, for `best`'s ranker without its constraints."""
    return plain(["kept_aside"], system("best").using(constraints=()))


def systems() -> Iterator[dict[str, Any]]:
    """Each system as it ships, on OntoGUM test."""
    for name in UNTRAINED:
        yield {"system": name, **conll_scores("test", Resolver(caching(system(name))))}


def ablation_row(step: str, trial: System, train: bool) -> dict[str, Any]:
    resolver = Resolver(trial).fit(load("ontogum", "train")) if train else Resolver(trial)
    return step_row(step, resolver)


def ablation() -> list[dict[str, Any]]:
    shipped, soon = system("best"), system("soon")
    bare = shipped.using(constraints=())
    single = relearning(bare, members=1, pronoun_factor=1, new_noun_margin=0)

    def ranker(added: int) -> System:
        return relearning(single, without=GROUPS[added:], chain_evidence=False)

    titles = [
        "non-referring words",
        "speakers",
        "binding and cataphora",
        "better aliases",
        "centering",
        "word vectors",
        "the rules' facts",
    ]
    steps = [
        ("soon, trained on ontogum", soon, True),
        ("+ learned mentions and boundaries", soon.using(markables=shipped.markables), True),
        ("+ the ranker", ranker(0), True),
        *((f"+ {title}", ranker(n), True) for n, title in enumerate(titles, 1)),
        ("+ chain evidence", single, True),
        ("+ more texts, a committee, three thresholds", bare, False),
        ("(with the starting scores instead)", shipped.using(constraints=ALL_CONSTRAINTS), False),
        ("+ constraints with learned ranks", shipped, False),
    ]
    rows: list[dict[str, Any]] = Parallel(2)(delayed(ablation_row)(*step) for step in steps)
    return rows


if __name__ == "__main__":
    about_best = (pipeline, best, gap, rewriting, quotations, casts, plain, plain_unaided, ablation)
    about_neural = (neural, neural_gap, neural_steps, neural_plain, neural_rewriting, neural_novels, systems)
    parts: dict[str, Callable[[], Iterable[dict[str, Any]]]] = {
        part.__name__: part for part in (*about_best, *about_neural, continuing)
    }
    for name in sys.argv[1:] or parts:
        Path(f"nbs/results/{name}.csv").write_text(
            as_csv(pd.DataFrame(list(parts[name]()))), "utf-8", newline=""
        )
