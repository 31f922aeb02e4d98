"""Rewriting must write good English. Links are supplied where the test is about the wording alone."""

import re

import pandas as pd
import pytest
from conftest import SYSTEMS

from rankedcoref import Entity, PairScorer, System, from_words, resolve, resolve_series


def rewritten(marked, **options):
    """Rewrite a text in which the stretches in «» are one entity."""
    spans = [
        (m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer("«.*?»", marked, re.S))
    ]
    links = [(spans[0], span) for span in spans[1:]]
    return resolve(re.sub("[«»]", "", marked), must_link=links).rewrite(**options)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("«Margaret» is ill. We will see «her» tomorrow.", "We will see Margaret tomorrow."),
        ("«Margaret» stopped the drug because it makes «her» dizzy.", "it makes Margaret dizzy."),
        ("«Margaret» rang. I saw «her» last night.", "I saw Margaret last night."),
        ("«Margaret» rang. We gave «her» flowers.", "We gave Margaret flowers."),
        ("«Margaret» rang. We gave «her» the keys.", "We gave Margaret the keys."),
        ("«Margaret» rang. We gave «her» dog a bone.", "We gave Margaret's dog a bone."),
        ("«Margaret» rang. We told «her» mother.", "We told Margaret's mother."),
        ("«Margaret» rang. The guard made «her» wait outside.", "made Margaret wait outside."),
        ("«Margaret» rang. The coat is «hers».", "The coat is Margaret's."),
        ("The medal went to «Lewis Abbot Jr.» We cheered for «him».", "We cheered for Lewis Abbot Jr."),
        ("«The United Nations» met. Few read «its» report.", "Few read the United Nations"),
        ("We wrote to «the Red Cross». «It» replied.", "The Red Cross replied."),
        ("We rang «Ben Hale». «HE» IS LATE.", "BEN HALE IS LATE."),
        ("«Ben» rang. We like _«him»_ a lot.", "We like _Ben_ a lot."),
        ("«Ben» rang--«he» was late.", "Ben rang--Ben was late."),
        ("We called «Acme», but «they» said no.", "but Acme said no."),
        ("«Wanjiru Ka-\nmau» teaches. «She» is kind.", "Wanjiru Kamau is kind."),
        ("«The European Commission» said «it» was watching.", "said the European Commission was"),
        ("«Nora and Owen» said that «they» were late.", "that Nora and Owen were late."),
        ("«The Secretary» rose. We heard «the Secretary» give «his» view.", "give the Secretary's view."),
        ("We met «the Gardiners». «The Gardiners» sold «their» house.", "sold the Gardiners' house."),
        ("Union leader «Hilde Rysst» said «she» would go.", "said Hilde Rysst would go."),
    ],
)
def test_what_is_written(marked, expected):
    written = rewritten(marked)
    assert expected in written and ".." not in written


@pytest.mark.parametrize(
    "marked",
    [
        "«Ben» rang. «He»'ll be late.",
        "«Ben» rang. «He»’d like tea.",
        "«Remy» rang. «They» don't like tea.",
        "«Quinn» rang. «They» teach pottery.",
        "«Quinn» rang. «They» were late.",
        "«Quinn» rang. Do «they» teach?",
        "«Quinn» rang. «They» moved here and teach pottery.",
        "«Ben» rang. A member may resign if «he» or she wishes.",
        "«Ben» is late, isn't «he»?",
        "«Ben» lives on «his» own.",
        "«Ann and Tom» rang. Both of «them» were late.",
        "«Ann» rang. «Her» name is Ann.",
        "«Ann» rang. We wrote to «Her» Majesty.",
    ],
)
def test_what_is_left(marked):
    assert rewritten(marked, threshold=0) == re.sub("[«»]", "", marked)


@pytest.mark.parametrize(
    "place",
    [
        "example.org/her/page",
        "her.example.org",
        "example.her.org",
        "her@example.org",
        "example.org?who=her",
        "`git blame her`",
        "\n```\nprint( she )\n```\n",
        "my_her_file",
        "her mot-\nher",
        "a she-wolf",
        "his/her",
        "#her",
    ],
)
def test_only_prose_is_rewritten(place):
    written = resolve(f"Laura Finch said that she likes {place} a lot.").rewrite(threshold=0)
    assert written.startswith("Laura Finch said that Laura Finch likes")
    assert place.removeprefix("her ") in written


