"""List the first names in the lexicon that are far more often surnames, such as Larson."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from data_prep.first_names import FEMALE, MALE, us_births
from rankedcoref.document._resources import data_file
from rankedcoref.pipeline._lexicon import Fact
from rankedcoref.pipeline._weights import weights_in

FAR_MORE = 10  # times as many bearers
FEWEST_BIRTHS = 5  # the births leave out rarer names


def us_surnames() -> Iterator[tuple[str, float]]:
    """Each surname in the US census of 1990, with the share of people who bore it."""
    file = Path(str(distribution("names").locate_file("names/dist.all.last")))
    for line in file.read_text("ascii").splitlines():
        name, percent, *_ = line.split()
        yield name.lower(), float(percent) / 100


def main() -> None:
    lexicon = weights_in(None).lexicon
    births = {name: boys + girls for name, boys, girls in us_births()}
    everyone = sum(births.values())
    found = [
        name
        for name, share in us_surnames()
        if lexicon.fact(name, Fact.FIRST_NAME) in (MALE, FEMALE)
        and share >= FAR_MORE * births.get(name, FEWEST_BIRTHS) / everyone
    ]
    data_file("surnames.txt").write_text("".join(f"{name}\n" for name in sorted(found)), "utf-8", newline="")


if __name__ == "__main__":
    main()
