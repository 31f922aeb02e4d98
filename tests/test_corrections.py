"""Our JSON and CSV read back as keys, however an editor or a spreadsheet has left them."""

import csv
import io
import json
import re
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rankedcoref
from rankedcoref import Document, InputError, Mention, Resolver, read, score, write
from rankedcoref.resolver._paging import result_pieces

TEXT = "🎻 Zoë Lee met the\r\nboat's master. She paid him, and he thanked her. @kim said so; @kim left."
HEADER = ["id", "chain", "start", "end", "token_start", "token_end", "text"]
SPANS = [[(2, 9), (34, 37), (63, 66)], [(14, 32), (43, 46), (52, 54)], [(68, 72), (82, 86)]]
WORDS = [["Zoë Lee", "She", "her"], ["the\r\nboat's master", "him", "he"], ["@kim", "@kim"]]
ROWS = [
    ["story", number, start, end, 99, 0, f"'{words}" if words == "@kim" else words]
    for number, (chain, wordings) in enumerate(zip(SPANS, WORDS, strict=True), 1)
    for (start, end), words in zip(chain, wordings, strict=True)
]
RECORD = {
    "id": "story",
    "text": TEXT,
    "chains": [[{"start": a, "end": b, "text": TEXT[a:b]} for a, b in chain] for chain in SPANS],
}
TEXTS = {
    "a": "Nora sat on the bench while she waited. Her bus had gone.",
    "b": "It rained.",
    "c": "Tom lost his hat.",
}


def spans(document):
    return [[(mention.start, mention.end) for mention in chain] for chain in document.chains]


