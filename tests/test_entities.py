"""Who is who: the entities and quotations that a result gives, and the cast that a user supplies."""

import csv
import io
import pickle
import re

import pandas as pd
import pytest
from conftest import SYSTEMS, texts
from hypothesis import given, settings
from hypothesis import strategies as st

from rankedcoref import Document, Entity, InputError, Resolver, resolve, resolve_series

STORY = 'Peter Hale met Laura Finch. "I am late," said Peter. Ms. Finch said that she was early.'
ANN = Entity("Ann Lee", aliases=["Annie", "Sparrow"], type="person", gender="female")
NICKNAMES = "Ann Lee came in. Sparrow sat down. Later Annie left."


def named(result, name):
    [entity] = [entity for entity in result.entities if entity.name == name]
    return [mention.text for mention in entity.mentions]


def test_each_chain_is_an_entity():
    result = resolve(STORY)
    assert [entity.mentions for entity in result.entities] == list(result.chains)
    assert [(e.name, e.aliases, e.type, e.gender) for e in result.entities] == [
        ("Peter Hale", ("Peter Hale", "Peter"), "person", "male"),
        ("Laura Finch", ("Laura Finch", "Ms. Finch"), "person", "female"),
    ]
    assert result.to_frame("entities").iloc[0].tolist() == [
        "Peter Hale",
        "Peter Hale; Peter",
        "person",
        "male",
        3,
        "",
    ]


def test_a_chain_without_a_name_is_described_and_binds_nothing():
    [porter] = resolve("The porter said he was tired.").entities
    assert (porter.name, porter.description, porter.aliases, porter.gender) == (
        "The porter",
        "The porter",
        (),
        "male",
    )
    assert not resolve("The porter left.", entities=[porter])._run.listed


def test_a_quotation_has_its_speaker():
    result = resolve(STORY)
    [quotation] = result.quotations
    assert (
        STORY[quotation.start : quotation.end] == '"I am late,"' and quotation.speaker is result.entities[0]
    )
    assert result.to_frame("quotations").to_numpy().tolist() == [[28, 40, "Peter Hale", '"I am late,"']]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_speaker_who_is_mentioned_once_is_given(system):
    [quotation] = resolve('"Come in," said Laura Finch.', system).quotations
    assert quotation.speaker.name == "Laura Finch" and len(quotation.speaker.mentions) == 1


def test_a_quotation_may_have_no_speaker():
    assert [q.speaker for q in resolve('"Come in and sit down."').quotations] == [None]


@pytest.mark.parametrize("what", ["entities", "quotations"])
def test_an_empty_text_has_empty_tables(what):
    frame = resolve("", entities=[ANN]).to_frame(what)
    assert frame.empty and len(frame.columns) > 3


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_occurrence_is_bound_at_any_distance(system):
    text = (
        NICKNAMES
        + " The tide rose and the wind fell." * 600
        + " Sparrow came back. SPARROW! Annie's hat fell."
    )
    mentions = named(resolve(text, system, entities=[ANN]), "Ann Lee")
    assert len([m for m in mentions if re.match("(?i)ann|sparrow", m)]) == 6


@pytest.mark.parametrize("system", SYSTEMS)
def test_two_listed_entities_are_never_merged(system):
    cast = [Entity("Mr. Hale"), Entity("Hale"), Entity("Peter Hale")]
    result = resolve(
        "Peter Hale came. He sat. Mr. Hale left. Hale ran. Mr Hale and Hale saw Peter Hale.",
        system,
        entities=cast,
    )
    wordings = [
        {m.text for m in e.mentions if "Hale" in m.text and " and " not in m.text} for e in result.entities
    ]
    assert sorted(map(sorted, filter(None, wordings))) == [["Hale"], ["Mr Hale", "Mr. Hale"], ["Peter Hale"]]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_taggers_view_does_not_matter(system):
    cast = [Entity("Hope", ["Run", "the old captain"]), Entity("Marks and Spencer", ["M&S"])]
    text = "Hope is late. We hope so. Run to Marks and Spencer. The old captain likes M&S."
    result = resolve(text, system, entities=cast)
    assert {"Hope", "Run", "The old captain"} <= set(named(result, "Hope")) and "hope" not in named(
        result, "Hope"
    )
    assert {"Marks and Spencer", "M&S"} <= set(named(result, "Marks and Spencer"))


