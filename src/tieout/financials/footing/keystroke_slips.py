"""The ways in which a figure is mistyped, and whether a difference looks like one of them."""

import math
from collections.abc import Sequence
from typing import Literal

from tieout.financials.footing.findings import Finding
from tieout.financials.precision import last_digit
from tieout.report.records import Fact

Slip = Literal["one digit differs", "two digits are swapped", "a digit is missing or extra"]

_WORTH_OF_CLOSENESS = 0.4


def slip(fact: Fact, value: float) -> Slip | None:
    """The one wrong keystroke that would print this fact for that value."""
    if fact.value * value <= 0:
        return None
    return slip_at(fact.value, value, last_digit(fact))


def slip_at(typed: float, value: float, last_place: float) -> Slip | None:
    """The same for any two sizes, given what a 1 in the last typed place is worth."""
    printed, right = (str(round(abs(each) / last_place)) for each in (typed, value))
    if len(printed) != len(right):
        short, long = sorted((printed, right), key=len)
        is_dropped = any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
        return "a digit is missing or extra" if is_dropped and len(short) > 2 else None
    wrong = [at for at in range(len(right)) if printed[at] != right[at]]
    if len(wrong) == 1:
        return "one digit differs"
    is_pair = len(wrong) == 2 and wrong[1] == wrong[0] + 1
    is_swap = is_pair and all(printed[a] == right[b] for a, b in (wrong, wrong[::-1]))
    return "two digits are swapped" if is_swap else None


def slip_evidence(finding: Finding) -> float:
    """The digits in which the sides agree beyond chance, once a single slip is put right.

    Below zero where no slip explains the gap. Figures are often close by nature, so the digits
    above the gap count for less than those below it.
    """
    slips = {slip(fact, value) for fact, value in finding.repairs()} - {None}
    if not slips:
        return -1.0
    unit = grain(finding.figures)
    gap = max(abs(finding.gap) / unit, 1.0)
    above = max(math.log10(max(abs(finding.fact.value) / unit, 1.0) / gap), 0.0)
    if "one digit differs" in slips:
        below = float(int(math.log10(gap + 0.5)))
    else:
        # Each figure has swaps of its own.
        below = math.log10(gap) - math.log10(2 * len(finding.figures))
    return max(below + _WORTH_OF_CLOSENESS * above, 0.0)


def grain(figures: Sequence[Fact]) -> float:
    """The last place in which any of the figures has a digit other than zero."""
    digit = min(map(last_digit, figures))
    common = math.gcd(*(round(fact.value / digit) for fact in figures)) or 1
    return float(digit * 10 ** (len(str(common)) - len(str(common).rstrip("0"))))
