"""Questions with known programs: what every data set is turned into."""

import ast
import math
from collections.abc import Callable
from dataclasses import dataclass

from tieout.answering.question import Question
from tieout.answering.question_terms import Convention
from tieout.evaluation.official import printed_value
from tieout.program.execute import ProgramError, full_value
from tieout.program.language import (
    INFIX_OPERATORS,
    Call,
    Constant,
    Expression,
    Figure,
    Program,
    flatten,
    nest,
)
from tieout.report.records import Report


@dataclass(frozen=True, slots=True)
class Example:
    report: Report
    question: Question
    program: Program | None
    """None where the report does not hold the answer."""
    earlier: tuple[Program | None, ...] = ()
    """The programs of the questions in the history."""
    convention: Convention = Convention.REPORT


def reading(convention: Convention) -> Callable[[Figure], float]:
    return full_value if convention == Convention.REPORT else printed_value


def interchangeable(gold: Figure, other: Figure, convention: Convention) -> bool:
    """Whether pointing at the other figure is as good: a report prints many numbers twice."""
    if abs(gold.fact.number) != abs(other.fact.number) and convention != Convention.REPORT:
        return math.isclose(printed_value(gold), printed_value(other))
    first, second = gold.fact.period, other.fact.period
    if convention == Convention.REPORT and first and second and not first.ends_with(second):
        return False
    return math.isclose(reading(convention)(gold), reading(convention)(other))


def canonical(program: Program, report: Report) -> Program:
    """Put the terms of sums and products in reading order, so that there is one thing to learn."""
    order = {fact.id: at for at, fact in enumerate(report.facts)} if len(program.facts) > 1 else {}

    def place(part: Expression) -> float:
        if isinstance(part, Figure):
            return order.get(part.fact.id, len(order))
        return math.inf if isinstance(part, Constant) else -1

    def terms(part: Expression, operator: str) -> list[Expression]:
        if isinstance(part, Call) and part.operator == operator:
            return [term for operand in part.operands for term in terms(operand, operator)]
        return [visit(part)]

    def visit(part: Expression) -> Expression:
        if not isinstance(part, Call):
            return part
        if part.operator not in ("add", "multiply"):
            return Call(part.operator, tuple(map(visit, part.operands)))
        total, *rest = sorted(terms(part, part.operator), key=place)
        for term in rest:
            total = Call(part.operator, (total, term))
        return total

    return flatten(visit(nest(program)))


def from_arithmetic(text: str, resolve: Callable[[str, bool], Expression]) -> Program:
    """A program from infix arithmetic.

    `resolve` gets each signed number's text, and whether it stands beside a computed value.
    """

    def visit(node: ast.expr, beside_result: bool = False) -> Expression:
        if isinstance(node, ast.BinOp) and type(node.op) in INFIX_OPERATORS:
            left = visit(node.left, isinstance(node.right, ast.BinOp))
            right = visit(node.right, isinstance(node.left, ast.BinOp))
            return Call(INFIX_OPERATORS[type(node.op)], (left, right))
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            sides = visit(node.left), visit(node.comparators[0])
            return Call("greater", sides if isinstance(node.ops[0], ast.Gt) else sides[::-1])
        return resolve(str(ast.literal_eval(node)), beside_result)

    try:
        return flatten(visit(ast.parse(text.strip(), mode="eval").body))
    except (SyntaxError, ValueError) as error:
        raise ProgramError(f"{text!r} is not plain arithmetic") from error
