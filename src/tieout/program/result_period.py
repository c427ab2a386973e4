"""Which period a calculation speaks of."""

from collections.abc import Iterable

from tieout.program.language import Constant, Expression, Figure, Row
from tieout.text.period import DAY, SLACK_DAYS, Period


def period_of(part: Expression) -> Period | None:
    """The latest of its periods, or the one that it derives, as a year less nine months does."""
    if isinstance(part, Constant):
        return None
    if isinstance(part, Figure):
        return part.fact.period
    if isinstance(part, Row):
        return _latest(fact.period for fact in part.facts)
    periods = [period_of(operand) for operand in part.operands]
    return derived(part.operator, periods[0], periods[-1]) or _latest(periods)


def derived(operator: str, first: Period | None, second: Period | None) -> Period | None:
    """What is left of one span without the other, or the two end to end."""
    if not (first and first.start and second and second.start):
        return None
    if operator == "add":
        for earlier, later in ((first, second), (second, first)):
            if later.start and abs((later.start - earlier.end).days) <= SLACK_DAYS:
                return Period(earlier.start, later.end)
    elif operator == "subtract" and first.months > second.months:
        if abs((first.start - second.start).days) <= SLACK_DAYS:
            return Period(second.end + DAY, first.end)
        if first.ends_with(second):
            return Period(first.start, second.start - DAY)
    return None


def _latest(periods: Iterable[Period | None]) -> Period | None:
    """A span comes before the balance at its end."""
    known = list(filter(None, periods))
    last = max(known, key=lambda each: each.end, default=None)
    return next((each for each in known if last and each.start and each.ends_with(last)), last)
