"""Values and formulas as people write them."""

import math
import re

from tieout.program.formula import formula
from tieout.program.language import Call, Constant, Expression, Figure, Program, flatten, nest
from tieout.program.syntax import decimal_text
from tieout.program.units import unit_of
from tieout.report.records import Fact
from tieout.text.measures import Unit

_SCALE_WORDS = {1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}
_POINTS = re.compile(r"point|\bp?pts?\b|\bbps?\b|\dp?pts?\b|\dbps?\b|p\.?p\b", re.IGNORECASE)
_LEAST_IN_SCALE = 0.01


def spell_value(
    value: float,
    unit: Unit | None,
    currency: str | None,
    scale: float = 1.0,
    *,
    in_points: bool = False,
) -> str:
    """Amounts keep `scale`, the one that the report prints them in."""
    if unit == "fraction":
        percent = value * 100
        digits = _exactly(percent, 3) or _rounded(percent, 1)
        return f"{digits} point{'s' * (digits.lstrip('-') != '1')}" if in_points else f"{digits}%"
    if unit == "ratio":
        return f"{_rounded(value, 2)}x"
    if unit == "days":
        return f"{_grouped(round(value, 1))} days"
    # Sales for each customer are not written in the millions that sales are.
    word = None if 0 < abs(value) < _LEAST_IN_SCALE * scale else _SCALE_WORDS.get(scale)
    amount = value / scale if word else value
    digits = _exactly(amount, 4) or _rounded(amount, 1 if word else 2)
    if unit == "per_share":
        digits = f"{value:,.2f}" if math.isclose(value, round(value, 2)) else digits
        word = "per share"
    return " ".join(filter(None, (currency, digits, word)))


def is_in_points(program: Program) -> bool:
    """Whether a percentage is the gap between two percentages, and so is counted in points."""

    def is_gap(part: Expression) -> bool:
        match part:
            case Figure(fact):
                return fact.is_change and _POINTS.search(fact.printed) is not None
            case Call("multiply", (inner, Constant(-1))) | Call("divide", (inner, Constant())):
                return is_gap(inner)
            case Call("subtract", sides):
                return all(unit_of(flatten(side)) == "fraction" for side in sides)
        return False

    return is_gap(nest(program))


def _exactly(number: float, decimals: int) -> str | None:
    """Its digits, if so many decimals hold them all but for the noise of binary arithmetic."""
    short = round(number, decimals)
    return _grouped(short) if math.isclose(number, short, rel_tol=1e-14, abs_tol=1e-10) else None


def _grouped(number: float) -> str:
    whole, point, decimals = decimal_text(abs(number)).partition(".")
    return f"{'-' * (number < 0)}{int(whole):,}{point}{decimals}"


def _rounded(number: float, decimals: int) -> str:
    """With more decimals for a small number, so that three digits are always left."""
    needed = 2 - math.floor(math.log10(abs(number))) if number else 0
    return f"{number:,.{max(decimals, min(needed, 8))}f}"


def working(program: Program) -> str:
    scales = {fact.scale for fact in program.facts if fact.unit != "fraction"}

    def spell(fact: Fact) -> str:
        if fact.unit == "fraction" and fact.scale == 0.01:
            return f"{_grouped(fact.number)}%"
        if scales == {fact.scale}:
            return _grouped(fact.number)
        return spell_value(fact.value, None, None, fact.scale)

    return formula(program, spell)
