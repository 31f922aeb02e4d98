"""Train the shipped systems: the trees on gum train; the ranker on ontogum train, with its ranks chosen on dev."""

from dataclasses import replace

from joblib import Parallel, delayed

from rankedcoref import Constraint, Resolver, Result, System, score
from rankedcoref.corpora import load
from rankedcoref.document.resources import _data
from rankedcoref.extensions.ranks import learn_ranks
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.replication.settings import _configured, read_settings
from rankedcoref.resolver.run import _run
from rankedcoref.resolver.systems import _UNTRAINED


def with_learned_ranks(system: System) -> System:
    """Choose the threshold, then the constraints' scores, by CoNLL F1 on ontogum dev."""
    keys = load("ontogum", "dev")
    tables = [find_markables(key, options=system.markables) for key in keys]

    def quality(trial: System) -> float:
        results = [Result(key, trial, _run(trial, table)) for key, table in zip(keys, tables, strict=True)]
        return score(keys, results, match="head", singletons="drop")["conll"].f1

    scorers = [replace(system.scorer, threshold=t) for t in (0.3, 0.35, 0.4, 0.45, 0.5)]  # type: ignore[call-arg]
    system = system.using(scorer=max(scorers, key=lambda scorer: quality(system.using(scorer=scorer, constraints=()))))

    def with_constraints(constraints: tuple[Constraint, ...]) -> float:
        return quality(system.using(constraints=constraints))

    return system.using(constraints=learn_ranks(system.constraints, with_constraints))


def train(name: str) -> None:
    corpus = "ontogum" if name == "best" else "gum"
    untrained = _configured(_UNTRAINED[name], read_settings("settings.ini"))
    system = Resolver(untrained).fit(load(corpus, "train"), name=f"{corpus} train").system
    Resolver(with_learned_ranks(system) if name == "best" else system).save(_data(f"{name}.npz"))


if __name__ == "__main__":
    Parallel(2)(delayed(train)(name) for name in ("best", "soon", "ng-cardie"))