def table(rows, header=HEADER, **dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows([header, *rows])
    return saved.getvalue()


def changed(**columns):
    """The rows, with a function applied to each cell of some columns."""
    return [
        [columns.get(name, lambda c: c)(cell) for name, cell in zip(HEADER, row, strict=True)] for row in ROWS
    ]


def f1(done):
    return json.loads(done.stdout)["muc"]["f1"]


@pytest.fixture
def save(tmp_path):
    def saved(name, content, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    saved("story.txt", TEXT)
    return saved


@pytest.fixture
def folder(save):
    for name, text in TEXTS.items():
        save(f".far/texts/{name}.txt", text)


SAVES = {
    "as written": table(ROWS),
    "European Excel": "\ufeff" + table(changed(start="{},0".format, chain="{},0".format), delimiter=";"),
    "sep line": "sep=;\r\n" + table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "floats": table(changed(start=float, end=float, chain=float)),
    "sorted by words": table(sorted(ROWS, key=lambda row: row[-1])),
    "named chains": table(changed(chain={1: "Zoë", 2: "the owner", 3: "Kim"}.get)).replace(
        "Kim,82", "kim ,82"
    ),
    "guard lost": table(changed(text=lambda words: words.lstrip("'"))),
    "line break changed": table(changed(text=lambda words: words.replace("\r\n", "\n"))),
    "curled": table(changed(text=lambda words: words.replace("t's", "t’s"))),
    "opened as Windows-1252": table(changed(text=lambda words: words.encode().decode("cp1252"))),
    "offsets alone": table(changed(text=lambda _: "")),
    "words alone": table(changed(start=lambda _: "", end=lambda _: "")),
    "no ends": table(changed(end=lambda _: "")),
    "added with no id": table([*ROWS[:2], *ROWS[3:], ["", 1, "", "", "", "", "her"]]),
    "added with a rough start": table([*ROWS[:2], *ROWS[3:], ["Story", 1, 60, "", "", "", "her"]]),
    "a row twice": table([*ROWS, ROWS[0]]),
    "notes": table([[*row, "ok"] for row in ROWS] + [[""] * 8], [*map(str.title, HEADER), "Notes"]),
    "no id column": table([row[1:] for row in ROWS], HEADER[1:]),
}


@pytest.mark.parametrize("content", SAVES.values(), ids=SAVES)
def test_a_table_means_the_same_however_it_is_saved(save, content):
    [key] = read(save("story.csv", content))
    assert (key.id, key.text, spans(key)) == ("story", TEXT, SPANS)
    assert [[mention.text for mention in chain] for chain in key.chains] == WORDS


def test_a_table_is_utf8_whatever_the_encoding_of_its_text(save):
    save("story.txt", TEXT, "utf-16")
    assert spans(next(read(save("key.csv", table(ROWS)), encoding="utf-16"))) == SPANS
    with pytest.raises(InputError, match=r"key.csv: .*Save it again as CSV UTF-8"):
        next(read(save("key.csv", table(ROWS), "cp1252"), encoding="cp1252"))


@pytest.mark.parametrize(
    ("words", "restyled", "edited"),
    [
        ("March 5", "03/05/26", "March 5, 2019"),
        ("March 5", "05-Mar", "5"),
        ("2019", "2,019", "5, 2019"),
        ("50%", "50.00%", "12.00, 50%"),
        ("12.00", "12", "12.00, 50%"),
    ],
)
def test_a_value_that_was_edited_is_not_taken_for_one_that_was_restyled(save, words, restyled, edited):
    text = "On March 5, 2019 it cost 12.00, 50% more."
    save("story.txt", text)
    row = ["story", 1, text.index(words), text.index(words) + len(words), "", ""]
    [key] = read(save("key.csv", table([[*row, restyled]])))
    assert key.chains[0][0].text == words
    with pytest.raises(InputError, match=f"row 2: .* not '{edited}'"):
        next(read(save("key.csv", table([[*row, edited]]))))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["story", 1, 33, 36, 0, 0, "She"], r"text has ' Sh', not 'She'. The nearest 'She' is from 34 to 37"),
        (["story", 1, 2, 9, 0, 0, "Zoë"], "text has 'Zoë Lee', not 'Zoë'"),
        (["story", 1, 200, 203, 0, 0, "She"], "only 92 characters"),
        (["story", 1, 37, 34, 0, 0, "She"], "no word from 37 to 34"),
        (["story", 1, -3, 9, 0, 0, ""], "start is '-3'"),
        (["story", 1, 2, "9.5", 0, 0, ""], "end is '9.5'"),
        (["story", 1, "", "", "", "", "Zoe"], "'Zoe' is not in the text"),
        (["story", 1, "", "", "", "", "him"], "listed already, as in row 6"),
        (["story", "", 2, 5, "", "", "Zoë"], "has no chain"),
        (["story", "#N/A", 2, 5, "", "", "Zoë"], "has no chain"),
        (["story", 1, 2, "", "", "", ""], "no text, nor both"),
        (["stroy", 1, 2, 5, "", "", "Zoë"], "cannot find the text of 'stroy'.*--texts"),
    ],
)
def test_a_bad_row_is_named_as_a_spreadsheet_and_an_editor_number_it(save, row, message):
    with pytest.raises(InputError, match=rf"key.csv, row 10 \(line 11\): .*{message}"):
        list(read(save("key.csv", table([*ROWS, row]))))


def test_words_that_could_be_in_two_places_are_not_guessed(save):
    with pytest.raises(InputError, match=r"row 2: '@kim' could be in 2 places.*68 \(.*82 \("):
        list(read(save("key.csv", table([["story", 1, "", "", "", "", "@kim"]]))))


def test_an_edited_text_is_suspected(save):
    save("story.txt", "So " + TEXT)
    with pytest.raises(InputError, match=r"row 2: .* 7 more do not match .* was edited.*story.txt"):
        list(read(save("key.csv", table(ROWS))))


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        (["story", 2, 34, 37, 0, 0, "She"], "row 3 puts the same"),
        (["story", 9, 39, 42, 0, 0, ""], "'aid' cuts"),
    ],
)
def test_a_doubtful_row_is_named(save, row, warning):
    with pytest.warns(UserWarning, match=f"row 10 .*{warning}"):
        [key] = read(save("key.csv", table([*ROWS, row])))
    assert all(chain in spans(key) for chain in SPANS)


