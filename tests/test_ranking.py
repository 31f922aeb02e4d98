"""The plain code of lessons 7.2 to 7.4 gives the same answers as the engine's ranker."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rankedcoref
from rankedcoref.course.examples import practice
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.ranking._chain_evidence import ChainEvidence
from rankedcoref.ranking._learning import _forward, _roles, _slopes, shares_of
from rankedcoref.textbook.choosing import chain_so_far, choose, genders_clash, rough_chains
from rankedcoref.textbook.ranking import Contest, layer, loss, score, shares_in, shortfalls, step

BEST = rankedcoref.system("best")
NUMBERS = st.floats(-2, 2)
EVIDENCE = st.fixed_dictionaries(dict.fromkeys("abc", NUMBERS))
CONTESTS = st.lists(st.tuples(EVIDENCE, st.booleans()), min_size=1, max_size=6).map(
    lambda candidates: Contest(*zip(*candidates, strict=True))
)


@given(st.lists(CONTESTS, min_size=1, max_size=4), EVIDENCE)
def test_same_shares_and_slopes(contests, weights):
    scores = np.array([score(row, weights) for contest in contests for row in contest.evidence])
    anaphor = np.array([n for n, contest in enumerate(contests) for _ in contest.right])
    right = np.concatenate([contest.right for contest in contests])
    assert np.allclose(
        np.concatenate([shares_in(one, weights) for one in contests]), shares_of(scores, anaphor)
    )
    assert np.allclose(
        np.concatenate([shortfalls(one, weights) for one in contests]), -_slopes(scores, anaphor, right)
    )


@given(CONTESTS, EVIDENCE)
def test_a_step_moves_each_weight_by_the_rate_at_which_the_loss_falls(contest, weights):
    moved = step(contest, weights, rate=0.5)
    for name, weight in weights.items():
        below, above = (loss(contest, weights | {name: weight + nudge}) for nudge in (-1e-3, 1e-3))
        assert moved[name] - weight == pytest.approx(0.5 * (below - above) / 2e-3, abs=1e-4)


def test_two_layers_and_a_score_are_the_engines_network():
    rng = np.random.default_rng(0)
    shapes = {"antecedent": (3, 6), "anaphor": (3, 6), "pair": (2, 6), "hidden": (6, 4), "bias": 4, "out": 4}
    weights = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    i, j = np.triu_indices(5, 1)
    markables, pairs = rng.normal(size=(5, 3)), rng.normal(size=(len(i), 2))

    def units(*rows):
        return {n: dict(enumerate(column)) for n, column in enumerate(np.vstack(rows).T)}

    first = units(weights["antecedent"], weights["anaphor"], weights["pair"])
    second, bias = units(weights["hidden"], weights["bias"]), {len(first): 1}
    plain = [
        score(layer(layer(dict(enumerate(row)), first) | bias, second), dict(enumerate(weights["out"])))
        for row in np.hstack([markables[i], markables[j], pairs])
    ]
    assert len(set(plain)) > 5
    assert np.allclose(plain, _forward(weights, _roles(weights, markables), pairs, i, j)[-1])


def by_anaphor(proposals):
    shares = [{} for _ in proposals.antecedent]
    for candidate, anaphor, share in zip(*(column.tolist() for column in proposals.shortlist), strict=True):
        shares[anaphor][candidate] = share
    return shares


@pytest.fixture(scope="module")
def first_passes():
    """Each practice text's markables, and what the first pass proposes for them."""
    tables = [find_markables(key, options=BEST.markables) for key in practice("dev")]
    return [(table, replace(BEST.scorer, chain_evidence=False).propose(table, "best")) for table in tables]


@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.9])
def test_same_choices(first_passes, threshold):
    ranker = replace(BEST.scorer, threshold=threshold, pronoun_factor=1, new_noun_margin=0)
    for markables, first in first_passes:
        chains, fast = rough_chains(by_anaphor(first)), ranker.propose(markables, "best")
        plain = [choose(shares, chains, threshold) or (-1, 0) for shares in by_anaphor(fast)]
        assert [antecedent for antecedent, _ in plain] == fast.antecedent
        assert [total for _, total in plain] == pytest.approx(fast.score)


def test_same_gender_clashes(first_passes):
    """The engine counts, on the anaphor's side, the markables that were linked to it."""
    clashes = 0
    for markables, first in first_passes:
        shares, genders = by_anaphor(first), [markable.gender for markable in markables]
        chains = rough_chains(shares)
        parents = [-1 if chains[n] == n else max(one, key=one.get) for n, one in enumerate(shares)]
        plain = [
            genders_clash(
                [genders[n] for n in chain_so_far(candidate, anaphor, chains)],
                [gender for n, gender in enumerate(genders) if anaphor in (n, parents[n])],
            )
            for candidate, anaphor, _ in zip(*first.shortlist, strict=True)
        ]
        fast = ChainEvidence(markables, np.array(parents), first.shortlist).columns(slice(None))
        assert plain == fast["genders clash"].tolist()
        clashes += sum(plain)
    assert clashes
