"""Who says what: LitBank's openings, which the rules were tuned on, and four whole novels, which they were not.

A chain stands for the character whose names it holds most often. A quotation that is missed, or has no speaker,
counts as wrong.
"""

import csv
import re
import sys
from ast import literal_eval
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from rankedcoref import Document, Resolver, Result
from rankedcoref.corpora import _present, load
from rankedcoref.document.model import Span
from rankedcoref.resolver._speakers import quotations_of

SAYS_I = re.compile(r"\bI\b")
OPENINGS_OF_THE_NOVELS = ("1342_", "2641_", "730_")  # LitBank has these too


class Speech(NamedTuple):
    """A quotation, in one piece or several, and its speaker."""

    pieces: list[Span]
    speaker: str


class Key(NamedTuple):
    document: Document
    speeches: list[Speech]
    names: dict[Span, str]  # the places where a character is named


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def novel(folder: Path) -> Key:
    """A novel, with the speeches of the characters that are not marked minor."""
    text = (folder / "novel_text.txt").read_text("utf-8")
    cast = table(folder / "character_info.csv")
    owners = defaultdict(set)
    for character in cast:
        for alias in {character["Main Name"], *literal_eval(character["Aliases"])}:
            owners[alias.lower()].add(character["Main Name"])
    owner = {alias: min(found) for alias, found in owners.items() if len(found) == 1}
    patterns = (r"\s+".join(map(re.escape, alias.split())) for alias in sorted(owner, key=len, reverse=True))
    found = re.finditer(rf"\b(?:{'|'.join(patterns)})\b", text, re.IGNORECASE)
    names = {name.span(): owner[" ".join(name[0].lower().split())] for name in found}
    main = {character["Main Name"] for character in cast if character["Category"] != "minor"}
    speeches = [
        Speech([(start, end) for start, end in literal_eval(row["quoteByteSpans"])], row["speaker"])
        for row in table(folder / "quotation_info.csv")
        if row["speaker"] in main
    ]
    return Key(Document(text, folder.name), speeches, names)


def opening(key: Document) -> Key:
    """A LitBank text. Its quotations give a speaker by the words of one mention, which we look up in the key."""
    names, chain_of = {}, {}
    for number, chain in sorted(enumerate(key.chains), key=lambda numbered: len(numbered[1])):
        for mention in chain:
            chain_of[re.sub(r"[\W_]", "", mention.text)] = str(number)
            names[mention.start, mention.end] = str(number)
    path = _present("litbank_quotations", f"litbank/quotations/tsv/{key.id}.ann")
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    speakers = {row[1]: re.sub(r"[\W_]", "", row[2].rpartition("-")[0]) for row in rows if row[0] == "ATTRIB"}
    speeches = []
    for row in rows:
        if row[0] == "QUOTE" and speakers.get(row[1]) in chain_of:
            first, last = (key.sentences[int(row[n])] + int(row[n + 1]) for n in (2, 4))
            speeches.append(Speech([(key.tokens[first][0], key.tokens[last][1])], chain_of[speakers[row[1]]]))
    return Key(key.without_key(), speeches, names)


def characters(key: Key, result: Result) -> dict[int, str]:
    """The character that each node's chain stands for. Pronouns vote only where a chain has nothing else."""
    m = result._run.markables
    by_end = {end: name for (_, end), name in key.names.items()}
    votes = {}
    for node, start, end, is_pronoun in zip(m.node.tolist(), m.start, m.end, m.is_pronoun, strict=True):
        if name := key.names.get((start, end)) or by_end.get(end):
            votes[node] = (name, 1e-6 if is_pronoun else 1)
    found = {node: name for node, (name, _) in votes.items()}
    for group in result._run.groups:
        counts: dict[str, float] = defaultdict(float)
        for name, weight in (votes[node] for node in group if node in votes):
            counts[name] += weight
        if counts:
            found |= dict.fromkeys(group, max(counts, key=counts.__getitem__))
    return found


def counted(key: Key, result: Result) -> Counter[str]:
    m, character = result._run.markables, characters(key, result)
    node_at = dict(zip(m.start.tolist()[::-1], m.node.tolist()[::-1], strict=True))
    found = quotations_of(result._run)
    starts = [start for start, _, _ in found]
    counts: Counter[str] = Counter()
    for pieces, speaker in key.speeches:
        middle = sum(pieces[0]) // 2
        _, end, node = (
            found[bisect_right(starts, middle) - 1] if starts and starts[0] <= middle else (0, 0, -1)
        )
        counts["quotations"] += 1
        counts["found"] += middle < end
        counts["with a speaker"] += middle < end and node >= 0
        counts["right speaker"] += middle < end and character.get(node) == speaker
        for word in (word for piece in pieces for word in SAYS_I.finditer(key.document.text, *piece)):
            counts["I"] += 1
            counts["right I"] += character.get(node_at.get(word.start(), -1)) == speaker
    return counts


def shares(keys: Iterable[Key], resolver: Resolver | None = None) -> dict[str, float]:
    resolver = resolver or Resolver()
    counts = sum((counted(key, resolver.resolve(key.document)) for key in keys), Counter[str]())
    found = {
        name: 100 * counts[name] / counts["quotations"]
        for name in ("found", "with a speaker", "right speaker")
    }
    return {
        "quotations": counts["quotations"],
        **found,
        "I in its chain": 100 * counts["right I"] / counts["I"],
    }


def openings(split: str) -> Iterator[Key]:
    return (opening(key) for key in load("litbank", split) if not key.id.startswith(OPENINGS_OF_THE_NOVELS))


def novels(resolver: Resolver | None = None) -> Iterator[dict[str, Any]]:
    folders = sorted(_present("pdnc", "pdnc/data").iterdir())
    rows = {folder.name: shares([novel(folder)], resolver) for folder in folders}
    first = next(iter(rows.values()))
    average = {name: mean(row[name] for row in rows.values()) for name in first}
    average["quotations"] = sum(row["quotations"] for row in rows.values())
    for name, row in (rows | {"mean": average}).items():
        yield {"corpus": "pdnc", "texts": name, **row}


def quotations() -> Iterator[dict[str, Any]]:
    """Percentages for LitBank's development and test texts, for each novel, and averaged over the novels."""
    for split in ("dev", "test"):
        yield {"corpus": "litbank", "texts": split, **shares(openings(split))}
    yield from novels()


if __name__ == "__main__":
    for split in sys.argv[1:] or ["dev"]:
        print(split, {name: round(value, 1) for name, value in shares(openings(split)).items()})