def test_a_row_with_no_id_among_several_documents(save):
    with pytest.raises(InputError, match="row 4: the id is empty"):
        list(read(save("key.csv", table([ROWS[0], ["other", *ROWS[1][1:]], ["", *ROWS[2][1:]]]))))


def test_an_id_that_a_spreadsheet_took_for_a_number(save):
    save("texts/007.txt", TEXT)
    assert next(read(save("key.csv", table(changed(id=lambda _: 7))))).id == "007"


def test_an_id_and_mentions_that_a_spreadsheet_took_for_dates(save):
    save("texts/2024-01-05.txt", "March 5 was cold, and it cost 1,200.")
    rows = [["1/5/2024", 1, 0, 7, 0, 0, "05-Mar"], ["1/5/2024", 2, 30, 35, 0, 0, 1200]]
    with pytest.warns(UserWarning, match="no text is called '1/5/2024'. Took .*2024-01-05.txt"):
        [key] = read(save("key.csv", table(rows)))
    assert (key.id, [chain[0].text for chain in key.chains]) == ("2024-01-05", ["March 5", "1,200"])
    save("texts/other.txt", "March 5 was warm, and it cost 1,200.")
    with pytest.raises(InputError, match="cannot find the text of '1/5/2024'"):
        list(read(save("key.csv", table(rows))))


EDITS = {
    "one line": json.dumps(RECORD),
    "pretty": "\ufeff" + json.dumps(RECORD, indent=2, ensure_ascii=False).replace("\n", "\r\n"),
    "in a list": json.dumps([RECORD], indent=1),
    "words alone": json.dumps(RECORD | {"chains": [[{"text": words} for words in chain] for chain in WORDS]}),
    "shuffled": json.dumps(RECORD | {"chains": [[], *(chain[::-1] for chain in RECORD["chains"][::-1])]}),
}


@pytest.mark.parametrize("content", EDITS.values(), ids=EDITS)
def test_json_means_the_same_however_it_is_edited(save, content):
    [key] = read(save("key.json", content))
    assert (key.id, key.text, spans(key)) == ("story", TEXT, SPANS)


def test_many_documents_in_json(save):
    records = [RECORD, RECORD | {"id": 2}]
    pretty, lines = ("\n".join(json.dumps(r, indent=indent) for r in records) for indent in (2, None))
    for path in (save("key.json", pretty), save("key.jsonl", lines)):
        assert [(key.id, spans(key)) for key in read(path)] == [("story", SPANS), ("2", SPANS)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"start": 34', '"start": 35', "document story, chain 1, mention 2: from 35 to 37 the text has 'he'"),
        ('"start": 34', '"start": true', "document story, chain 1, mention 2: start is 'True'"),
        ('"text": "She"', '"text": "She",', "line 1[45]: not JSON .* comma after a last item"),
        ('"chains": [', '"chains": [{}, ', "document story: .*a list of chains"),
        ('"chains": [', '"chains": [[3], ', "document story, chain 1, mention 1: write a mention as"),
        ('"chains"', '"clusters"', "document 1: expected an object .* --from jsonl"),
    ],
)
def test_a_fault_in_json_is_named(save, old, new, message):
    with pytest.raises(InputError, match=f"key.json, {message}"):
        list(read(save("key.json", json.dumps(RECORD, indent=1).replace(old, new))))


@given(
    st.lists(
        st.text("aé🎻'\"=-,;\t\r\n{}\\ ", min_size=1, max_size=4).filter(str.strip), min_size=1, max_size=6
    )
)
def test_any_words_come_back(tmp_path_factory, words):
    text, mentions = "", []
    for word in words:
        start = len(text) + len(word) - len(word.lstrip())
        mentions.append(Mention(start, start + len(word.strip())))
        text += word + " "
    key = Document(
        text, "x", chains=(tuple(Mention(m.start, m.end, text[m.start : m.end]) for m in mentions),)
    )
    for name in ("x.json", "x.csv", "x.tsv", "x.ann"):
        path = tmp_path_factory.mktemp("words") / name
        write(key, path)
        assert list(read(path, texts=key)) == [key]


