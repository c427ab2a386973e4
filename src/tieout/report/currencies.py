"""A report's own currency, and the figures that only translate it into another."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from tieout.report.records import Fact, Report, last_step
from tieout.text.number_words import CURRENCY_NAMES, currency_of, one_of, one_of_signs

_NAMED = re.compile(
    rf"(?<![a-z])(?:{one_of(CURRENCY_NAMES)}|{one_of_signs()})(?!\d)", re.IGNORECASE
)
_RAREST = 50
"""A translation covers one amount in this many, at the least."""
_GOES_ON = re.compile(r"\s*(?:and|what about|how about)\b", re.IGNORECASE)


def own_currency(facts: Iterable[Fact]) -> str | None:
    """That of most amounts. A translation covers only the latest of a table's periods."""
    counts = Counter(fact.currency for fact in facts if fact.currency)
    return max(counts, key=counts.__getitem__, default=None)


def translations(report: Report) -> list[Fact]:
    """The amounts in another currency whose line is printed in the report's own as well.

    A bond in euros among a report's dollars is none: it takes a column or a table to translate.
    """
    own = own_currency(report.facts)
    foreign = [fact for fact in report.facts if fact.currency not in (None, own)]
    if not foreign:
        return []
    lines = {key for fact in report.facts if fact.currency == own for key in _lines(fact)}
    twins = [fact for fact in foreign if not lines.isdisjoint(_lines(fact))]
    counts = Counter(fact.currency for fact in twins if fact.location.table is not None)
    amounts = sum(f.currency == own and f.location.table is not None for f in report.facts)
    return [fact for fact in twins if _RAREST * counts[fact.currency] >= amounts]


def translation_asked(text: str, own: str | None, others: set[str], last: str | None) -> str | None:
    """Which of the `others` a question asks for. "And in 2023?" keeps that of the `last` answer."""
    for name in _NAMED.findall(text) if others else ():
        currency = currency_of(name.lower(), own, *sorted(others))
        if currency == own or currency in others:
            return None if currency == own else currency
    return last if last in others and _GOES_ON.match(text) else None


def in_currency(report: Report, currency: str | None = None) -> Report:
    """The report with each line in one currency: its own, unless it translates into this one."""
    translated = translations(report)
    if not translated:
        return report
    if any(fact.currency == currency for fact in translated):
        kept = (fact for fact in report.facts if fact.currency in (None, currency))
    else:
        left_out = set(map(id, translated))
        kept = (fact for fact in report.facts if id(fact) not in left_out)
    return replace(report, facts=tuple(kept))


def _lines(fact: Fact) -> tuple[object, ...]:
    """By its place, and by its name, since whole statements may be printed once in each."""
    place = fact.location
    if place.table is None:
        return ((place.file, place.sentence, fact.label, fact.period),)
    name = last_step(fact.label).partition(" (")[0].partition(" in ")[0].lower()
    return (place.file, place.table, place.row, fact.period), (name, fact.period)
