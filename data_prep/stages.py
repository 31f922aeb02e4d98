"""The accuracy of each pipeline stage on GUM dev and EWT dev, beside NLTK's."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import nltk
import numpy as np

from data_prep.targets import web_text
from rankedcoref import Document
from rankedcoref.corpora import load
from rankedcoref.document._spans import tree_head
from rankedcoref.document.align import align
from rankedcoref.pipeline._name_reading import ENTITIES
from rankedcoref.pipeline._network import role_of
from rankedcoref.pipeline.analysis import analyse
from rankedcoref.pipeline.markables import MarkableOptions, find_markables
from rankedcoref.pipeline.names import find_names
from rankedcoref.pipeline.sentences import segment
from rankedcoref.pipeline.tokens import tokenize

Row = tuple[str, str, str, float]  # stage, method, measure, score


def f1(pairs: Iterable[tuple[Iterable[Any], Iterable[Any]]]) -> float:
    sets = [(set(wanted), set(found)) for wanted, found in pairs]
    return 200 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)


def paragraphs(key: Document) -> list[tuple[int, str]]:
    starts = sorted({0, *(key.tokens[word][0] for word in key.paragraphs)})
    return [(a, key.text[a:b]) for a, b in pairwise([*starts, len(key.text)])]


def treebank(key: Document) -> Iterator[tuple[int, int]]:
    """NLTK's tokeniser needs sentences, so it is given the key's."""
    for sentence in (key.mention(*span) for span in key.sentence_spans()):
        position = 0
        for word in nltk.TreebankWordTokenizer().tokenize(sentence.text):
            word = '"' if word in ("``", "''") else word
            if (start := sentence.text.find(word, position)) >= 0:
                position = start + len(word)
                yield sentence.start + start, sentence.start + position


def surface(keys: list[Document], punkt: Any) -> Iterator[Row]:
    def ours(text: str) -> list[int]:
        document = segment(Document(text))
        return [document.tokens[word][0] for word in document.sentences]

    yield "tokens", "ours", "F1", f1((key.tokens, tokenize(key.text)) for key in keys)
    yield "tokens", "NLTK Treebank", "F1", f1((key.tokens, treebank(key)) for key in keys)
    for method, split in {
        "ours": ours,
        "NLTK Punkt": lambda text: [a for a, _ in punkt.span_tokenize(text)],
    }.items():
        found = ([at + start for at, text in paragraphs(key) for start in split(text)] for key in keys)
        yield (
            "sentences",
            method,
            "F1",
            f1(zip(([k.tokens[w][0] for w in k.sentences] for k in keys), found, strict=True)),
        )


def words(keys: list[Document]) -> Iterator[Row]:
    right: dict[str, list[bool]] = {"tags": [], "lemmas": [], "roles": [], "governors": []}
    for key in keys:
        assert key.syntax is not None
        analysis, lines = analyse(key), key.source.lines  # type: ignore[attr-defined]
        lemmas = [line.split("\t")[2] for line in lines if line.split("\t")[0].isdigit()]
        for n, (token, lemma) in enumerate(zip(analysis._tokens, analysis.to_frame().lemma, strict=True)):
            above = key.syntax.governors[token]
            right["tags"].append(analysis.tags[n] == key.syntax.tags[token])
            right["lemmas"].append(lemma == lemmas[token])
            right["roles"].append(analysis._parse.role[n] == role_of(key.syntax.relations[token]))
            right["governors"].append(
                analysis._tokens[analysis._parse.governor[n]] == (token if above < 0 else above)
            )
    for stage, marks in right.items():
        yield stage, "ours", "accuracy", 100 * float(np.mean(marks))


def phrases(keys: list[Document]) -> Iterator[Row]:
    chunker = nltk.RegexpParser(r"NP: {<DT|PRP\$>?<JJ.*|CD>*<NN.*>+}" + "\n{<PRP>}")
    ours, chunks, types, recalled, precise = [], [], [], [], []
    for key in keys:
        assert key.syntax is not None
        analysis, wanted = analyse(key), [m for chain in key.chains for m in chain]
        found = (table := find_markables(analysis, options=MarkableOptions(head_nouns=False)))._mentions(
            table.index
        )
        spans, position = [], 0
        for node in chunker.parse(list(zip(analysis.words, analysis.tags, strict=True))):
            size = len(node) if isinstance(node, nltk.Tree) else 1
            if isinstance(node, nltk.Tree):
                spans.append(
                    key.mention(analysis._tokens[position], analysis._tokens[position + size - 1] + 1)
                )
            position += size
        ours.append((wanted, found))
        chunks.append((wanted, spans))
        heads = {m: tree_head(key.syntax, m.token_start, m.token_end) for m in wanted}
        matched, tags = align(key, wanted, found, match="head"), key.syntax.tags
        nominal = [m for c in key.chains if len(c) > 1 for m in c if tags[heads[m]].startswith(("NN", "PRP"))]
        recalled += [m in matched.values() for m in nominal]
        precise += [m in matched for m in found]
        entity = {
            analysis._tokens[w]: name.entity
            for name in find_names(analysis)
            for w in range(name.first, name.last)
        }
        types += [
            entity.get(heads[m], "") == ENTITIES[m.label]
            for m in wanted
            if m.label in ENTITIES and tags[heads[m]].startswith("NNP")
        ]
    yield "phrases", "ours", "F1", f1(ours)
    yield "phrases", "NLTK chunk grammar", "F1", f1(chunks)
    yield "entities", "ours", "accuracy", 100 * float(np.mean(types))
    yield "markables", "ours", "recall by head", 100 * float(np.mean(recalled))
    yield "markables", "ours", "precision by head", 100 * float(np.mean(precise))


def pipeline() -> Iterator[dict[str, Any]]:
    punkt = nltk.PunktSentenceTokenizer(
        "\n\n".join(key.text for key in [*load("gum", "train"), *web_text("train")])
    )
    gum = load("gum", "dev")
    ewt = web_text("dev")
    for data, rows in {
        "GUM dev": [*surface(gum, punkt), *words(gum), *phrases(gum)],
        "EWT dev": [*surface(ewt, punkt), *words(ewt)],
    }.items():
        for stage, method, measure, value in rows:
            yield {"stage": stage, "data": data, "method": method, "measure": measure, "score": value}
