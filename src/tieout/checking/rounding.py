"""The values that a stated figure allows, in a sentence or in a table."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.financials.precision import last_digit
from tieout.program.execute import execute, full_value
from tieout.program.language import Figure, Program
from tieout.report.records import Fact
from tieout.text.numbers import Number

PRECISE = 0.03
"""The width of an allowance within which an unrelated figure seldom falls."""

_ROUND_NUMBER = 0.02
"""How far "$300 million" may be from 300, where its zeros may be rounding."""
_ABOUT = 0.08
_BEYOND = 0.2
"""How far past the figure "over" and "under" reach."""
_BASIS_POINT = 0.0001
_MOST_PLAY = 0.1
_NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Allowance:
    """Sizes, without their sign."""

    low: float
    high: float
    step: float
    """What a 1 in the last spoken place is worth."""
    hedge: str = ""

    def holds(
        self, size: ArrayLike, play: ArrayLike = 0.0, is_printed: ArrayLike = False
    ) -> NDArray[np.bool_]:
        """Whether each size bears the figure out, where its own rounding may move it by `play`."""
        size, play = np.asarray(size), np.asarray(play)
        # A figure that is printed as finely as it is stated has no play.
        play = np.where(np.logical_and(is_printed, 2 * play <= self.step * 1.001), 0, play)
        play = np.minimum(play, max(_MOST_PLAY * self.high, self.step)) + _NOISE * self.high
        return np.asarray((self.low - play <= size) & (size <= self.high + play))

    def excludes(self, size: float, play: float = 0.0, is_printed: bool = False) -> bool:
        """Not where a figure was cut off instead of rounded, or "over" is an understatement."""
        if self.hedge == ("over" if size > self.high else "under"):
            return False
        steps = 2 * play / self.step
        if is_printed and 0.999 < steps <= 1.001:
            # Printed to the very digit that was stated, so nothing was cut off.
            return not self.holds(size)
        reach = 0.49 * self.step + (0 if is_printed and steps < 1 else play)
        return not self.low - reach <= size <= self.high + reach

    @property
    def width(self) -> float:
        """As a share of the figure."""
        return (self.high - self.low) / self.high if self.high else 1.0

    def reaching(self, other: "Allowance") -> "Allowance":
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))


def allowance(
    number: Number, hedge: str = "", *, is_points: bool = False, is_tabled: bool = False
) -> Allowance:
    """`is_points` marks a change in a rate. In a table, a last zero is a digit like any other."""
    size, step = abs(number.value), (number.scale or 1) * 0.1**number.decimals
    place = step if is_tabled else _last_nonzero_place(number) * (number.scale or 1)
    half = max(step / 2, min(place / 2, _ROUND_NUMBER * size))
    if " and a half" in number.printed:
        half = 2.5 * step
    points = round(size / _BASIS_POINT, 6)
    if (is_points or number.scale == _BASIS_POINT) and points % 5 == 0:
        # In tens it may be the difference of two margins, each rounded to 0.1%.
        reach = 2.5 if points % 10 else min(max(points / 3, 5), 9.9)
        half = max(half, reach * _BASIS_POINT)
    loose = max(half, min(0.9 * step, 2 * _ABOUT * size), min(place / 2, _ABOUT * size))
    reach = max(loose, min(place, _BEYOND * size))
    below, above = {
        "about": (loose, loose),
        "nearly": (reach, step / 2),
        "over": (step / 10, max(reach, _BEYOND * size * (place > step))),
        "under": (max(reach, _BEYOND * size * (place > step)), step / 10),
    }.get(hedge, (half, half))
    # Some transcripts write "1.7 billion" as "1.70 billion".
    is_padded = number.decimals == 2 and number.scale and round(abs(number.number) * 100) % 10 == 0
    return Allowance(max(size - below, 0), size + above, step * (10 if is_padded else 1), hedge)


def play_of(program: Program) -> float:
    """How far the rounding of the report's own figures may move what is computed from them."""
    value, play = float(execute(program)), 0.0
    for fact in program.facts:

        def nudged(figure: Figure, moved: Fact = fact) -> float:
            return full_value(figure) + (figure.fact is moved) * last_digit(moved) / 2

        play += abs(execute(program, nudged) - value)
    return play


def _last_nonzero_place(number: Number) -> float:
    """Or half of it again for a 5, which is how people round: 35% may be 33%."""
    digits = round(abs(number.number) * 10**number.decimals)
    if number.decimals or not digits:
        return 0.1**number.decimals
    place: float = 10 ** (len(str(digits)) - len(str(digits).rstrip("0")))
    return place * (5 if digits > 10 * place and digits // place % 10 == 5 else 1)
