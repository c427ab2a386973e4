"""What a head, label or caption says about time, before the rest of its table is known."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tieout.text.period import MONTH_PATTERN
from tieout.text.period_parser import Mention, as_one, find_periods

_HINT = re.compile(r"\d|year|quarter|qtr|month|week|half|ytd|ltm|ttm|period")
# A long word that no period's name holds.
_OTHER_WORD = re.compile(
    r"\b(?!end|period|year|fiscal|quarter|month|week|half|date|each|thr|nine|twe|thir|fi[fr]|sec"
    r"|four|from|trans"
    r"|six|unaud|aud|re[sc]|act|cal|full|jan|feb|mar|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{4}"
)
_MONTH_TO_MONTH = re.compile(rf"\b({MONTH_PATTERN}) (?:to|through) (?={MONTH_PATTERN})")
_FILLER = re.compile(
    r"\b(?:for|the|and|of|as|at|to|in|ended|ending|end|fiscal|each|period|periods|years?|three|six"
    r"|nine|"
    r"unaudited|audited|restated|recast|actual|from|through)\b|\(\d\)|\W"
)


@dataclass(frozen=True, slots=True)
class Timing:
    mention: Mention | None = None
    """The first period named, with all that the words say of it."""
    is_whole: bool = False
    """Whether the words say nothing else."""

    @property
    def says_anything(self) -> bool:
        return self.mention is not None

    @property
    def has_year(self) -> bool:
        return self.mention is not None and self.mention.has_year

    @property
    def has_day(self) -> bool:
        return self.mention is not None and self.mention.month is not None

    @property
    def has_length(self) -> bool:
        return self.mention is not None and has_length(self.mention)

    @property
    def is_complete(self) -> bool:
        return self.has_year and self.has_length


_SILENT = Timing()
_LENGTHS = ("months", "weeks", "start", "quarter", "half", "year_to_date", "trailing", "at_date")


@lru_cache(maxsize=1 << 13)
def timing_of(text: str) -> Timing:
    lower = text.lower()
    lower = _MONTH_TO_MONTH.sub(r"\1-", lower) if " t" in lower else lower
    found = find_periods(lower) if _HINT.search(lower) else []
    mentions = [m for m in found if not (m.comparison or m.abbreviated)]
    if not mentions:
        return _SILENT
    whole, rest, start = as_one(mentions), "", 0
    for mention in mentions:
        rest, start = f"{rest} {lower[start : mention.span[0]]}", mention.span[1]
    return Timing(whole, len(_FILLER.sub("", f"{rest} {lower[start:]}")) < 3)


def has_length(said: Mention) -> bool:
    return bool(said.months or said.quarter or said.half or said.year_to_date)


def is_a_date(said: Mention | None) -> bool:
    return said is not None and said.has_year and said.month is not None


def year_named(*texts: str) -> Mention | None:
    """The "2025" of "2025 Financial Guidance", from the first of the texts that names a year."""
    said = next((timing.mention for timing in map(timing_of, texts) if timing.has_year), None)
    return said if said and not (said.month or said.quarter or said.half) else None


def is_only_a_period(text: str) -> bool:
    return len(text) < 200 and not _OTHER_WORD.search(text.lower()) and timing_of(text).is_whole


@lru_cache(maxsize=1 << 12)
def completed(said: Mention, more: Mention | None) -> Mention:
    """What `said` leaves open, taken from `more`."""
    if more is None or more is said or said.offset is not None or more.offset is not None:
        return said
    fields = said.said
    is_placed = said.quarter or said.half
    if not said.has_year and more.has_year:
        in_date = more.day_year and not is_placed
        fields |= (
            {"day_year": more.day_year} if in_date else {"year": more.year or more.day_year or 0}
        )
        fields |= {name: True for name in ("fiscal", "by_end") if name in more.said}
    if more.month and not (said.month or is_placed) and not (more.fiscal and more.year):
        fields |= {"month": more.month} | ({"day": more.day} if more.day else {})
    if said.months == 12 and more.quarter and not is_placed:
        fields["quarter"] = more.quarter
    if not (has_length(said) or said.at_date):
        fields |= {name: value for name, value in more.said.items() if name in _LENGTHS}
    return Mention(said.span, **fields)
