"""`Result.draw` on texts with more links than one picture can hold."""

import re

import pytest

import rankedcoref
from rankedcoref import InputError

STORY = "Ruth Adler hired Tom. He thanked her. She paid him well, and he stayed. "


def drawn_links(figure):
    return len(re.findall(r"^link\d+ \[", figure.dot, re.MULTILINE))


@pytest.fixture(scope="module", params=["best", "thesis"])
def long_result(request):
    return rankedcoref.resolve(STORY * 40, request.param)


def test_a_long_result_is_drawn_in_part_and_says_so(long_result):
    figure = long_result.draw()
    assert 60 <= drawn_links(figure) < 65
    assert f"of {len(long_result.links)} links" in figure.svg()
    assert drawn_links(long_result.draw(limit=None)) == len(long_result.links)


@pytest.mark.parametrize("limit", [1, 45])
def test_following_the_captions_draws_every_link_once(long_result, limit):
    stretch, total = (0, len(long_result.text)), 0
    while stretch:
        figure = long_result.draw(stretch=stretch, limit=limit)
        total += drawn_links(figure)
        advice = re.search(r"stretch=\((\d+), (\d+)\)", figure.alt)
        stretch = advice and (int(advice[1]), int(advice[2]))
    assert total == len(long_result.links)


def test_an_entity_is_drawn_alone_however_it_is_named():
    result = rankedcoref.resolve(STORY)
    ruth = result.entities[0]
    ways = [ruth, "Ruth Adler", "She", (0, 10), ruth.mentions[1], rankedcoref.Entity("Ruth Adler")]
    [dot] = {result.draw(entity=way).dot for way in ways}
    assert "Ruth" in dot and "Tom" not in dot


def test_refused_and_cut_links_are_dashed():
    refused = rankedcoref.resolve("Ann waved. She smiled.", cannot_link=[("Ann", "She")])
    assert "dashed" in refused.draw().dot
    assert "dashed" not in rankedcoref.resolve("Ann waved. She smiled.").draw().dot


def test_a_drawing_of_nothing_says_so():
    assert "No links." in rankedcoref.resolve("It rained.").draw().svg()
    assert "No links." in rankedcoref.resolve("").draw().svg()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entity": "Zed"}, "not in the text"),
        ({"entity": "hired"}, "is no mention"),
        ({"entity": 3}, "Expected one mention"),
        ({"stretch": (9, 2)}, "a start and a later end"),
        ({"stretch": "Tom"}, "a start and a later end"),
        ({"limit": 0}, "number of links"),
    ],
)
def test_a_bad_choice_is_named(options, message):
    with pytest.raises(InputError, match=message):
        rankedcoref.resolve(STORY).draw(**options)


def test_an_entity_of_another_result_is_refused():
    [other] = rankedcoref.resolve("Ann said she won.").entities
    with pytest.raises(InputError, match="not one of this result's"):
        rankedcoref.resolve(STORY).draw(entity=other)
