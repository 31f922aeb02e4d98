"""What a result's page holds, read without a browser."""

import re
from html import unescape
from html.parser import HTMLParser
from textwrap import fill

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import Document, InputError, Mention
from rankedcoref.course.examples import STORY, practice
from rankedcoref.display._reflow import FILLER, reflowed
from rankedcoref.display.html import show
from rankedcoref.evaluation.errors import link_errors
from rankedcoref.resolver._against_key import against_key
from rankedcoref.resolver._paging import result_sheet

PROSE = (
    "The ferry left the harbour at dawn, and by noon it had passed the last of the islands. Nora Quill stood at "
    "the rail with her brother, who had never been to sea and did not much care for it. Neither of them spoke "
    "until the lighthouse had sunk behind them, and then only to ask about lunch."
)
KEPT = {
    "verse": "The ferry leaves the harbour wall at break of day,\nAnd all the gulls go wheeling after it in turn,\n"
    "While Nora, at the rail, has nothing left to say,\nAnd watches as the town grows little far astern.",
    "free verse": "the ferry leaves\nand all the gulls go wheeling after it\nwhile she\nhas nothing left to say to him\nor us",
    "list": "\n".join(f"- {PROSE[n : n + 66].strip()}" for n in (4, 15, 39, 52)),
    "numbered list": "\n".join(f"{n}. {PROSE[n : n + 66].strip()}" for n in (4, 15, 39, 52)),
    "transcript": "\n".join(f"{who}: {PROSE[:66]}" for who in ("ann", "bo", "ann", "bo")),
    "table": "\n".join(f"{name}\t{PROSE[:60]}" for name in ("ferry", "barge", "yacht", "skiff")),
    "address": "Nora Quill\n4 Pier Road\nOban",
}


def shown(text):
    flowed = reflowed(text)
    assert len(flowed) == len(text)
    return flowed.replace(FILLER, "")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
def test_wrapped_prose_is_joined(width, ending):
    text = f"{fill(PROSE, width)}\n\n{fill(PROSE, width)}".replace("\n", ending)
    assert [line.strip() for line in shown(text).split("\n")] == [PROSE, "", PROSE]


@pytest.mark.parametrize("kind", KEPT)
def test_chosen_lines_are_kept_alone_and_among_wrapped_prose(kind):
    assert shown(KEPT[kind]) == KEPT[kind]
    assert shown(f"{fill(PROSE, 70)}\n\n{KEPT[kind]}") == f"{PROSE}\n\n{KEPT[kind]}"


def test_a_wrapped_turn_or_item_is_joined_but_not_to_the_next():
    for start in ("ANN: ", "- "):
        item = fill(start + PROSE, 70, subsequent_indent="  ")
        assert shown(f"{item}\n{item}") == f"{start}{PROSE}\n{start}{PROSE}"


class Highlights(HTMLParser):
    """The text of some markup, and the part of it that each chain's tags enclose."""

    def __init__(self, html):
        super().__init__()
        self.opened, self.text, self.of_chain = [], "", {}
        self.feed(html.partition("</style>")[2])
        assert self.opened == []

    def handle_starttag(self, tag, attributes):
        self.opened.append((tag, re.findall(r"\be(\d+)", dict(attributes).get("class", ""))))

    def handle_endtag(self, tag):
        assert self.opened.pop()[0] == tag

    def handle_data(self, data):
        letters = "".join(data.split())
        self.text += letters
        for chain in (int(chain) for _, chains in self.opened for chain in chains):
            self.of_chain[chain] = self.of_chain.get(chain, "") + letters


@given(st.data(), st.text("ab <>&$\"'\n\r😀", min_size=1, max_size=40))
def test_any_mentions_of_any_text_are_drawn_whole(data, text):
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(offsets, max_size=6))
    found = Highlights(show(Document(text, chains=tuple((Mention(*span),) for span in spans))).html)
    assert found.text == "".join(text.split())
    for chain, (start, end) in enumerate(spans, 1):
        assert found.of_chain.get(chain, "") == "".join(text[start:end].split())


def test_a_book_on_one_line_is_cut_but_loses_nothing():
    text = f"{PROSE} " * 200
    html = show(Document(text)).html
    assert html.count('class="rc-stretch"') > 3 and Highlights(html).text == "".join(text.split())


@pytest.mark.parametrize("text", ["", " \n", "Rain fell."])
def test_an_empty_result_says_so(text):
    result = rankedcoref.resolve(text)
    assert "No chains" in result.to_html() and "No chains" in result._repr_html_()


def test_a_short_output_is_small_and_always_the_same():
    first, second = (rankedcoref.resolve(STORY)._repr_html_() for _ in range(2))
    assert first == second and len(first) < 16_000


def errors_shown(result, key):
    sheet = against_key(result_sheet(result), result, key)
    marks = [mark for mark in sheet.in_order if mark.errors]
    return sheet.verdict, [("".join(mark.mention.text.split()), mark.errors) for mark in marks]


def test_the_errors_are_those_of_the_error_analysis():
    seen = set()
    for key in practice("train")[:6]:
        result = rankedcoref.resolve(key, "soon")
        errors = link_errors([key], [result])
        page = unescape(result.to_html(key=key))
        for error in ("wrong", "missing"):
            count = (errors.error == error).sum()
            assert f" {count} {error} link" in page and page.count(f"{error.title()} link:") == count
        seen |= set(errors.error)
    assert seen == {"wrong", "missing"}


def test_a_key_that_is_spaced_differently_shows_the_same_errors():
    words = [["Ann", "'s", "dog", "chased", "Eve", "."], ["She", "did", "n't", "like", "it", "."]]
    key = rankedcoref.from_words(words, chains=[[(0, 3), (10, 11)], [(4, 5), (6, 7)]])
    texts = [key.text, "Ann's dog chased Eve.\r\n\r\nShe didn't like it."]
    same, other = (errors_shown(rankedcoref.resolve(text, must_link=[("Ann", "She")]), key) for text in texts)
    assert same == other and ("She", {"wrong", "missing"}) in other[1]


def test_a_result_has_no_errors_against_itself():
    result = rankedcoref.resolve(STORY)
    assert "0 wrong links (✗) and 0 missing links" in result.to_html(key=result.document)


def test_a_key_of_another_text_is_refused():
    result = rankedcoref.resolve("Ann said she won.")
    with pytest.raises(InputError, match=r"at word 4 the key has 'lost\.', the response 'won\.'"):
        result.to_html(key=Document("Ann said she lost."))
    with pytest.raises(InputError, match="must be one Document, not 'key"):
        result.to_html(key="key.conllu")


def test_a_page_is_titled_after_its_file(command, tmp_path):
    (tmp_path / "story.txt").write_text("Nora said she won.")
    command("resolve", "story.txt", "-o", "Q&A.html")
    assert "<title>Q&amp;A</title>" in (tmp_path / "Q&A.html").read_text("utf-8")
    assert "<title>Coreference chains</title>" in command("resolve", "story.txt", "--to", "html").stdout
