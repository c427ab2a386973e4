"""What a later report shows for the metrics and periods that were guided."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from tieout.answering.answer import Answer
from tieout.guidance.describing import ON_THE_QUARTER, is_an_effect
from tieout.guidance.items import Guidance
from tieout.questions.query import Phrase, Query, When
from tieout.report.records import Report
from tieout.text.period import Period
from tieout.text.period_parser import periods_in

_LEAST_CONFIDENCE = 0.8
# An actual that is this many times the guidance is of something else, such as the whole for a part.
_FARTHEST = 2.5


def with_actuals(
    items: Iterable[Guidance], report: Report, evaluate: Callable[[Query], Answer]
) -> tuple[Guidance, ...]:
    """An item keeps no actual unless the report covers its period, on its basis."""
    return tuple(replace(item, actual=_actual(item, report, evaluate)) for item in items)


def _actual(item: Guidance, report: Report, evaluate: Callable[[Query], Answer]) -> Answer | None:
    period = _period(item, report)
    if period is None or is_an_effect(item.metric):
        return None
    basis = item.basis if item.basis == "adjusted" else None
    query = Query(Phrase(item.change_of or item.metric), when=When((period,)), basis=basis)
    if item.change_of:
        grows = item.unit == "fraction" and "growth" in item.metric.lower()
        step = 3 if item.metric.endswith(ON_THE_QUARTER) else 12
        query = replace(
            query, trend="growth" if grows else "change", when=When((period,), step=step)
        )
    answer = evaluate(query)
    return answer if _is_comparable(answer, item, period) else None


def _period(item: Guidance, report: Report) -> Period | None:
    if not (item.period and report.period and item.period[-4:].isdigit()):
        return None
    periods = periods_in(item.period, report.calendar, report.period)
    is_over = periods and (
        periods[0].end <= report.period.end or periods[0].ends_with(report.period)
    )
    return periods[0] if is_over else None


def _is_comparable(answer: Answer, item: Guidance, period: Period) -> bool:
    facts = answer.operands
    if not isinstance(answer.value, float | int) or answer.confidence < _LEAST_CONFIDENCE:
        return False
    if answer.unit != item.unit or any(fact.basis == "guidance" for fact in facts):
        return False
    if not any(fact.period and fact.period.ends_with(period) for fact in facts):
        return False
    if item.basis and (item.basis == "adjusted") != any(f.basis == "adjusted" for f in facts):
        return False
    size = max(abs(item.low or 0), abs(item.high or 0))
    is_level = item.unit in ("money", "count") and not item.change_of
    return not is_level or size / _FARTHEST <= abs(answer.value) <= size * _FARTHEST
