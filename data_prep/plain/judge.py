"""Judge a resolver's results on plain cases, and count them by kind."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from data_prep.plain.notation import Case, Pair
from data_prep.plain.suite import HALVES, cases
from rankedcoref import Resolver, Result, System


class Verdict(NamedTuple):
    case: Case
    faults: list[str]


def faults(case: Case, result: Result) -> list[str]:
    """What the result gets wrong, in words."""

    def named(pair: Pair) -> str:
        return " and ".join(f"{case.text[start:end]!r} ({start})" for start, end in pair)

    found = [f"not linked: {named(pair)}" for pair in case.same if not result.together(*pair)]
    found += [f"wrongly linked: {named(pair)}" for pair in case.different if result.together(*pair)]
    if case.rewritten and (written := result.rewrite()) not in case.rewritten:
        found.append(f"rewritten as {written!r}, not {case.rewritten[0]!r}")
    return found


def passes(case: Case, result: Result) -> bool:
    """Whether each `same` pair is together, no `different` pair is, and the rewriting is as expected."""
    return not faults(case, result)


def judged(chosen: Iterable[Case], system: str | System = "best") -> list[Verdict]:
    resolver = Resolver(system)
    return [Verdict(case, faults(case, resolver.resolve(case.text))) for case in chosen]


def rows(half: str, verdicts: Sequence[Verdict]) -> Iterator[dict[str, Any]]:
    """A row for each kind, then one for them all. `passed` is the share of cases, in percent."""
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(verdict.case.kind, []).append(verdict)
    groups["all"] = list(verdicts)
    for kind, group in groups.items():
        yield {
            "half": half,
            "kind": kind,
            "templates": len({verdict.case.template for verdict in group}),
            "cases": len(group),
            "passed": 100 * sum(not verdict.faults for verdict in group) / len(group),
        }


def plain(halves: Iterable[str] = HALVES, system: str | System = "best") -> Iterator[dict[str, Any]]:
    """The rows of `nbs/results/plain.csv`."""
    for half in halves:
        yield from rows(half, judged(cases(half), system))
