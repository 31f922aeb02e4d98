"""A resolver's scores on the corpora, as rows of the result files."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from data_prep.rewriting import raw
from rankedcoref import Resolver, score
from rankedcoref.corpora import load
from rankedcoref.evaluation._resampling import draw_documents, interval_of, resampled_scores
from rankedcoref.evaluation.scoring import score_gap

Row = dict[str, Any]
MATCHES = ("head", "exact")


def corpus_rows(corpus: str, split: str, setting: str, resolver: Resolver) -> Iterator[Row]:
    """CoNLL F1 with its interval, and for the headline a row for each genre."""
    keys = load(corpus, split)
    results = list(resolver.resolve_many(map(raw, keys) if setting.startswith("raw text") else keys))
    genres = np.array([key.genre for key in keys])
    is_headline = (corpus, split, setting) == ("ontogum", "test", "given words")
    for match in MATCHES:
        scores = score(keys, results, match=match, singletons="drop")
        _, low, high = interval_of(
            resampled_scores(scores, "conll", "f1", draw_documents(len(keys), 2000, 0))
        )
        common = {"corpus": corpus, "split": split, "setting": setting, "match": match}
        yield {**common, "genre": "all", "f1": scores["conll"].f1, "low": low, "high": high}
        for genre in sorted(set(genres)) if is_headline else ():
            yield {**common, "genre": genre, "f1": scores._only(genres == genre)["conll"].f1}


def gap_rows(resolver: Resolver) -> Iterator[Row]:
    for split in ("validation", "development"):
        keys = load("gap", split)
        yield {"split": split, **score_gap(keys, resolver.resolve_many(keys))}


def conll_scores(split: str, resolver: Resolver) -> Row:
    """CoNLL F1 on OntoGUM, by head and exact."""
    keys = load("ontogum", split)
    results = list(resolver.resolve_many(keys))
    return {match: score(keys, results, match=match, singletons="drop")["conll"].f1 for match in MATCHES}


def step_row(step: str, resolver: Resolver) -> Row:
    """One step of an ablation, on the texts that choices are made on."""
    snippets = load("gap", "validation")
    gap = score_gap(snippets, resolver.resolve_many(snippets))["overall"]
    return {"step": step, **conll_scores("dev", resolver), "GAP": gap}