def test_what_python_gives_reads_back(save, tmp_path):
    result = rankedcoref.resolve(TEXT)
    result.to_frame().to_csv(tmp_path / "story.csv")
    [beside] = read(tmp_path / "story.csv")
    shutil.move(tmp_path / "story.csv", elsewhere := save("a/b/fixed.csv", ""))
    keys = [beside, *read(save("key.json", json.dumps(result.to_dict())))]
    for texts in (result, {"fixed": TEXT}, tmp_path / "story.txt"):
        keys += read(elsewhere, texts=texts)
    assert result.chains and [key.chains for key in keys] == [result.chains] * 5


def test_a_text_that_python_opened_with_plain_line_endings(save, tmp_path):
    result = rankedcoref.resolve((tmp_path / "story.txt").read_text("utf-8"))
    result.to_frame().to_csv(tmp_path / "story.csv", index=False)
    assert score(read(tmp_path / "story.csv"), result).to_dict()["muc"]["f1"] == 100


@pytest.mark.parametrize("to", ["json", "csv"])
def test_write_gives_what_the_command_line_does(command, save, tmp_path, to):
    write(rankedcoref.resolve(next(read(tmp_path / "story.txt"))), tmp_path / f"out.{to}")
    assert (tmp_path / f"out.{to}").read_bytes().decode() == command(
        "resolve", "story.txt", "--to", to
    ).stdout


def test_a_folder_is_corrected_scored_and_trained_on(command, folder, tmp_path):
    command("resolve", ".far/texts", "-o", "response.json")
    command("resolve", ".far/texts", "-o", "key.csv")
    assert f1(command("score", "key.csv", "response.json", "--json")) == 100
    rows = pd.read_csv(tmp_path / "key.csv")
    rows[rows.text != "Her"].to_csv(tmp_path / "key.csv", sep=";", encoding="utf-8-sig")
    assert f1(command("score", "key.csv", "response.json", "--json", "--match", "head")) == pytest.approx(80)
    done = command("score", "response.json", "key.csv", "--json")
    assert f1(done) == pytest.approx(80) and "warning" not in done.stderr
    assert "--texts" in command("train", "key.csv", "--system", "soon", "-o", "m.npz", status=2).stderr
    train = ("train", "key.csv", "--system", "soon", "--texts", ".far/texts", "-o")
    assert "one of the inputs" in command(*train, ".far/texts/a.txt", status=2).stderr
    command(*train, "m.npz")
    assert Resolver.load(tmp_path / "m.npz").system.training == "key.csv"


def test_a_document_that_a_key_lacks_is_not_assumed_to_have_no_chains(command, cli, folder, save):
    command("resolve", ".far/texts", "-o", "response.json")
    save("key.csv", "id,chain,text\na,1,Nora\na,1,she\na,1,Her\n")
    scored = command("score", "key.csv", "response.json", "--json")
    assert f1(scored) == 100 and "no row is about c, so that is not scored" in scored.stderr
    command("resolve", ".far/texts", "-o", "again.json")
    compared = cli("score", "key.csv", "response.json", "--against", "again.json")
    assert compared.stderr.count("no row is about c") == 1
    shown = command("resolve", ".far/texts", "--key", "key.csv", "--to", "html")
    assert "no row is about c, so no mistakes are marked" in shown.stderr
    assert shown.stdout.count("Against the key") == 1 and "lost" in shown.stdout
    save("key.csv", "id,chain,text\na,1,Nora\na,1,she\na,1,Her\nc,,\n")
    assert f1(command("score", "key.csv", "response.json", "--json")) == pytest.approx(80)


