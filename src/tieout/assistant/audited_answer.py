"""An assistant's programs as an answer. No word of it is the assistant's: all come from facts."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace

from tieout.answering.answer import Answer
from tieout.assistant.constants_audit import with_no_own_digits
from tieout.assistant.periods_audit import check_periods
from tieout.export.citations import column_words, shortened
from tieout.financials import Financials, MixedBases
from tieout.program.execute import ProgramError
from tieout.program.formula import formula
from tieout.program.language import Figure, Program, Row, nest
from tieout.program.result_period import period_of
from tieout.report.records import Fact, Report, last_step


def audited_answer(
    declined: Answer,
    programs: Sequence[Program],
    shown: Set[str],
    financials: Financials,
    *,
    is_multiple: bool,
    model: str,
) -> Answer:
    """`shown` has the ids of the facts that the assistant has seen. Raises ProgramError."""
    question, report = declined.question, financials.report
    asked = "\n".join((*question.history, question.text))
    programs = [with_no_own_digits(program, asked) for program in programs]
    for program in programs:
        _check_seen(program, shown)
    _check_count(len(programs), declined)
    check_periods(programs, question, report)
    items = []
    for program in programs:
        item = Answer.computed(question, _on_one_basis(program, financials), 0.0)
        _check_currency(item, declined)
        is_quotient = item.unit == "fraction" and program.steps[-1].operator == "divide"
        unit = "ratio" if is_multiple and is_quotient else item.unit
        reading = formula(program, lambda fact: _in_words(fact, report))
        items.append(replace(item, unit=unit, reading=reading, assistant=model))
    # The rest of the refusal holds the conversation, for follow-ups.
    answer = replace(
        declined, reason=None, nearest=(), alternatives=(), confidence=0.0, assistant=model
    )
    if len(items) == 1:
        (only,) = items
        return replace(
            answer, value=only.value, unit=only.unit, program=only.program, reading=only.reading
        )
    names = _names(programs, report)
    named = tuple(replace(item, name=name) for item, name in zip(items, names, strict=True))
    answer = replace(answer, items=named, reading=f"A value for each of: {'; '.join(names)}")
    query = declined.query
    return _ranked(answer, query.downward) if query and query.shape == "ranking" else answer


def _check_count(count: int, declined: Answer) -> None:
    """Several guesses are no answer to one question, and a total is no answer for a list."""
    shape = declined.query.shape if declined.query else "number"
    if count > 1 and shape in ("number", "yes_or_no"):
        raise ProgramError("the question asks for one value")
    if count == 1 and shape in ("series", "breakdown", "ranking", "range"):
        raise ProgramError("the question needs a program for each value or entrant")


def _ranked(listed: Answer, lowest_first: bool) -> Answer:
    kinds = {(item.unit, item.currency) for item in listed.items}
    if len(kinds) > 1 or any(isinstance(item.value, str) for item in listed.items):
        raise ProgramError("a ranking's values must be numbers in one unit")
    items = sorted(listed.items, key=lambda item: float(item.value or 0), reverse=not lowest_first)
    best = items[0]
    won = replace(listed, value=best.value, unit=best.unit, program=best.program, name=best.name)
    return replace(won, items=tuple(items))


def _check_seen(program: Program, shown: Set[str]) -> None:
    """Ids follow a pattern, so a model can guess one without knowing what it holds."""
    own = set(program.facts)
    for operand in program.operands():
        if isinstance(operand, Figure) and operand.fact in own and operand.fact.id not in shown:
            raise ProgramError(f"no search has shown {operand.fact.id}")
        if isinstance(operand, Row) and shown.isdisjoint(fact.id for fact in operand.facts):
            raise ProgramError("no search has shown its row")


def _on_one_basis(program: Program, financials: Financials) -> Program:
    rows = (each for each in program.operands() if isinstance(each, Row))
    if any(financials.bases.split_since(row.facts[0]) != 1 for row in rows):
        raise ProgramError("its row is from before a share split, so name each cell")
    try:
        return financials.on_one_basis(program)
    except MixedBases as error:
        raise ProgramError(str(error).rstrip(".")) from error


def _check_currency(item: Answer, declined: Answer) -> None:
    wanted = declined.query and declined.query.currency
    if wanted and item.currency not in (None, wanted):
        raise ProgramError(f"it is in {item.currency}, and {wanted} was asked for")


def _in_words(fact: Fact, report: Report) -> str:
    when = report.calendar.name(fact.period) if fact.period else None
    return f"[{', '.join(filter(None, (shortened(fact.label), column_words(fact), when)))}]"


def _names(programs: Sequence[Program], report: Report) -> list[str]:
    """Each by what tells it from the others: its lines, its column or its period."""

    def when(program: Program) -> str:
        period = period_of(nest(program))
        return report.calendar.name(period) if period else ""

    def own(words: Callable[[Fact], str]) -> list[str]:
        each = [list(dict.fromkeys(map(words, program.facts))) for program in programs]
        shared = set(each[0]).intersection(*each)
        return [", ".join(word for word in one if word and word not in shared) for one in each]

    leaves, paths = own(lambda fact: last_step(fact.label)), own(lambda fact: fact.label)
    labels = leaves if all(leaves) and len(set(leaves)) == len(set(paths)) else paths
    periods = list(map(when, programs))
    parts = [labels, own(column_words), *[periods] * (len(set(periods)) > 1)]
    names = [", ".join(filter(None, each)) for each in zip(*parts, strict=True)]
    names = [name or last_step(p.facts[0].label) for name, p in zip(names, programs, strict=True)]
    if len(set(names)) < len(names):
        raise ProgramError("nothing in their labels or periods tells its values apart")
    return names
