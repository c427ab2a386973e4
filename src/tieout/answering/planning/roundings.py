"""Telling a rounded printing of a figure from another figure."""

import math

from tieout.answering.planning.trend_programs import value_of
from tieout.financials.precision import last_digit, rounds_to
from tieout.program.language import Expression, Figure, Program, Result, nest
from tieout.program.units import unit_of
from tieout.text.numbers import digits_of


def agree(first: Result | None, second: Result) -> bool:
    """Whether they are one figure to two precisions: 96,169 and 96,200, 12.07% and 12.1%."""
    if first is None or isinstance(first, bool) or isinstance(second, bool):
        return first is second
    return math.isclose(first, second, rel_tol=0.001, abs_tol=min(0.0005, abs(first) / 50))


def is_coarse(value: Expression) -> bool:
    """Whether a figure is rounded as prose rounds: "$6.8 billion", "38%"."""
    if not isinstance(value, Figure):
        return False
    fact = value.fact
    if fact.unit == "fraction":
        return "." not in fact.printed
    return fact.location.table is None and fact.scale > 1 and len(digits_of(fact.printed)) < 4


def is_rounding_of(printed: Expression, exact: Expression) -> bool:
    """Whether a printed figure is the size of a value that is at least as exact."""
    if not isinstance(printed, Figure):
        return False
    fact = printed.fact
    is_finer = not isinstance(exact, Figure) or last_digit(exact.fact) <= last_digit(fact)
    is_telling = len(digits_of(fact.printed)) > 1 or fact.unit == "fraction"
    return is_finer and is_telling and rounds_to(value_of(exact), fact)


def only_quotes(program: Program, other: Program) -> bool:
    """Whether a program only prints, as "$9.7 billion" or "16%" does, what another gives."""
    quoted, exact = nest(program), nest(other)
    is_alike = is_coarse(quoted) or isinstance(exact, Figure)
    return is_alike and is_rounding_of(quoted, exact) and unit_of(program) == unit_of(other)