def test_only_whole_words_match_and_lower_case_names_do():
    result = resolve("Ann met Joanna and Annabel. then zorbo left.", entities=[Entity("Ann", ["Zorbo"])])
    assert named(result, "Ann") == ["Ann", "zorbo"]


def test_a_longer_name_that_is_somebody_elses_is_not_bound():
    text = "Simon Lomax came. Peter Lomax left. Mrs. Lomax wept. Dr. Lomax sat."
    result = resolve(text, entities=[Entity("Simon Lomax", ["Lomax"], gender="male")])
    assert named(result, "Simon Lomax") == ["Simon Lomax", "Dr. Lomax"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_pronouns_never_contradict_the_list(system):
    text = "Susan said she was late. Peter said he was early. Paris said it was fine."
    cast = [
        Entity("Susan", gender="male"),
        Entity("Peter", type="organization"),
        Entity("Paris", type="person"),
    ]
    result = resolve(text, system, entities=cast)
    assert not any(
        result.together(*pair) for pair in [("Susan", (11, 14)), ("Peter", (36, 38)), ("Paris", (61, 63))]
    )


def test_the_given_name_and_gender_are_written():
    cast = [Entity("Robin Shaw", ["Robin"], gender="female"), Entity("Kim Park", ["Kim"], gender="male")]
    result = resolve("Kim said that he was late. Robin said that she was early.", entities=cast)
    assert result.rewrite() == "Kim said that Kim Park was late. Robin said that Robin Shaw was early."
    assert [(e.name, e.type, e.gender) for e in result.entities] == [
        ("Kim Park", "person", "male"),
        ("Robin Shaw", "person", "female"),
    ]


def test_batches_take_the_cast_and_results_pickle():
    alone = resolve(NICKNAMES, entities=[ANN])
    assert texts(alone.chains) == [["Ann Lee", "Sparrow", "Annie"]] and "your list" in alone.explain(
        "Sparrow"
    )
    for jobs in (1, 2):
        results = Resolver().resolve_many([NICKNAMES] * 2, entities=iter([ANN]), jobs=jobs)
        assert [result.entities for result in results] == [alone.entities] * 2
    assert resolve_series(pd.Series([NICKNAMES]), to="chains", entities=[ANN])[0] == alone.chains
    assert pickle.loads(pickle.dumps(alone)).entities == alone.entities


def test_given_mentions_stay_the_only_ones():
    assert texts(resolve(NICKNAMES, entities=[ANN], mentions=["Ann Lee", "Annie"]).chains) == [
        ["Ann Lee", "Annie"]
    ]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        (
            lambda: {"entities": [ANN, Entity("Tom", ["annie"])]},
            "'annie' is listed for both 'Ann Lee' and 'Tom'",
        ),
        (lambda: {"entities": [ANN, Entity("Ann Lee", gender="male")]}, "both female and male"),
        (lambda: {"entities": [Entity("Ann", ["she"])]}, "names nobody"),
        (lambda: {"entities": [Entity("Ann", "Annie")]}, "must be a list"),
        (lambda: {"entities": [Entity(" ")]}, "must be words"),
        (lambda: {"entities": [Entity("Ann", gender="femal")]}, "Choose from male, female, unknown"),
        (lambda: {"entities": [Entity("Ann", type="ship")]}, "Choose from person"),
        (lambda: {"entities": ["Ann"]}, "list of rankedcoref.Entity"),
        (lambda: {"entities": {"Ann": ["Annie"]}}, "list of rankedcoref.Entity"),
        (lambda: {"entities": pd.DataFrame({"who": ["Ann"]})}, "column called 'name'"),
        (lambda: {"entities": [ANN], "genders": {"Annie": "male"}}, "male in genders"),
        (lambda: {"entities": [ANN], "cannot_link": [("Sparrow", "Annie")]}, "keeps them together"),
        (
            lambda: {"entities": [Entity("Sparrow"), Entity("Annie")], "must_link": [("Sparrow", "Annie")]},
            "apart",
        ),
    ],
)
def test_a_bad_cast_is_refused(known, message):
    with pytest.raises(InputError, match=message):
        resolve(NICKNAMES, **known())


