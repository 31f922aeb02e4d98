"""Train the shipped systems: the trees on gum train; the ranker on ontogum and litbank train, with its ranks chosen on dev."""

import json
from collections.abc import Sequence
from random import Random
from statistics import mean

from joblib import Parallel, delayed

from data_prep.excerpts import excerpts
from data_prep.plain import cases, passes
from data_prep.stories import story
from data_prep.variations import Names
from data_prep.written import written_texts
from rankedcoref import Constraint, Document, Resolver, Result, System, score
from rankedcoref.baseline.pairs import Example, label
from rankedcoref.corpora import load
from rankedcoref.document._resources import data_file
from rankedcoref.evaluation.scoring import score_gap
from rankedcoref.extensions.ranker import Ranker
from rankedcoref.extensions.ranks import learn_ranks
from rankedcoref.pipeline._analysing import analyse_with
from rankedcoref.pipeline._weights import Weights, fingerprint, weights_in
from rankedcoref.pipeline.analysis import analyse
from rankedcoref.pipeline.markables import MarkableOptions, find_markables
from rankedcoref.ranking._ranks import PLAIN_CONSTRAINTS
from rankedcoref.resolver._named import UNTRAINED
from rankedcoref.resolver._run import run_system
from rankedcoref.resolver._training import configured, relearning
from rankedcoref.resolver.settings import read_settings
from rankedcoref.scorers.protocol import Proposals, Scorer

REPLACED = ("different-names", "alias", "speaker")  # by the rules about the cast and about speech
STORIES = 20  # for each training text


def examples(keys: Sequence[Document], options: MarkableOptions) -> list[Example]:
    return [label(find_markables(analyse(key, held_out=True), options=options), key) for key in keys]


def short_examples(key: Document, options: MarkableOptions, names: Names) -> list[Example]:
    """Excerpts of a training text, tagged by a network that never saw that text, and some made-up stories."""
    shipped, blind = weights_in(None), Weights(None)  # not copy(), which gives back the shared weights
    blind.lexicon, blind.network = shipped.lexicon, shipped.network_blind_to(key.text)
    texts = [*excerpts(key, blind.lexicon, names), *(story(names) for _ in range(STORIES))]
    return [label(find_markables(analyse_with(blind, text, False), options=options), text) for text in texts]


def with_trained_ranker(system: System, keys: Sequence[Document], written: Sequence[Document] = ()) -> System:
    """OntoGUM teaches every kind of mention, whole and in excerpts. LitBank, which marks only some kinds, adds people.

    The written texts are dealt out among the excerpts, so that each step of training meets a few.
    """
    assert isinstance(system.scorer, Ranker)
    options, names = system.markables, Names(weights_in(None).lexicon, Random(system.scorer.seed))
    excerpts = [short_examples(key, options, names) for key in keys]
    for number, text in enumerate(written):
        excerpts[number % len(keys)].append(label(find_markables(text.without_key(), options=options), text))
    scorer = system.scorer.fit(
        examples(keys, options),
        people_only=examples(load("litbank", "train"), options),
        excerpts=excerpts,
    )
    return system.using(scorer=scorer, training="ontogum train, litbank train")


class Trial:
    """Some texts whose markables are found once, so that many systems can be tried on them."""

    def __init__(self, texts: Sequence[Document], options: MarkableOptions) -> None:
        self.texts, self.tables = texts, [find_markables(text, options=options) for text in texts]
        self.scorer: Scorer | None = None
        self.proposals: list[Proposals] = []

    def results(self, system: System) -> list[Result]:
        if system.scorer is not self.scorer:
            self.scorer = system.scorer
            self.proposals = [system.scorer.propose(table, "best") for table in self.tables]
        return [
            Result(text, system, run_system(system, table, proposals=proposed))
            for text, table, proposed in zip(self.texts, self.tables, self.proposals, strict=True)
        ]


def with_learned_ranks(system: System, thresholds: Sequence[float] = (0.2, 0.25, 0.3, 0.35)) -> System:
    """Choose the threshold, then the scores of the constraints that may be soft, by CoNLL F1 on ontogum dev.

    GAP's validation set has a quarter of a vote, and the tuning half of the plain cases a tenth.
    """
    keys, snippets, plain = load("ontogum", "dev"), load("gap", "validation"), cases("tuning")[::2]
    dev, gap = Trial(keys, system.markables), Trial(snippets, system.markables)
    short = Trial([Document(case.text) for case in plain], system.markables)

    def quality(trial: System) -> float:
        conll = score(keys, dev.results(trial), match="head", singletons="drop")["conll"].f1
        passed = 100 * mean(map(passes, plain, short.results(trial)))
        return conll + score_gap(snippets, gap.results(trial))["overall"] / 4 + passed / 10

    system = system.rescored(dict.fromkeys(REPLACED, 0))
    sure = system.using(constraints=PLAIN_CONSTRAINTS)
    threshold = max(thresholds, key=lambda t: quality(relearning(sure, threshold=t)))
    system = relearning(system, threshold=threshold)
    open_to_learning = [c for c in system.constraints if c.score and c not in PLAIN_CONSTRAINTS]

    def with_constraints(constraints: tuple[Constraint, ...]) -> float:
        return quality(system.using(constraints=constraints + PLAIN_CONSTRAINTS))

    learned = learn_ranks(open_to_learning, with_constraints, tolerance=0.05)
    return system.rescored({constraint.name: constraint.score for constraint in learned})


def train(name: str) -> None:
    untrained = configured(UNTRAINED[name], read_settings("settings.ini"))
    if name == "best":
        trained = with_trained_ranker(untrained, load("ontogum", "train"), written_texts())
        resolver = Resolver(with_learned_ranks(trained))
    else:
        resolver = Resolver(untrained).fit(load("gum", "train"), name="gum train")
    resolver.save(data_file(f"{name}.npz"))


def list_training_texts() -> None:
    """Record a checksum of each text that the shipped models learn from, so that `train` knows them again."""
    listed = {
        f"{corpus} train": sorted(fingerprint(key.text) for key in load(corpus, "train"))
        for corpus in ("gum", "ontogum", "litbank")
    }
    data_file("training_texts.json").write_text(json.dumps(listed) + "\n", "utf-8", newline="")


if __name__ == "__main__":
    list_training_texts()
    Parallel(2)(delayed(train)(name) for name in ("best", "soon", "ng-cardie"))
