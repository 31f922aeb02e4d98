"""Let `neural` keep what it reads, so that many trials on the same texts encode them once."""

from dataclasses import replace

from rankedcoref import System
from rankedcoref.neural._cache import usual_folder
from rankedcoref.neural.ranker import NeuralRanker
from rankedcoref.resolver._training import relearning


def caching(system: System) -> System:
    """The same system, but if it has an encoder, that reads no text twice."""
    if not isinstance(system.scorer, NeuralRanker):
        return system
    return relearning(system, encoder=replace(system.scorer.encoder, cache=usual_folder()))