def test_the_rows_of_a_table_are_texts_too(command, save):
    save("news.csv", table([[text] for text in TEXTS.values()], ["body"]))
    command("resolve", "news.csv", "--text-column", "body", "-o", "key.csv")
    typed = ("score", "key.csv", "key.csv", "--json", "--texts", "news.csv")
    assert "--text-column" in command(*typed, status=2).stderr
    assert f1(command(*typed, "--text-column", "body")) == 100


@pytest.mark.parametrize("to", ["json", "csv", "brat"])
def test_results_kept_beside_their_texts_are_each_one_document(command, folder, save, tmp_path, to):
    before = command("resolve", ".far/texts").stdout
    command("resolve", ".far/texts", "--to", to, "-o", ".far/texts")
    if to != "csv":  # which `resolve` takes for a table of texts
        assert command("resolve", ".far/texts").stdout == before
    save(".far/texts/d.txt", "Ann hid her key.")
    save(".far/texts/about.json", '{"author": "Ann"}')
    with pytest.warns(UserWarning) as warnings:
        found = [(key.id, len(key.chains)) for key in read(tmp_path / ".far/texts")]
    assert found == [("a", 1), ("b", 0), ("c", 1), ("d", 0)]
    assert all(
        any(name in str(w.message) for w in warnings) for name in ("about.json", "d.txt: not annotated")
    )
    done = command("train", ".far/texts", "--system", "soon", "-o", "m.npz")
    assert "3 documents" in done.stderr and "d.txt: not annotated, so left out" in done.stderr


def test_a_raw_key_teaches_what_one_with_words_does(corpus, tmp_path):
    documents = [Document(key.text, key.id, chains=key.chains) for key in corpus("ontogum", "train")[:6]]
    write(documents, tmp_path / "key.json")
    taught = [Resolver("soon").fit(keys) for keys in (documents, read(tmp_path / "key.json"))]
    text = corpus("ontogum", "dev")[0].text
    assert taught[0].resolve(text).chains == taught[1].resolve(text).chains != ()


EXPORTS = {
    "a.tsv": "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Ivy won\n1-1\t0-3\tIvy\n1-2\t4-7\twon\n",
    "old.tsv": " # webanno.custom.Referent | entity\n\n#id=1\n#text=Ivy\n1-1\tIvy\tB-person\n",
    "a.xmi": '<?xml version="1.0"?><xmi:XMI/>',
    "a.json": '{"%TYPES": {}, "%FEATURE_STRUCTURES": []}',
}


@pytest.mark.parametrize("name", EXPORTS)
def test_another_export_is_told_which_to_choose(save, name):
    path = save(f"in/{name}", EXPORTS[name])
    for named in (path, path.parent):
        with pytest.raises(InputError, match="INCEpTION or WebAnno as CoNLL 2012"):
            list(read(named))


@pytest.mark.parametrize(
    "typed",
    ["score a.tsv a.tsv", "train a.tsv --system soon -o m", "resolve a.tsv", "resolve a.tsv --from conll"],
)
def test_each_command_says_how_to_export(command, save, typed):
    save("a.tsv", EXPORTS["a.tsv"])
    assert "as CoNLL 2012" in command(*typed.split(), status=2).stderr


def test_another_table_is_told_which_columns_it_lacks(save):
    with pytest.raises(InputError, match="needs the columns chain, start, end and text"):
        list(read(save("cast.csv", "id,name,aliases\nstory,Zoë,\n")))


def test_the_natural_commands_need_no_option_for_the_texts(command, save):
    for name, text in TEXTS.items():
        save(f"texts/{name}.txt", text)
    command("resolve", "texts/", "--to", "csv", "-o", "out/")
    command("resolve", "texts/", "-o", "chains.csv")
    assert "2 documents" in command("train", "chains.csv", "--system", "soon", "-o", "m.npz").stderr
    assert f1(command("score", "out", "chains.csv", "--json")) == 100


def test_texts_are_found_in_subfolders_and_under_equal_names(command, save, tmp_path):
    for name, text in [("north/may/notes", TEXTS["a"]), ("south/may/notes", TEXTS["c"]), ("old/007", TEXT)]:
        save(f"texts/{name}.txt", text)
    command("resolve", "texts", "-o", "chains.csv")
    keys = {key.id: key.text for key in read(tmp_path / "chains.csv")}
    assert keys == {"north/may/notes": TEXTS["a"], "south/may/notes": TEXTS["c"], "007": TEXT}


