"""Labelled questions about whole reports, as examples whose programs point at facts."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice, product

from tieout.answering.question import Question
from tieout.answering.question_terms import given_in
from tieout.evaluation import question_scores
from tieout.evaluation.question_scores import Cited, Label
from tieout.program.execute import ProgramError, execute
from tieout.program.grammar import CONSTANTS, MAX_STEPS
from tieout.program.language import Call, Constant, Expression, Figure, Program, flatten, nest
from tieout.report.records import Fact, Report
from tieout.text.glossary import keywords
from tieout.text.numbers import find_numbers, parse_number
from tieout.text.period_parser import heading_period
from tieout.training.answerer.examples import Example, from_arithmetic

_SCALES = (0.01, 100, 1e3, 1e6, 1e9, 1e12)
_FACTS_TRIED = 3
_PROGRAMS_TRIED = 64


def labelled_examples(labelled: Iterable[question_scores.Example]) -> Iterator[Example]:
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
    cited: dict[float, list[Cited]] = defaultdict(list)
    for each in label.evidence:
        in_words = iter(find_numbers(each.printed, spelled=True))
        if printed := parse_number(each.printed) or next(in_words, None):
            cited[abs(printed.number)].append(each)
    arithmetic = label.formula.replace(">=", ">").replace("<=", "<")
    try:
        parsed = nest(from_arithmetic(arithmetic, lambda text, _: Constant(float(text))))
    except ProgramError:
        return None
    shape = _usual(parsed, is_cited=cited.__contains__)
    uses: Counter[float] = Counter()
    choices = []
    for number in _numbers(shape):
        # Equal digits cited twice are two facts, in the order of the formula.
        sources = cited.get(abs(number), [])
        source = sources[uses[abs(number)] % len(sources)] if sources else None
        uses[abs(number)] += 1
        choices.append(_operands(number, source, label, report))
    for operands in islice(product(*choices), _PROGRAMS_TRIED):
        program = flatten(_filled(shape, iter(operands)))
        if program.facts and len(program.steps) <= MAX_STEPS and _gives_answer(program, label):
            return program
    return None


def _usual(part: Expression, is_cited: Callable[[float], bool]) -> Expression:
    """Without scale factors, and with growth and day counts in the one form that is learnt."""
    if not isinstance(part, Call):
        return part
    left, right = (_usual(operand, is_cited) for operand in part.operands)
    match part.operator, left, right:
        case "multiply", _, Constant(value) if value in _SCALES:
            return left
        case "divide", _, Constant(value) if value in _SCALES and not is_cited(value):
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


def _operands(number: float, cited: Cited | None, label: Label, report: Report) -> list[Expression]:
    """What a number of the formula may stand for, the likeliest first."""
    found: list[Expression] = []
    if cited:
        facts = _by_digits(report).get(abs(number), [])
        ranked = sorted(facts, key=lambda fact: -_fit(fact, cited, label, report))
        # Only a fact that fits nearly as well may stand in for one whose scale was misread.
        least = _fit(ranked[0], cited, label, report) - 0.5 if ranked else 0
        fitting = [fact for fact in ranked if _fit(fact, cited, label, report) >= least]
        by_value = {fact.value: fact for fact in reversed(fitting)}
        best = [fact for fact in fitting if by_value[fact.value] is fact][:_FACTS_TRIED]
        found += [_signed(fact, number, label) for fact in best]
    if number in CONSTANTS and (found or not cited):
        found.append(Constant(number))
    if given := given_in(label.question.text):
        alike = (
            f for f in given.facts if any(math.isclose(number, n) for n in (f.number, f.value))
        )
        found += map(Figure, alike)
    return found


def _signed(fact: Fact, number: float, label: Label) -> Expression:
    if number < 0 < fact.value and not label.either_sign:
        return Call("multiply", (Figure(fact), Constant(-1.0)))
    is_lookup = label.either_sign and len(label.evidence) == 1
    return Figure(fact, bare=fact.value < 0 < number and not is_lookup)


def _fit(fact: Fact, cited: Cited, label: Label, report: Report) -> float:
    sentence = fact.location.sentence
    if sentence is None:
        words = _likeness(fact.label, cited.row) + 0.5 * bool(cited.row)
    else:
        said = report.sentences[sentence].text
        words = _likeness(said, cited.quote or cited.row or label.question.text) + (not cited.row)
    period = heading_period(cited.column, report.calendar, anchor=report.period)
    is_dated = period and fact.period and period.ends_with(fact.period)
    is_as_long = period and fact.period and period.matches(fact.period)
    return words + 0.5 * (_likeness(fact.column, cited.column) + bool(is_dated) + bool(is_as_long))


def _likeness(first: str, second: str) -> float:
    one, two = set(keywords(first)), set(keywords(second))
    return 2 * len(one & two) / max(1, len(one) + len(two))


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
