"""Take a cue's evidence away from one pair, and run the ranker's own `propose` again.

Explanations rescore a pair by a short cut of their own. This shares with them only the table of cues:
it edits the numbers that enter the real networks, and reads the share off the real shortlist.
"""

from functools import cache
from unittest.mock import patch

import numpy as np

from rankedcoref.ranking import _ranker
from rankedcoref.ranking._chain_evidence import ChainEvidence
from rankedcoref.ranking._cues import CUES
from rankedcoref.ranking._evidence import Evidence
from rankedcoref.ranking._markable_evidence import choices, measures
from rankedcoref.ranking._pair_evidence import pair_columns
from rankedcoref.ranking._sure_evidence import sure_columns, sure_measures
from rankedcoref.scorers.protocol import Shortlist

NEUTRAL = {cue.name: cue.neutral for cue in CUES}


def blanked(row, names, cue):
    """A row of columns without a cue. `names` has one name for each column."""
    row = np.array(row, np.float32)
    for name, neutral in NEUTRAL.get(cue, {}).items():
        at = [n for n, other in enumerate(names) if other == name]
        row[at] = neutral(row[at]) if callable(neutral) else neutral
    return row


class Removal:
    def __init__(self, scorer, m):
        self.scorer, self.m = scorer, m
        evidence, one = Evidence(m, ()), np.array([0])
        context, a, b = evidence.context, m[one], m[one + 1]
        self.markables = evidence.of_markables()
        self.of_one = [name for name, (_, size) in choices(context).items() for _ in range(size)]
        for named in (*measures(context).values(), sure_measures(context)):
            self.of_one += [name for name, values in named.items() for _ in range(values[0].size)]
        groups = (*pair_columns(context, a, b).values(), sure_columns(context, a, b))
        self.of_pair = [name for named in groups for name in named]
        chains = ChainEvidence(m, np.full(len(m), -1), Shortlist(one, one + 1, np.ones(1)))
        self.of_chain = list(chains.columns(slice(1)))
        self.passages = cache(lambda: list(scorer.encoder._window_by_window(m)))

    def _ends(self, i, j, cue):
        ends = (("a", i), ("b", j))
        return [blanked(self.markables[n], [f"{x}.{name}" for name in self.of_one], cue) for x, n in ends]

    def proposals(self, i, j, cue):
        real = _ranker.scores_of

        def scores_of(weights, roles, pairs, antecedents, anaphors):
            scores = real(weights, roles, pairs, antecedents, anaphors)
            names = self.of_pair + ["read together"] * (self.scorer.name == "neural") + self.of_chain
            a, b = self._ends(i, j, cue)
            own_roles, zero = (a[None] @ weights["antecedent"], b[None] @ weights["anaphor"]), np.array([0])
            for n in np.flatnonzero((antecedents == i) & (anaphors == j)):
                row = blanked(pairs[n], names[: pairs.shape[1]], cue)
                [scores[n]] = real(weights, own_roles, row[None], zero, zero)
            return scores

        with patch.object(_ranker, "scores_of", scores_of):
            if self.scorer.name == "neural":
                return self._with_encoder(i, j, cue)
            return self.scorer.propose(self.m, "best")

    def _with_encoder(self, i, j, cue):
        from rankedcoref.neural._batches import Batch, Memory
        from rankedcoref.neural._network import PairNetwork

        real_batch, real_forward, places = Memory.batch, PairNetwork.forward, []

        def batch_of(memory, passage):
            places[:] = np.flatnonzero((passage.i == i) & (passage.j == j))
            return real_batch(memory, passage)

        def forward(network, batch, attention):
            scores, refers = real_forward(network, batch, attention)
            for n in places:
                states, own = batch.states[[batch.i[n], batch.j[n]]], attention[n : n + 1]
                if cue == "language model":
                    states, own = np.stack([network.states.mean.numpy()] * 2), own * 0
                row = blanked(batch.pairs[n], self.of_pair, cue)
                pair = Batch(np.stack(self._ends(i, j, cue)), states, *np.array([[0], [1]]), row[None], None)
                scores[n] = real_forward(network, pair, own)[0][0]
            return scores, refers

        with patch.object(Memory, "batch", batch_of), patch.object(PairNetwork, "forward", forward):
            return self.scorer._proposals(self.m, self.passages())

    def share(self, i, j, cue=None):
        antecedents, anaphors, shares = self.proposals(i, j, cue).shortlist
        return shares[(antecedents == i) & (anaphors == j)].sum()
