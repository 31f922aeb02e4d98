"""The parts of `data_prep.report` that measure `neural`. Each function is named as its result file is."""

from collections.abc import Iterator

from data_prep.caching import caching
from data_prep.casts import casts
from data_prep.measures import Row, corpus_rows, gap_rows, step_row
from data_prep.plain import plain
from data_prep.quotations import novels
from data_prep.rewriting import measured
from rankedcoref import Resolver, System, system
from rankedcoref.resolver._training import relearning


def shipped() -> System:
    return caching(system("neural"))


def bare() -> System:
    return shipped().using(constraints=())


def neural() -> Iterator[Row]:
    resolver = Resolver(shipped())
    for split in ("dev", "test"):
        yield from corpus_rows("ontogum", split, "given words", resolver)
    yield from corpus_rows("ontogum", "test", "given words, no constraints", Resolver(bare()))
    yield from corpus_rows("ontogum", "test", "raw text", resolver)
    yield from corpus_rows("litbank", "test", "given words", resolver)


def neural_gap() -> Iterator[Row]:
    return gap_rows(Resolver(shipped()))


def neural_steps() -> Iterator[Row]:
    """The shipped weights, with their parts switched on one by one. The threshold is that of the whole."""
    steps = {
        "best": system("best"),
        "the encoder's first pass": relearning(bare(), chain_evidence=False, _edges={}),
        "+ chains": relearning(bare(), _edges={}),
        "+ edges": bare(),
        "+ constraints": shipped(),
    }
    return (step_row(step, Resolver(trial)) for step, trial in steps.items())


def neural_plain() -> Iterator[Row]:
    for setting, trial in {"with constraints": shipped(), "without": bare()}.items():
        yield from ({"setting": setting, **row} for row in plain(["kept_aside"], trial))


def neural_rewriting() -> Iterator[Row]:
    for split in ("dev", "test"):
        yield from measured(split, shipped())


def neural_novels() -> Iterator[Row]:
    resolver = Resolver(shipped())
    for names, speech in zip(casts(resolver), novels(resolver), strict=True):
        shares = {measure: speech[measure] for measure in ("right speaker", "I in its chain")}
        yield {"novel": names["novel"], "names": names["f1"], **shares}
