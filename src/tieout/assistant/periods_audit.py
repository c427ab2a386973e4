"""Whether an assistant's programs are about the periods that were asked for."""

from collections.abc import Sequence

from tieout.answering.question import Question
from tieout.assistant.constants_audit import calls_in
from tieout.program.execute import ProgramError
from tieout.program.language import Call, Constant, Expression, Figure, Program, flatten, nest
from tieout.program.result_period import derived, period_of
from tieout.report.records import Fact, Report, last_step
from tieout.text.period import DAY, Period
from tieout.text.period_mentions import Mention
from tieout.text.period_parser import locate_periods


def check_periods(programs: Sequence[Program], question: Question, report: Report) -> None:
    """Raises ProgramError, with what is wrong."""
    named = _named(question, report)
    facts = [fact for program in programs for fact in program.facts]
    results = list(filter(None, (period_of(nest(program)) for program in programs)))
    for mention, period in named:
        is_derived = any(map(period.matches, results))
        if not (is_derived or any(_bears_on(fact, mention, period) for fact in facts)):
            raise ProgramError(f"none of its facts is for {report.calendar.name(period)}")
    ends = [fact.period for fact in facts if fact.period and fact.basis != "guidance"]
    is_current = not ends or not report.period or any(_reaches(p, report.period) for p in ends)
    if not (named or question.history or is_current):
        raise ProgramError(f"none of its facts is for {report.period_name}, the report's period")
    lengths = {period.months for mention, period in named if period.start}
    if len(lengths) > 1:
        return
    for program in programs:
        for call in calls_in(nest(program)):
            _check_alike(call)
    if len(programs) == 1 and len(named) == 1:
        _check_length(nest(programs[0]), *named[0], report)


def _named(question: Question, report: Report) -> list[tuple[Mention, Period]]:
    """In a follow-up, "a year earlier" counts from a period that only the conversation knows."""
    first = not question.history
    located = locate_periods(question.text, report.calendar, report.period, first_question=first)
    return [(mention, period) for mention, period in located if first or mention.has_year]


def _bears_on(fact: Fact, mention: Mention, period: Period) -> bool:
    """An amount due in a year has it in its label, and an opening balance is a day early."""
    if fact.period is None or (mention.year and str(mention.year) in fact.label + fact.column):
        return True
    if period.start is None or fact.period.ends_with(period):
        return fact.period.ends_with(period)
    if fact.period.start is None and fact.period.ends_with(Period(None, period.start - DAY)):
        return "beginning" in fact.label.lower() or "opening" in fact.label.lower()
    return False


def _reaches(period: Period, own: Period) -> bool:
    return period.end > own.end or period.ends_with(own)


def _check_alike(call: Call) -> None:
    """A quarter is not set against a year, nor an adjusted figure against a reported one."""
    if call.operator not in ("add", "subtract", "divide", "greater") or _is_rescaled(call):
        return
    first, second = map(period_of, call.operands)
    if not (first and second):
        return
    facts = flatten(call).facts
    is_one_line = len({last_step(fact.label).casefold() for fact in facts}) == 1
    bases = {each.fact.basis for each in call.operands if isinstance(each, Figure)}
    if first.start and second.start and first.months != second.months:
        if not (is_one_line and derived(call.operator, first, second)):
            raise ProgramError(f"it mixes the {first.describe()} with the {second.describe()}")
    elif not first.ends_with(second) and bases == {"adjusted", "reported"}:
        raise ProgramError("it compares adjusted with reported figures over time")


def _check_length(part: Expression, mention: Mention, asked: Period, report: Report) -> None:
    own = period_of(part)
    is_due = any(str(mention.year) in fact.label for fact in flatten(part).facts)
    if not (own and own.start and asked.start) or is_due or mention.offset or _is_rescaled(part):
        return
    if own.ends_with(asked) and own.months != asked.months:
        raise ProgramError(f"it is for the {own.describe()}, not {report.calendar.name(asked)}")


def _is_rescaled(part: Expression) -> bool:
    """An average or an annualised figure no longer has the length of its facts."""
    scalings = (call for call in calls_in(part) if call.operator in ("multiply", "divide"))
    factors = (each for call in scalings for each in call.operands)
    return any(isinstance(each, Constant) and abs(each.value) != 1 for each in factors)
