"""What a reader must know beside a value: its period, its splits, and who chose its operands."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from tieout.answering.answer import Answer
from tieout.financials.history import Combined
from tieout.program.language import nest
from tieout.program.result_period import period_of
from tieout.report.records import Report


def answer_period(answer: Answer, report: Report) -> dict[str, Any]:
    """A balance at the end of the report's period is of that period."""
    period, own = answer.program and period_of(nest(answer.program)), report.period
    if not period:
        return {"period": None, "period_differs": False}
    is_own = own and (period.matches(own) if period.start and own.start else period.ends_with(own))
    return {"period": report.calendar.name(period), "period_differs": not is_own}


def split_notes(answer: Answer, report: Report) -> list[str]:
    """One for each operand that is from before a share split."""
    if not isinstance(report, Combined) or answer.program is None:
        return []
    expression = nest(answer.program)
    is_adjusted = report.bases.in_todays_shares(expression) == expression
    notes = []
    for fact in answer.operands:
        if (factor := report.bases.split_since(fact)) != 1:
            ratio = Fraction(factor).limit_denominator(1000)
            notes.append(
                f"{fact.printed} in {fact.location.file} is {'' if is_adjusted else 'not '}"
                f"adjusted for a later {ratio.numerator}-for-{ratio.denominator} split"
            )
    return notes


def assistant_note(model: str | None) -> str | None:
    return model and f"operands chosen by the assistant {model}: check that they fit the question"


def quote_place(quote: Mapping[str, Any]) -> str:
    """For `Quote.to_dict()`."""
    place = quote["location"]
    page = place["page"] and f"page {place['page']}"
    return ", ".join(filter(None, (place["file"], page, quote["section"]))) or "text"
