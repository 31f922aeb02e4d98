"""Names: where they start and end, whose they are, and that the chains keep to the cast."""

import numpy as np
import pytest

from data_prep.casts import b_cubed
from rankedcoref import resolve
from rankedcoref.pipeline._name_parts import own_name
from rankedcoref.pipeline.analysis import analyse
from rankedcoref.pipeline.markables import MarkableOptions, find_markables
from rankedcoref.pipeline.names import find_names
from rankedcoref.ranking._name_rules import NAME_CONSTRAINTS
from rankedcoref.scorers._window import WINDOW

FILLER = "Rain fell on roofs, fields and roads. " * (WINDOW // 2)


def own_names(text):
    markables = find_markables(text, options=MarkableOptions(learned=True, appositives=True))
    ranges = filter(None, (own_name(markables, row) for row in range(len(markables))))
    return {" ".join(markables.analysis.words[first:last]) for first, last in ranges}


def members(text):
    analysis = analyse(text)
    return {" ".join(analysis.words[slice(*name.own)]): name.member for name in find_names(analysis)}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Greta von der Tann spoke.", {"Greta von der Tann"}),
        ("The medal went to Lewis Abbot Jr. in the end.", {"Lewis Abbot Jr."}),
        ("The contract went to Harbin Tools Inc. in the end.", {"Harbin Tools Inc."}),
        ("Marsh & Sons builds boats.", {"Marsh & Sons"}),
        ("Mr. Hale met Ms Quill.", {"Mr. Hale", "Ms Quill"}),
        ("ask mrs okafor about the rota", {"mrs okafor"}),
        ("We thanked Ms. van der Meer.", {"Ms. van der Meer"}),
        ("Chief Executive Anders Myhre resigned.", {"Anders Myhre"}),
        ("Dearest Jane, write soon.", {"Jane"}),
        ("My husband Tom called.", {"Tom"}),
        ("Captain Vane saluted Captain Ruth Hale.", {"Captain Vane", "Ruth Hale"}),
    ],
)
def test_own_names_are_whole(text, names):
    assert own_names(text) == names


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Mr. Smith", "Mr. Jones"),
        ("Peter Lomax", "Simon Lomax"),
        ("Leonard Voss Sr.", "Leonard Voss Jr."),
        ("Leonard Voss", "Leonard Voss Jr."),
        ("Mr. Thorne", "Miss Thorne"),
        ("Mrs. Thorne", "Miss Thorne"),
        ("Owen Quill", "Mrs. Owen Quill"),
        ("John A. Hale", "John B. Hale"),
        ("King Charles I", "King Charles II"),
        ("Harbin Tools Inc.", "Marlow Tools Inc."),
    ],
)
def test_a_conflicting_part_makes_two_members(a, b):
    text = f"We wrote to {a} in the spring. We wrote to {b} in the autumn."
    cast = members(text)
    assert cast[a] is not cast[b] and not cast[a].might_be and not cast[b].might_be
    assert not resolve(text).together(a, b)


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("Elizabeth Garrow", "Lizzie"),
        ("Elizabeth Garrow", "Miss Garrow"),
        ("Robert Hale", "Bob Hale"),
        ("John Hartley", "J. Hartley"),
        ('Katherine "Kit" Dunlop', "Kit"),
        ("Martin Luther King Jr.", "Dr. King"),
        ("Harbin Tools Inc.", "Harbin"),
        ("the World Health Organization (WHO)", "WHO"),
        ("chronic kidney disease (CKD)", "CKD"),
    ],
)
def test_a_short_name_joins_its_bearer(full, short):
    opening = f"We wrote about {full} in the spring. "
    result = resolve(f"{opening}We wrote about {short} in the autumn.")
    start = len(opening) + len("We wrote about ")
    assert result.together(full, (start, start + len(short)))


def test_a_company_with_a_founders_name_is_no_man():
    [firm] = find_names(analyse("Marsh & Sons builds boats."))
    assert (firm.entity, firm.gender) == ("organization", "unknown")


def test_names_side_by_side_are_two_people():
    cast = members("George Dale came late. Mr. Dale and George sat down.")
    assert cast["George"] is cast["George Dale"] is not cast["Mr. Dale"]


def test_a_shared_last_name_is_left_open_and_joins_no_two_people():
    text = "Peter Lomax rowed. Simon Lomax sailed. Lomax won, and he cheered."
    cast = members(text)
    assert set(cast["Lomax"].might_be) == {cast["Peter Lomax"], cast["Simon Lomax"]}
    assert not resolve(text).together("Peter Lomax", "Simon Lomax")


def test_the_cast_holds_at_any_distance():
    result = resolve(f"Elizabeth Garrow met Mr. Smith. {FILLER}Lizzie met Mr. Jones.")
    assert result.together("Elizabeth Garrow", "Lizzie")
    assert not result.together("Mr. Smith", "Mr. Jones")


def test_no_string_of_pronouns_joins_two_names():
    before, after = "He waited. " * 30, "He waited. " * (WINDOW + 200)
    result = resolve(f"{before}Mr. Smith waited. {after}Mr. Jones waited. He left.")
    assert not result.together("Mr. Smith", "Mr. Jones")


