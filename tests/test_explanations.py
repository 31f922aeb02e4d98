"""Explanations are plain, true, measured and short."""

import pickle
import re
from dataclasses import replace
from itertools import combinations

import pytest
from conftest import SYSTEMS
from removal import Removal
from sklearn.linear_model import LogisticRegression

import rankedcoref
from rankedcoref import Constraint, Entity, Feature, InputError, PairScorer, Resolver, resolve
from rankedcoref.baseline.classifier import ClassifierScorer
from rankedcoref.course.examples import STORY, practice
from rankedcoref.extensions.ranker import Ranker
from rankedcoref.pipeline.markables import find_markables
from rankedcoref.resolver._explanations import reasons_for

WAVED = "Nora met Owen. She waved."
SHED = (
    'Marta found her brother in the shed. "You promised to mend the gate," she said.\n\n'
    '"I forgot," said Colm. He wiped his hands on a rag and dropped it. "Did Mrs. Ferris complain?"\n\n'
    '"She always complains. Her goat got out again." The goat had eaten the roses, and the old woman missed them.'
)
LENDER = "Northbank, the country's third largest lender by assets and deposits, cut its forecast on Friday."
JARGON = re.compile(
    r"third person|markable|feature|anaphor|antecedent|[A-Z]_[A-Z]| = |→|\(\d\d+\)|e-0|head \d|[{}]"
)


@pytest.fixture(scope="module", params=[*SYSTEMS, "neural", "classifier"])
def resolver(request):
    if request.param == "neural":
        request.getfixturevalue("encoder_folder")
    if request.param == "classifier":
        scorer = ClassifierScorer(LogisticRegression(max_iter=500))
        return Resolver(rankedcoref.system("thesis").using(scorer=scorer)).fit(practice("train"))
    return Resolver(request.param)


@pytest.fixture(params=["best", "neural"])
def ranker(request):
    if request.param == "neural":
        request.getfixturevalue("encoder_folder")
    return Resolver(request.param)


def test_every_explanation_is_a_few_plain_sentences(resolver):
    result = resolver.resolve(SHED)
    mentions = result.trace.markables
    for asked in [*zip(mentions), *list(combinations(mentions, 2))[::17]]:
        told = result.explain(*asked)
        assert not JARGON.search(told) and 2 <= len(told.splitlines()) <= 10, told
        assert all(line.endswith(".") and not line[0].islower() for line in told.splitlines()), told
        assert result.explain(*asked, detail=True).startswith(f"{told}\n\n")
        if len(asked) == 2:
            assert ("are together" in told) == result.together(*asked)


def test_the_page_has_a_reason_for_every_mention_and_it_starts_with_a_kept_link(resolver):
    result = resolver.resolve(f"{STORY}\n\n{SHED}")
    reasons = reasons_for(result)
    kept = {frozenset((k.antecedent, k.anaphor)) for k in result.links if k.status == "kept"}
    assert reasons.keys() == {mention for chain in result.chains for mention in chain}
    for entity in result.entities:
        for mention in entity.mentions:
            text, antecedent = reasons[mention]
            assert {mention, antecedent} in kept and entity.name in text and not JARGON.search(text)
            assert " linked " in re.split("was refused|was cut", text)[0] and "because" in text


def test_a_text_without_pairs_can_be_asked_about(resolver):
    result = resolver.resolve("Nora slept.")
    assert "Nothing comes before it" in result.explain("Nora", detail=True)
    assert reasons_for(result) == {} and result.candidates("Nora") == []
    assert "not taken for a mention" in result.explain("slept")


def test_taking_the_named_evidence_away_moves_the_real_score(ranker):
    result = ranker.resolve(SHED)
    m = find_markables(SHED, options=ranker.system.markables)
    removal, moved = Removal(ranker.system.scorer, m), {1: 0, -1: 0}
    asked = [pair[:2] for pair in result._run.proposed if pair[2] == ranker.system.scorer.name]
    shortlist = zip(*result._run.proposals.shortlist, strict=True)
    asked += [(i, j) for i, j, share in shortlist if 0.02 < share < 0.3][:6]
    for i, j in asked:
        ends = result._run.markables.mention[[i, j]]
        told, before = result.explain(*ends), removal.share(i, j)
        for factor in result.evidence(*ends):
            if factor.words in told and abs(factor.effect) > 0.3:
                sign = 1 if factor.effect > 0 else -1
                assert sign * (before - removal.share(i, j, factor.name)) > 0, (told, factor)
                moved[sign] += 1
    assert moved[1] >= 8 and moved[-1] >= 1


