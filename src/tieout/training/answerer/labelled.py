"""Labelled questions about whole reports, as examples whose programs point at facts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice, product

from tieout.answering.glossary import Glossary, keywords
from tieout.answering.query import given_in
from tieout.answering.question import Question
from tieout.evaluation import questions
from tieout.evaluation.questions import Label
from tieout.program.execute import ProgramError, execute
from tieout.program.grammar import CONSTANTS, MAX_STEPS
from tieout.program.language import Call, Constant, Expression, Figure, Program, flatten, nest
from tieout.report.period import Period
from tieout.report.periods import periods_in
from tieout.report.records import Fact, Report
from tieout.training.answerer.examples import Example, from_arithmetic

_SCALES = (0.01, 100, 1e3, 1e6, 1e9, 1e12)
_COUNTS = (0, 1, 2, 3, 4, 5, 365)
"""In a formula, these are more often constants than figures."""
_FACTS_TRIED = 3
_PROGRAMS_TRIED = 64


def labelled_examples(labelled: Iterable[questions.Example]) -> Iterator[Example]:
    """Those that have no answer, or whose formula gives their answer from the report's facts."""
    known: dict[tuple[str, Question], Program | None] = {}
    for each in labelled:
        report, label, history = each.report, each.label, each.question.history
        program = None if label.answer is None else program_for(label, report)
        known[label.file, each.question] = program
        if program or label.answer is None:
            before = (Question(text, history[:turn]) for turn, text in enumerate(history))
            earlier = tuple(known.get((label.file, question)) for question in before)
            yield Example(report, each.question, program, earlier)


def program_for(label: Label, report: Report) -> Program | None:
    """None where no choice of facts makes the formula give the labelled answer."""
    arithmetic = label.formula.replace(">=", ">").replace("<=", "<")
    try:
        parsed = nest(from_arithmetic(arithmetic, lambda text, _: Constant(float(text))))
    except ProgramError:
        return None
    # A divisor of 100 or 1,000 is nearly always a scale, but it may be a figure.
    for shape in dict.fromkeys(_usual(parsed, divisors) for divisors in (_SCALES, ())):
        choices = [_operands(number, label, report) for number in _numbers(shape)]
        for operands in islice(product(*choices), _PROGRAMS_TRIED):
            program = flatten(_filled(shape, iter(operands)))
            if program.facts and len(program.steps) <= MAX_STEPS and _gives_answer(program, label):
                return program
    return None


def _usual(part: Expression, divisors: tuple[float, ...]) -> Expression:
    """Without scale factors, and with growth and day counts in the one form that is learnt."""
    if not isinstance(part, Call):
        return part
    left, right = (_usual(operand, divisors) for operand in part.operands)
    match part.operator, left, right:
        case "multiply", _, Constant(value) if value in _SCALES:
            return left
        case "divide", _, Constant(value) if value in divisors:
            return left
        case "subtract", Call("divide", (new, old)), Constant(1):
            return Call("divide", (Call("subtract", (new, old)), old))
        case "divide", Call("multiply", (Constant(365) as days, balance)), flow:
            return Call("multiply", (Call("divide", (balance, flow)), days))
    return Call(part.operator, (left, right))


def _numbers(part: Expression) -> Iterator[float]:
    if isinstance(part, Constant):
        yield part.value
    elif isinstance(part, Call):
        for operand in part.operands:
            yield from _numbers(operand)


def _filled(part: Expression, operands: Iterator[Expression]) -> Expression:
    if isinstance(part, Call):
        return Call(part.operator, tuple(_filled(each, operands) for each in part.operands))
    return next(operands)


def _operands(number: float, label: Label, report: Report) -> list[Expression]:
    """What a number of the formula may stand for, the likeliest first."""
    facts = _by_digits(report).get(abs(number), [])
    ranked = sorted(facts, key=lambda fact: -_fit(fact, label, report))
    by_value = {fact.value: fact for fact in reversed(ranked)}
    best = [fact for fact in ranked if by_value[fact.value] is fact][:_FACTS_TRIED]
    found = [_signed(fact, number, label) for fact in best]
    if number in CONSTANTS:
        found.insert(0 if number in _COUNTS else len(found), Constant(number))
    if given := given_in(label.question.text):
        alike = (
            f for f in given.facts if any(math.isclose(number, n) for n in (f.number, f.value))
        )
        found += map(Figure, alike)
    return found


def _signed(fact: Fact, number: float, label: Label) -> Expression:
    if number < 0 < fact.value and not label.either_sign:
        return Call("multiply", (Figure(fact), Constant(-1.0)))
    is_lookup = label.either_sign and len(label.operands - set(_SCALES)) == 1
    return Figure(fact, bare=fact.value < 0 < number and not is_lookup)


def _fit(fact: Fact, label: Label, report: Report) -> float:
    words, periods = _asked(label.question, report)
    own = set(keywords(fact.label))
    is_dated = fact.period and any(map(fact.period.ends_with, periods))
    return len(own & words) / (1 + len(own)) + 0.3 * bool(is_dated)


@lru_cache(maxsize=1)
def _asked(question: Question, report: Report) -> tuple[set[str], list[Period]]:
    """The words that a report may use for what the conversation is about, and its periods."""
    text = " ".join((*question.history, question.text))
    periods = periods_in(text, report.calendar, report.period) or filter(None, [report.period])
    return set(keywords(" ".join((text, *_glossary().expand(text))))), list(periods)


_glossary = cache(Glossary.load)


@lru_cache(maxsize=1)
def _by_digits(report: Report) -> dict[float, list[Fact]]:
    facts = defaultdict(list)
    for fact in report.facts:
        facts[abs(fact.number)].append(fact)
    return facts


def _gives_answer(program: Program, label: Label) -> bool:
    try:
        return label.accepts(execute(program))
    except ProgramError:
        return False
