"""The model-written texts that the ranker learns from."""

from data_prep.plain import cases
from data_prep.written import written_texts


def test_every_text_is_well_marked():
    for text in written_texts():
        assert text.chains and all(len(chain) > 1 for chain in text.chains), text.id
        assert not set("[]|¶") & set(text.text), text.id


def test_no_text_is_repeated_or_holds_a_plain_case():
    texts = [text.text for text in written_texts()]
    assert len(set(texts)) == len(texts)
    everything = "\n".join(texts)
    assert not [case.text for case in cases("kept_aside") if case.text in everything]
