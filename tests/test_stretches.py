"""Working in stretches changes how much memory a long text needs, and nothing else."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rankedcoref
from rankedcoref.constraints import chains
from rankedcoref.constraints._tables import CannotLinks
from rankedcoref.course.examples import practice
from rankedcoref.ranking import _stretches

BOOK = "\n\n".join(key.text for key in practice("train"))[:20_000]
PRONOUNS = "he she it they him her them his. "


def decisions(result):
    return [(k.antecedent, k.anaphor, k.source, k.status, k.reason, k.objections) for k in result.links]


@pytest.mark.parametrize("text", [BOOK, PRONOUNS * 60], ids=["prose", "pronouns"])
@pytest.mark.parametrize("stretch", [17, 128])
def test_many_stretches_give_the_links_and_scores_of_one(text, stretch, monkeypatch):
    monkeypatch.setattr(_stretches, "STRETCH", 10**9)
    whole = rankedcoref.resolve(text)
    monkeypatch.setattr(_stretches, "STRETCH", stretch)
    cut = rankedcoref.resolve(text)
    assert len(cut._run.markables) > 3 * stretch
    assert cut.chains == whole.chains and decisions(cut) == decisions(whole)
    rounding = 1e-5  # BLAS adds up a small product in another order
    assert [k.score for k in cut.links] == pytest.approx([k.score for k in whole.links], abs=rounding)
    for found, expected in zip(cut._run.proposals.shortlist, whole._run.proposals.shortlist, strict=True):
        np.testing.assert_allclose(found, expected, rtol=0, atol=rounding)


@pytest.mark.parametrize("system", ["best", "thesis"])
def test_links_are_explained_alike_a_few_at_a_time(system, monkeypatch):
    whole = rankedcoref.resolve(BOOK, system).links
    monkeypatch.setattr("rankedcoref.resolver.result._PAIRS_AT_ONCE", 7)
    assert len(whole) > 100 and rankedcoref.resolve(BOOK, system).links == whole


@given(
    st.lists(st.lists(st.tuples(*[st.sampled_from([0, 1, 1, 0.3, -2])] * 3), max_size=12), min_size=1),
    st.data(),
)
def test_packed_rows_come_back_exactly(parts, data):
    matrices = [np.array(part, np.float32).reshape(-1, 3) for part in parts]
    packed, whole = _stretches.PackedRows(), np.concatenate(matrices)
    for matrix in matrices:
        packed.extend(matrix)
    some = slice(*sorted(data.draw(st.tuples(*[st.integers(0, len(whole))] * 2))))
    assert np.array_equal(packed[some], whole[some]) and np.array_equal(packed[:], whole)


def test_the_ranker_needs_under_three_kilobytes_for_a_markable(monkeypatch):
    monkeypatch.setattr(_stretches, "STRETCH", 512)
    best, markables = rankedcoref.system("best"), rankedcoref.resolve(PRONOUNS * 600)._run.markables
    tracemalloc.start()
    try:
        best.scorer.propose(markables, best.search)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak / len(markables) < 3000


def test_packed_objections_give_the_same_trace(monkeypatch):
    monkeypatch.setattr(chains, "_FEW", 10**9)
    plain = rankedcoref.resolve(BOOK, "thesis")
    monkeypatch.setattr(chains, "_FEW", 0)
    packed = rankedcoref.resolve(BOOK, "thesis")
    assert max(len(link.objections) for link in plain.links) > 12
    assert packed.links == plain.links


@pytest.mark.parametrize("system", ["best", rankedcoref.system("thesis").without("must-link-to-something")])
def test_cannot_links_among_the_linkable_alone_give_the_same_trace(system, monkeypatch):
    keys = practice("dev")
    confined = [rankedcoref.resolve(key, system).links for key in keys]
    monkeypatch.setattr(CannotLinks, "confine_to", lambda self, linkable: None)
    assert any(link.objections for links in confined for link in links)
    assert [rankedcoref.resolve(key, system).links for key in keys] == confined
