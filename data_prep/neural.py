"""Train `neural` on the same texts as `best`, and choose its ranks in the same way: `python -m data_prep.neural`.

What the encoder reads is kept in the folder that RANKEDCOREF_CACHE names, so a second run is much quicker.
"""

from data_prep.caching import caching
from data_prep.edges import lesson, trained_edges
from data_prep.resolvers import examples, with_learned_ranks, with_trained_ranker
from data_prep.targets import targets
from rankedcoref import Resolver, System
from rankedcoref.corpora import load
from rankedcoref.document._resources import data_file
from rankedcoref.neural.ranker import NeuralRanker
from rankedcoref.resolver._named import UNTRAINED
from rankedcoref.resolver._training import configured, relearning
from rankedcoref.resolver.settings import read_settings

THRESHOLDS = (0.25, 0.3, 0.35, 0.4)


def with_trained_edges(system: System) -> System:
    assert isinstance(system.scorer, NeuralRanker)
    scorer, keys = system.scorer, load("ontogum", "train")
    tables = [example.markables for example in examples(keys, system.markables)]
    wanted = [targets(*pair) for pair in zip(load("gum", "train"), keys, strict=True)]
    read = dict(scorer.encoder._read(tables))
    lessons = [lesson(m, passage, wanted[n]) for n, m in enumerate(tables) for passage in read[n]]
    return relearning(system, _edges=trained_edges(lessons, scorer.seed))


def main() -> None:
    system = caching(configured(UNTRAINED["neural"], read_settings("settings.ini")))
    system = with_trained_edges(with_trained_ranker(system, load("ontogum", "train")))
    Resolver(with_learned_ranks(system, THRESHOLDS)).save(data_file("neural.npz"))


if __name__ == "__main__":
    main()
