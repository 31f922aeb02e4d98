"""Short texts of the kinds that users resolve, written and labelled for this project by language models.

Each line is one text, marked as the practice corpus is, with ¶ between paragraphs. As in OntoGUM, an appositive is part
of its phrase and a predicate is no mention, unless it is a name. No person has checked the labels. The texts only
teach: no published score comes from them.
"""

from pathlib import Path

from rankedcoref import Document
from rankedcoref.course.examples import marked


def written_texts() -> list[Document]:
    """The texts of every kind, one kind after another."""
    return [
        marked(line.replace(" ¶ ", "\n\n"), id=f"{path.stem}-{number}")
        for path in sorted(Path(__file__).parent.glob("*.txt"))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    ]
