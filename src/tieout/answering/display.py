"""Values and formulas as people write them."""

import math

from tieout.program.formula import formula
from tieout.program.language import Program
from tieout.program.syntax import plain
from tieout.report.records import Fact
from tieout.text.measures import Unit

_SCALE_WORDS = {1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}


def spell_value(value: float, unit: Unit | None, currency: str | None, scale: float = 1.0) -> str:
    """Amounts keep `scale`, the one that the report prints them in."""
    if unit == "fraction":
        percent = value * 100
        is_exact = math.isclose(percent, round(percent, 3))
        return f"{_grouped(round(percent, 3)) if is_exact else _rounded(percent, 1)}%"
    if unit == "ratio":
        return f"{_rounded(value, 2)}x"
    if unit == "days":
        return f"{_grouped(round(value, 1))} days"
    word = _SCALE_WORDS.get(scale)
    amount = value / scale if word else value
    is_exact = math.isclose(amount, round(amount, 4))
    digits = _grouped(round(amount, 4)) if is_exact else _rounded(amount, 2)
    if unit == "per_share":
        digits = f"{value:,.2f}" if math.isclose(value, round(value, 2)) else digits
        word = "per share"
    return " ".join(filter(None, (currency, digits, word)))


def _grouped(number: float) -> str:
    whole, point, decimals = plain(abs(number)).partition(".")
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
