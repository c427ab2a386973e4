"""What a line amounts to in a period, printed or derived from other periods."""

import math
from functools import reduce

from tieout.financials import Financials, LineItem
from tieout.financials.amounts import figure
from tieout.financials.precision import rounds_to, significant_digits
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Call, Expression, Figure, Program, flatten, nest
from tieout.program.units import unit_of
from tieout.text.period import Period


def value_of(
    line: LineItem, period: Period | None, financials: Financials, *, inverted: bool = False
) -> Expression | None:
    """Without a period, the latest. `inverted` undoes the minus sign printed on an outflow."""
    value = financials.amount(line, period, as_printed=not (inverted and line.inverted))
    return _turned(value) if value and inverted and not line.inverted else value


def is_same_series(first: LineItem, second: LineItem, financials: Financials) -> bool:
    """Whether the second gives the first's figures wherever it can, as quarters give a year."""
    pairs = [
        (fact, value)
        for fact in first.facts
        if fact.period and (value := value_of(second, fact.period, financials))
    ]
    is_telling = any(significant_digits(fact) > 2 for fact, _ in pairs)
    return is_telling and all(
        math.isclose(abs(fact.value), size_of(value), rel_tol=1e-3) for fact, value in pairs
    )


def size_of(value: Expression) -> float:
    """Infinite where there is no result."""
    try:
        return abs(value.fact.value if isinstance(value, Figure) else execute(flatten(value)))
    except ProgramError:
        return math.inf


def is_derived(value: Expression) -> bool:
    return isinstance(value, Call) and value.operator in ("add", "subtract")


def is_coarse(value: Expression) -> bool:
    """Whether a figure is rounded as prose rounds: "$6.8 billion", "38%"."""
    if not isinstance(value, Figure):
        return False
    fact = value.fact
    if fact.unit == "fraction":
        return "." not in fact.printed
    return (
        fact.location.table is None and fact.scale > 1 and sum(map(str.isdigit, fact.printed)) < 4
    )


def is_rounding_of(coarse: Expression, fine: Expression) -> bool:
    """Whether a printed figure is the size of a more exact value."""
    if not isinstance(coarse, Figure) or is_coarse(fine):
        return False
    is_telling = sum(map(str.isdigit, coarse.fact.printed)) > 1 or coarse.fact.unit == "fraction"
    return is_telling and rounds_to(size_of(fine), coarse.fact)


def is_rounded_from(program: Program, other: Program) -> bool:
    """Whether a program only quotes "$9.7 billion" or "16%" for what another gives exactly."""
    quoted = nest(program)
    return (
        is_coarse(quoted)
        and unit_of(program) == unit_of(other)
        and is_rounding_of(quoted, nest(other))
    )


def added(parts: list[Expression]) -> Expression:
    return reduce(lambda left, right: Call("add", (left, right)), parts)


def _turned(value: Expression) -> Expression:
    if isinstance(value, Call):
        return Call(value.operator, tuple(map(_turned, value.operands)))
    return figure(value.fact, inverted=True) if isinstance(value, Figure) else value
