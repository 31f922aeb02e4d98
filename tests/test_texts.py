"""Kinds of text that break coreference tools. The answers in data/texts.jsonl are model-labelled."""

import json
import textwrap
from pathlib import Path

import pytest
from conftest import ROOT, SYSTEMS, texts
from hypothesis import given, settings
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import InputError, resolve
from rankedcoref.display.graphs import draw_links
from rankedcoref.display.html import show

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent / "data" / "texts.jsonl").read_text("utf-8").splitlines()
]
NEWS = " ".join((ROOT / "examples" / "news.txt").read_text("utf-8").split("\n\n", 1)[1].split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    result = resolve(case["text"])
    assert [pair for pair in case["same"] if not result.together(*pair)] == []
    assert [pair for pair in case["different"] if result.together(*pair)] == []
    assert result.rewrite() == case.get("rewritten", result.rewrite())


def assert_sound(result, text):
    mentions = [mention for chain in result.chains for mention in chain]
    assert result.text == text and all(m.text == text[m.start : m.end] != "" for m in mentions)
    assert len(mentions) == len(set(mentions)) and all(len(chain) > 1 for chain in result.chains)
    assert not any(a.start < b.start < a.end < b.end for a in mentions[:200] for b in mentions[:200])
    assert "<script>" not in result.to_html() and isinstance(result.rewrite(), str)
    assert all(
        f"chain {n}" in result.explain(chain[-1], detail=True) for n, chain in enumerate(result.chains[:3], 1)
    )


PIECES = [
    "he",
    "She",
    "it",
    "they",
    "her",
    "I",
    "you",
    "himself",
    "Nora",
    "Mr.",
    "Quill",
    "Bank",
    "of",
    "NFB",
    "the",
    "a",
    "dog",
    "and",
    "&",
    "/",
    "-",
    ",",
    ".",
    "?",
    '"',
    "'",
    "’s",
    "said",
    "May",
    "8",
    "$",
    "1999",
    "<script>",
    "🎻",
    "\\",
    "=SUM(A1)",
    "this",
    "no",
]
TEXTS = st.text(max_size=60) | st.lists(
    st.sampled_from([*PIECES, "\n\n", "\r\n", "\ud800"]), max_size=40
).map(" ".join)


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=150)
@given(TEXTS)
def test_any_text_gives_a_sound_result(system, text):
    assert_sound(resolve(text, system), text)


@pytest.mark.parametrize("system", SYSTEMS)
def test_cases_are_sound_for_every_system(system):
    for text in [*(case["text"] for case in CASES), " \n\t ", "🎻"]:
        assert_sound(resolve(text, system), text)
    assert resolve(" \n", system).chains == ()


def quoted(opening, closing):
    parts = NEWS.split('"')
    return "".join(part + (closing if n % 2 else opening) for n, part in enumerate(parts[:-1])) + parts[-1]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "variant",
    [
        textwrap.fill(NEWS, 30),
        textwrap.fill(NEWS, 45).replace("\n", "\r\n"),
        quoted("“", "”").replace("'", "’"),
        quoted("``", "''"),
        "🎻 " + NEWS.replace("Monday,", "Monday 👩‍🔧,").replace("longer.", "longer. 🎉"),
        NEWS.replace(" ", "\u00a0"),
    ],
    ids=["wrapped", "crlf", "curly", "newswire", "emoji", "no-break"],
)
def test_typography_changes_no_chain(system, variant):
    def plain(text):
        return [
            [" ".join(m.replace("’", "'").split()) for m in chain]
            for chain in texts(resolve(text, system).chains)
        ]

    assert plain(variant) == plain(NEWS) != []


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_name_reaches_back_fifty_thousand_words(system):
    text = (
        "Agnes Whitlock kept the light. "
        + "Rain fell and then it all slowly faded away again. " * 5000
        + "Agnes Whitlock retired."
    )
    assert resolve(text, system).together((0, 14), (len(text) - 23, len(text) - 9))


def test_a_far_name_still_objects():
    text = "Mr. Hale kept the light. " + "The tide rose. " * 800 + "Mrs. Hale retired."
    assert not resolve(text, "thesis").together("Mr. Hale", "Mrs. Hale")


def test_the_size_limit_and_wrong_types():
    with pytest.raises(InputError, match="limit is 8,000,000"):
        resolve("a " * 4_000_001)
    with pytest.raises(InputError, match="not bytes"):
        resolve(b"Nora")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nora and Owen sold their van.", "Nora and Owen sold Nora and Owen's van."),
        ("James lost his hat. It’s red.", "James lost James’s hat. It’s red."),
        ("The porter said he was tired.", "The porter said he was tired."),
        ("Susan\nLane said that she won.", "Susan\nLane said that Susan Lane won."),
    ],
)
def test_rewriting(text, expected):
    assert resolve(text).rewrite() == expected


def test_a_threshold_holds_back_doubtful_replacements():
    result = resolve("Susan phoned Laura because she was worried.")
    [change] = result.replacements()
    assert result.text[change.start : change.end] == "she" and 0 < change.score < 1
    assert (
        result.rewrite(threshold=(change.score + 1) / 2)
        == result.text
        != result.rewrite(threshold=change.score)
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_what_the_user_knows_outranks_everything(system):
    text = "Susan met Peter. Susan said she liked three boats, and she bought them."
    assert resolve(text, system, must_link=[("Peter", "she")]).together("Peter", "she")
    assert resolve(text, system, must_link=[("them", "three boats")]).together("three boats", "them")
    assert not resolve(text, system, cannot_link=[((0, 5), (17, 22))]).together((0, 5), (17, 22))
    assert not resolve(text, system, genders={"Susan": "male"}).together("Susan", "she")


def test_what_the_user_knows_is_shown_without_a_score():
    text = "Susan met Peter. She thanked him."
    result = resolve(text, must_link=[("Peter", "him")], cannot_link=[("Susan", "She")])
    refused, supplied = (draw_links(result.links, step=step).alt for step in (0, 1))
    assert refused.endswith("between “Susan” and “She”, user.")
    assert supplied.endswith("“him” to “Peter”, user, new.")
    assert "(user, kept)" in show(result.document, links=result.links).html
    assert "user objects to “Susan” (0) with “She” (17)." in result.explain("She", detail=True)


def test_the_key_never_reaches_the_resolver():
    words = [["Nora", "met", "Owen", "and", "she", "left", "."]]
    misleading = rankedcoref.from_words(words, chains=[[(2, 3), (4, 5)]])
    result = resolve(misleading)
    assert result.chains == resolve(rankedcoref.from_words(words)).chains
    assert result._run.markables.analysis.document.chains == ()


def test_labels_stay_text_in_graphviz():
    result = resolve(
        'The "C:\\N" <b> drive failed. It was old.',
        "thesis",
        must_link=[((0, 20), "It")],
        mentions=[(0, 20), (29, 31)],
    )
    assert "&quot;C:\\N&quot; &lt;b&gt;" in result.draw().svg()
