"""Learn how sure a replacement is, and choose the default threshold: `python -m data_prep.rewriting`.

Run it after any change to the pipeline or the resolvers. It reads OntoGUM's train and dev splits, and writes
rankedcoref/data/rewriting.json. `python -m data_prep.report rewriting` then measures the outcome.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from data_prep.resolvers import with_trained_ranker
from data_prep.written import written_texts
from rankedcoref import Document, Resolver, Result, System, system
from rankedcoref.corpora import load
from rankedcoref.document._resources import data_file
from rankedcoref.document.align import head_of, project
from rankedcoref.document.model import Mention
from rankedcoref.formats.muc import _read, _write
from rankedcoref.resolver._cast_table import cast_of
from rankedcoref.resolver._confidence import Signs, Weights, weights_for
from rankedcoref.resolver._grammar import Surroundings
from rankedcoref.resolver._run import run_system
from rankedcoref.resolver.rewriting import Replacement, _offers

AIMS = {"precision": 92, "coverage": 60}
FOLDS = 4
PRONOUNS = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their", "theirs"}


def raw(key: Document) -> Document:
    """The key's text with blank lines between paragraphs, and no words, sentences or speakers."""
    [read_back] = _read([_write(key, 0)], key.id)
    return read_back.without_key()


def names_by_pronoun(key: Document) -> dict[Mention, set[str]]:
    """For each third-person pronoun whose chain has a proper name, the heads of those names."""
    assert key.syntax is not None
    proper = {key.tokens[n] for n, tag in enumerate(key.syntax.tags) if tag.startswith("NNP")}
    names: dict[Mention, set[str]] = {}
    for chain in key.chains:
        heads = {key.text[slice(*head)] for m in chain if (head := head_of(key, m)) in proper}
        names |= {m: heads for m in chain if heads and m.text.lower() in PRONOUNS}
    return names


def verdicts(key: Document, result: Result, changes: Sequence[Replacement]) -> list[bool]:
    """A replacement is right if the key's chain for the pronoun has a mention whose head is in the name."""
    names = names_by_pronoun(key)
    spans = tuple(Mention(change.start, change.end) for change in changes)
    [moved] = project(replace(result.document, chains=(spans,)), key).chains
    return [any(head in c.name for head in names.get(m, ())) for c, m in zip(changes, moved, strict=True)]


def rewriting() -> Iterator[dict[str, Any]]:
    """Coverage is the share, replaced rightly, of the third-person pronouns whose key chain has a proper name."""
    for split in ("dev", "test"):
        yield from measured(split)


def measured(split: str, name: str | System = "best") -> Iterator[dict[str, Any]]:
    judged: list[tuple[float, bool]] = []
    keys = load("ontogum", split)
    for key in keys:
        result = Resolver(name).resolve(raw(key))
        changes = result.replacements(threshold=0)
        judged += zip([change.score for change in changes], verdicts(key, result, changes), strict=True)
    wanted, default = sum(len(names_by_pronoun(key)) for key in keys), weights_for(result._run).threshold
    for threshold in sorted({0, 0.5, 0.7, 0.8, 0.9, 0.95, default}):
        right = [is_right for score, is_right in judged if score >= threshold]
        yield {
            "split": split,
            "threshold": threshold,
            "default": threshold == default,
            "replaced": len(right),
            "precision": 100 * sum(right) / max(len(right), 1),
            "coverage": 100 * sum(right) / wanted,
        }


class Case(NamedTuple):
    signs: Signs
    is_right: bool


def cases(keys: Sequence[Document], resolver: Resolver, *, is_train: bool = False) -> list[Case]:
    """Dev is read as raw text. Train keeps its words, by which the network that never saw it is found."""
    found = []
    for key in keys:
        analysis = resolver._analyse(key, held_out=True) if is_train else resolver._analyse(raw(key))
        markables, _ = resolver._markables(analysis, cast_of(None))
        run = run_system(resolver.system, markables)
        offers = [offer for offer in _offers(run, Surroundings(analysis)) if offer.change.score == 1]
        right = verdicts(key, Result(analysis.document, resolver.system, run), [o.change for o in offers])
        found += [Case(o.signs, ok) for o, ok in zip(offers, right, strict=True) if o.signs]
    return found


def unseen_cases(fold: int) -> list[Case]:
    """The cases in one fold of train, from a ranker that learned from the others. The shipped one is too sure of them."""
    keys = load("ontogum", "train")
    others = [key for n, key in enumerate(keys) if n % FOLDS != fold]
    trained = with_trained_ranker(system("best"), others, written_texts())
    return cases(keys[fold::FOLDS], Resolver(trained), is_train=True)


def learned(found: Sequence[Case]) -> Weights:
    """The weights of a logistic regression, with no threshold yet."""
    signs, right = np.array([case.signs for case in found], float), [case.is_right for case in found]
    model = LogisticRegression(C=0.1, max_iter=1000).fit(signs, right)
    weights = dict(zip(Signs._fields, model.coef_[0].round(3).tolist(), strict=True))
    return Weights(weights, round(float(model.intercept_[0]), 3), 0)


def balanced_threshold(weights: Weights, found: Sequence[Case], keys: Sequence[Document]) -> float:
    """The threshold that leaves the most room above both aims, or falls least short of either."""
    wanted = sum(len(names_by_pronoun(key)) for key in keys)

    def room(threshold: float) -> float:
        right = [case.is_right for case in found if weights.chance(case.signs) >= threshold]
        precision, coverage = 100 * sum(right) / max(len(right), 1), 100 * sum(right) / wanted
        return min(precision - AIMS["precision"], coverage - AIMS["coverage"])

    return max((n / 100 for n in range(50, 100)), key=room)


def choose() -> dict[str, Weights]:
    """No threshold brings a tree near the aims, so it replaces whatever is more likely right than wrong."""
    train, dev = load("ontogum", "train"), load("ontogum", "dev")
    by_ranker = cases(dev, Resolver())
    for found in Parallel(2)(delayed(unseen_cases)(fold) for fold in range(FOLDS)):
        by_ranker += found
    by_trees = cases(train, Resolver("thesis"), is_train=True)
    for name in ("thesis", "soon", "ng-cardie"):
        by_trees += cases(dev, Resolver(name))
    ranker, trees = learned(by_ranker), learned(by_trees)
    return {
        "shortlist": ranker._replace(threshold=balanced_threshold(ranker, by_ranker, [*train, *dev])),
        "pairs": trees._replace(threshold=0.5),
    }


if __name__ == "__main__":
    as_json = json.dumps({family: weights._asdict() for family, weights in choose().items()}, indent=1)
    data_file("rewriting.json").write_text(as_json + "\n", "utf-8", newline="")
    for name in ("best", "thesis"):
        print(name, pd.DataFrame(measured("dev", name)).round(2).to_string(index=False), sep="\n")
