"""List the first names that the lexicon gives one gender, though the other bears them too, such as Alex."""

from data_prep.first_names import FEMALE, MALE, lists_that_hold, us_births
from rankedcoref.document._resources import data_file
from rankedcoref.pipeline._lexicon import Fact
from rankedcoref.pipeline._weights import weights_in

# Slips of the pen give John and Mary to the other gender in 0.4% of births.
LEAST_SHARE, LEAST_BIRTHS = 0.01, 100


def main() -> None:
    lexicon = weights_in(None).lexicon
    in_the_us = {
        name
        for name, boys, girls in us_births()
        if min(boys, girls) >= max(LEAST_BIRTHS, LEAST_SHARE * (boys + girls))
    }
    abroad = {
        name for name, lists in (lists_that_hold("male") & lists_that_hold("female")).items() if lists > 1
    }
    found = sorted(
        name for name in in_the_us | abroad if lexicon.fact(name, Fact.FIRST_NAME) in (MALE, FEMALE)
    )
    data_file("shared_names.txt").write_text("".join(f"{name}\n" for name in found), "utf-8", newline="")


if __name__ == "__main__":
    main()
