"""What a user typed into a search, as periods, numbers and phrases."""

import re
from dataclasses import dataclass

from tieout.errors import InputError
from tieout.report.records import Fact, Report
from tieout.text.glossary import Glossary, Keywords, keywords
from tieout.text.numbers import Number, find_numbers
from tieout.text.period import Period
from tieout.text.period_parser import locate_periods, periods_in

_LONGEST = 1200
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z])+\b", re.IGNORECASE)
_OTHER_SCRIPTS = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]+")


@dataclass(frozen=True, slots=True)
class SearchTerms:
    periods: tuple[Period, ...]
    """A fact may be of any of them."""
    period_words: str
    """As typed, since "2027" may also stand in a label, or be a figure."""
    numbers: tuple[Number, ...]
    phrases: tuple[Keywords, ...]
    """The glossary's phrases, and single other words."""
    words: str
    """What is left without the periods and the numbers."""

    @classmethod
    def read(cls, text: str, report: Report, glossary: Glossary) -> "SearchTerms":
        text = text[:_LONGEST]
        located = locate_periods(text, report.calendar, report.period, first_question=True)
        spans = list(dict.fromkeys(mention.span for mention, _ in located))
        periods = [period for _, period in located]
        if any(mention.closes_range or mention.count for mention, _ in located):
            periods += _between(periods, report)
        undated = _blanked(text, spans)
        numbers = find_numbers(undated)
        words = " ".join(_blanked(undated, [number.span for number in numbers]).split())
        return cls(
            tuple(dict.fromkeys(periods)),
            " ".join(text[start:end] for start, end in spans),
            tuple(numbers),
            tuple(dict.fromkeys(glossary.phrases(terms_of(words)))),
            words,
        )


def terms_of(text: str) -> Keywords:
    """Initials are one word, and a word in another script stands as it is."""
    found = keywords(_INITIALS.sub(lambda initials: initials[0].replace(".", ""), text))
    return found if text.isascii() else (*found, *_OTHER_SCRIPTS.findall(text.casefold()))


def one_period(text: str, report: Report) -> Period:
    """The period that a user typed to narrow a search."""
    match periods_in(text, report.calendar, report.period, first_question=True):
        case [period]:
            return period
    raise InputError(f'{text!r} is not one period. Write it like FY24, "Q2 2023" or 2024-06-30.')


def is_of(fact: Fact, period: Period) -> bool:
    """A period also has the balances at its end, and a date the periods that end on it."""
    if fact.period is None:
        return False
    if fact.period.start is None or period.start is None:
        return fact.period.ends_with(period)
    return fact.period.matches(period)


def _between(ends: list[Period], report: Report) -> list[Period]:
    first, last = min(each.end for each in ends), max(each.end for each in ends)
    lengths = {each.months for each in ends}
    printed = dict.fromkeys(fact.period for fact in report.facts)
    return [p for p in printed if p and first < p.end < last and p.months in lengths]


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
