"""The period that guidance is for, as the company names it: "Q1 FY2026", "FY2026", "long term"."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tieout.guidance.outlook_wording import find_cues
from tieout.text.period import MONTH_NAMES
from tieout.text.period_parser import Mention, find_periods

_OPENING = 200
_FEW = 5
_RESULTS = re.compile(
    r"\b(?:welcome|earnings (?:conference |release )?call|results)\b", re.IGNORECASE
)
_COMPARED = re.compile(
    r"\b(?:from|versus|vs\.?|than|over|since|(?:compared|relative|similar|flat) (?:to|with)"
    r"|(?:line|consistent) with|top of|off) (?:\w+ ){0,2}$",
    re.IGNORECASE,
)
_LONG_TERM = re.compile(
    r"\b(?:(?P<term>long|medium|mid)(?:er)?[- ]term|over time|end of the decade|peak[- ]year"
    r"|(?P<years>next (?:\w+ |\w+ to \w+ )years))\b",
    re.IGNORECASE,
)
_THE_YEAR = re.compile(
    r"\b(?:for|in|during|throughout|(?:rest|remainder|balance) of) the (?:fiscal )?year\b",
    re.IGNORECASE,
)


class Horizon(NamedTuple):
    span: tuple[int, int]
    name: str | None
    """None for a period that is over, or that is only compared with."""


@dataclass(frozen=True, slots=True)
class Reported:
    """The fiscal quarter that a call or a release reports on, as far as it says."""

    year: int | None = None
    quarter: int | None = None

    @classmethod
    def heard_in(cls, sentences: Iterable[str]) -> "Reported":
        """The title and the results name it. The notice about forecasts may name the next one."""
        mentions: list[Mention] = []
        for text in islice(sentences, _OPENING):
            kinds = {cue.kind for cue in find_cues(text)}
            is_title = _RESULTS.search(text) and len(mentions) < _FEW
            if is_title or ("past" in kinds and not kinds & {"expect", "guidance", "against"}):
                found = [m for m in find_periods(text) if not _is_compared(text, m)]
                mentions += found[:1] * (_FEW if is_title else 1) + found[1:]
        quarter = _commonest(m.quarter for m in mentions)
        return cls(_commonest(m.year for m in mentions if not m.month), quarter)

    def horizons(self, text: str) -> list[Horizon]:
        found = [
            Horizon(m.span, None if _is_compared(text, m) else self._name(m))
            for m in find_periods(text)
            if not m.comparison and (not m.is_length or "full" in text[slice(*m.span)].lower())
        ]
        for match in _LONG_TERM.finditer(text):
            term = "medium term" if (match["term"] or "l")[0] in "mM" else "long term"
            found = [each for each in found if not match.start() <= each.span[0] < match.end()]
            found.append(Horizon(match.span(), (match["years"] or term).lower()))
        for match in _THE_YEAR.finditer(text):
            if not any(each.span[0] < match.end() <= each.span[1] + 5 for each in found):
                found.append(Horizon(match.span(), _year_name(self._open_year)))
        return sorted(found, key=lambda each: each.span)

    @property
    def _open_year(self) -> int | None:
        return self.year + (self.quarter == 4) if self.year and self.quarter else None

    def _name(self, mention: Mention) -> str | None:
        if mention.last or mention.trailing or mention.year_to_date or (mention.offset or 0) < 0:
            return None
        year, quarter = mention.year or mention.day_year, mention.quarter
        if mention.offset == 3 and self.quarter:
            quarter = self.quarter % 4 + 1
        elif mention.offset == 3:
            return "next quarter"
        elif mention.offset == 12 and self.year:
            year = self.year + 1
        elif mention.offset == 12:
            return "next year"
        if quarter:
            return self._quarter_name(quarter, year)
        if mention.half:
            year = year or self._open_year
            return f"H{mention.half} {_year_name(year)}" if year else f"H{mention.half}"
        if mention.month and mention.months == 3:
            return f"{MONTH_NAMES[mention.month - 1]} quarter {year or ''}".strip()
        if mention.months == 3 or (mention.month and mention.months != 12):
            return None
        if year and year < (self._open_year or self.year or 0):
            return None
        return _year_name(year or self._open_year)

    def _quarter_name(self, quarter: int, year: int | None) -> str | None:
        if not (self.year and self.quarter):
            return f"Q{quarter} FY{year}" if year else f"Q{quarter}"
        year = year or self.year + (self.quarter == 4 and quarter < 4)
        return f"Q{quarter} FY{year}" if (year, quarter) > (self.year, self.quarter) else None


def _is_compared(text: str, mention: Mention) -> bool:
    return bool(_COMPARED.search(text[max(0, mention.span[0] - 40) : mention.span[0]]))


def _commonest(numbers: Iterable[int | None]) -> int | None:
    return next((number for number, _ in Counter(filter(None, numbers)).most_common(1)), None)


def _year_name(year: int | None) -> str:
    return f"FY{year}" if year else "full year"
