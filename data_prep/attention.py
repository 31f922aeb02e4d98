"""Store what lesson 7.5 shows of the encoder, so that it runs without one: `python -m data_prep.attention`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rankedcoref import Resolver, system
from rankedcoref.baseline.pairs import label
from rankedcoref.corpora import load
from rankedcoref.course.examples import STORY
from rankedcoref.neural._cache import usual_folder
from rankedcoref.neural._encoder import Encoder
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.ranking._ranker import in_one_chain
from rankedcoref.replication._stored import as_csv

Rows = Iterator[dict[str, Any]]

GAPS = (
    "Nora lost her ticket, so ___ could not board.",
    "Owen lost his ticket, so ___ could not board.",
    "The ferry hit the pier, and the ___ sank.",
    "The ferry hit the pier, and the ___ collapsed.",
)
VESSEL = "The ferry left the island. The vessel carried a doctor. A fairy waved."
DRAWN_HEADS = ((1, 12), (5, 12), (8, 10))

# A beginning, its pronoun, and for each of two candidates an ending that makes it the antecedent.
TWINS = (
    ("The ferry hit the pier, and", "it", {"The ferry": "sank", "the pier": "collapsed"}),
    ("The stone hit the window, and", "it", {"The stone": "bounced off", "the window": "shattered"}),
    ("The dog chased the car until", "it", {"The dog": "got tired", "the car": "drove off"}),
    (
        "The crate missed the ferry because",
        "it",
        {"The crate": "was packed late", "the ferry": "sailed early"},
    ),
    ("Nora paid Ines because", "she", {"Nora": "owed the money", "Ines": "had mended the sail"}),
    ("Owen thanked Tom because", "he", {"Owen": "was grateful", "Tom": "had helped"}),
)


def read(text: str) -> tuple[list[str], Any]:
    """A text's pieces, with the encoder's own at each end, and what it made of them."""
    encoder = Encoder()._loaded()
    [pieces] = encoder.split([f" {text}"])
    [output] = encoder.run([pieces])
    return ["(start)", *(encoder.tokeniser.decode([piece]).strip() for piece in pieces), "(end)"], output


def guesses() -> Rows:
    """The likeliest pieces for each gap, from all twelve layers and the guesser on top of them."""
    import transformers

    from rankedcoref.neural._loading import _quietly, downloaded

    with _quietly():
        guesser = transformers.pipeline("fill-mask", model=str(downloaded(Encoder().name)), device="cpu")
    for text in GAPS:
        for guess in guesser(text.replace("___", "<mask>"), top_k=4):
            yield {"text": text, "guess": guess["token_str"].strip(), "share": guess["score"]}


def likeness() -> Rows:
    """The cosine of each noun's state with that of 'vessel', once every column has the same mean and spread."""
    pieces, output = read(VESSEL)
    states = output.states(np.arange(len(pieces) - 2))
    states = (states - states.mean(0)) / states.std(0)
    state_of = dict(zip(pieces[1:-1], states / np.linalg.norm(states, axis=1, keepdims=True), strict=True))
    for noun in ("ferry", "island", "doctor", "fairy"):
        yield {"text": VESSEL, "noun": noun, "likeness": float(state_of[noun] @ state_of["vessel"])}


def story() -> Rows:
    """For a few heads, the share that each third-person pronoun of the story gives to each piece."""
    pieces, output = read(STORY)
    pronouns = [place for place, piece in enumerate(pieces) if piece in ("her", "him")]
    for layer, head in DRAWN_HEADS:
        queries, keys = output.layers[layer - 1][:, head - 1]
        shares = (queries @ keys.T / keys.shape[1] ** 0.5).softmax(1).numpy()
        for pronoun in pronouns:
            for place, piece in enumerate(pieces):
                where = {"layer": layer, "head": head, "pronoun": pronoun, "place": place}
                yield {**where, "piece": piece, "share": float(shares[pronoun, place])}


def heads() -> Rows:
    """How often each head's favourite candidate is right, for third-person pronouns that have a right one."""
    keys, best = load("ontogum", "dev"), system("best")
    tables = [find_markables(key, options=best.markables) for key in keys]
    by_head, by_nearness, by_best = [], [], []
    for n, passages in Encoder(cache=usual_folder())._read(tables):
        m, chain = tables[n], label(tables[n], keys[n]).chain
        ranked = best.scorer.propose(m, best.search).shortlist
        assert ranked is not None
        order = ranked.score.argsort(kind="stable")
        favourite = dict(zip(ranked.anaphor[order], ranked.antecedent[order], strict=True))
        for passage in passages:
            is_right = in_one_chain(chain, passage.i, passage.j)
            asked = is_right & m.is_pronoun[passage.j] & (m.person[passage.j] == 3)
            for pronoun in np.unique(passage.j[asked]):
                pairs = passage.j == pronoun
                shares = passage.attention[pairs, 0]
                # A head that gives nothing to any candidate has picked none.
                by_head.append(is_right[pairs][shares.argmax(0)] & shares.any(0))
                # Not "her brother", which is nearest of all to its own "her".
                before = pairs & (m._phrase_last[passage.i] <= m._phrase_first[pronoun])
                by_nearness.append(is_right[before][-1:].any())
                by_best.append(pronoun in favourite and chain[favourite[pronoun]] == chain[pronoun])
    common = {"nearest": 100 * np.mean(by_nearness), "best": 100 * np.mean(by_best), "pronouns": len(by_head)}
    for (layer, head), right in np.ndenumerate(100 * np.mean(by_head, 0)):
        yield {"layer": layer + 1, "head": head + 1, "right": right, **common}


def twins() -> Rows:
    """What `neural` links each twin's pronoun to, and why."""
    resolver = Resolver("neural")
    for pair, (beginning, pronoun, endings) in enumerate(TWINS, 1):
        for right, ending in endings.items():
            text = f"{beginning} {pronoun} {ending}."
            row = {"pair": pair, "text": text, "pronoun": pronoun, "right": right, "neural": "nobody"}
            for link in resolver.resolve(text).links:
                if link.anaphor.text == pronoun and link.status == "kept":
                    row |= {"neural": link.antecedent.text, "score": link.score, "reason": link.reason}
            yield row


def main() -> None:
    for part in (guesses, likeness, story, heads, twins):
        table = as_csv(pd.DataFrame(list(part())))
        Path(f"nbs/results/encoder_{part.__name__}.csv").write_text(table, "utf-8", newline="")


if __name__ == "__main__":
    main()
