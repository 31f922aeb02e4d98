"""brat standoff, in and out."""

import json
import os

import pytest

from rankedcoref import InputError, from_words, read, score, write

TEXT = "Ivy Lee sold the\nold mill. She loved it."
MENTIONS = [
    "T1\tPerson 0 7\tIvy Lee",
    "T2\tPlace 13 16;17 25\tthe old mill",
    "T3\tPerson 27 30\tShe",
    "T4\tPlace 37 39\tit",
]
LINKS = ["R1\tCoreference Arg1:T3 Arg2:T1\t", "*\tEquiv T2 T4"]
CHAINS = [["Ivy Lee", "She"], ["the\nold mill", "it"]]


def words(document):
    return [[mention.text for mention in chain] for chain in document.chains]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def pair(tmp_path):
    def saved(lines=(*MENTIONS, *LINKS), text=TEXT, name="in/ivy", ending="\n"):
        path = tmp_path / f"{name}.ann"
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".txt").write_bytes(text.encode())
        if lines is not None:
            path.write_bytes("".join(line + ending for line in lines).encode())
        return path

    return saved


@pytest.mark.filterwarnings("error")
def test_either_file_or_their_folder_gives_the_document(pair):
    path = pair()
    (path.parent / "annotation.conf").touch()
    named = [(path, None), (path.with_suffix(".txt"), "brat"), (path.parent, None), (path.parent, "brat")]
    for name, format in named:
        [key] = read(name, format=format)
        assert (key.id, key.text, words(key), key.chains[0][0].label) == ("ivy", TEXT, CHAINS, "Person")


@pytest.mark.filterwarnings("error")
def test_what_says_nothing_of_chains_changes_nothing(pair):
    others = [
        "A1\tGender T1 f",
        "M1\tNegation E1",
        "N1\tReference T1 Wiki:1\tIvy",
        "#1\tAnnotatorNotes T1\tT2?",
    ]
    event = ["T5\tSale 8 12\tsold", "E1\tSale:T5 Seller:T1", ""]
    typed = [line.replace("\t", " ") for line in MENTIONS]
    assert words(next(read(pair([*LINKS, *others, *event, *typed], ending="\r\n")))) == CHAINS


def test_links_join_through_one_another_and_through_events(pair):
    lines = [*MENTIONS, "T5\tSale 8 12\tsold", "E1\tSale:T5", "R1\tcoref A:E1 B:T4", "R2\tAnaphora A:T4 B:T2"]
    assert words(next(read(pair(lines)))) == [["Ivy Lee"], ["sold", "the\nold mill", "it"], ["She"]]


def test_another_relation_joins_nothing(pair):
    others = ["R2\tOwns Arg1:T1 Arg2:T2", "*\tSibling T3 T4"]
    with pytest.warns(UserWarning, match=r"ignored the relation\(s\) Owns, Sibling"):
        assert words(next(read(pair([*MENTIONS, *LINKS, *others])))) == CHAINS


def test_an_empty_ann_is_a_document_with_no_chains(pair):
    with pytest.warns(UserWarning, match="found no chains"):
        [key] = read(pair([]))
    assert (key.text, key.chains) == (TEXT, ())


def test_two_marks_on_one_span_are_one_mention(pair):
    lines = [*MENTIONS, "T5\tName 0 7\tIvy Lee", "*\tEquiv T5 T3", "T6\tThing 37 39\tit"]
    assert words(next(read(pair([*lines, "*\tEquiv T2 T4"])))) == CHAINS


def test_a_discontinuous_mention_is_filled_in(pair):
    with pytest.warns(UserWarning, match="line 1: a discontinuous mention"):
        assert words(next(read(pair(["T1\tPlace 13 16;21 25\tthe mill"])))) == [["the\nold mill"]]


@pytest.mark.parametrize(
    ("before", "offset"),
    [
        ("A\r\nB\r\n", 6),
        ("A\r\nB\r\n", 4),
        ("🎻🎻 ", 3),
        ("🎻🎻 ", 5),
        ("\ufeff", 0),
        ("\ufeff", 1),
        ("\ufeff🎻🎻🎻\r\n", 8),
    ],
)
def test_each_way_of_counting_is_understood(pair, before, offset):
    lines = [f"T1\tP {offset} {offset + 3}\tIvy", f"T2\tP {offset + 8} {offset + 11}\ther", "*\tEquiv T1 T2"]
    [key] = read(pair(lines, before + "Ivy hid her\r\n"))
    assert [key.text[m.start : m.end] for m in key.chains[0]] == ["Ivy", "her"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T5\tPerson 26 29\tShe", "T5: at its offsets the text has ' Sh', not 'She'"),
        ("T5\tPerson 38 99\tit", "T5: its offsets run backwards, or past"),
        ("T5\tPerson 3 3\t", "T5: the text has no word"),
        ("T5\tPerson She", "write a type, a start"),
        ("T1\tPerson 27 30\tShe", "T1 is used twice"),
        ("*\tEquiv T1 T9", "no line marks the words of T9"),
        ("R1\tCoreference Arg1:T1", "write a type and two ends"),
        ("old mill", "'old' is no id"),
    ],
)
def test_a_bad_line_is_named(pair, line, message):
    with pytest.raises(InputError, match=f"ivy.ann, line 5: .*{message}"):
        list(read(pair([*MENTIONS, line])))


def test_half_a_pair_names_the_other(pair):
    with pytest.raises(InputError, match=r"Put ivy\.ann beside"):
        list(read(pair(None).with_suffix(".txt"), format="brat"))
    pair().with_suffix(".txt").unlink()
    with pytest.raises(InputError, match=r"Put ivy\.txt beside"):
        list(read(pair(None, name="in/other").with_name("ivy.ann")))


