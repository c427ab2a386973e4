"""Finding facts by the words around them and their period."""

import re

from tieout.errors import InputError
from tieout.report.records import Fact, Report
from tieout.text.characters import singular
from tieout.text.period import Period
from tieout.text.period_parser import periods_in

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z])+\b")
_LONGEST_INITIALS = 2


def search(report: Report, words: str = "", period: Period | None = None) -> list[Fact]:
    """The facts that have every word in their label, column, table title or sentence.

    A word also matches longer ones that it begins, and a number matches the printed figure. Facts
    whose label is closest to the words come first, and otherwise the report's order is kept.
    A period also finds the balances at its end, and a date the periods that end on it.
    """
    wanted = _words(words)
    facts = [fact for fact in report.facts if period is None or _is_in(fact, period)]
    if not wanted:
        return facts
    contexts: dict[str, list[str]] = {}
    ranked = []
    for fact in facts:
        label = _words(fact.label)
        missing = [word for word in wanted if not _has(label, word)]
        context = _context(report, fact)
        if context not in contexts:
            contexts[context] = _words(context)
        around = _words(f"{fact.column} {fact.printed}") + contexts[context] if missing else []
        if all(_has(around, word) for word in missing):
            ranked.append(((len(missing), fact.location.table is None, len(label)), fact))
    return [fact for _, fact in sorted(ranked, key=lambda pair: pair[0])]


def one_period(text: str, report: Report) -> Period:
    """The period that a user typed to narrow a search."""
    match periods_in(text, report.calendar, report.period, first_question=True):
        case [period]:
            return period
    raise InputError(f'{text!r} is not one period. Write it like FY24, "Q2 2023" or 2024-06-30.')


def _is_in(fact: Fact, period: Period) -> bool:
    if fact.period is None:
        return False
    if fact.period.start is None or period.start is None:
        return fact.period.ends_with(period)
    return fact.period.matches(period)


def _context(report: Report, fact: Fact) -> str:
    place = fact.location
    if place.table is not None:
        return report.tables[place.table].title
    return "" if place.sentence is None else report.sentences[place.sentence].text


def _words(text: str) -> list[str]:
    """Initials are one word, and "U.S." is no plural."""
    joined = _INITIALS.sub(lambda found: found[0].replace(".", ""), text.casefold())
    words = (word.replace(",", "") for word in _WORD.findall(joined))
    return [singular(word) if len(word) > _LONGEST_INITIALS else word for word in words]


def _has(words: list[str], wanted: str) -> bool:
    if wanted[0].isdigit():
        return wanted in words
    return any(word.startswith(wanted) for word in words)
