"""Measure the pipeline and `best`, for the lessons and the model card: `python -m data_prep.report [PART...]`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from data_prep.casts import casts
from data_prep.plain import plain
from data_prep.quotations import quotations
from data_prep.rewriting import raw, rewriting
from data_prep.stages import pipeline
from rankedcoref import Resolver, System, score, system
from rankedcoref.corpora import load
from rankedcoref.evaluation._resampling import draw_documents, interval_of, resampled_scores
from rankedcoref.evaluation.scoring import score_gap
from rankedcoref.ranking._evidence import GROUPS
from rankedcoref.ranking._ranks import ALL_CONSTRAINTS
from rankedcoref.replication._stored import as_csv
from rankedcoref.resolver._training import relearning


def best() -> Iterator[dict[str, Any]]:
    def rows(
        corpus: str, split: str, setting: str, resolver: Resolver, as_raw: bool = False
    ) -> Iterator[dict[str, Any]]:
        keys = load(corpus, split)
        results = list(resolver.resolve_many(map(raw, keys) if as_raw else keys))
        for match in ("head", "exact"):
            scores = score(keys, results, match=match, singletons="drop")
            _, low, high = interval_of(
                resampled_scores(scores, "conll", "f1", draw_documents(len(keys), 2000, 0))
            )
            common = {"corpus": corpus, "split": split, "setting": setting, "match": match}
            yield {**common, "genre": "all", "f1": scores["conll"].f1, "low": low, "high": high}
            genres = np.array([key.genre for key in keys])
            for genre in (
                sorted(set(genres)) if (corpus, split, setting) == ("ontogum", "test", "given words") else ()
            ):
                yield {**common, "genre": genre, "f1": scores._only(genres == genre)["conll"].f1}

    for split in ("dev", "test"):
        yield from rows("ontogum", split, "given words", Resolver())
    yield from rows(
        "ontogum", "test", "given words, no constraints", Resolver(system("best").using(constraints=()))
    )
    yield from rows("ontogum", "test", "given words, spaCy", Resolver(pipeline="spacy"))
    yield from rows("ontogum", "test", "raw text", Resolver(), True)
    yield from rows("ontogum", "test", "raw text, spaCy", Resolver(pipeline="spacy"), True)
    yield from rows("litbank", "test", "given words", Resolver())


def gap() -> Iterator[dict[str, Any]]:
    for split in ("validation", "development"):
        keys = load("gap", split)
        yield {"split": split, **score_gap(keys, Resolver().resolve_many(keys))}


def ablation_row(step: str, trial: System, train: bool) -> dict[str, Any]:
    resolver, keys, snippets = Resolver(trial), load("ontogum", "dev"), load("gap", "validation")
    if train:
        resolver = resolver.fit(load("ontogum", "train"))
    results = list(resolver.resolve_many(keys))
    scores = {
        match: score(keys, results, match=match, singletons="drop")["conll"].f1 for match in ("head", "exact")
    }
    return {"step": step, **scores, "GAP": score_gap(snippets, resolver.resolve_many(snippets))["overall"]}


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
    parts = {
        part.__name__: part for part in (pipeline, best, gap, rewriting, quotations, casts, plain, ablation)
    }
    for name in sys.argv[1:] or parts:
        Path(f"nbs/results/{name}.csv").write_text(
            as_csv(pd.DataFrame(list(parts[name]()))), "utf-8", newline=""
        )
