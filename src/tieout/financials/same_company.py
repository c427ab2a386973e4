"""Refusing to join reports that are of different companies, or in different currencies."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from tieout.errors import InputError
from tieout.financials.counterparts import Pair, plain_words
from tieout.financials.filing_lines import Filing
from tieout.financials.line_items import LineItem
from tieout.financials.precision import TELLING_DIGITS, same_size, significant_digits
from tieout.report.currencies import own_currency
from tieout.report.records import Report

_LEGAL_FORMS = frozenset(
    plain_words(
        "inc incorporated corp corporation co company companies ltd limited plc llc lp nv sa ag "
        "holdings group international american united general national first new"
    )
)
_ENOUGH_SHARED_FIGURES = 5
_LEAST_AGREEMENT = 0.1
_LEAST_SHARED_LINES = 0.8
_MOST_TIMES_LARGER = 2


def refuse_strangers(
    filings: Sequence[Filing], pairs: Mapping[tuple[int, int], Sequence[Pair]]
) -> None:
    """Each filing must be tied to another, which lets a company change its name on the way."""
    _refuse_other_currencies([filing.report for filing in filings])
    groups = [{at} for at in range(len(filings))]
    for one, two in combinations(range(len(filings)), 2):
        if _are_tied(filings[one], filings[two], pairs.get((one, two), ())):
            joined = groups[one] | groups[two]
            groups = [joined if at in joined else group for at, group in enumerate(groups)]
    other = next((each.report for at, each in enumerate(filings) if at not in groups[0]), None)
    if other is None:
        return
    first = filings[0].report
    who = " and ".join(f"{r.name} ({r.company})" if r.company else r.name for r in (first, other))
    if named_alike(first, other) is None:
        raise InputError(
            f"{who} seem to be reports of different companies: no name or figure ties them. "
            "Open each on its own, or put the company's name at the top of both."
        )
    raise InputError(
        f"{who} seem to be reports of different companies. "
        "Give one company's reports, or open each on its own."
    )


def _are_tied(first: Filing, second: Filing, pairs: Sequence[Pair]) -> bool:
    is_alike = named_alike(first.report, second.report)
    if is_alike:
        return True
    equal = Counter(
        same_size(one, two)
        for known, added in pairs
        for one, two in known.shared_with(added)
        if significant_digits(one) >= TELLING_DIGITS - (is_alike is None)
    )
    if equal[True] >= _ENOUGH_SHARED_FIGURES and equal[True] >= _LEAST_AGREEMENT * equal.total():
        return True
    if is_alike is False:
        return False
    return equal[True] > equal[False] if equal else _look_alike(first, second, pairs)


def _look_alike(first: Filing, second: Filing, pairs: Sequence[Pair]) -> bool:
    """For files with no name and no period in common: the same lines, at about the same size."""
    fewest = min(sum(x.table is not None for x in each.lines) for each in (first, second))
    if not pairs or len(pairs) < _LEAST_SHARED_LINES * fewest:
        return False
    sizes = [max(map(_yearly_size, side)) for side in zip(*pairs, strict=True)]
    return max(sizes) <= _MOST_TIMES_LARGER * min(sizes)


def _yearly_size(line: LineItem) -> float:
    period = line.first.period
    return abs(line.first.value) * (12 / period.months if period and period.months else 1)


def named_alike(first: Report, second: Report) -> bool | None:
    """None where one of them does not say whose it is."""
    if first.cik and second.cik:
        return first.cik == second.cik
    if first.ticker and second.ticker:
        return first.ticker == second.ticker
    one, two = (set(telling_words(each.company or "")) for each in (first, second))
    return (one <= two or two <= one) if one and two else None


def telling_words(name: str) -> list[str]:
    """The words of a company's name that tell it from others."""
    return [word for word in plain_words(name) if word not in _LEGAL_FORMS]


def _refuse_other_currencies(reports: Sequence[Report]) -> None:
    names = {
        currency: each.name for each in reversed(reports) if (currency := own_currency(each.facts))
    }
    if len(names) > 1:
        (two, second), (one, first), *_ = names.items()
        raise InputError(
            f"{first} is in {one} and {second} in {two}. Give reports in one currency."
        )