def test_a_table_from_write_keeps_a_document_with_no_chains(tmp_path):
    documents = [
        Document("It rained.", "rain"),
        Document(TEXT, "story", chains=((Mention(2, 9, "Zoë Lee"),),)),
    ]
    write(documents, tmp_path / "key.csv")
    keys = read(tmp_path / "key.csv", texts=documents)
    assert {key.id: spans(key) for key in keys} == {"rain": [], "story": [[(2, 9)]]}


def test_texts_may_be_named_several_times(command, save):
    for name in "ac":
        save(f"{name}.csv", table([[TEXTS[name]]], ["body"]))
    save("key.csv", "id,chain,text\na-2,1,Nora\na-2,1,she\nc-2,1,Tom\nc-2,1,his\n")
    texts = ("--texts", "a.csv", "--texts", "c.csv", "--text-column", "body")
    assert "documents: 2" in command("score", "key.csv", "key.csv", *texts).stdout


def test_a_response_kept_among_a_corpus_is_no_part_of_it(save, tmp_path):
    save("corpus/out.json", json.dumps(RECORD))
    write(
        rankedcoref.from_words([["Ivy", "hid", "herself"]], id="ivy", chains=[[(0, 1), (2, 3)]]),
        tmp_path / "corpus/a.conll",
    )
    with pytest.warns(UserWarning, match="skipped 1: .*out.json"):
        assert [key.id for key in read(tmp_path / "corpus")] == ["ivy"]


def test_inceptions_conll_with_a_space_in_the_name(save):
    rows = [("Ivy", "(1"), ("Lee", "1)|"), ("hid", "-"), ("herself", "(1)")]
    lines = [
        f"my story.txt   0 {n:3} {word:>10} - - - - - - *  {chain}" for n, (word, chain) in enumerate(rows)
    ]
    content = "\n".join(["#begin document (my story.txt); part 000", *lines, "", "#end document"])
    [key] = read(save("key.conll", content))
    assert (key.text, spans(key)) == ("Ivy Lee hid herself", [[(0, 7), (12, 19)]])


@pytest.mark.parametrize("name", ["key.json", "key.csv", "key.ann", "key.conll"])
def test_the_page_gets_the_key_that_has_its_text(command, save, tmp_path, name):
    save("tom.txt", text := "Tom lost his hat, and Ann found it.")
    key = Document(
        text,
        "tom" if name == "key.csv" else "renamed",
        chains=((Mention(9, 12, "his"), Mention(22, 25, "Ann")),),
    )
    write(key, tmp_path / name)
    page = command("resolve", "tom.txt", "--to", "html", "--key", name).stdout
    result = rankedcoref.resolve(Document(text, "tom"))
    assert "".join(result_pieces(result, key)) in page and "".join(result_pieces(result)) not in page


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("story.txt --key key.json", "needs --to html"),
        (".far/texts/a.txt --key key.json -o a.html", "has no key for a, by its id or its text"),
        ("edited/story.txt --key key.json -o a.html", "has another text.*'Zoë'"),
        ("story.txt --key key.json --to html -o key.json", "one of the inputs"),
    ],
)
def test_a_key_that_cannot_be_shown(command, folder, save, tmp_path, typed, message):
    save("key.json", json.dumps(RECORD))
    save("edited/story.txt", TEXT.replace("Zoë", "Ann"))
    assert re.search(message, command("resolve", *typed.split(), status=2).stderr)
    assert not (tmp_path / "a.html").exists()


def test_a_folder_of_plain_texts_is_no_response(command, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text(TEXTS["a"], "utf-8")
    command("resolve", "texts", "-o", "key.json")
    assert "plain texts hold no chains" in command("score", "key.json", "texts", status=2).stderr