@pytest.mark.parametrize("constraint", NAME_CONSTRAINTS, ids=lambda constraint: constraint.name)
def test_one_pair_and_a_batch_get_the_same_answers(constraint):
    found = find_markables(
        "Peter Lomax met Simon Lomax on Monday. Lomax laughed, and Peter told the President."
    )
    rows = range(len(found))
    one_by_one = np.array([[constraint.predicate(found[i], found[j]) for i in rows] for j in rows])
    assert one_by_one.any()
    assert (constraint.predicate(found[None, :], found[:, None]) == one_by_one).all()


@pytest.mark.parametrize(
    "text", ["Mr.", "Jr.", "Inc.", "&", "van der", "Dr. & Co.", "(AB)", 'Ann "" Lee', "Sir I"]
)
def test_a_scrap_of_a_name_is_read_within_its_text(text):
    analysis = analyse(text)
    for name in find_names(analysis):
        assert name.words and 0 <= name.first <= name.own[0] < name.own[1] <= len(analysis.words)
    assert resolve(text).text == text


def test_b_cubed_of_two_characters_in_one_chain():
    scores = b_cubed("aaab", "xxxx")
    assert scores["recall"] == 100
    assert scores["precision"] == pytest.approx(100 * (3 * 3 / 4 + 1 / 4) / 4)


@pytest.mark.parametrize(
    "name, acronym", [("World Health Organization", "WHO"), ("Environmental Protection Agency", "EPA")]
)
def test_initials_are_a_name_whatever_their_tag(name, acronym):
    result = resolve(f"Nora called the {name}. The {acronym} sent an inspector.")
    assert result.together(f"the {name}", f"The {acronym}")


@pytest.mark.parametrize("firm", ["Dalton Mining", "Mason Steel", "Harbin Tools"])
def test_a_firm_may_be_named_like_a_person(firm):
    [entity] = resolve(f"{firm} has lost its licence.").entities
    assert (entity.name, entity.type, entity.gender) == (firm, "organization", "unknown")


def test_a_person_does_not_own_what_a_thing_could():
    assert not resolve("The boat leaked. Dalton Reed mended its hull.").together("Dalton Reed", "its")


@pytest.mark.parametrize(
    "place, number", [("United States", "singular"), ("Netherlands", "singular"), ("Alps", "plural")]
)
def test_a_country_is_one_thing_whatever_its_name(place, number):
    assert find_markables(f"Nora has never seen the {place}.")[f"the {place}"].number == number


@pytest.mark.parametrize("surname", ["Hansen", "Stiles", "Torres", "Bruni", "Quill"])
@pytest.mark.parametrize("pronoun", ["she", "he"])
@pytest.mark.parametrize(
    "template", ["{} was born in Leeds, where {} went to school.", "The singer {} said that {} was tired."]
)
def test_a_surname_by_itself_takes_either_pronoun(surname, pronoun, template):
    assert resolve(template.format(surname, pronoun)).together(surname, pronoun)


@pytest.mark.parametrize(
    "text, system, gender",
    [
        ("Larson sang.", "best", "unknown"),
        ("Larson sang.", "thesis", "unknown"),
        ("Lewis sang.", "best", "male"),
        ("Larson Pike came in. Larson sang.", "best", "male"),
        ("Nora Larson came in. Larson sang.", "best", "female"),
        ("My sister Larson sang.", "best", "female"),
    ],
)
def test_a_gender_is_taken_back_only_from_a_mere_surname(text, system, gender):
    markables = resolve(text, system)._run.markables
    assert markables.gender[~markables.is_pronoun][-1] == gender


@pytest.mark.parametrize("system", ["best", "thesis"])
@pytest.mark.parametrize(
    "text, words, entity, gender",
    [
        ("We flew to Kenya.", "Kenya", "location", "unknown"),
        ("Harvard raised its fees.", "Harvard", "organization", "unknown"),
        ("We asked the king.", "the king", "", "male"),
        ("We asked Congresswoman Dean.", "Congresswoman Dean", "person", "female"),
        ("We have spoken to Coach Brennan.", "Coach Brennan", "person", "unknown"),
    ],
)
def test_corrections_to_the_lexicon_reach_every_system(system, text, words, entity, gender):
    markable = resolve(text, system)._run.markables[words]
    assert (markable.entity, markable.gender) == (entity, gender)


@pytest.mark.parametrize(
    "text, names",
    [
        ("She met her husband, Aksel, when he ferried her home.", {"She", "Aksel"}),
        ("It follows a widowed farmer, Anton, as he tries to sell up.", {"Anton"}),
        ("The executive, Bernard Achille, denies it. He has resigned.", {"Bernard Achille"}),
        ("The mare, a 19-year-old named Juniper, had slipped. Juniper is well again.", {"Juniper"}),
        ("The new designer, Eun-ji, starts on Monday. She needs a desk.", {"Eun-ji"}),
        ("Radio QC has sacked its director.", {"Radio QC"}),
        ("Daniel Berg FRS was a chemist. He taught in Basel.", {"Daniel Berg"}),
        ("Dr. Hale met her son, Peter Hale. He was late.", {"Dr. Hale", "Peter Hale"}),
    ],
)
def test_each_entity_has_its_own_whole_name(text, names):
    assert {entity.name for entity in resolve(text).entities} == names


def test_a_coined_name_is_one_mention_and_may_be_shortened():
    text = "Norvane Logistics has bought a port. Norvane said that trade was good."
    assert [[m.text for m in chain] for chain in resolve(text).chains] == [["Norvane Logistics", "Norvane"]]
    hotel, town = find_names(analyse("The Patesby Hotel has shut. Few people stay in Patesby."))
    assert hotel.member is not town.member
