"""FinQA's language. The executor, the parser and the decoder's grammar all read these operators."""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

from tieout.report.records import Fact

Result = float | bool


@dataclass(frozen=True, slots=True)
class Figure:
    """A pointer to a fact."""

    fact: Fact
    bare: bool = False
    """Take the digits alone: the size of an outflow, or 34 for a benchmark page's "34%"."""


@dataclass(frozen=True, slots=True)
class Row:
    """A pointer to the facts of a table's row."""

    label: str
    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class Constant:
    value: float


@dataclass(frozen=True, slots=True)
class Memory:
    """The result of an earlier step, counted from 0."""

    step: int


Operand = Figure | Row | Constant | Memory


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    arity: int
    apply: Callable[..., Result]
    over_row: bool = False


OPERATORS = {
    each.name: each
    for each in (
        Operator("add", 2, operator.add),
        Operator("subtract", 2, operator.sub),
        Operator("multiply", 2, operator.mul),
        Operator("divide", 2, operator.truediv),
        Operator("exp", 2, math.pow),
        Operator("greater", 2, operator.gt),
        Operator("table_sum", 1, sum, over_row=True),
        Operator("table_average", 1, fmean, over_row=True),
        Operator("table_max", 1, max, over_row=True),
        Operator("table_min", 1, min, over_row=True),
        Operator("lookup", 1, float),
    )
}

INFIX_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "exp",
}
"""The operators by their nodes in parsed Python arithmetic."""

# A number in the question is a fact too, but it is no part of the report.
QUESTION_ID_PREFIX = "q"


@dataclass(frozen=True, slots=True)
class Step:
    operator: str
    operands: tuple[Operand, ...]


@dataclass(frozen=True, slots=True)
class Program:
    """Steps in order. The last one gives the result."""

    steps: tuple[Step, ...]

    def operands(self) -> Iterator[Operand]:
        return (operand for step in self.steps for operand in step.operands)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """The report's facts that the program reads, each once, in order of first use."""
        found: dict[str, Fact] = {}
        for operand in self.operands():
            if isinstance(operand, Figure):
                found[operand.fact.id] = operand.fact
            elif isinstance(operand, Row):
                found.update((fact.id, fact) for fact in operand.facts)
        return tuple(f for f in found.values() if not f.id.startswith(QUESTION_ID_PREFIX))


@dataclass(frozen=True, slots=True)
class Call:
    """The nested form: `Call("divide", (Call("subtract", (a, b)), b))`."""

    operator: str
    operands: tuple["Expression", ...]


Expression = Call | Figure | Row | Constant


def flatten(expression: Expression) -> Program:
    """The sequential form of an expression. A repeated part is computed once."""
    steps: dict[Step, int] = {}

    def visit(part: Expression) -> Operand:
        if not isinstance(part, Call):
            return part
        step = Step(part.operator, tuple(visit(operand) for operand in part.operands))
        return Memory(steps.setdefault(step, len(steps)))

    visit(expression if isinstance(expression, Call) else Call("lookup", (expression,)))
    return Program(tuple(steps))


def nest(program: Program) -> Expression:
    """The nested form of a program. Steps that its result does not use are left out."""
    parts: list[Expression] = []
    for step in program.steps:
        operands = tuple(parts[o.step] if isinstance(o, Memory) else o for o in step.operands)
        parts.append(operands[0] if step.operator == "lookup" else Call(step.operator, operands))
    return parts[-1]
