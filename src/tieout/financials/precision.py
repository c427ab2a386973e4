"""How exact a printed figure is, and so when two figures are the same one."""

import re
from functools import lru_cache

from tieout.report.records import Fact
from tieout.text.numbers import digits_of

TELLING_DIGITS = 3
"""With fewer significant digits, two figures are too often equal by chance."""

_DECIMALS = re.compile(r"[.,](\d+)\D*$")


def last_digit(fact: Fact) -> float:
    """What a 1 in the last printed place is worth."""
    return fact.scale * _last_place(fact.printed, abs(fact.value / fact.scale))


def significant_digits(fact: Fact) -> int:
    return len(digits_of(fact.printed).strip("0"))


def rounds_to(value: float, fact: Fact) -> bool:
    """Whether the fact is the value's size, rounded."""
    return abs(abs(value) - abs(fact.value)) <= 0.5001 * last_digit(fact)


def same_size(first: Fact, second: Fact) -> bool:
    """Up to the coarser one's rounding. Reports differ in the sign they print on a cost."""
    return rounds_to(first.value, second) or rounds_to(second.value, first)


def print_the_same(pairs: list[tuple[Fact, Fact]]) -> bool:
    """Whether every pair is equal, in more digits than chance would explain."""
    digits = sum(min(map(significant_digits, pair)) for pair in pairs)
    return digits >= TELLING_DIGITS and all(same_size(*pair) for pair in pairs)


@lru_cache(maxsize=1 << 14)
def _last_place(printed: str, size: float) -> float:
    """The number's size tells a decimal mark from a mark between thousands."""
    found = _DECIMALS.search(printed)
    if found is None:
        return 1.0
    whole = re.sub(r"\D", "", printed[: found.start()])[-30:]
    is_fraction = abs(size - int(whole or 0)) < 1 or len(found[1]) != 3
    return 0.1 ** min(len(found[1]), 12) if is_fraction else 1.0
