"""The rules about contrasts, clauses, descriptions and lone pronouns, and the second look, through the default resolver."""

import pytest

import rankedcoref

APART = [
    ("contrast", "The third bus was full. The fourth bus was empty.", "The third bus", "The fourth bus"),
    ("contrast", "The big tent fell. The little tent stood.", "The big tent", "The little tent"),
    ("contrast", "The Danish crew won. The Polish crew lost.", "The Danish crew", "The Polish crew"),
    (
        "contrast",
        "The mayor of Hull spoke. The mayor of Bath agreed.",
        "The mayor of Hull",
        "The mayor of Bath",
    ),
    ("contrast", "One oar broke. The other oar held.", "One oar", "The other oar"),
    ("contrast", "My cabin is cold. Your cabin is warm.", "My cabin", "Your cabin"),
    (
        "contrast",
        "Two boys and three girls came. The boys sang.",
        "Two boys and three girls",
        "The boys",
    ),
    ("wider-binding", "The council built a gym. The council spent a fortune on it.", (25, 36), "it"),
    ("contrast", "The spare key stuck. The master key turned.", "The spare key", "The master key"),
    ("contrast", "The girl waved. The girls waved back.", "The girl", "The girls"),
    ("wider-binding", "Owen hired Carl to drive him.", "Carl", "him"),
    ("thing-or-person", "London was cold. She wore a coat.", "London", "She"),
    ("predicate", "Nora and Owen sat down. She is a pilot and he is a cook.", "a pilot", "he"),
    ("thing-or-person", "The shed was locked. She went home.", "The shed", "She"),
    ("thing-or-person", "Nora Lake went out. The lake was calm.", "Nora Lake", "The lake"),
    ("thing-or-person", "The Forth Road Bridge was shut. He turned back.", "The Forth Road Bridge", "He"),
    ("thing-or-person", "Berlin was grey that winter. He stayed in.", "Berlin", "He"),
    ("thing-or-person", "Tuesday came. He did nothing.", "Tuesday", "He"),
    ("pronoun-number", "The sailors shouted. He ran.", "The sailors", "He"),
    ("pronoun-number", "The soup was cold. They left.", "The soup", "They"),
    ("we-and-they", "We sang. They sang too.", "We", "They"),
]
TOGETHER = [
    ("The large tent fell. Nobody mended the big tent.", "The large tent", "the big tent"),
    ("The red and white flag rose. The white flag fell.", "The red and white flag", "The white flag"),
    ("My father was a miner. Our father died young.", "My father", "Our father"),
    ('"Is that my coat?" asked Ann. "It is your coat," said Tom.', "my coat", "your coat"),
    ("Owen took the dog with him.", "Owen", "him"),
    ("Ben promised Tom to help him.", "Tom", "him"),
    ("Tom asked Ben if he could borrow the car.", "Tom", "he"),
    ("It was a policeman. He wanted my name.", "a policeman", "He"),
    ("The guide stopped. She pointed north.", "The guide", "She"),
    ("The dog barked. He wanted dinner.", "The dog", "He"),
    ("The robot stood up. He waved.", "The robot", "He"),
    ("The jury retired. They were out for an hour.", "The jury", "They"),
    ("Physics is hard. It needs maths.", "Physics", "It"),
    ("Wellington marched north. He camped at dusk.", "Wellington", "He"),
    ("Georgia has just moved to Leeds. She misses the sea.", "Georgia", "She"),
]


@pytest.mark.parametrize(("rule", "text", "one", "other"), APART)
def test_a_rule_parts_what_the_ranker_would_join(rule, text, one, other):
    without = rankedcoref.system("best").rescored({rule: 0})
    assert rankedcoref.resolve(text, without).together(one, other)
    result = rankedcoref.resolve(text)
    assert not result.together(one, other)
    assert "refused, because" in result.explain(one, other)


@pytest.mark.parametrize(("text", "one", "other"), TOGETHER)
def test_the_rules_leave_near_misses_alone(text, one, other):
    assert rankedcoref.resolve(text).together(one, other)


