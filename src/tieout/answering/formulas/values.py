"""What a line amounts to in a period, printed or derived from other periods."""

import math
import re
from collections import deque
from functools import reduce

from tieout.answering.formulas.lines import LineItem
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Call, Constant, Expression, Figure, Program, flatten, nest
from tieout.program.units import unit_of
from tieout.report.records import Fact, Report
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period

_NOT_ADDITIVE = re.compile(
    r"\b(?:average|avg|per|balance|beginning|end|ending|backlog|outstanding|headcount|employees"
    r"|assets|shares|price|subscribers|stores|daily|monthly|diluted|basic)\b",
    re.I,
)
_MOST_TERMS = 4


def value_of(
    line: LineItem, period: Period | None, report: Report, *, inverted: bool = False
) -> Expression | None:
    """Without a period, the latest. `inverted` undoes the minus sign printed on an outflow."""
    if line.parts:
        found = [value_of(part, period, report) for part in line.parts]
        parts = [part for part in found if part]
        return added(parts) if len(parts) == len(found) else None
    if fact := _printed(line, period, report):
        return _figure(fact, inverted)
    terms = _derivation(line, period, report.calendar) if period and period.start else []
    if not terms:
        return None
    total = added([_figure(fact, inverted) for sign, fact in terms if sign > 0])
    taken = [_figure(fact, inverted) for sign, fact in terms if sign < 0]
    return reduce(lambda left, right: Call("subtract", (left, right)), taken, total)


def is_same_series(first: LineItem, second: LineItem, report: Report) -> bool:
    """Whether the second gives the first's figures wherever it can, as quarters give a year."""
    pairs = [
        (fact, value)
        for fact in first.facts
        if fact.period and (value := value_of(second, fact.period, report))
    ]
    is_telling = any(significant_digits(fact) > 2 for fact, _ in pairs)
    return is_telling and all(
        math.isclose(abs(fact.value), size_of(value), rel_tol=1e-3) for fact, value in pairs
    )


def size_of(value: Expression) -> float:
    """Infinite where there is no result."""
    try:
        return abs(value.fact.value if isinstance(value, Figure) else execute(flatten(value)))
    except ProgramError:
        return math.inf


def significant_digits(fact: Fact) -> int:
    return len(re.sub(r"\D", "", fact.printed).strip("0"))


def is_derived(value: Expression) -> bool:
    return isinstance(value, Call) and value.operator in ("add", "subtract")


def is_coarse(value: Expression) -> bool:
    """Whether a figure is rounded as prose rounds: "$6.8 billion", "38%"."""
    if not isinstance(value, Figure):
        return False
    fact = value.fact
    if fact.unit == "fraction":
        return "." not in fact.printed
    return (
        fact.location.table is None and fact.scale > 1 and sum(map(str.isdigit, fact.printed)) < 4
    )


def is_rounding_of(coarse: Expression, fine: Expression) -> bool:
    """Whether a printed figure is the size of a more exact value."""
    if not isinstance(coarse, Figure) or is_coarse(fine):
        return False
    is_telling = sum(map(str.isdigit, coarse.fact.printed)) > 1 or coarse.fact.unit == "fraction"
    return is_telling and rounds_to(size_of(fine), coarse.fact)


def is_rounded_from(program: Program, other: Program) -> bool:
    """Whether a program only quotes "$9.7 billion" or "16%" for what another gives exactly."""
    quoted = nest(program)
    return (
        is_coarse(quoted)
        and unit_of(program) == unit_of(other)
        and is_rounding_of(quoted, nest(other))
    )


def rounds_to(value: float, fact: Fact) -> bool:
    decimals = re.search(r"\.(\d+)", fact.printed)
    half = 0.5001 * fact.scale * 0.1 ** len(decimals[1] if decimals else "")
    return abs(abs(value) - abs(fact.value)) <= half


def added(parts: list[Expression]) -> Expression:
    return reduce(lambda left, right: Call("add", (left, right)), parts)


def _figure(fact: Fact, inverted: bool) -> Expression:
    if inverted and fact.value > 0:
        return Call("multiply", (Figure(fact), Constant(-1)))
    return Figure(fact, bare=inverted)


def _printed(line: LineItem, period: Period | None, report: Report) -> Fact | None:
    dated = [(fact, fact.period) for fact in line.facts if fact.period]
    if period is None:
        return max(dated, key=lambda each: each[1].end)[0] if dated else line.first
    for fact, own in dated:
        if own.matches(period):
            return fact
    closing = Period(None, period.end)
    for fact, own in dated:
        if own.start is None and own.matches(closing):
            return fact
    # A sentence that names no period speaks of the report's own.
    is_undated_prose = line.table is None and not dated
    if is_undated_prose and report.period and report.period.matches(period):
        return line.first
    return None


def _derivation(line: LineItem, period: Period, calendar: FiscalCalendar) -> list[tuple[int, Fact]]:
    """The shortest walk from the period's start to its end, along printed periods either way."""
    first = line.first
    if first.unit not in ("money", "count") or first.is_change or len(line.facts) < 2:
        return []
    wanted = _quarters(period, calendar)
    if wanted is None or _NOT_ADDITIVE.search(line.name):
        return []
    spans = [(s, f) for f in line.facts if f.period and (s := _quarters(f.period, calendar))]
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


def _quarters(period: Period, calendar: FiscalCalendar) -> tuple[int, int] | None:
    """Where a period starts and ends, counted in fiscal quarters."""
    if not period.months or period.months % 3 or not calendar.ends_quarter(period.end):
        return None
    end = calendar.fiscal_year(period.end) * 4 + calendar.fiscal_quarter(period.end)
    return end - period.months // 3, end
