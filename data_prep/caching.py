"""Let `neural` keep what it reads, so that many trials on the same texts encode them once."""

from dataclasses import replace

from rankedcoref import System
from rankedcoref.neural._cache import usual_folder
from rankedcoref.neural.ranker import NeuralRanker
from rankedcoref.resolver._training import relearning


def scorer_of(system: System) -> NeuralRanker:
    assert isinstance(system.scorer, NeuralRanker)
    return system.scorer


def caching(system: System) -> System:
    """The same system, but it encodes no text twice."""
    return relearning(system, encoder=replace(scorer_of(system).encoder, cache=usual_folder()))
