"""What a question means, and the program that answers it."""

from dataclasses import dataclass

from tieout.program.execute import ProgramError, execute
from tieout.program.grammar import CONSTANTS, MAX_STEPS
from tieout.program.language import Constant, Expression, Figure, Program, flatten
from tieout.training.generated.askable_measures import Measure, call
from tieout.training.generated.quarter_spans import Span

QUOTIENTS = ("share", "mix", "ratio", "absorbed", "cover")
OVER_TIME = ("growth", "change", "rose", "fell")
_PAIRED = {"sum": "add", "difference": "subtract", "remainder": "subtract", "exceeds": "greater"}
_ONE = Constant(1.0)


@dataclass(frozen=True, slots=True)
class Ask:
    operation: str
    """A table of the wording file: "value", "growth", "share" and so on."""
    measure: Measure
    span: Span
    base: Span | None = None
    """The earlier period of a comparison, or the first of a run."""
    other: Measure | None = None

    @property
    def run(self) -> list[Span]:
        """Every period from the base to the span."""
        first = self.base or self.span
        step = 1 if self.span.months == 3 else 4
        return [Span(end, first.months) for end in range(first.end, self.span.end + 1, step)]


def program_of(ask: Ask) -> Program | None:
    """None where the report lacks an operand, or the question would make no sense."""
    expression = _expression(ask)
    if isinstance(expression, Figure):
        expression = Figure(expression.fact)
    if expression is None or _value(expression) is None:
        return None
    program = flatten(expression)
    constants = (each.value for each in program.operands() if isinstance(each, Constant))
    fits = len(program.steps) <= MAX_STEPS and all(value in CONSTANTS for value in constants)
    return program if fits else None


def _expression(ask: Ask) -> Expression | None:
    new = ask.measure.at(ask.span)
    if new is None or ask.operation in ("value", "derived"):
        return new
    if ask.other:
        other = ask.other.at(ask.span)
        return None if other is None else _paired(ask.operation, new, other)
    if ask.operation == "positive":
        return call("greater", new, Constant(0.0))
    if ask.operation in ("average", "total"):
        total = call("add", *map(ask.measure.at, ask.run))
        return total if ask.operation == "total" else call("divide", total, _count(len(ask.run)))
    old = ask.base and ask.measure.at(ask.base)
    return None if old is None else _over_time(ask, new, old)


def _paired(operation: str, first: Expression, second: Expression) -> Expression | None:
    one, two = _value(first) or 0, _value(second) or 0
    if one == two or two <= 0 or (one < 0 and operation != "ratio"):
        return None
    if operation in QUOTIENTS:
        is_part = operation in ("share", "mix", "absorbed")
        return None if is_part and one > two else call("divide", first, second)
    if operation == "trails":
        return call("greater", second, first)
    return call(_PAIRED[operation], first, second)


def _over_time(ask: Ask, new: Expression, old: Expression) -> Expression | None:
    now, before = _value(new) or 0, _value(old) or 0
    if ask.operation == "change":
        return call("subtract", new, old)
    # Growth from a loss, and whether a loss "rose", have no agreed meaning.
    if min(now, before) <= 0 or now == before:
        return None
    if ask.operation in ("rose", "fell"):
        return call("greater", *((new, old) if ask.operation == "rose" else (old, new)))
    if ask.measure.unit == "fraction":
        return None
    if ask.operation == "growth":
        return call("divide", call("subtract", new, old), old)
    root = call("divide", _ONE, _count(len(ask.run) - 1))
    return call("subtract", call("exp", call("divide", new, old), root), _ONE)


def _count(number: int) -> Constant:
    return Constant(float(number))


def _value(expression: Expression) -> float | None:
    try:
        return execute(flatten(expression))
    except ProgramError:
        return None
