"""Which facts a typed number may mean, whatever scale each is printed in."""

from collections.abc import Sequence

from tieout.financials.precision import TELLING_DIGITS, rounds_to, significant_digits
from tieout.report.records import Fact
from tieout.text.numbers import Number

_UNSAID_SCALES = (1.0, 1e3, 1e6, 1e9)


def value_costs(number: Number, facts: Sequence[Fact]) -> dict[int, float]:
    """By position: 0 for the very number, and up to 2 for a rounding. Signs are ignored."""
    size, half = abs(number.number), 0.5001 * 0.1**number.decimals
    is_telling = len(f"{size:.{number.decimals}f}".replace(".", "").strip("0")) >= TELLING_DIGITS
    is_rate = number.unit == "fraction"
    # Two bare digits would be a rounding of something in every table.
    scales = (number.scale,) if number.scale else _UNSAID_SCALES * is_telling
    costs: dict[int, float] = {}
    for at, fact in enumerate(facts):
        if number.scale and is_rate != (fact.unit == "fraction"):
            continue
        value = abs(fact.value)
        gap = min((abs(value / scale - size) for scale in scales), default=half)
        if value == abs(number.value) or (not number.scale and abs(fact.number) == size):
            costs[at] = 0.0
        elif gap < half:
            costs[at] = (not number.scale) + gap / half
        elif number.scale and rounds_to(number.value, fact) and significant_digits(fact) > 1:
            costs[at] = 2.0
    return costs