def test_an_effect_is_the_change_in_the_real_odds(ranker):
    """With one pass, nothing is held fixed that would really move."""
    scorer = replace(ranker.system.scorer, chain_evidence=False)
    text = "The ferry hit the pier, and then it sank."
    result = Resolver(ranker.system.using(scorer=scorer)).resolve(text)
    m = find_markables(text, options=ranker.system.markables)
    removal, evidence = Removal(scorer, m), result.evidence("The ferry", "it")
    assert len(evidence) >= 2
    for factor in evidence:
        before, after = (removal.share(0, 2, cue) for cue in (None, factor.name))
        odds_ratio = before / (1 - before) * (1 - after) / after
        assert odds_ratio == pytest.approx(2.718282**factor.effect, rel=0.02)


def test_changing_the_named_fact_in_the_text_lowers_the_score():
    def share(text):
        return sum(c.score for c in resolve(text).candidates("She") if c.mention.start == 0)

    assert "both are female" in resolve(WAVED).explain("She")
    assert share(WAVED.replace("Nora", "Paul")) < share(WAVED) - 0.1


def test_two_names_are_told_apart_by_their_names(resolver):
    result = resolver.resolve("Mr. Smith sat down. Mr. Jones came in.")
    names = "“Mr. Smith” and “Mr. Jones” are different names"
    assert names in [
        factor.words for factor in result.evidence("Mr. Smith", "Mr. Jones") if factor.effect < 0
    ]
    assert result.chains or (
        names in result.explain("Mr. Smith", "Mr. Jones") and names in result.explain("Mr. Jones")
    )


def test_what_is_said_of_gender_number_and_place_is_true(resolver):
    result, seen = resolver.resolve(SHED), set()
    m = result._run.markables
    pairs = list(combinations(range(len(m)), 2))
    for (i, j), evidence in zip(pairs, result._scales.evidence(pairs), strict=True):
        a, b = m[i], m[j]
        truth = {
            "both are female": a.gender == b.gender == "female",
            "both are male": a.gender == b.gender == "male",
            "both are plural": a.number == b.number == "plural",
            "both are pronouns": a.is_pronoun and b.is_pronoun,
            "they are in the same sentence": a.sentence == b.sentence,
            "they are in neighbouring sentences": a.sentence + 1 == b.sentence,
        }
        said = truth.keys() & {factor.words for factor in evidence}
        assert all(truth[words] for words in said)
        seen |= said
    assert len(seen) >= 3


def test_a_link_says_what_it_beat():
    told = resolve("Nora met Ines. She waved.").explain("She")
    assert told.startswith("“She” refers to Nora.") and "beat “Ines”" in told
    beaten = resolve(WAVED, "soon").explain("She").splitlines()[-1]
    assert "beat “Owen”" in beaten and "“Owen” is male while “She” is female" in beaten


def test_a_part_of_the_winner_is_a_rival_only_if_it_had_a_chance():
    told = resolve("A storm came. Helen Marsh, the company's director, said that she was sorry.").explain(
        "she"
    )
    assert "linked “she” to “Helen Marsh" in told and "beat “the company's" not in told
    assert "beat “Nora's”" in resolve("Nora's sister lost her hat.").explain("her")


@pytest.mark.parametrize(
    "text, system, asked, rival, true_of_both",
    [
        ("Clara sat in the barn. Tom pointed at the dog. It barked.", "best", "It", "the barn", "subject"),
        (LENDER, "best", "its", "the country's", "nearest"),
        (f"{LENDER} The bank said it would close.", "soon", "it", "The bank", "gender"),
    ],
)
def test_a_rival_is_not_said_to_lose_by_what_is_true_of_the_winner(text, system, asked, rival, true_of_both):
    beaten = resolve(text, system).explain(asked).splitlines()[-1]
    assert f"beat “{rival}”" in beaten and true_of_both not in beaten


def test_a_rivals_fault_says_which_two_it_is_about():
    told = resolve("Ann lost her boots. She found them.", "soon").explain("She")
    assert "“her boots” and “She” seem to be different kinds" in told


def test_a_long_mention_is_quoted_whole_once():
    engineer = "The chief engineer, Daniel Okafor"
    result = resolve(f"{engineer}, rebuilt the engine himself. Okafor met Helen Marsh.")
    for told in [result.explain(engineer), result.explain(engineer, "Helen Marsh")]:
        assert told.count(engineer) == 1 and "“The chief engineer…”" in told
    assert all(reason.text.count(engineer) < 2 for reason in reasons_for(result).values())
    assert "because they look like forms of one name" in result.explain(result.chains[0][-1])


def test_a_likely_pair_that_is_apart_is_said_to_be_further_back():
    told = resolve("I met Tom. He waved.", "soon").explain("I", "He")
    assert "In its favour, both are pronouns" in told and told.endswith("looks no further back.")


def test_a_guess_that_the_rules_bore_out_is_not_told_as_overruled():
    result = resolve('Owen sat down. "I drew it," Owen said.')
    assert result.together((0, 4), "I") and "would have linked" not in result.explain("I")


def test_an_apposition_is_a_better_reason_than_being_singular():
    assert "to rename it" in resolve("Its chairman, Peter Voss, left.", "soon").explain("Peter Voss")


