"""Teach the neural system where a phrase starts and ends, from every mention of GUM and OntoGUM train."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from data_prep.variations import Targets
from rankedcoref.neural._edges import Choices, EdgeNetwork, choices
from rankedcoref.neural._reading import Passage
from rankedcoref.neural._training import optimise, seeded
from rankedcoref.pipeline.table import Markables

EPOCHS = 6


class Lesson(NamedTuple):
    states: np.ndarray
    both_sides: list[Choices]
    right: list[np.ndarray]


def lesson(m: Markables, passage: Passage, wanted: Targets) -> Lesson:
    """A passage's choices, for the phrases whose right edge is among them."""
    tokens = m.analysis._tokens
    heads = tokens[m._head]
    first, last = (
        wanted["start"][heads],
        np.where(m.is_group, wanted["group_end"][heads], wanted["wide_end"][heads]),
    )
    found = Lesson(passage.states, [], [])
    for side, edge in ((-1, first), (1, last)):
        some = choices(m, passage, side)
        right = tokens[passage.first_word + some.word] == edge[some.row]
        known = np.isin(some.row, some.row[right])
        found.both_sides.append(Choices(*(column[known] for column in some)))
        found.right.append(right[known])
    return found


def loss(network: EdgeNetwork, one: Lesson) -> torch.Tensor:
    """Minus the logarithm of each right choice's share."""
    total = torch.zeros(())
    for scores, some, right in zip(
        network(one.states, one.both_sides), one.both_sides, one.right, strict=True
    ):
        rows, phrase = np.unique(some.row, return_inverse=True)
        sums = torch.zeros(len(rows)).index_add(0, torch.from_numpy(phrase), scores.clamp(-30, 30).exp())
        total = total + sums.log().sum() - scores.clamp(-30, 30)[right].sum()
    return total


def trained_edges(lessons: Sequence[Lesson], seed: int) -> dict[str, np.ndarray]:
    with seeded(seed):
        network = EdgeNetwork(lessons[0].states.shape[1])
        network.states.measure(np.concatenate([one.states[::10] for one in lessons]), 0.01)
        optimise(network, lambda n: loss(network, lessons[n]), len(lessons), EPOCHS, decay=0.1)
    return network.arrays()
