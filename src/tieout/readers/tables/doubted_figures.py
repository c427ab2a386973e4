"""Figures whose size nothing settles. They stay as printed, and no answer rests on them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.readers.tables.counted_things import DEALS
from tieout.readers.tables.scale_notes import ScaleNote
from tieout.readers.tables.unit_clues import is_about_money, names_an_amount
from tieout.report.records import Fact, last_step

_CROWDS = re.compile(
    r"^(?!.*(?:\bper\b|/|average (?!monthly|daily)))"
    r".*\b(?:users|[mdw]aus?|listeners|viewers|downloads|impressions|passengers|trips|rides)\b"
)
_SMALLEST_CROWD = 1000
_THOUSANDTHS = re.compile(r"\((?:in )?(?:fils|baisas?)\)", re.IGNORECASE)
_PLURAL = re.compile(r"[a-z]{2}(?<!ic)[^\W\dsui]s\b")
_ALSO_MONEY = re.compile(
    r"^total$|\b(?:other|of which|less|net\b|adjust|elimin|corporate|segment|america|states"
    r"|operations|activit|items|service|products?\b|goods|subscription|licen|royalt|premium|claims"
    r"|commission|grant|donation|divid|buyback|securities|debenture|bond|notes|reserve|creditor"
    r"|stock|material|suppl|utilit|addition|disposal|intangible|commitment|contingenc|guarantee"
    r"|billing|receipt|rent|overhead|synerg|saving|write|interest|balance|resource|cogs|order"
    r"|origination|transfer|derivative|pension|export|import|backlog|refund|discount|rebate"
    r"|allocation|capex|opex|ebit|fcf|ffo|noi|arr|gmv|aum|business)|flow"
)
_LARGEST_RATE = 100

_UNSCALED = "it may be in thousands or millions, and its table gives a scale for money alone"
_NO_MONEY = "nothing shows whether it is an amount in the table's scale, or a count or a rate"
_FILS = "fils are hundredths of some currencies and thousandths of others"


def with_doubts(facts: Sequence[Fact], note: ScaleNote | None, title: str) -> list[Fact]:
    """One table's facts. `note` is the scale that was applied to it."""
    doubted = {id(f): replace(f, doubt=why) for f in facts if (why := _doubt(f, note))}
    if note and (note.amounts or 1) > 1 and not is_about_money(title.lower()):
        for fact in _strays(facts, note):
            bare = replace(fact, value=fact.number, scale=1.0, scale_source=None)
            doubted[id(fact)] = replace(bare, unit=None, currency=None, doubt=_NO_MONEY)
    return [doubted.get(id(fact), fact) for fact in facts] if doubted else list(facts)


def _doubt(fact: Fact, note: ScaleNote | None) -> str | None:
    if fact.scale != 1 or fact.concept:
        return None
    if fact.unit == "per_share":
        return _FILS if _THOUSANDTHS.search(fact.label) else None
    if fact.unit != "count" or note is None or (note.amounts or 1) < 1e6:
        return None
    # A company that reports in millions does not have 640 users.
    name = last_step(fact.label).lower()
    is_too_few = 0 < abs(fact.value) < _SMALLEST_CROWD and _CROWDS.match(name)
    return _UNSCALED if is_too_few and not any(each in name for each in note.exceptions) else None


def _strays(facts: Sequence[Fact], note: ScaleNote) -> Iterator[Fact]:
    """Rows under a table's last amount that name things, or alone have decimals.

    Among key figures these are statistics, and the words for those have no end.
    """
    end = len(facts)
    while end and not _is_plainly_money(facts[end - 1], note):
        end -= 1
    tail = [f for f in facts[end:] if f.unit == "money" and f.scale_source == note.source]
    amounts = [fact for fact in facts[:end] if fact.unit == "money"] if tail else []
    if not any(names_an_amount(fact.label.lower()) for fact in amounts):
        return
    firsts = [fact.value for fact in tail if fact.location.column == tail[0].location.column]
    if any(math.isclose(sum(firsts), fact.value, rel_tol=0.005) for fact in amounts):
        return
    are_whole = all(fact.number.is_integer() for fact in amounts)
    for label, cells in groupby(tail, key=lambda fact: fact.label):
        row = list(cells)
        sizes = [abs(fact.number) for fact in row]
        is_rate = are_whole and max(sizes) < _LARGEST_RATE and any(size % 1 for size in sizes)
        if is_rate or _PLURAL.search(last_step(label)):
            yield from row


def _is_plainly_money(fact: Fact, note: ScaleNote) -> bool:
    if fact.unit != "money" or fact.scale_source != note.source:
        return False
    words = f"{fact.label} {fact.column}".lower()
    is_named = is_about_money(words) or names_an_amount(words)
    is_marked = fact.concept or not fact.printed[0].isdigit()
    if not is_marked and DEALS.match(fact.label.lower()):
        return False
    return bool(is_marked or is_named or _ALSO_MONEY.search(fact.label.lower()))
