"""Options and awards in whole shares, under a scale note that is meant for their value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tieout.report.records import Fact

_WHOLE_STOCK = re.compile(r"weighted.average.*(?:shares|stock)|\b(?:basic|diluted)\b", re.I)
_ISSUED = re.compile(r"^(?!.*authori).*(?:shares|stock).*(?:issued|outstanding)", re.I)
_AWARD = re.compile(r"grant|vest|forfeit|exercis|option|\b[rp]sus?\b|award|stock units", re.I)
_MOST_OF_THE_STOCK = 0.5
_USUAL_MOST = 5e7
"""Fewer awards than this may well be half of the stock of a company that has just listed."""


def whole_stock(facts: Iterable[Fact]) -> float:
    """The largest count of the company's shares, or 0."""
    counts = (f for f in facts if f.unit == "count" and not _AWARD.search(f"{f.label} {f.column}"))
    whole = (f for f in counts if _WHOLE_STOCK.search(f.label) or _ISSUED.match(f.label[:200]))
    return max((fact.value for fact in whole), default=0.0)


def with_whole_awards(facts: Sequence[Fact], stock: float) -> list[Fact]:
    """One table's facts. Its awards are not in thousands if they would be half of the stock."""
    awards = [
        fact
        for fact in facts
        if fact.unit == "count" and fact.scale == 1e3 and not fact.concept
        if fact.location.span is None
    ]
    largest = max(awards, key=lambda fact: abs(fact.value), default=None)
    if not largest or abs(largest.value) < _USUAL_MOST:
        return list(facts)
    if not _AWARD.search(f"{largest.label} {largest.column}") or _WHOLE_STOCK.search(largest.label):
        return list(facts)
    # A count of the stock that is itself unscaled would be passed a hundred times over.
    if not _MOST_OF_THE_STOCK < abs(largest.value) / stock < 100:
        return list(facts)
    whole = {id(f): replace(f, value=f.number, scale=1.0, scale_source=None) for f in awards}
    return [whole.get(id(fact), fact) for fact in facts]
