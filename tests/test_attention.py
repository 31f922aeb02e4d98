"""Lesson 7.5's plain attention and its stored values, held to the real encoder."""

import numpy as np
import pandas as pd
import pytest

from data_prep import attention as stored
from rankedcoref.course.examples import STORY, results
from rankedcoref.textbook.attention import attention

pytestmark = pytest.mark.usefixtures("encoder_folder")


def test_plain_attention_gives_every_heads_shares(encoder_folder):
    import torch
    import transformers

    model = transformers.AutoModel.from_pretrained(encoder_folder, attn_implementation="eager")
    pieces = transformers.AutoTokenizer.from_pretrained(encoder_folder)(f" {STORY}", return_tensors="pt")
    with torch.no_grad():
        theirs = model(**pieces, output_attentions=True).attentions
    names, output = stored.read(STORY)
    him = names.index("him")
    ours = [
        [attention(queries[him], keys) for queries, keys in zip(*layer.tolist(), strict=True)]
        for layer in output.layers
    ]
    assert np.shape(ours) == (8, 12, len(names))
    assert np.allclose(ours, torch.cat(theirs)[:8, :, him], atol=1e-4)


@pytest.mark.parametrize("part", ["guesses", "likeness", "story", "twins"])
def test_the_stored_values_are_still_true(part):
    tables = pd.DataFrame(list(getattr(stored, part)())), results(f"encoder_{part}")
    pd.testing.assert_frame_equal(*tables, check_exact=False, rtol=0, atol=0.01)
