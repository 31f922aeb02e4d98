"""What the tagging network should say about each word of a GUM or EWT document."""

from collections import defaultdict

import numpy as np

from rankedcoref.corpora import _present
from rankedcoref.document._spans import tree_head
from rankedcoref.document.model import Document, Mention
from rankedcoref.formats._kinds import documents_in
from rankedcoref.pipeline._codes import Status
from rankedcoref.pipeline._network import POINTERS, ROLES, TAGS, TYPES, role_of

IGNORE = -100
EWT_TAGS = {"ADD": "NNP", "NFP": "SYM", "AFX": "JJ", "XX": "FW"}  # GUM has none of these
MODIFIERS = ("det", "amod", "nummod", "compound", "flat", "nmod", "acl")


def web_text(split: str) -> list[Document]:
    """EWT's documents, which have tags and trees but no mentions."""
    return list(documents_in(_present("ewt", f"ewt/en_ewt-ud-{split}.conllu"), "conllu", "utf-8", "ewt"))


def _from_the_tree(document: Document) -> dict[str, np.ndarray]:
    syntax, size = document.syntax, len(document.tokens)
    assert syntax is not None
    found = {name: np.full(size, IGNORE) for name in (*POINTERS, "types", "status", "group_status")}
    found["tag"] = np.array([TAGS.index(EWT_TAGS.get(tag, tag)) for tag in syntax.tags])
    found["role"] = np.array([role_of(relation) for relation in syntax.relations])
    found["governor"] = np.array(
        [word if above < 0 else above for word, above in enumerate(syntax.governors)]
    )
    return found


def web_targets(document: Document) -> dict[str, np.ndarray]:
    """An EWT document's targets. A noun's phrase is the noun with its modifiers, as in GUM's mentions."""
    found, syntax = _from_the_tree(document), document.syntax
    assert syntax is not None
    children = defaultdict(list)
    for word, above in enumerate(syntax.governors):
        children[above].append(word)

    def whole(word: int) -> list[int]:
        return [word, *(below for child in children[word] for below in whole(child))]

    for head, tag in enumerate(syntax.tags):
        if not tag.startswith(("NN", "PRP")) or ROLES[found["role"][head]] in ("flat", "compound", "desc"):
            continue
        phrase, beside = [head], []
        for child in children[head]:
            relation = syntax.relations[child].split(":")[0]
            if relation in MODIFIERS or syntax.tags[child] == "POS":
                phrase += whole(child)
            elif relation == "appos":
                beside += whole(child)
        found["start"][head], found["end"][head] = min(phrase), max(phrase)
        found["wide_end"][head] = max(phrase + beside)
    return found


def targets(gum: Document, ontogum: Document) -> dict[str, np.ndarray]:
    """Labels, and pointers as word numbers; IGNORE where the corpus says nothing."""
    syntax, size = gum.syntax, len(gum.tokens)
    assert syntax is not None and gum.words == ontogum.words
    found = _from_the_tree(gum)
    found["status"], found["group_status"] = np.zeros(size, int), np.zeros(size, int)
    children = defaultdict(list)
    for word, above in enumerate(syntax.governors):
        children[above, syntax.relations[word]].append(word)

    def record(mention: Mention, status: int, end: str) -> None:
        head = tree_head(syntax, mention.token_start, mention.token_end)
        nominal = syntax.tags[head][0] in "NPC"
        if nominal and any(word < mention.token_end for word in children[head, "conj"]):
            found["group_end"][head], found["group_status"][head] = mention.token_end - 1, status
        else:
            found[end][head], found["status"][head] = mention.token_end - 1, status
        if found["start"][head] == IGNORE:
            found["start"][head] = mention.token_start
            if mention.label:
                found["types"][head] = TYPES.index(mention.label)

    for mention in sorted((m for chain in gum.chains for m in chain), key=lambda m: m.end - m.start):
        if syntax.tags[tree_head(syntax, mention.token_start, mention.token_end)] not in (
            "VB",
            "VBD",
            "VBP",
            "VBZ",
        ):
            record(mention, Status.UNLINKED, "end")
    for head in np.flatnonzero(found["end"] >= 0)[::-1]:
        beside = [found["wide_end"][word] for word in children[head, "appos"]]
        if not beside or min(beside) >= 0:
            last = max([found["end"][head], *beside])
            inside = gum.words[head : last + 1]
            found["wide_end"][head] = last + (
                inside.count("(") > inside.count(")") and gum.words[last + 1 : last + 2] == (")",)
            )
    for chain in ontogum.chains:
        for n, mention in enumerate(chain if len(chain) > 1 else ()):
            record(mention, Status.LATER_IN_CHAIN if n else Status.FIRST_IN_CHAIN, "wide_end")
    return found
