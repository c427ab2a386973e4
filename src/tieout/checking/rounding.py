"""The values that a spoken figure allows."""

from dataclasses import dataclass, replace

from tieout.text.numbers import Number

PRECISE = 0.03
"""The width of an allowance within which an unrelated figure seldom falls."""

_ROUND_NUMBER = 0.02
"""How far "$300 million" may be from 300, where its zeros may be rounding."""
_ABOUT = 0.08
_BEYOND = 0.2
"""How far past the figure "over" and "under" reach."""
_ROUNDED_MARGINS = 0.001
_NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Allowance:
    """Sizes, without their sign."""

    low: float
    high: float
    step: float
    """What a 1 in the last spoken place is worth."""
    hedge: str = ""

    def holds(self, size: float, play: float = 0.0) -> bool:
        noise = _NOISE * self.high
        return self.low - play - noise <= size <= self.high + play + noise

    def excludes(self, size: float, play: float = 0.0) -> bool:
        """Not where a figure was cut off instead of rounded, or "over" is an understatement."""
        if self.hedge == ("over" if size > self.high else "under"):
            return False
        return not self.holds(size, play + 0.49 * self.step)

    @property
    def width(self) -> float:
        """As a share of the figure."""
        return (self.high - self.low) / self.high if self.high else 1.0

    def reaching(self, other: "Allowance") -> "Allowance":
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))


def allowance(number: Number, hedge: str) -> Allowance:
    size, step = abs(number.value), (number.scale or 1) * 0.1**number.decimals
    place = _last_nonzero_place(number) * (number.scale or 1)
    half = max(step / 2, min(place / 2, _ROUND_NUMBER * size))
    if number.scale == 0.0001 and number.number % 5 == 0:
        # Basis points are spoken in fives and tens, as the difference of two rounded margins.
        half = max(half, _ROUNDED_MARGINS / (2 if number.number % 10 == 0 else 4))
    loose = max(half, min(step, 2 * _ABOUT * size), min(place / 2, _ABOUT * size))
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


def _last_nonzero_place(number: Number) -> float:
    """Or half of it again for a 5, which is how people round: 35% may be 33%."""
    digits = round(abs(number.number) * 10**number.decimals)
    if number.decimals or not digits:
        return 0.1**number.decimals
    place: float = 10 ** (len(str(digits)) - len(str(digits).rstrip("0")))
    return place * (5 if digits > 10 * place and digits // place % 10 == 5 else 1)