def test_what_we_write(pair, tmp_path):
    write(read(pair()), tmp_path / "out", format="brat")
    found = contents(tmp_path / "out")
    links = ["R1\tCoreference Arg1:T3 Arg2:T1", "R2\tCoreference Arg1:T4 Arg2:T2"]
    assert (found["ivy.txt"].decode(), found["ivy.ann"].decode().splitlines()) == (TEXT, [*MENTIONS, *links])
    configuration = found["annotation.conf"].decode()
    assert configuration.startswith("[entities]\nMention\nPerson\nPlace\n\n[relations]\nCoreference\t")
    assert all(part in configuration for part in ("<OVERLAP>", "[events]", "[attributes]"))


@pytest.mark.filterwarnings("ignore:.*cuts a word")  # GUM splits such words as "cannot"
def test_a_corpus_comes_back_whole(corpus, tmp_path):
    keys = corpus("gum", "dev")[:8]
    write(keys, tmp_path, format="brat")
    copies = list(read(tmp_path))
    assert {round(metric["f1"]) for metric in score(keys, copies).to_dict().values()} == {100}


def test_documents_are_not_written_over_one_another(tmp_path):
    twins = [from_words([["Ivy"]], id=id) for id in ("a/b", "A:b")]
    with pytest.raises(InputError, match="would both be written"):
        write(twins, tmp_path, format="brat")
    with pytest.raises(InputError, match="holds one document, not 2"):
        write(twins, tmp_path / "x.ann")


def test_the_loop_from_the_command_line(command, pair, tmp_path):
    pair(None, "🎻 Nora Lee\r\nsat on the bench while she waited.", "in/nora")
    pair(None, "Tom lost his hat.", "in/tom")
    command("resolve", "in", "--to", "brat", "-o", "out")
    command("resolve", "in", "-o", "response.json")
    assert sorted(contents(tmp_path / "out")) == [
        "annotation.conf",
        "nora.ann",
        "nora.txt",
        "tom.ann",
        "tom.txt",
    ]
    assert contents(tmp_path / "out")["nora.txt"] == contents(tmp_path / "in")["nora.txt"]
    assert (
        command("resolve", "in/nora.txt", "--to", "brat").stdout.encode()
        == (tmp_path / "out/nora.ann").read_bytes()
    )
    for arguments in ("out response.json", "out response.json --from brat", "out/tom.txt out/tom.ann"):
        assert json.loads(command("score", *arguments.split(), "--json").stdout)["muc"]["f1"] == 100
    assert command("resolve", "out", "--from", "brat").stdout == command("resolve", "in").stdout
    assert "2 documents" in command("train", "out", "--system", "soon", "-o", "m.npz").stderr


def test_each_row_of_a_table_gets_a_pair(command, tmp_path):
    (tmp_path / "news.csv").write_text("n,body\n1,Tom lost his hat.\n2,\n3,Ann hid her key.\n")
    command("resolve", "news.csv", "--text-column", "body", "--to", "brat", "-o", "out")
    assert [key.id for key in read(tmp_path / "out")] == ["news-2", "news-4"]
    assert (
        "Give -o a folder"
        in command("resolve", "news.csv", "--text-column", "body", "-o", "x.ann", status=2).stderr
    )
    assert not (tmp_path / "x.ann").exists()


def test_resolve_reads_only_the_texts_of_a_folder(command, pair):
    pair(["not brat at all"])
    assert [
        json.loads(line)["id"] for line in command("resolve", "in", "--to", "json").stdout.splitlines()
    ] == ["ivy"]


@pytest.mark.parametrize(
    "typed",
    [
        "resolve in --to brat -o in",
        "resolve in/ivy.txt --to brat -o copy",
        "resolve in/ivy.txt -o in/ivy.ann",
        "resolve in/ivy.ann --to rewrite -o in",
        "resolve in/ivy.txt --to brat -o in/ivy.txt",
        "resolve other/tom.txt -o in/ivy.ann",
        "resolve other/tom.txt --to html --key in/ivy.ann -o in/ivy.txt",
        "resolve in other --to brat",
        "train in --system soon -o in/ivy.txt",
        "train in/ivy.txt --system soon -o in/ivy.ann",
    ],
)
def test_no_input_and_no_correction_is_replaced(command, pair, tmp_path, typed):
    pair()
    pair(name="copy/ivy")
    pair(None, "Tom lost his hat.", "other/tom")
    before = contents(tmp_path)
    done = command(*typed.split(), status=2)
    assert contents(tmp_path) == before and not done.stdout


def test_new_texts_are_annotated_in_place(command, pair, tmp_path):
    corrected = pair().read_bytes()
    new = pair(None, "\ufeffTom lost his hat.", "in/tom")
    (tmp_path / "in/annotation.conf").write_text("[entities]\nPerson\n")
    os.utime(new.with_suffix(".txt"), (0, 0))
    done = command("resolve", "in", "--to", "brat", "-o", "in", "--skip-existing")
    assert "does not declare Coreference, Mention" in done.stderr
    assert (tmp_path / "in/ivy.ann").read_bytes() == corrected and not new.with_suffix(".txt").stat().st_mtime
    assert new.read_text().startswith("T1\tMention 1 4\tTom\n")  # brat counts the byte-order mark
    command("resolve", "in/tom.txt", "-o", "in/tom.ann")  # the same again loses nothing
    assert words(next(read(new))) == [["Tom", "his"]]