def test_a_question_is_about_the_one_who_is_asked():
    result = rankedcoref.resolve("The doctor asked Ines whether she smoked.")
    assert result.together("Ines", "she") and not result.together("The doctor", "she")


@pytest.mark.parametrize(
    ("rule", "text", "one", "other"),
    [
        ("described-name", "Ferries to Sicily stopped as gales hit the island.", "Sicily", "the island"),
        ("described-name", "Mount Etna erupted. The volcano is still smoking.", "Mount Etna", "The volcano"),
        ("described-name", "Barclays will shut ten branches, the bank said.", "Barclays", "the bank"),
        ("the-company", "Mason Steel said it would close two plants.", "Mason Steel", "it"),
    ],
)
def test_a_rule_joins_what_the_ranker_would_miss(rule, text, one, other):
    assert not rankedcoref.resolve(text, rankedcoref.system("best").rescored({rule: 0})).together(one, other)
    assert rankedcoref.resolve(text).together(one, other)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Amara asked Lucy to help her.", "Amara", "her"),
        ("Will lost his keys.", "Will", "his"),
        ("June called. She wants the ladder back.", "June", "She"),
        ("Alex forgot her gloves.", "Alex", "her"),
        ("Femke de Graaf won. De Graaf now leads the tour.", "Femke de Graaf", "De Graaf"),
        ("The king wrote to the queen, but she never answered.", "the queen", "she"),
        ("Harvard received a gift. The university will build a library.", "Harvard", "The university"),
        ("She flew down and folded her great soft wings.", "She", "her"),
        ("The prince bowed to the cook, and she curtsied.", "the cook", "she"),
        ("Florence smiled. She had won.", "Florence", "She"),
    ],
)
def test_the_obvious_is_linked(text, one, other):
    assert rankedcoref.resolve(text).together(one, other)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("The college opened a pool. The college spent a fortune on it.", (27, 38), "it"),
        ("We won. They lost.", "We", "They"),
        ("Paris is lovely in spring. He goes every year.", "Paris", "He"),
        ("Jane asked her aunt to follow her.", "her aunt", (30, 33)),
        ("Nora Quill thinks it will sell.", "Nora Quill", "it"),
        ("Peter Hale said it would rain.", "Peter Hale", "it"),
        ("Peter Hale said it would close at five.", "Peter Hale", "it"),
        ("Peru sent a note to Chile. The country was calm.", "Chile", "The country"),
        ("Mr. Hale is Alex Hale. Alex said she would come.", "Mr. Hale", "she"),
        ("Bring the washing in. It is about to rain.", "the washing", "It"),
    ],
)
def test_a_near_miss_is_not_linked(text, one, other):
    assert not rankedcoref.resolve(text).together(one, other)


def test_the_users_gender_outweighs_a_second_look():
    assert not rankedcoref.resolve("Alex forgot her gloves.", genders={"Alex": "male"}).chains
    text = "London was cold. She wore a coat."
    assert rankedcoref.resolve(text, genders={"London": "female"}).together("London", "She")
    listed = [rankedcoref.Entity("London", type="person")]
    assert rankedcoref.resolve(text, entities=listed).together("London", "She")


def test_a_month_stays_a_month():
    result = rankedcoref.resolve("Sales for April doubled. April was warm.")
    assert all(entity.type != "person" for entity in result.entities)


def test_the_shipped_rankers_have_every_rule_that_a_new_one_gets():
    from rankedcoref.ranking._ranks import ALL_CONSTRAINTS

    for name in ("best", "neural"):
        assert {c.name for c in rankedcoref.system(name).constraints} == {c.name for c in ALL_CONSTRAINTS}


def test_an_age_by_itself_is_a_person():
    result = rankedcoref.resolve("The 24-year-old said that she was tired. The 90-year-old bridge was shut.")
    assert [(entity.name, entity.type) for entity in result.entities] == [("The 24-year-old", "person")]
