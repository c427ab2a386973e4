"""Dates that can be read in two ways, settled by the others that stand with them."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from tieout.text.period import MONTH_NAMES, MONTH_PATTERN

# Each pattern opens with its separator, which lets a search pass over a whole report at once.
_MARKED = [re.compile(rf"{m}(?<=\d{m})(\d\d?){m}((?:19|20)?\d\d)(?!\d|[./]\d)") for m in "/-"]
_FIRST = re.compile(r"(?<![\d./])(?<!\d{3}-)\d\d?$|(?<=\d{4}-)\d\d?$")
_EITHER_ORDER = re.compile(
    r"(?<![\d./])(0?[1-9]|1[0-2])([/-])(0?[1-9]|1[0-2])(\2(?:19|20)?\d\d)(?!\d|[./]\d)"
)
_DASHED = re.compile(r"(?<![\w./-])((?:19|20)\d\d)[-–/](\d\d)(?![\w./-])")
_TWO_YEARS = re.compile(r"(?<![\d./-])(20\d\d)[-–](20\d\d)(?![\d./-])")
_ANY_YEAR = re.compile(r"20\d\d")
_DAY_THEN_MONTH = re.compile(rf"\b\d\d?(?:st|nd|rd|th)? {MONTH_PATTERN},? \d{{4}}")
_MONTH_THEN_DAY = re.compile(rf"\b{MONTH_PATTERN}\.? \d\d?, \d{{4}}")
_US_FORM = re.compile(r"\bform\s+(?:10-[kq]|8-k)|\((?:nyse|nasdaq)\b")
_OPENING_CHARACTERS = 20_000


@dataclass(frozen=True, slots=True)
class DateSpelling:
    day_first: bool | None = None
    """Whether 01/07/2024 is in July. None where nothing shows it."""
    dashes_months: bool = False
    """Whether 2011-12 is a month, and not a fiscal year."""
    dashes_years: bool = False
    """Whether 2023-2024 is one fiscal year, and not two."""

    def settle(self, text: str) -> str:
        """The text with each such date spelled as the parser reads it, and in the same place."""
        if self.day_first:
            text = _EITHER_ORDER.sub(r"\1.\3\4", text)
        if self.dashes_months:
            text = _DASHED.sub(lambda m: f"{m[2]}/{m[1]}" if int(m[2]) <= 12 else m[0], text)
        if self.dashes_years:
            text = _TWO_YEARS.sub(lambda m: f"{m[1]}/{m[2]}" if _follow(m) else m[0], text)
        return text

    def leaves_open(self, text: str) -> bool:
        """Whether the text holds a date whose day cannot be told from its month."""
        found = _EITHER_ORDER.finditer(text) if self.day_first is None else ()
        return any(int(match[1]) != int(match[3]) for match in found)

    def among(self, text: str) -> "DateSpelling":
        """The spelling in one table, whose own dates count before the report's."""
        dates = _numeric_dates(text)
        orders = _orders(dates)
        if len(orders) == 1:
            return replace(self, day_first=orders.pop())
        return replace(self, day_first=_by_steps(dates)) if self.day_first is None else self


def infer_spelling(lowered: str) -> DateSpelling:
    """How a report spells its dates, from its whole text in lower case."""
    dates, opening = _numeric_dates(lowered), lowered[:_OPENING_CHARACTERS]
    orders = _orders(dates) or _by_words(dates, opening)
    dashed = [(int(year), int(rest)) for year, rest in _DASHED.findall(opening)]
    months = sum(rest <= 12 and rest != (year + 1) % 100 for year, rest in dashed)
    pairs = [match for match in _TWO_YEARS.finditer(opening) if _follow(match)]
    return DateSpelling(
        orders.pop() if len(orders) == 1 else _by_steps(dates),
        # 2010-11 and 2011-12 are years, unless a 2011-10 stands with them.
        months > sum(rest > 12 for _, rest in dashed) and "asu " not in opening,
        4 * len(pairs) > len(_ANY_YEAR.findall(opening)),
    )


def _follow(years: re.Match[str]) -> bool:
    return int(years[2]) == int(years[1]) + 1


def _numeric_dates(text: str) -> set[tuple[int, int, int]]:
    """The first two numbers and the year of each date written with slashes or dashes."""
    return {
        (int(first[0]), int(match[1]), int(match[2]) % 100)
        for pattern in _MARKED
        for match in pattern.finditer(text)
        if (first := _FIRST.search(text, max(match.start() - 2, 0), match.start()))
    }


def _orders(dates: set[tuple[int, int, int]]) -> set[bool]:
    """For each date that has one reading only, whether its day comes first."""
    return {a > b for a, b, _ in dates if 0 < min(a, b) <= 12 < max(a, b) <= 31}


def _by_words(dates: set[tuple[int, int, int]], text: str) -> set[bool]:
    """ "March 31" alone shows nothing, since India writes both it and 31/03."""
    if len(_DAY_THEN_MONTH.findall(text)) > len(spelled := _MONTH_THEN_DAY.findall(text)):
        return {True}
    if _US_FORM.search(text):
        return {False}
    named = {(s[:3].title(), int(s[-8:-6]), int(s[-2:])) for s in spelled}
    return {
        day_first
        for a, b, year in dates
        for day_first, month, day in ((True, b, a), (False, a, b))
        if a != b and 0 < month <= 12 and (MONTH_NAMES[month - 1], day, year) in named
    }


def _by_steps(dates: set[tuple[int, int, int]]) -> bool | None:
    """A run of months' first days is not the first days of January, where it could be no such run.

    1/2, 1/3 and 1/4 may be either, but whole quarters, twelve steps or a step into a new year
    are months.
    """
    for day_first in (True, False):
        if len(dates) > 2 and all((a if day_first else b) == 1 for a, b, _ in dates):
            months = sorted(12 * year + (b if day_first else a) - 1 for a, b, year in dates)
            steps = {later - earlier for earlier, later in pairwise(months)}
            is_long = len(months) >= 12 or months[0] // 12 != months[-1] // 12
            if steps in ({3}, {6}) or (steps == {1} and is_long):
                return day_first
    return None