WORDS = "Ann|Lee|Annie|Mr. Lee|Tom Lee|Will|Acme, Inc.|she|he|it|I|said|met|and|the|of|,|.|\"|\n|\n\n|:|'s|_".split(
    "|"
)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), st.sampled_from(["best", "thesis"]))
def test_any_result_can_be_given_back_and_any_cast_is_kept(text, system):
    first = resolve(text, system)
    again = resolve(text, system, entities=first.entities)
    assert resolve(text, system, entities=first.to_frame("entities")).chains == again.chains
    result = resolve(text, system, entities=[Entity("Annie"), Entity("Will"), Entity("Tom Lee")])
    for wording in ("Annie", "Will", "Tom Lee"):
        nodes = {node for node, entity in result._run.listed.items() if entity.name == wording}
        assert len(nodes) == len(re.findall(rf"{wording}(?: {wording})*", text))
        for group in (set(group) for group in result._run.groups if nodes & set(group)):
            assert group & result._run.listed.keys() == nodes
    assert isinstance(result.rewrite(threshold=0, first_person=True), str)


def rows(table):
    return list(csv.DictReader(io.StringIO(table)))


@pytest.mark.parametrize(
    "table",
    [
        "name,aliases,type,gender\nAnn Lee,Annie; Sparrow,person,female\n",
        '\ufeffMy cast;;\r\n\r\nGender;Name;Aliases\r\nF;Ann Lee;"Annie; Sparrow"\r\n;;\r\n',
        'Name, Aliases, Notes\nAnn Lee, "Annie, Sparrow", the heroine',
        "name\taliases\nAnn Lee\tAnnie | Sparrow\n",
        "name,aliases\nAnn Lee,Annie\nAnn Lee,Sparrow\nNobody Here\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, table):
    (tmp_path / "cast.csv").write_bytes(table.encode())
    assert named(resolve(NICKNAMES, entities=tmp_path / "cast.csv"), "Ann Lee") == [
        "Ann Lee",
        "Sparrow",
        "Annie",
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no column is called 'name'"),
        ("name,alias\nAnn,Annie\n", "Call it 'aliases'"),
        ("name,aliases\nAnn,Annie,Sparrow\n", "line 2: more cells"),
        ("name,aliases\n,Annie\n", "line 2: this row has no name"),
        ("name,gender\nTom,m\nAnn,girl\n", "line 3: 'Ann' has the gender 'girl'"),
        ("name,aliases\nAnn,Lee\nTom,Lee\n", "line 3: 'Lee' is listed for both"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, table, message):
    (tmp_path / "cast.csv").write_text(table, "utf-8")
    with pytest.raises(InputError, match=f"cast.csv.*{message}"):
        resolve(NICKNAMES, entities=tmp_path / "cast.csv")


def test_a_documents_own_rows_come_first():
    cast = pd.DataFrame(
        {"id": ["a", "b"], "name": ["Ann Lee", "Tom Lee"], "aliases": ["Chief; Sparrow", "Chief"]}
    )
    documents = [Document("Chief came. Sparrow left. Ann Lee saw Tom Lee.", id) for id in "abc"]
    a, b, c = Resolver("soon").resolve_many(documents, entities=cast)
    assert (
        a.together("Chief", "Ann Lee")
        and b.together("Chief", "Tom Lee")
        and not b.together("Chief", "Ann Lee")
    )
    assert all(result.together("Sparrow", "Ann Lee") for result in (a, b, c))


def test_the_round_trip_on_the_command_line(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Ann Lee said she won. The porter said he was tired. Sparrow smiled.")
    (tmp_path / "=b.txt").write_text('Ann Lee said she lost. "=Sorry," said Sparrow.')
    cli("resolve", "a.txt", "=b.txt", "--to", "entities", "-o", "cast.csv")
    table = (tmp_path / "cast.csv").read_text("utf-8")
    assert [row["id"] for row in rows(table) if row["name"] == "Ann Lee"] == ["a", "'=b"]
    (tmp_path / "cast.csv").write_text(
        table.replace("Ann Lee,Ann Lee", "Ann Lee,Ann Lee; Sparrow", 1), "utf-8"
    )
    done = cli("resolve", ".", "--entities", "cast.csv", "--to", "quotations", "--jobs", "2")
    assert rows(done.stdout) == [
        {"id": "'=b", "start": "23", "end": "32", "speaker": "Ann Lee", "text": '"=Sorry,"'}
    ]
    refused = cli(
        "resolve", "a.txt", "--entities", "cast.csv", "--to", "entities", "-o", "cast.csv", status=2
    )
    assert "one of the inputs" in refused.stderr
    assert (
        "missing.csv: no such file" in cli("resolve", "a.txt", "--entities", "missing.csv", status=2).stderr
    )