def test_a_refusal_does_not_seem_to_put_the_same_two_together_again():
    result = resolve("Owen sat. Owen smiled. Owen left.", "thesis", cannot_link=[((0, 4), (10, 14))])
    told = result.explain((0, 4))
    assert "Another link" in told and "would have put" not in told


def test_a_cut_is_told_as_a_story_after_the_link_that_stands():
    verdict, kept, guess, _, cut, *_ = resolve(STORY, "thesis").explain("I").splitlines()
    assert verdict == "“I” refers to Owen." and "spoken by “Owen”" in kept
    assert guess.startswith("At first the tree linked “I” to “her” (0.70)")
    assert "“her” is female while “Owen” is male" in cut and cut.endswith("was cut.")


def test_the_detail_has_offsets_the_path_and_totals():
    result = resolve(STORY, "thesis")
    [cut] = [link for link in result.links if link.status == "cut"]
    detail = result.explain("I", detail=True)
    assert f"“I” ({cut.anaphor.start})" in detail and "GENDER = 2" in cut.reason and cut.reason in detail
    assert "six objections, totalling -5994" in detail


def test_a_chain_of_pronouns_is_said_to_be_unnamed():
    assert "an unnamed person" in resolve("She lost her hat.").explain("her")


@pytest.mark.parametrize(
    "known, asked, words",
    [
        ({"must_link": [("Owen", "She")]}, ["She"], "you said that they are the same"),
        ({"cannot_link": [("Nora", "She")]}, ["She"], "you said that “Nora” and “She” are not the same"),
        ({"cannot_link": [("Nora", "Owen")]}, ["Nora", "Owen"], "You said that “Nora” and “Owen” are not"),
        ({"entities": [Entity("Jo", ["Nora", "Owen"])]}, ["Owen"], "gives both as names of Jo"),
        ({"entities": [Entity("Nora"), Entity("Owen")]}, ["Nora", "Owen"], "has “Nora” and “Owen” as two"),
        ({"entities": [Entity("Nora", type="location")]}, ["Nora", "She"], "list of entities says of Nora"),
        ({"genders": {"Nora": "male"}}, ["Nora", "She"], "by the genders that you gave"),
    ],
)
def test_the_users_word_is_given_as_the_reason(known, asked, words):
    assert words in resolve(WAVED, **known).explain(*asked)


def test_the_users_own_parts_are_told_in_their_own_words():
    def same_initial(a, b):
        """They start with one {letter}."""
        return a.text[0] == b.text[0]

    class Wordy(PairScorer):
        def judge(self, a, b):
            return 0.9, "a hunch " * 1000

    class Mine(Ranker):
        def explain(self, markables, pairs, proposals):
            return [(0.5, "my own reason") for _ in pairs]

    soon, best = rankedcoref.system("soon"), rankedcoref.system("best")
    told = resolve("Nora met Ned.", soon.adding(Constraint("gender", 5, same_initial))).explain("Ned")
    assert "the rule “gender” applies to “Nora” and “Ned” (They start with one {letter})" in told
    told = resolve(WAVED, soon.using(scorer=Wordy())).explain("She", detail=True)
    assert "Your scorer linked “She” to “Owen” (0.90): a hunch" in told and len(told) < 2000
    mine = Mine().with_state(best.scorer.state())
    assert "my own reason" in resolve(WAVED, best.using(scorer=mine)).explain("She")
    scorer = ClassifierScorer(LogisticRegression(), features=[Feature("INITIAL", same_initial)])
    result = Resolver(soon.using(scorer=scorer)).fit(practice("train")).resolve("Nora met Ned.")
    [factor] = result.evidence("Nora", "Ned")
    assert (
        factor.words == "the test “INITIAL” (They start with one {letter}) answers yes" and factor.effect > 0
    )


@pytest.mark.parametrize("system", ["soon", "best"])
def test_a_long_chain_has_a_short_explanation_that_does_not_wait_for_every_link(system):
    result = resolve("Nora woke. " + "She sighed. " * 400, system)
    [chain] = result.chains
    for asked in [chain[:1], chain[-1:], (chain[0], chain[-1])]:
        assert len(result.explain(*asked)) < 700 and len(result.explain(*asked, detail=True)) < 4000
    assert "links" not in vars(result)


def test_reasons_are_set_up_only_when_asked_for_and_are_not_pickled():
    result = resolve(WAVED)
    assert result.chains and "_scales" not in vars(result)
    told = result.explain("She")
    copy = pickle.loads(pickle.dumps(result))
    assert "_scales" not in vars(copy) and copy.explain("She") == told


@pytest.mark.parametrize(
    "asked, cause", [(("Nora", "waved"), "not taken for a mention"), (("Nora", "Nora"), "same one")]
)
def test_evidence_needs_two_mentions(asked, cause):
    with pytest.raises(InputError, match=cause):
        resolve(WAVED).evidence(*asked)
