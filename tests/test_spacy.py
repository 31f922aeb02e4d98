import subprocess
import sys
from importlib.util import find_spec

import pytest
from conftest import need, texts

import rankedcoref

TEXT = "Laura Finch  paints murals.\n\nHer studio is a barn."


@pytest.fixture(autouse=True)
def model():
    need(find_spec("en_core_web_sm"), "Run `python -m spacy download en_core_web_sm`.")


def test_the_component_is_found_through_its_entry_point(tmp_path):
    program = f"""
import spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("rankedcoref")
nlp.to_disk("saved")
doc, empty = spacy.load("saved").pipe([{TEXT!r}, ""])
assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Laura Finch", "Her"]
back = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
print(back._.coref_chains, empty._.coref_chains, doc._.coref_resolved[-31:])
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == "[[Laura Finch, Her]] [] Laura Finch's studio is a barn.", done.stderr


@pytest.mark.parametrize("system", ["thesis", "best"])
def test_the_pipeline_on_raw_and_tokenised_text(system, tmp_path):
    rankedcoref.Resolver(system, pipeline="spacy").save(tmp_path / "model")
    resolver = rankedcoref.Resolver.load(tmp_path / "model")
    assert resolver.pipeline == "spacy" and texts(resolver.resolve(TEXT).chains) == [["Laura Finch", "Her"]]
    assert texts(resolver.resolve(rankedcoref.from_words([["Nora", "said", "she", "won"]])).chains) == [
        ["Nora", "she"]
    ]
    assert resolver.resolve("").chains == ()
