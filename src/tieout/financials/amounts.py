"""What a line amounts to in a period: as printed, or worked out from other periods."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

from tieout.financials.line_items import LineItem
from tieout.program.language import Call, Constant, Expression, Figure
from tieout.report.records import Fact
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import DAY, Period, day_in_month

_NOT_ADDITIVE = re.compile(r"\b(?:average|avg|per|daily|monthly|diluted|basic)\b", re.IGNORECASE)
_MAY_BE_A_LEVEL = re.compile(
    r"\b(?:balance|beginning|end|ending|backlog|outstanding|headcount|employees|assets|shares|price"
    r"|subscribers|stores)\b",
    re.IGNORECASE,
)
_MOST_TERMS = 4
_MOST_PIECES = 31


def printed_for(line: LineItem, period: Period) -> Fact | None:
    """A span of time also finds the balance at its end, or at its start for an opening balance."""
    if line.is_opening and period.start:
        return line.printed(Period(None, period.start - DAY))
    return line.printed(period) or line.printed(Period(None, period.end))


def derivation(
    line: LineItem, facts: Sequence[Fact], period: Period, calendar: FiscalCalendar
) -> list[tuple[int, Fact]]:
    """The shortest walk from the period's start to its end, along the facts' periods either way."""
    if pieces := _days_or_months(line, period):
        return [(1, fact) for fact in pieces]
    wanted = quarter_span(period, calendar)
    if wanted is None or len(facts) < 2 or not _is_additive(line):
        return []
    spans = [(s, f) for f in facts if f.period and (s := quarter_span(f.period, calendar))]
    walks: deque[tuple[int, list[tuple[int, Fact]]]] = deque([(wanted[0], [])])
    seen = {wanted[0]}
    while walks:
        at, terms = walks.popleft()
        if at == wanted[1]:
            return terms
        for (start, end), fact in spans:
            to, sign = (end, 1) if start == at else (start, -1)
            if at in (start, end) and to not in seen and len(terms) < _MOST_TERMS:
                seen.add(to)
                walks.append((to, [*terms, (sign, fact)]))
    return []


def _days_or_months(line: LineItem, period: Period) -> list[Fact]:
    """The days that fill a month, or the months that fill a longer period, if none is missing."""
    is_flow = line.statement in ("income", "cash_flow") or line.measure == "revenue"
    if period.start is None or not is_flow or _NOT_ADDITIVE.search(line.leaf):
        return []
    if line.first.unit not in ("money", None) or _MAY_BE_A_LEVEL.search(line.leaf):
        return []
    pieces: list[Fact] = []
    day = period.start
    while day <= period.end and len(pieces) < _MOST_PIECES:
        month = Period(day, day_in_month(day.year, day.month))
        fact = line.printed(month) or line.printed(Period(day, day))
        if not (fact and fact.period and fact.period.start == day):
            return []
        pieces.append(fact)
        day = fact.period.end + DAY
    return pieces if day == period.end + DAY else []


@lru_cache(maxsize=4096)
def quarter_span(period: Period, calendar: FiscalCalendar) -> tuple[int, int] | None:
    """Where a period starts and ends, counted in fiscal quarters."""
    if not period.months or period.months % 3 or not calendar.ends_quarter(period.end):
        return None
    end = calendar.fiscal_year(period.end) * 4 + calendar.fiscal_quarter(period.end)
    return end - period.months // 3, end


def signed_sum(terms: Iterable[tuple[int, Expression]]) -> Expression:
    """What is added comes first."""
    (sign, first), *rest = sorted(terms, key=lambda term: -term[0])
    start = first if sign > 0 else Call("multiply", (first, Constant(-1)))
    return reduce(lambda s, t: Call("add" if t[0] > 0 else "subtract", (s, t[1])), rest, start)


def figure(fact: Fact, *, inverted: bool) -> Expression:
    """`inverted` undoes the minus sign printed on an outflow."""
    if inverted and fact.value > 0:
        return Call("multiply", (Figure(fact), Constant(-1)))
    return Figure(fact, bare=inverted)


def _is_additive(line: LineItem) -> bool:
    """A statement's amounts for a span are flows. Elsewhere they may be levels, dated loosely."""
    first = line.first
    # "Revenue by end market" and "Retail stores" name the parts of a flow, and no levels.
    if line.statement or (line.segment and line.measure == "revenue"):
        return first.unit in ("money", None) and not _NOT_ADDITIVE.search(line.leaf)
    is_level = _NOT_ADDITIVE.search(line.name) or _MAY_BE_A_LEVEL.search(line.name)
    return first.unit in ("money", "count") and not first.is_change and not is_level
