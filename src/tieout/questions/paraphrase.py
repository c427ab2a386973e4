"""A query in words, so that every answer can say how it was read."""

from dataclasses import replace

from tieout.questions.query import Amount, Arithmetic, During, Phrase, Query, Term, When
from tieout.questions.wording import phrases_of
from tieout.text.fiscal_calendar import FiscalCalendar

_FORESEES = phrases_of("guidance")
_OPERATORS = {
    "add": "plus",
    "subtract": "less",
    "multiply": "times",
    "divide": "divided by",
    "share": "as a share of",
}
_TRENDS = {
    "change": "change in",
    "growth": "growth in",
    "multiple": "multiple of the earlier",
    "cagr": "compound annual growth in",
    "share_of_change": "the change in",
    "sum": "sum of",
    "average": "average of",
}


def paraphrase(query: Query, calendar: FiscalCalendar) -> str:
    """Such as "Growth in Marine revenue, FY2024 against FY2023"."""
    terms = [query.subject, *query.others] if query.shape == "several" else [query.subject]
    named = ", ".join(spelled(term, calendar) for term in terms)
    is_said = query.basis == "reported" or not _FORESEES.isdisjoint(named.lower().split())
    basis = None if is_said else query.basis
    end = query.end and {"middle": "midpoint of"}.get(query.end, f"{query.end} end of")
    yearly = "annualised" * query.annualised
    subject = " ".join(filter(None, (end, yearly, basis, query.segment, named)))
    trend = "fall in" if query.downward and query.trend == "change" else _TRENDS.get(query.trend)
    moves = trend and (query.rival or query.shape not in ("yes_or_no", "why"))
    text = f"{trend} {subject}" if moves else subject
    rival = query.rival and spelled(query.rival, calendar)
    times = f"{query.factor:g} times " * (query.factor != 1)
    by = query.by or "part"
    match query.shape:
        case "yes_or_no":
            side = "below" if query.downward else "above"
            text = f"whether {text} is {side} {times}{rival or 'its earlier value'}"
        case "breakdown":
            text = f"{text} by {by}"
        case "ranking":
            text = f"the {by} with the {'lowest' if query.downward else 'highest'} {text}"
        case "range":
            text = f"the range of {text}"
        case "why":
            text = f"the report's reasons for the change in {text}"
    is_run = query.shape == "series" or query.by == "period" or query.trend in ("sum", "average")
    when = query.when
    if query.shape == "series" and query.trend == "level" and when.step:
        text, when = (
            f"{text} by {'year' if when.step == 12 else 'quarter'}",
            replace(when, step=None),
        )
    text = ", ".join(filter(None, (text, _time(when, calendar, is_run))))
    return text[:1].upper() + text[1:]


def spelled(term: Term, calendar: FiscalCalendar) -> str:
    match term:
        case Phrase(words):
            return words or "the total"
        case Amount(value, unit):
            return f"{value * 100:g}%" if unit == "fraction" else f"{value:,.10g}"
        case During(inner, period):
            return f"{spelled(inner, calendar)} ({calendar.name(period)})"
        case Arithmetic(operator, _, _, words) if words and operator != "share":
            return words
        case Arithmetic(operator, left, right):
            is_sum = operator in ("add", "subtract")
            sides = [
                f"({spelled(side, calendar)})"
                if isinstance(side, Arithmetic) and not (is_sum and side is left)
                else spelled(side, calendar)
                for side in (left, right)
            ]
            return f" {_OPERATORS.get(operator, operator)} ".join(sides)


def _time(when: When, calendar: FiscalCalendar, is_run: bool) -> str:
    names = [calendar.name(period) for period in (*when.periods, when.base) if period]
    if is_run and len(names) > 1:
        return f"{names[-1]} to {names[0]}" if when.is_range else ", ".join(reversed(names))
    step = {12: ["a year earlier"], 3: ["the quarter before"]}.get(when.step or 0, [])
    names += step if len(names) < 2 else []
    return "against " * (not when.periods and bool(names)) + " against ".join(names)