def test_a_doubtful_her_is_left_unless_all_are_asked_for():
    marked = "«Ann» rang. We sent «her» letters."
    assert rewritten(marked) in ("Ann rang. We sent her letters.", "Ann rang. We sent Ann letters.")
    assert "her" not in rewritten(marked, threshold=0)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_plain_case_is_rewritten_by_default(system):
    assert resolve("Nora said that she was late.", system).rewrite() == "Nora said that Nora was late."


class Unsure(PairScorer):
    """Ties each pronoun to the first name, however far away and however many rivals it has."""

    def judge(self, a, b):
        return 0.51 * (a.index == 0 and b.is_pronoun), "a guess"


def test_the_default_leaves_out_a_guess():
    text = "Susan came. " + "Rain fell. " * 9 + "Laura saw Helen and Ruth. Then she left."
    guessing = System(scorer=Unsure())
    result = resolve(text, guessing)
    assert result.rewrite() == text == resolve_series(pd.Series([text]), resolver=guessing)[0]
    assert result.rewrite(threshold=0).endswith("Then Susan left.")


def test_a_rare_long_form_is_not_the_usual_name():
    text = "Miss Jane Eliza Marsh came. " + "Jane said that she was tired. " * 30
    assert {change.name for change in resolve(text).replacements()} == {"Jane"}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I have booked the hall.", "Tessa has booked the hall."),
        ("I'm late.", "Tessa is late."),
        ("I’ve paid, and I'll ring.", "Tessa has paid, and Tessa will ring."),
        ("I'd like tea.", "Tessa would like tea."),
        ("I don't know.", "Tessa doesn't know."),
        (
            "I usually carry the bags and wash the cups.",
            "Tessa usually carries the bags and washes the cups.",
        ),
        ("I can sing and dance.", "Tessa can sing and dance."),
        ("Do I need a ticket?", "Does Tessa need a ticket?"),
        ("Am I late?", "Is Tessa late?"),
        ("I went home.", "Tessa went home."),
        ("My brother told me.", "Tessa's brother told Tessa."),
        ("Owen and I are late.", "Owen and Tessa are late."),
        ("My husband and I live here.", "Tessa's husband and Tessa live here."),
        ("I teach, write and try to sleep.", "Tessa teaches, writes and tries to sleep."),
        ("I hurt myself.", "I hurt myself."),
        ("My name is Tessa.", "My name is Tessa."),
        ('Owen said, "I am late."', 'Owen said, "I am late."'),
    ],
)
def test_the_first_person_of_a_transcript(said, expected):
    result = resolve(f"Tessa: {said}\nRowan: I agree.\nTessa: Good.")
    assert result.rewrite(first_person=True) == f"Tessa: {expected}\nRowan: Rowan agrees.\nTessa: Good."
    assert result.rewrite() == result.text


def test_the_first_person_takes_a_listed_or_given_name():
    text = "Tess: I agree.\nRowan: Good.\nTess: Yes."
    result = resolve(text, entities=[Entity("Tessa Bell", ["Tess"])])
    assert result.rewrite(first_person=True).startswith("Tess: Tessa Bell agrees.")
    talk = from_words([["I", "'m", "late", "."], ["I", "know", "."]], speakers=["Ann", "Ben"])
    assert resolve(talk).rewrite(first_person=True) == "Ann is late . Ben knows ."


def test_a_narrator_is_no_speaker():
    assert resolve("I met Ann. I like tea.").rewrite(first_person=True) == "I met Ann. I like tea."


def test_the_first_person_from_the_command_line(cli):
    talk = b"Tessa: I have the key.\nRowan: My van is here.\nTessa: Good.\n"
    done = cli("resolve", "-", "--to", "rewrite", "--first-person", input=talk)
    assert done.stdout == "Tessa: Tessa has the key.\nRowan: Rowan's van is here.\nTessa: Good.\n"


@pytest.mark.parametrize(
    "text, names",
    [
        ("The winner was Rui Leal. He wept.", ["Rui Leal"]),
        ("The winner was not Rui Leal. He wept.", []),
        ("The winner was with Rui Leal. She wept.", []),
        ("The nave is Norman, though its roof is new.", []),
    ],
)
def test_a_person_is_named_by_what_they_are_said_to_be(text, names):
    assert [change.name for change in resolve(text).replacements(threshold=0)] == names


def test_a_pronoun_before_the_name_earns_no_belief():
    from rankedcoref.resolver._confidence import _earned_beliefs

    run = resolve("Before she left, Nora locked the door. She took the key.")._run
    rows = sorted(run.row[node] for node in run.groups[0])
    before, name, after = rows
    earned = _earned_beliefs(run, rows, {name})
    assert (earned[before], earned[name]) == (0, 1) and 0 < earned[after] < 1
