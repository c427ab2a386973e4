"""Telling a rounded printing of a figure from another figure."""

from tieout.answering.planning.trend_programs import value_of
from tieout.financials.precision import rounds_to
from tieout.program.language import Expression, Figure, Program, nest
from tieout.program.units import unit_of
from tieout.text.numbers import digits_of


def is_coarse(value: Expression) -> bool:
    """Whether a figure is rounded as prose rounds: "$6.8 billion", "38%"."""
    if not isinstance(value, Figure):
        return False
    fact = value.fact
    if fact.unit == "fraction":
        return "." not in fact.printed
    return fact.location.table is None and fact.scale > 1 and len(digits_of(fact.printed)) < 4


def is_rounding_of(coarse: Expression, fine: Expression) -> bool:
    """Whether a printed figure is the size of a more exact value."""
    if not isinstance(coarse, Figure) or is_coarse(fine):
        return False
    is_telling = len(digits_of(coarse.fact.printed)) > 1 or coarse.fact.unit == "fraction"
    return is_telling and rounds_to(value_of(fine), coarse.fact)


def is_rounded_from(program: Program, other: Program) -> bool:
    """Whether a program only quotes "$9.7 billion" or "16%" for what another gives exactly."""
    quoted = nest(program)
    is_alike = is_coarse(quoted) and unit_of(program) == unit_of(other)
    return is_alike and is_rounding_of(quoted, nest(other))
